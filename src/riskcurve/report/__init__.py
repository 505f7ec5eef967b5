"""Sentences, tables, figures and the page, made from stored tables alone."""
