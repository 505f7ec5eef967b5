"""Likelihoods: their sufficient statistics, their estimates and their predictions."""
