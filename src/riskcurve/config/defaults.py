"""One cell's complete config: what was named, the typed changes, and defaults for the rest."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from riskcurve.config.building import IN_MEMORY, Builder
from riskcurve.config.catalogue import BASES, Catalogue
from riskcurve.config.changes import Change, apply_changes, deep_merge
from riskcurve.config.checking import class_of, keys_of
from riskcurve.config.composer import Composed, Composer, resolve
from riskcurve.config.estimators import BUILT_IN_ESTIMATORS
from riskcurve.config.generator import needs_no_likelihood, with_truth_for_loss, without_likelihood
from riskcurve.config.options import PATH_KEYS
from riskcurve.config.settings import RunSettings, Settings
from riskcurve.config.spelling import settle
from riskcurve.config.targets import default_loss
from riskcurve.datasets.base import Dataset
from riskcurve.datasets.custom import CustomDataset
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood
from riskcurve.likelihoods.none import NoLikelihood
from riskcurve.losses.base import Loss
from riskcurve.paths import expand_user
from riskcurve.priors.base import Prior
from riskcurve.types import Config

CHOSEN: dict[str, type] = BASES | {"loss": Loss}  # the groups whose default depends on the rest of the config


@dataclass(frozen=True)
class Template:
    """A template is a composed config. Its cells mostly share their groups, so it works each version out once."""

    composer: Composer
    composed: Composed
    _top_levels: dict[str, Config] = field(default_factory=dict)
    _groups: dict[tuple[str, str | None, str], tuple[type[Any], Config]] = field(default_factory=dict)

    def top_level(self, changes: Sequence[Change]) -> Config:
        """Return the whole config after these changes, which are to keys outside the chosen groups."""
        key = _cache_key(changes)
        if key not in self._top_levels:
            config = apply_changes(self.composed.config, changes)
            self._top_levels[key] = settle(config, keys_of(Settings) | keys_of(RunSettings))
        return dict(self._top_levels[key])

    def group(self, group: str, default: str | None, changes: Sequence[Change]) -> tuple[type[Any], Config]:
        """Return a group's class and its config after these changes. `default` is its option if none was named."""
        key = group, default, _cache_key(changes)
        if key not in self._groups:
            config = self.composed.config.get(group) or {}
            if default is not None:
                config = deep_merge(self.composer.option(group, default), config)
            config = apply_changes({group: config}, changes)[group]
            kind: type = class_of(group, config, CHOSEN[group])
            self._groups[key] = kind, settle(config, keys_of(kind))
        return self._groups[key]


def _cache_key(changes: Sequence[Change]) -> str:
    return repr([(change.word.key, change.word.deletes, change.value) for change in changes])


class Draft:
    """A draft is a cell's config while its groups are chosen. Each choice may depend on those before it."""

    def __init__(self, catalogue: Catalogue, builder: Builder, template: Template, changes: Sequence[Change]) -> None:
        self.catalogue, self.composer, self.builder = catalogue, catalogue.composer, builder
        self.template, self.composed = template, template.composed
        self.names = {group: str(self.composed.choices.get(group)) for group in CHOSEN}
        self.named = {group for group in CHOSEN if "_target_" in (self.composed.config.get(group) or {})}
        self.changes: dict[str, list[Change]] = {group: [] for group in CHOSEN}
        self.other_changes: list[Change] = []
        for change in changes:
            self.changes.get(change.group, self.other_changes).append(change)
        self.config = template.top_level(self.other_changes)

    def complete(self) -> tuple[Config, list[str]]:
        """Return the complete config, and notes on what the data chose."""
        self._choose("loss", lambda: default_loss(self.config.get("target")))
        dataset = self._deciding_dataset()
        likelihood = self._choose("likelihood", lambda: self._likelihood_for(dataset))
        observed = self._choose("dataset", lambda: likelihood.default_dataset).observed
        prior_keys = self._keys_set("prior")
        self._choose("prior", lambda: self.catalogue.prior_for(likelihood, observed, prior_keys))
        self.catalogue.check(self.config, self.names)

        config = resolve(self.config)
        config |= {
            "dataset": _with_absolute_paths(with_truth_for_loss(config)),
            "prior": self._with_components(config["prior"]),
        }
        if observed and "prior" not in self.named and not prior_keys and self._learns_its_prior(config):
            config["prior"] = self.composer.option("prior", "hierarchical")
        config = self._with_estimators(config, likelihood)

        notes = []
        if dataset and dataset.reads_likelihood and likelihood is not NoLikelihood:
            notes.append(
                f"The data suggest likelihood={self.names['likelihood']}. Name another if that is not what they are."
            )
        return {key: config[key] for key in dict.fromkeys([*CHOSEN, *config])}, notes

    def prior_with(self, numbers: Sequence[Change]) -> Config:
        """Return the config of the prior that was chosen, with other values for some of the words that change it."""
        others = {change.word.key: change for change in numbers}
        changes = [others.get(change.word.key, change) for change in self.changes["prior"]]
        default = None if "prior" in self.named else self.names["prior"]
        return self._with_components(self.template.group("prior", default, changes)[1])

    def _choose(self, group: str, default: Callable[[], str]) -> type[Any]:
        """Fill in a group, from its default if it was not named, and return its class."""
        option = None
        if group not in self.named:
            option = self.names[group] = default()
        kind, self.config[group] = self.template.group(group, option, self.changes[group])
        return kind

    def _keys_set(self, group: str) -> set[str]:
        """Return the keys of a group that the files or the words set."""
        typed = (key for change in self.changes[group] for key in change.path[1:2] or change.value)
        return {*(self.composed.config.get(group) or {}), *typed}

    def _deciding_dataset(self) -> Dataset | None:
        """Return the dataset if it was named and the likelihood was not, for it then decides the likelihood."""
        if "dataset" not in self.named or "likelihood" in self.named:
            return None
        self._choose("dataset", lambda: self.names["dataset"])
        return self.builder.dataset(_with_absolute_paths(resolve(self.config)["dataset"]))

    def _likelihood_for(self, dataset: Dataset | None) -> str:
        prior = class_of("prior", self.config["prior"], Prior) if "prior" in self.named else None
        if isinstance(dataset, CustomDataset) and prior is None and needs_no_likelihood(dataset, self.config):
            return "none"
        return self.catalogue.likelihood_for(dataset, prior)

    def _learns_its_prior(self, config: Config) -> bool:
        with suppress(InputError):  # bad data are refused when the cell is built, with that cell's name
            return self.builder.likelihood(config).learns_its_prior
        return False

    def _with_estimators(self, config: Config, likelihood: type[Likelihood]) -> Config:
        """Return the config with its baseline, and with the estimators that the dataset usually adds."""
        chosen, baseline = config.get("estimator"), config.get("baseline")
        baseline_named = baseline != Settings.baseline or any(each.group == "baseline" for each in self.other_changes)
        if likelihood is NoLikelihood:
            return without_likelihood(config, baseline_named)
        chose_all = self.composed.choices.get("estimator") == "all"
        with suppress(InputError):  # a bad key is refused when the cell is built, with that cell's name
            dataset = self.builder.dataset(config["dataset"])
            for name in dataset.usual_estimators(likelihood, chose_all):
                chosen = (chosen or {}) | self.composer.option("estimator", name)
            baseline = baseline if baseline_named else dataset.usual_baseline() or baseline
        return config | {"estimator": self._with_baseline(chosen, baseline), "baseline": baseline}

    def _with_baseline(self, chosen: object, baseline: object) -> object:
        """Return the chosen estimators with a built-in baseline among them. Bad values are refused only later."""
        if not isinstance(chosen, dict) or not isinstance(baseline, str) or baseline in chosen:
            return chosen
        return self.composer.option("estimator", baseline) | chosen if baseline in BUILT_IN_ESTIMATORS else chosen

    def _with_components(self, prior: Config) -> Config:
        """Return the prior with a mixture's parts in full. They may be typed as beta_2_3 or {prior: beta, a: 2}."""
        if not isinstance(prior.get("components"), list):
            return prior
        parts = [part if isinstance(part, dict) else {"prior": part} for part in prior["components"]]
        if not all("prior" in part or "_target_" in part for part in parts):
            raise InputError("Each of prior.components needs its name, as in [beta_2_8,{prior:beta,a:8,b:2}].")
        whole = (
            self.composer.option("prior", str(part["prior"])) | part if "prior" in part else part for part in parts
        )
        return prior | {"components": [{key: part[key] for key in part if key != "prior"} for part in whole]}


def _with_absolute_paths(dataset: Config) -> Config:
    """Return the dataset's config with absolute paths, so that the stored config runs from anywhere."""
    given = {key: dataset[key] for key in PATH_KEYS if isinstance(dataset.get(key), str) and dataset[key] != IN_MEMORY}
    return dataset | {key: str(expand_user(path).absolute()) for key, path in given.items()}
