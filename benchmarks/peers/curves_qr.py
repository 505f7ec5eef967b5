"""The same fits for 100,000 training sets a size, by batched QR on two threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

nodes, weights = np.polynomial.legendre.leggauss(24)
nodes, weights = nodes / 2 + 0.5, weights / 2
penalty = 0.3 * 0.005**0.5 * np.eye(10, 11)


def loss(factors):
    fitted = np.linalg.solve(factors[:, :10, :10], factors[:, :10, 10:])[:, :, 0]
    return (fitted @ nodes ** np.arange(10)[:, None] - np.sin(2 * np.pi * nodes)) ** 2 @ weights


def batch(n, count, seed):
    rng, table = np.random.default_rng([n, seed]), np.ones((count, 11, n))
    table[:, 1] = x = rng.random((count, n))
    for k in range(2, 10):
        np.multiply(table[:, k - 1], x, table[:, k])
    table[:, 10] = np.sin(2 * np.pi * x) + 0.3 * rng.standard_normal((count, n))
    plain = np.linalg.qr(table.mT, "r")
    ridge = np.linalg.qr(np.hstack([plain, np.broadcast_to(penalty, (count, 10, 11))]), "r")
    return loss(plain), loss(ridge)


print("estimator,n,risk,risk_se")
with threadpool_limits(1), ThreadPoolExecutor(2) as threads:
    for n, count in ((15, 2000), (30, 2000), (100, 500), (300, 200), (1000, 50)):
        batches = [threads.submit(batch, n, count, seed) for seed in range(100_000 // count)]
        for name, own in zip(("mle", "map"), np.hstack([each.result() for each in batches]), strict=True):
            print(name, n, own.mean(), np.sqrt(own.var(ddof=1) / len(own)), sep=",")
