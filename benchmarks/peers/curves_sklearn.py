"""Degree-9 least squares and ridge on a noisy sine, in a scikit-learn loop on two processes."""

import numpy as np
import sklearn
from joblib import Parallel, delayed
from sklearn.linear_model import LinearRegression, Ridge

nodes, weights = np.polynomial.legendre.leggauss(24)
nodes, weights = nodes / 2 + 0.5, weights / 2


def half(n, seed):
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    rng, grid = np.random.default_rng([n, seed]), np.vander(nodes, 10)
    models = LinearRegression(fit_intercept=False, tol=0), Ridge(0.005 * 0.3**2, fit_intercept=False)
    curves = []
    for x in rng.random((1000, n)):
        design, y = np.vander(x, 10), rng.normal(np.sin(2 * np.pi * x), 0.3)
        curves.append([grid @ model.fit(design, y).coef_ for model in models])
    return (np.array(curves) - np.sin(2 * np.pi * nodes)) ** 2 @ weights


print("estimator,n,risk,risk_se")
with Parallel(2) as parallel:
    for n in (15, 30, 100, 300, 1000):
        losses = np.vstack(parallel(delayed(half)(n, seed) for seed in (0, 1)))
        for name, own in zip(("mle", "map"), losses.T, strict=True):
            print(name, n, own.mean(), np.sqrt(own.var(ddof=1) / len(own)), sep=",")
