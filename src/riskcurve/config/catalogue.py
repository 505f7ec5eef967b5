"""Which options fit together, and the defaults for the groups that were not named."""

from collections.abc import Callable
from typing import Any

from riskcurve.config.checking import UnknownKey, class_of
from riskcurve.config.composer import Composer
from riskcurve.datasets.base import Dataset
from riskcurve.errors import InputError, list_names
from riskcurve.likelihoods.base import Likelihood
from riskcurve.priors.base import Prior
from riskcurve.types import Config

BASES: dict[str, type] = {"likelihood": Likelihood, "prior": Prior, "dataset": Dataset}


class Catalogue:
    """A catalogue knows the class behind each option, and so which options go together."""

    def __init__(self, composer: Composer) -> None:
        self.composer = composer

    def option_class(self, group: str, name: str) -> Any:
        """Return the class that an option of `likelihood`, `prior` or `dataset` names, or None if it names none."""
        config = self.composer.option(group, name)
        return class_of(group, config, BASES[group]) if "_target_" in config else None

    def options_where(self, group: str, fits: Callable[[Any], bool]) -> list[str]:
        """Return the options of a group whose class passes the test."""
        kinds = {name: self.option_class(group, name) for name in self.composer.options(group)}
        return [name for name, kind in kinds.items() if kind and fits(kind)]

    def likelihood_for(self, dataset: Dataset | None, prior: type[Prior] | None) -> str:
        """Return the likelihood for a command that names none: the nearest to the dataset's that takes the prior."""
        if dataset is None:
            return (prior or Prior).default_likelihood
        suggested = dataset.choose_likelihood()
        first = self.option_class("likelihood", suggested)
        if prior is None or first.accepts(prior):
            return suggested

        def differences(name: str) -> tuple[bool, ...]:
            kind = self.option_class("likelihood", name)
            return (
                kind.takes_inputs != first.takes_inputs,
                kind.outcome != first.outcome,
                name != prior.default_likelihood,
            )

        return min(
            self.options_where("likelihood", lambda kind: kind.accepts(prior) and dataset.fits(kind)),
            key=differences,
            default=suggested,
        )

    def prior_for(self, likelihood: type[Likelihood], observed: bool, keys: set[str]) -> str:
        """Return the prior for a command that names none, and sets these keys of it."""
        if keys and likelihood.keyed_priors:
            keyed = likelihood.keyed_priors[observed]
            if keys <= self.composer.option("prior", keyed).keys():
                return keyed
        return likelihood.weak_prior if observed else likelihood.default_prior

    def check(self, config: Config, names: dict[str, str]) -> None:
        """Refuse a dataset or a prior that does not fit the likelihood. `names` has the option of each group."""
        likelihood, prior, dataset = (class_of(group, config[group], base) for group, base in BASES.items())
        model = f"likelihood={names['likelihood']}"
        if not dataset.fits(likelihood):
            raise InputError(
                f"dataset={names['dataset']} does not fit {model}. For that dataset use likelihood="
                f"{list_names(self.options_where('likelihood', dataset.fits))}; for that likelihood use dataset="
                f"{list_names(self.options_where('dataset', lambda kind: kind.fits(likelihood)))}."
            )
        if not likelihood.accepts(prior):
            raise InputError(
                f"prior={names['prior']} does not fit {model}. "
                f"Use prior={list_names(self.options_where('prior', likelihood.accepts))}."
            )

    def with_owners(self, error: UnknownKey) -> InputError:
        """Return the error with the options that do have the key, if there are any."""
        group, composer = error.group, self.composer
        owners = (
            [name for name in composer.options(group) if error.key in composer.option(group, name)] if group else []
        )
        return InputError(f"{error} It is a key of {group}={list_names(owners)}.") if owners else error
