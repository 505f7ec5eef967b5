"""100 rates by 100 Beta priors as matrix products. It writes risk, bias and variance, and prints a few risks."""

from itertools import product

import numpy as np
from scipy.special import gammaln

rates, priors = 0.005 + 0.01 * np.arange(100), np.array(list(product(range(1, 11), repeat=2)), float)
a, b = priors.T
print("dataset.p,prior.a,prior.b,estimator,n,risk,risk_se")
with open("grid.csv", "w") as file:  # noqa: PTH123
    for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000):
        heads = np.arange(n + 1.0)
        ways = gammaln(n + 1) - gammaln(heads + 1) - gammaln(n - heads + 1)
        chances = np.exp(ways + np.outer(np.log(rates), heads) + np.outer(np.log1p(-rates), n - heads))
        for name, added, weight in (("mle", 0 * a, 0 * a), ("map", a - 1, a + b - 2), ("bayes", a, a + b)):
            estimates = (heads[:, None] + added) / (n + weight)
            bias = chances @ estimates - rates[:, None]
            variance = chances @ estimates**2 - (bias + rates[:, None]) ** 2
            columns = (part.ravel().tolist() for part in (bias**2 + variance, bias, variance))
            file.writelines(f"{x!r},{y!r},{z!r}\n" for x, y, z in zip(*columns, strict=True))
            print(0.305, 2, 3, name, n, (bias**2 + variance)[30, 12], 0, sep=",")
