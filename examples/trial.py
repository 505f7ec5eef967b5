"""A two-arm trial with a baseline measurement, and two ways to analyse it."""

import numpy as np


def generate(n, rng, effect, correlation=0.7):
    before, noise = rng.normal(size=(2, n))
    treated = np.arange(n) % 2
    after = effect * treated + correlation * before + np.sqrt(1 - correlation**2) * noise
    return {"treated": treated, "before": before, "after": after}


def unadjusted(trial, covariates=()):
    design = np.column_stack([trial["treated"], np.ones(len(trial["after"])), *covariates])
    weights, (squares,), *_ = np.linalg.lstsq(design, trial["after"])
    variance = squares / (len(design) - len(weights))
    return {"estimate": weights[0], "se": np.sqrt(variance * np.linalg.inv(design.T @ design)[0, 0])}


def adjusted(trial):
    return unadjusted(trial, [trial["before"]])
