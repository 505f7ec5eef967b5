"""A table of p(y) and of p(x given y) for each input."""

from dataclasses import dataclass
from math import prod

import numpy as np

from riskcurve.data import Data, Features, Schema, Truth
from riskcurve.datasets.base import Dataset
from riskcurve.datasets.probabilities import normalize
from riskcurve.distributions import Categorical
from riskcurve.distributions.compositions import composition_count, compositions
from riskcurve.errors import InputError, list_names
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.sampling.resampling import Resampling, take_every_row
from riskcurve.sampling.source import Source
from riskcurve.statistics import Listing, Statistics
from riskcurve.types import Array, Growth, Name, Probability

MOST_CELLS = 20_000
Chances = dict[Name, Probability] | list[Probability]


@dataclass(frozen=True)
class Joint(Dataset):
    """This dataset simulates rows from a table of the joint chances of classes and inputs.

    An input named `a+b`, with levels such as `low+red`, is two inputs that may depend on each other.
    """

    classes: dict[Name, Probability] | None = None
    inputs: dict[str, dict[Name, Chances]] | None = None
    outcomes, has_inputs, default_likelihood = (Outcome.LABEL,), (True,), "naive_bayes"

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        if self.classes is None and self.inputs is None:
            return EXAMPLE.open(likelihood, prior, seed)
        if self.classes is None or self.inputs is None:
            raise InputError("dataset=joint needs both dataset.classes and dataset.inputs.")
        labels, shares = list(map(str, self.classes)), normalize("dataset.classes", list(self.classes.values()))
        tables = {name: _table(name, rows, labels) for name, rows in self.inputs.items()}
        sizes = [len(levels) for levels, _ in tables.values()]
        if not sizes or prod(sizes) * len(labels) > MOST_CELLS:
            raise InputError(f"dataset.inputs needs an input, and at most {MOST_CELLS:,} cells with the classes.")
        places = np.indices(sizes).reshape(len(sizes), -1)
        joint = shares * prod(table[place] for (_, table), place in zip(tables.values(), places, strict=True))
        possible = joint.sum(axis=1) > 0
        joint = joint[possible]
        features = _features({name: levels for name, (levels, _) in tables.items()}, places[:, possible])
        cases, outcomes = np.nonzero(joint)
        marginal = joint.sum(axis=1)
        return JointTable(
            likelihood=likelihood.bind(Schema(Categorical(shares), labels, features)),
            truth=Truth(Categorical(joint / marginal[:, None]), inputs=features, weights=marginal),
            table=Data(outcomes, features[cases], joint[cases, outcomes]),
            text=f"from a joint table of the class ({list_names(labels)}) and {list_names(features.level_names)}",
            replications=int(np.clip(10**6 // joint.size, 200, 10_000 if likelihood.cost == 1 else 2000)),
        )


# Not in the YAML file, where Hydra would merge it into a user's own table.
EXAMPLE = Joint(
    {"rain": 0.3, "dry": 0.7},
    {
        "sky": {"rain": {"grey": 0.9, "blue": 0.1}, "dry": {"grey": 0.3, "blue": 0.7}},
        "wind": {"rain": {"strong": 0.6, "calm": 0.4}, "dry": {"strong": 0.2, "calm": 0.8}},
    },
)


def _table(name: str, given: dict[Name, Chances], labels: list[str]) -> tuple[list[str], Array]:
    """Return the levels, and p(x given y) shaped (levels, classes)."""
    key = f"dataset.inputs.{name}"
    rows = {
        str(label): {str(level): p for level, p in (row.items() if isinstance(row, dict) else enumerate(row))}
        for label, row in given.items()
    }
    if set(rows) != set(labels):
        raise InputError(f"{key} needs a row for each class: {list_names(labels)}. It has: {list_names(rows)}.")
    levels = list(dict.fromkeys(level for row in rows.values() for level in row))
    columns = [normalize(f"{key}.{y}", [rows[y].get(level, 0.0) for level in levels]) for y in labels]
    return levels, np.stack(columns, axis=1)


def _features(levels: dict[str, list[str]], places: Array) -> Features:
    names, codes = {}, []
    for (name, labels), place in zip(levels.items(), places, strict=True):
        parts = name.split("+")
        split = [label.split("+", len(parts) - 1) for label in labels]
        if any(len(pieces) != len(parts) for pieces in split):
            raise InputError(f"Each level of dataset.inputs.{name} needs {len(parts)} parts, joined by +.")
        for part, values in zip(parts, zip(*split, strict=True), strict=True):
            names[part] = list(dict.fromkeys(values))
            codes.append(np.array([names[part].index(value) for value in values])[place])
    return Features.of_levels(np.stack(codes, axis=1), names)


class JointTable(Resampling):
    """This source draws rows from the cells of a joint table."""

    def exact(self, n: int, growth: Growth) -> Listing:
        def build() -> tuple[Statistics, Array]:
            counts, weights = compositions(self.chances.probs, n)
            return self.likelihood.statistics(self.table, *take_every_row(counts)), weights

        return Listing(composition_count(self.chances.probs, n), build)
