"""What the likelihoods of a label given inputs share."""

from typing import Any, Self

from riskcurve.data import Schema
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome

MOST_CLASSES = 1000


class Classifier(Likelihood):
    outcome = Outcome.LABEL
    takes_inputs = True
    contexts: Any = None  # what it wants to know of each token in a treebank

    def bind(self, schema: Schema) -> Self:
        if not 2 <= len(schema.labels) <= MOST_CLASSES:
            raise InputError(
                f"A classifier needs 2 to {MOST_CLASSES:,} classes, and the outcome has {len(schema.labels):,}. "
                "Check dataset.column; for a number, use likelihood=linear."
            )
        return super().bind(schema)

    @property
    def classes(self) -> int:
        return len(self.labels)
