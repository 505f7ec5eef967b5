"""The data and the model that the tests of logistic regression share."""

import numpy as np

from riskcurve.data import Data, Features, Schema
from riskcurve.distributions import Categorical
from riskcurve.likelihoods.logistic import LogisticLikelihood

ALL = "dataset.column=y likelihood=logistic sample_sizes=all loss=log"


def clouds(n, classes=2, dimensions=1, separation=2.0, seed=0):
    labels = np.arange(n) % classes
    numbers = np.random.default_rng(seed).standard_normal((n, dimensions))
    numbers[:, 0] += separation * labels
    return Data(labels, Features.of_numbers(numbers, [f"x{i}" for i in range(dimensions)]))


def model_of(data):
    classes = data.outcomes.max() + 1
    schema = Schema(Categorical(np.full(classes, 1 / classes)), list(range(classes)), data.inputs)
    return LogisticLikelihood().bind(schema)
