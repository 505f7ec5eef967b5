"""Learning curves of MultinomialNB for three smoothings, on two threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import sklearn
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

SMOOTHINGS = (0.1, 1, 10)
train, test = pd.read_csv("documents_train.csv"), pd.read_csv("documents_test.csv")
counter = CountVectorizer(token_pattern=r"\w+", dtype=float)
x, new = counter.fit_transform(train.text), counter.transform(test.text)
y, classes = pd.factorize(train.label)
answers = classes.get_indexer(test.label)


def error_rates(rows):
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    sample = x[rows], y[rows]
    return [(MultinomialNB(alpha=added).fit(*sample).predict(new) != answers).mean() for added in SMOOTHINGS]


print("estimator,n,risk,risk_se,prior.alpha")
rng = np.random.default_rng(0)
with ThreadPoolExecutor(2) as threads:
    for n in (50, 100, 300, 1000, 2000, 5000, 10_000, len(y)):
        samples = [rng.permutation(len(y))[:n] for _ in range(20 if n < len(y) else 1)]
        for added, rates in zip(SMOOTHINGS, np.array(list(threads.map(error_rates, samples))).T, strict=True):
            print("map", n, rates.mean(), rates.std() / max(len(rates) - 1, 1) ** 0.5, added + 1, sep=",")
