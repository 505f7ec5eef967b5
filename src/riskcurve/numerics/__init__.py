"""Quadrature, root finding and optimisation, each for a whole batch of problems at once."""
