"""The same risk on 10,000,000 words, exactly: each word's binomial is summed over the counts that matter."""

import numpy as np
from scipy.special import gammaln

truth = 1 / np.arange(1, 10_000_001)
truth /= truth.sum()
entropy = -np.sum(truth * np.log2(truth))


def expected_logs(p, n):
    """E log2(1 + count) for words of like chance, the likeliest first."""
    most, least = n * p[0], n * p[-1]
    counts = np.arange(max(int(least - 7 * least**0.5 - 6), 0), min(int(most + 7 * most**0.5 + 6), n) + 1)
    logs = np.outer(counts, np.log(p / (1 - p)))
    logs -= (gammaln(counts + 1) + gammaln(n - counts + 1))[:, None]
    chances = np.exp(logs - logs[np.searchsorted(counts, int(least))])
    return np.log2(1 + counts) @ chances / chances.sum(axis=0)


print("estimator,n,risk,risk_se")
for n in 10 ** np.arange(2, 7):
    fit, first = 0, 0
    while first < len(truth):
        some = truth[first : first + min(1 + first // 20, 8000)]
        fit, first = fit + some @ expected_logs(some, n), first + len(some)
    print("bayes", n, np.log2(n + len(truth)) - entropy - fit, 0, sep=",")
