"""KL risk of add-one smoothing on 50,000 Zipf words, from 1,000 multinomial draws a size, on two threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

truth = 1 / np.arange(1, 50_001)
truth /= truth.sum()
entropy = -np.sum(truth * np.log2(truth))


def twenty(n, seed):
    counts = np.random.default_rng([n, seed]).multinomial(n, truth, 20)
    logs = np.log2(1 + np.arange(counts.max() + 1))
    return np.log2(n + len(truth)) - entropy - np.array([logs[row] @ truth for row in counts])


print("estimator,n,risk,risk_se")
with threadpool_limits(1), ThreadPoolExecutor(2) as threads:
    for n in (100, 1000, 10_000, 100_000, 1_000_000):
        losses = np.hstack(list(threads.map(twenty, [n] * 50, range(50))))
        print("bayes", n, losses.mean(), np.sqrt(losses.var(ddof=1) / len(losses)), sep=",")
