"""What a scikit-learn model predicts after each training set."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.data import Data, Features, Truth
from riskcurve.distributions import Categorical, Distribution, Point
from riskcurve.estimators.answers import LONGEST_FAILURE
from riskcurve.estimators.model_inputs import Matrix, MatrixLayout
from riskcurve.sets import Sets
from riskcurve.types import Array, Real

Model: TypeAlias = Any  # it has `fit`, and `predict` or `predict_proba`, but need have no base class


class BarePrediction(Point):
    """A bare prediction is a predicted number that comes with no interval."""

    @property
    def median(self) -> Array:
        return self.mean

    def quantile(self, u: Real) -> Array:
        return np.full(self.mean.shape, np.nan)


@dataclass(eq=False)
class ModelFits(Belief):
    """This belief holds what a model with `fit` and `predict` makes of each training set.

    Models are fitted when they are asked to predict, and dropped one by one, as each may be large.

    Errors and warnings are therefore known only after `predict`.
    """

    new_model: Callable[[], Model]
    layout: MatrixLayout
    sets: Sets
    classes: int  # 0 where the outcome is a number
    errors: dict[int, str] = field(default_factory=dict)  # by the training set's place
    warned: set[int] = field(default_factory=set)
    latest: tuple[int, Model] = (-1, None)  # kept, so that a whole pool is fitted once for all its uses

    @property
    def defined(self) -> Array:
        return ~self._marked(list(self.errors))

    @property
    def failure(self) -> str:
        return next(iter(self.errors.values()), "")

    def diagnostics(self, sets: Sets, truth: Truth) -> dict[str, Array]:
        """Return whether the model gave a warning, which the terminal does not show."""
        return {"p_warned": self._marked(list(self.warned)).astype(float)}

    def predict(self, inputs: Features | None = None) -> Distribution:
        assert inputs is not None
        shape = (self.sets.count, len(inputs))
        answers = np.full((*shape, self.classes) if self.classes else shape, np.nan)
        self.errors = {}
        for place, data in enumerate(self.sets):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                try:
                    answers[place] = self._answer(self._fitted(place, data), data, inputs)
                except (Exception, SystemExit) as error:
                    self.errors[place] = " ".join(f"{type(error).__name__}: {error}".split())[:LONGEST_FAILURE]
            if caught:
                self.warned.add(place)
        return Categorical(answers) if self.classes else BarePrediction(answers)

    def parameter(self, name: str, inputs: Features | None = None) -> Distribution:
        """Return the regression curve, the one parameter that a model's predictions estimate."""
        return self.predict(inputs)

    def _marked(self, places: list[int]) -> Array:
        return np.isin(np.arange(self.sets.count), places)[:, None]

    def _fitted(self, place: int, data: Data) -> Model:
        if self.latest[0] != place:
            model, outcomes = self.new_model(), data.outcomes.astype(int if self.classes else float)
            model.fit(self.layout.matrix(data.inputs, data.inputs), outcomes)
            self.latest = place, model
        return self.latest[1]

    def _answer(self, model: Model, data: Data, inputs: Features) -> Array:
        matrix = self.layout.matrix(inputs, data.inputs)
        if self.classes and hasattr(model, "predict_proba"):
            return _chances(model, matrix, np.unique(data.outcomes).astype(int), self.classes)
        predicted = np.asarray(model.predict(matrix), float).reshape(len(inputs))
        if np.isnan(predicted).any():
            raise ValueError("it predicted NaN")
        if not self.classes:
            return predicted
        chosen = predicted[:, None] == np.arange(self.classes)
        if not chosen.any(axis=1).all():
            raise ValueError(f"it predicted something other than a class from 0 to {self.classes - 1}")
        return chosen


def _chances(model: Model, matrix: Matrix, seen: Array, classes: int) -> Array:
    """Return a column for every class. A model has columns only for the classes `seen`, and the others get 0."""
    given = np.asarray(model.predict_proba(matrix), float)
    totals = given.sum(axis=1, keepdims=True)
    if not ((given >= 0).all() and np.allclose(totals, 1, atol=1e-4)):
        raise ValueError("its probabilities are not numbers from 0 to 1 that sum to 1")
    columns = getattr(model, "classes_", np.arange(classes) if given.shape[1] == classes else seen)
    chances = np.zeros((len(given), classes))
    chances[:, np.asarray(columns, int)] = given[:, : len(columns)] / totals
    return chances
