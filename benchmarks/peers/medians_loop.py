"""The risk of the median of normal samples, in a plain loop. The argument names its rows."""

import sys

import numpy as np

rng, losses = np.random.default_rng(7), np.empty(100_000)
print("estimator,n,risk,risk_se")
for n in (10, 30, 100):
    for replication in range(len(losses)):
        losses[replication] = np.median(rng.standard_normal(n)) ** 2
    print(sys.argv[1], n, losses.mean(), np.sqrt(losses.var(ddof=1) / len(losses)), sep=",")
