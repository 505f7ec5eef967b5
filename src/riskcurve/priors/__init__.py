"""Priors. Updating one gives its posterior, which is a prior again."""
