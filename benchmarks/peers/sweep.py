"""A stock Hydra app. Each job gives a coin's squared-error risks in closed form, which is the least work possible."""

import hydra
from hydra.core.config_store import ConfigStore

ConfigStore.instance().store("coin", {"p": 0.3, "a": 2})


@hydra.main(config_name="coin", version_base="1.3")
def job(config):
    p, a, b = config.p, config.a, 3
    for name, heads, tails in (("mle", 0, 0), ("map", a - 1, b - 1), ("bayes", a, b)):
        for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000):
            risk = (n * p * (1 - p) + (heads - (heads + tails) * p) ** 2) / (n + heads + tails) ** 2
            print(name, n, risk, 0, p, a, sep=",")


print("estimator,n,risk,risk_se,dataset.p,prior.a")
job()
