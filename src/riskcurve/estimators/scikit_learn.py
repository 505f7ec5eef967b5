"""A scikit-learn model, or anything that behaves like one, as an estimator."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from riskcurve.beliefs import Belief
from riskcurve.data import Features
from riskcurve.errors import InputError, suggestion
from riskcurve.estimators.base import Estimator, Problem, Training
from riskcurve.estimators.model_fits import Model, ModelFits
from riskcurve.estimators.model_inputs import MatrixLayout, width
from riskcurve.losses.base import Loss
from riskcurve.losses.decision import CostMatrix, ZeroOne
from riskcurve.losses.estimation import Absolute, Squared

REPLICATIONS = 20  # a default forest then takes a few seconds for each size
WIDE = 500  # columns, past which a sparse matrix pays
MOST_DENSE = 2 * 10**8  # numbers in a dense matrix


@dataclass(frozen=True)
class ScikitLearn(Estimator):
    """This estimator fits a new model from `factory` to each training set.

    A model has `fit`, and `predict` or `predict_proba`.
    """

    name: str
    factory: Callable[..., Model]
    args: Mapping[str, object] = field(default_factory=dict)
    seed: int = 0
    layout: MatrixLayout = field(default_factory=MatrixLayout)

    uses_args = True

    def default_replications(self, proposed: int) -> int:
        return min(proposed, REPLICATIONS)

    def bind(self, problem: Problem) -> Estimator:
        if not isinstance(problem.truth.inputs, Features):
            raise InputError(
                "estimator=sklearn predicts from inputs, and these data have none. "
                "Name their columns in dataset.inputs or dataset.text, or use estimator=custom."
            )
        model, has_classes = self._checked_model(), bool(problem.likelihood.labels)
        self._check_outcome(model, has_classes)
        self._check_loss(model, has_classes, problem.loss)
        return replace(self, seed=problem.seed % 2**32, layout=self._layout(model, problem))

    def believe(self, training: Training) -> Belief:
        return ModelFits(self.new_model, self.layout, training.sets, len(training.likelihood.labels))

    def new_model(self) -> Model:
        """Return an unfitted model, with the seed for each `random_state` left open, in its parts too."""
        model = self.factory(**self.args)
        settings = _settings(model)
        if states := [key for key in settings if key.split("__")[-1] == "random_state" and settings[key] is None]:
            model.set_params(**dict.fromkeys(states, self.seed))
        elif getattr(model, "random_state", 0) is None:
            model.random_state = self.seed
        return model

    def _checked_model(self) -> Model:
        for key in self.args:
            if not takes_keyword(self.factory, key):
                known = inspect.signature(self.factory).parameters
                raise InputError(f"estimator.args.{key} is no keyword of {self.name}. {suggestion(key, known)}")
        try:
            model = self.new_model()
        except Exception as error:
            raise InputError(
                f"estimator.model: {self.name} cannot be made: {type(error).__name__}: {error}. "
                "Set its keywords with estimator.args.KEY=VALUE, or name a function that returns the model."
            ) from None
        if not (hasattr(model, "fit") and (hasattr(model, "predict") or hasattr(model, "predict_proba"))):
            raise InputError(
                f"estimator.model: {self.name} gives a {type(model).__name__}, which lacks `fit`, or both `predict` "
                "and `predict_proba`. Name a classifier, a regressor, or a function that returns one."
            )
        return model

    def _check_outcome(self, model: Model, has_classes: bool) -> None:
        from sklearn.base import BaseEstimator, is_classifier, is_regressor  # kept off the start-up path

        tagged = isinstance(model, BaseEstimator)
        if has_classes and tagged and is_regressor(model):
            raise InputError(
                f"{self.name} is a regressor, and the outcome is a class. "
                "Name a classifier, or use likelihood=linear if the outcome is an amount."
            )
        if not has_classes and (hasattr(model, "predict_proba") or (tagged and is_classifier(model))):
            raise InputError(
                f"{self.name} is a classifier, and the outcome is a number. "
                "Name a regressor, or use likelihood=naive_bayes if the numbers are classes."
            )

    def _check_loss(self, model: Model, has_classes: bool, loss: Loss) -> None:
        if loss.judged not in ("outcome", "curve"):
            raise InputError(f"{self.name} gives predictions, and no {loss.judged}. Use loss.of=outcome.")
        never_rejects = isinstance(loss, CostMatrix) and not loss.may_reject
        if hasattr(model, "predict_proba") or isinstance(loss, ZeroOne) or never_rejects:
            return
        if has_classes:
            raise InputError(
                f"{self.name} has no predict_proba, and this loss needs probabilities. "
                "Use loss=zero_one, or cost_matrix without a reject action."
            )
        if not isinstance(loss, Squared | Absolute):
            raise InputError(
                f"{self.name} predicts a bare number, and this loss needs a distribution. "
                "Use loss=squared, absolute, zero_one, or cost_matrix without a reject action."
            )

    def _layout(self, model: Model, problem: Problem) -> MatrixLayout:
        from sklearn.base import BaseEstimator
        from sklearn.utils import InputTags, get_tags

        takes = get_tags(model).input_tags if isinstance(model, BaseEstimator) else InputTags()
        cases, pool = problem.truth.inputs, problem.likelihood.schema.inputs
        sparse = takes.sparse and width(cases) > WIDE
        if not sparse and width(cases) * max(len(cases), len(pool or ())) > MOST_DENSE:
            raise InputError(
                f"{self.name} takes no sparse matrix, and these {width(cases):,} columns are too many for a dense "
                "one. Use fewer inputs, or a model that takes one, such as sklearn.linear_model.SGDClassifier."
            )
        has_imputer = any(key.endswith("__missing_values") for key in _settings(model))
        return MatrixLayout(sparse, has_imputer or (takes.allow_nan and not sparse))


def takes_keyword(function: Callable[..., object], key: str) -> bool:
    """Return whether a function or a class can be called with that keyword."""
    try:
        inspect.signature(function).bind_partial(**{key: None})
    except TypeError:
        return False
    except ValueError:  # compiled code may have no signature, and then only a call can tell
        return True
    return True


def _settings(model: Model) -> Mapping[str, object]:
    """Return the model's parameters and those of its parts, where it lists them."""
    return model.get_params() if hasattr(model, "get_params") else {}
