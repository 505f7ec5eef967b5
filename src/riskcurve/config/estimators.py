"""From the config of the group `estimator` to the estimators and their baseline."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from riskcurve.config import plugins
from riskcurve.config.checking import construct, instantiate, keys_of
from riskcurve.config.settings import Settings
from riskcurve.errors import InputError, suggestion
from riskcurve.estimators.base import Estimator
from riskcurve.estimators.custom import Custom, Takes

BUILT_IN_ESTIMATORS = ("mle", "map", "bayes", "laplace", "no_inputs", "given", "pooled")


@dataclass(frozen=True)
class OwnMethods:
    """These keys of the group name a user's own methods. Every other key is an estimator's name."""

    function: str | list[str] | None = None
    model: str | list[str] | None = None
    takes: Takes = "sample"
    args: dict[str, Any] | None = None

    def args_of(self, method: Callable[..., object], methods: Sequence[Callable[..., object]]) -> dict[str, Any]:
        """Return the keywords for one of the methods. It is spared those that only the others take."""
        from riskcurve.estimators.scikit_learn import takes_keyword  # kept off the start-up path

        return {
            key: value
            for key, value in (self.args or {}).items()
            if takes_keyword(method, key) or not any(takes_keyword(other, key) for other in methods)
        }


def build_estimators(settings: Settings) -> tuple[list[Estimator], Estimator | None]:
    """Return the estimators, each named by its key, its function or its model, and the baseline among them."""
    chosen = settings.estimator if isinstance(settings.estimator, dict) else {}
    own_keys = {key: value for key, value in chosen.items() if key in keys_of(OwnMethods)}
    own = construct(OwnMethods, own_keys, "estimator.")
    estimators = {name: _build_named(name, config) for name, config in chosen.items() if name not in own_keys}
    if not own.model and "model" in own_keys:
        raise InputError(
            "estimator=sklearn needs a class or a factory, or a list of them, "
            "as in estimator.model=sklearn.ensemble.RandomForestClassifier."
        )
    if own.model and not find_spec("sklearn"):
        raise InputError("estimator=sklearn needs scikit-learn. Run: pip install 'riskcurve[sklearn]'.")
    if not own.function and ("function" in own_keys or not (estimators or own.model)):
        raise InputError("estimator=custom needs estimator.function=MODULE.NAME, or a list of such names.")
    functions = {dotted: plugins.find("estimator.function", dotted) for dotted in _as_list(own.function)}
    models = {dotted: plugins.find("estimator.model", dotted) for dotted in _as_list(own.model)}
    methods = [*functions.values(), *models.values()]
    for dotted, function in functions.items():
        name = short_name(dotted, estimators)
        estimators[name] = Custom(name, function, own.takes, own.args_of(function, methods))
    for dotted, factory in models.items():
        from riskcurve.estimators.scikit_learn import ScikitLearn  # kept off the start-up path

        name = short_name(dotted, estimators)
        estimators[name] = ScikitLearn(name, factory, own.args_of(factory, methods))
    if settings.baseline is not None and settings.baseline not in estimators:
        raise InputError(
            f"baseline={settings.baseline} is no estimator. {suggestion(settings.baseline, [*estimators, 'null'])}"
        )
    return list(estimators.values()), estimators.get(settings.baseline or "")


def _build_named(name: str, config: object) -> Estimator:
    if not isinstance(config, dict):
        raise InputError(f"There is no key estimator.{name}. Choose estimators as in 'estimator=[map,bayes]'.")
    estimator = instantiate(f"estimator.{name}", config, Estimator)
    object.__setattr__(estimator, "name", name)  # also where it is a frozen dataclass
    return estimator


def _as_list(names: str | list[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else names or []


def short_name(dotted: str, taken: Collection[str] = ()) -> str:
    """Return the last part of a dotted name, unless another estimator has that name."""
    short = dotted.rpartition(".")[2]
    return dotted if short in taken or short in BUILT_IN_ESTIMATORS else short
