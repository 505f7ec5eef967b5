"""Intervals and estimates for a chance, from the successes in n trials. Use them with estimator.takes=statistics."""

from math import sqrt

from scipy.special import betaincinv

Z = 1.959963984540054  # leaves 2.5% of a normal above it


def wilson(total, n):
    """The chances that the score test does not reject."""
    p, pull = total / n, Z**2 / n
    reach = sqrt(pull * p * (1 - p) + pull**2 / 4)
    return {"estimate": p, "lower": (p + pull / 2 - reach) / (1 + pull), "upper": (p + pull / 2 + reach) / (1 + pull)}


def agresti_coull(total, n):
    """Wald's interval after about two more successes and two more failures."""
    trials = n + Z**2
    p = (total + Z**2 / 2) / trials
    return {"estimate": p, "se": sqrt(p * (1 - p) / trials)}


def clopper_pearson(total, n):
    """The chances that neither one-sided binomial test rejects."""
    lower = betaincinv(total, n - total + 1, 0.025) if total > 0 else 0.0
    upper = betaincinv(total + 1, n - total, 0.975) if total < n else 1.0
    return {"estimate": total / n, "lower": lower, "upper": upper}


def jeffreys(total, n):
    """The middle 95% of the posterior under Beta(1/2, 1/2)."""
    lower, upper = betaincinv(total + 0.5, n - total + 0.5, [0.025, 0.975])
    return {"estimate": total / n, "lower": lower, "upper": upper}


def minimax(total, n):
    """The estimate whose worst mean squared error is least."""
    weight = 1 / (1 + sqrt(n))
    return weight / 2 + (1 - weight) * total / n
