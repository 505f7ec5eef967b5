"""KL risk of add-one smoothing on 50,000 Zipf words, from 1,000 multinomial draws a size, on two threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

truth = 1 / np.arange(1, 50_001)
truth /= truth.sum()
entropy = -np.sum(truth * np.log2(truth))


def half(n, seed):
    rng, logs = np.random.default_rng([n, seed]), np.log2(1 + np.arange(n + 1))
    fits = [np.einsum("k,k", logs[rng.multinomial(n, truth)], truth) for _ in range(500)]
    return np.log2(n + len(truth)) - entropy - np.array(fits)


print("estimator,n,risk,risk_se")
with ThreadPoolExecutor(2) as threads:
    for n in 10 ** np.arange(2, 7):
        losses = np.hstack(list(threads.map(half, [n, n], [0, 1])))
        print("bayes", n, losses.mean(), np.sqrt(losses.var(ddof=1) / len(losses)), sep=",")
