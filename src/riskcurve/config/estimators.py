"""From the config of the group `estimator` to the estimators and their baseline."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from riskcurve.config import plugins
from riskcurve.config.checking import construct, instantiate, keys_of
from riskcurve.config.settings import Settings
from riskcurve.errors import InputError, suggestion
from riskcurve.estimators.base import Estimator
from riskcurve.estimators.custom import Custom, Takes

BUILT_IN_ESTIMATORS = ("mle", "map", "bayes", "laplace", "no_inputs", "given")


@dataclass(frozen=True)
class OwnMethods:
    """The keys of the group that name a user's own methods. Every other key is an estimator's name."""

    function: str | list[str] | None = None
    takes: Takes = "sample"
    args: dict[str, Any] | None = None


def chosen_estimators(settings: Settings) -> tuple[list[Estimator], Estimator | None]:
    """Return the estimators, each named by its key or its function, and the baseline among them."""
    chosen = settings.estimator if isinstance(settings.estimator, dict) else {}
    own_keys = {key: value for key, value in chosen.items() if key in keys_of(OwnMethods)}
    own = construct(OwnMethods, own_keys, "estimator.")
    estimators = {name: _named(name, config) for name, config in chosen.items() if name not in own_keys}
    if not own.function and ("function" in own_keys or not estimators):
        raise InputError("estimator=custom needs estimator.function=MODULE.NAME, or a list of such names.")
    for dotted in _listed(own.function):
        name = _short_name(dotted, estimators)
        estimators[name] = Custom(name, plugins.find("estimator.function", dotted), own.takes, own.args or {})
    if settings.baseline is not None and settings.baseline not in estimators:
        raise InputError(
            f"baseline={settings.baseline} is no estimator. {suggestion(settings.baseline, [*estimators, 'null'])}"
        )
    return list(estimators.values()), estimators.get(settings.baseline or "")


def _named(name: str, config: object) -> Estimator:
    if not isinstance(config, dict):
        raise InputError(f"There is no key estimator.{name}. Choose estimators as in 'estimator=[map,bayes]'.")
    estimator = instantiate(f"estimator.{name}", config, Estimator)
    object.__setattr__(estimator, "name", name)  # also where it is a frozen dataclass
    return estimator


def _listed(names: str | list[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else names or []


def _short_name(dotted: str, taken: Collection[str]) -> str:
    short = dotted.rpartition(".")[2]
    return dotted if short in taken or short in BUILT_IN_ESTIMATORS else short
