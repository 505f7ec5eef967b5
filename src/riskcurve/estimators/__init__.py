"""Estimators turn training sets into beliefs."""
