"""From words to the complete config of every cell."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from riskcurve.config.building import IN_MEMORY, Builder
from riskcurve.config.catalogue import BASES, Catalogue
from riskcurve.config.checking import target_of
from riskcurve.config.composer import Composer, resolved
from riskcurve.config.estimators import BUILT_IN_ESTIMATORS
from riskcurve.config.generator import needs_no_likelihood, with_truth_for_loss, without_likelihood
from riskcurve.config.options import GROUPS, PATH_KEYS
from riskcurve.config.settings import RUN_KEYS, Settings
from riskcurve.config.targets import default_loss
from riskcurve.config.words import MOST_CELLS, Word
from riskcurve.datasets.custom import CustomDataset
from riskcurve.errors import InputError, suggestion
from riskcurve.likelihoods.base import Likelihood
from riskcurve.likelihoods.none import NoLikelihood
from riskcurve.priors.base import Prior
from riskcurve.types import Config


@dataclass(frozen=True)
class CellConfig:
    swept: dict[str, Any]
    config: Config
    notes: list[str] = field(default_factory=list)


@dataclass
class Sweep:
    composer: Composer
    builder: Builder
    words: list[Word]

    @classmethod
    def read(cls, composer: Composer, builder: Builder, texts: Sequence[str], multirun: bool) -> "Sweep":
        """An experiment's sweep comes first, and a typed word takes the place of one with its key."""
        typed = [
            Word.read(text, multirun or any("experiment=" in text for text in texts), composer.options)
            for text in texts
        ]
        first = cls(composer, builder, typed)
        hydra = composer.compose(first.group_words([word.values[0] for word in typed])).hydra
        params = (hydra.get("sweeper") or {}).get("params") or {}
        if params and any(word.swept and word.key == "experiment" for word in typed):
            raise InputError("An experiment that is a sweep cannot be swept over. Run each experiment by itself.")
        if not (multirun or params):
            typed = [Word.read(text, False, composer.options) for text in texts]
        own = [Word.read(f"{key}={value}", True, composer.options) for key, value in params.items()]
        words = [_as_one_cell(word) for word in {word.key: word for word in [*own, *typed]}.values()]
        for word in words:
            if word.swept and word.key.split(".")[0] in (*RUN_KEYS, "hydra", "hydra/launcher"):
                raise InputError(f"{word.key} does not change results, so it cannot be swept. Give it one value.")
        if (count := prod(len(word.values) for word in words)) > MOST_CELLS:
            raise InputError(f"This sweep has {count:,} cells or more, and the limit is {MOST_CELLS:,}. Split it.")
        return cls(composer, builder, words)

    @property
    def first_group_words(self) -> list[str]:
        return self.group_words([word.values[0] for word in self.words])

    def group_words(self, values: Sequence[Any]) -> list[str]:
        chosen = []
        for word, value in zip(self.words, values, strict=True):
            if _is_group(word, value):
                names = list(map(str, value)) if isinstance(value, list) else [str(value)]
                if word.deletes or not names or (isinstance(value, list) and word.key != "estimator"):
                    raise InputError(f"{word.text}: give {word.key} one option, or sweep with -m {word.key}=a,b.")
                chosen.append(f"{word.key}=[{','.join(names)}]" if isinstance(value, list) else f"{word.key}={value}")
                for name in names:
                    self.composer.check_option(word.key, name)
        return chosen

    def cells(self) -> Iterator[CellConfig]:
        catalogue = Catalogue(self.composer)
        for values in product(*(word.values for word in self.words)):
            pairs = list(zip(self.words, values, strict=True))
            changes = [
                (word, value)
                for word, value in pairs
                if not _is_group(word, value) and not word.key.startswith("hydra.")
            ]
            config, notes = self._complete(catalogue, self.group_words(values), changes)
            yield CellConfig({word.key: _shown(value) for word, value in pairs if word.swept}, config, notes)

    def _complete(
        self, catalogue: Catalogue, groups: list[str], changes: list[tuple[Word, Any]]
    ) -> tuple[Config, list[str]]:
        composed = self.composer.compose(groups)
        config, names, notes = (dict(composed.config), {group: str(composed.choices.get(group)) for group in BASES}, [])
        named = {group for group in BASES if "_target_" in (config.get(group) or {})}

        def change(belongs: Sequence[str]) -> None:
            for word, value in changes:
                if word.key.split(".")[0] in belongs:
                    config.update(_changed(config, word.key.split("."), word, value))

        def choose(group: str, default: Any) -> Any:
            if group not in named:
                names[group] = default()
                config[group] = _merged(self.composer.option(group, names[group]), config.get(group) or {})
            change([group])
            return target_of(group, config[group], BASES[group])

        change([key for word, _ in changes if (key := word.key.split(".")[0]) not in (*BASES, "loss")])
        if "_target_" not in (loss := config.get("loss") or {}):
            config["loss"] = _merged(self.composer.option("loss", default_loss(config.get("target"))), loss)
        change(["loss"])
        dataset = None
        if "dataset" in named:
            choose("dataset", None)
            dataset = (
                self.builder.dataset(_anchored(resolved(config)["dataset"])) if "likelihood" not in named else None
            )
        prior = target_of("prior", config["prior"], Prior) if "prior" in named else None
        unmodelled = isinstance(dataset, CustomDataset) and prior is None and needs_no_likelihood(dataset, config)
        likelihood = choose("likelihood", lambda: "none" if unmodelled else catalogue.likelihood_for(dataset, prior))
        observed = choose("dataset", lambda: likelihood.default_dataset).observed
        prior_keys = {
            *(config.get("prior") or {}),
            *(word.key.removeprefix("prior.") for word, _ in changes if word.key.startswith("prior.")),
        }
        choose("prior", lambda: catalogue.prior_for(likelihood, observed, prior_keys))
        if dataset and dataset.reads_likelihood and likelihood is not NoLikelihood:
            notes.append(
                f"The data suggest likelihood={names['likelihood']}. Name another if that is not what they are."
            )
        catalogue.check(config, names)
        config = resolved(config)
        config |= {"dataset": _anchored(with_truth_for_loss(config)), "prior": self._with_components(config["prior"])}
        if observed and "prior" not in named and not prior_keys and self._learns_its_prior(config):
            config["prior"] = self.composer.option("prior", "hierarchical")
        baseline_named = config.get("baseline") != Settings.baseline or any(w.key == "baseline" for w, _ in changes)
        if likelihood is NoLikelihood:
            config = without_likelihood(config, baseline_named)
        else:
            config |= self._estimators(config, likelihood, composed.choices.get("estimator") == "all", baseline_named)
        return {key: config[key] for key in dict.fromkeys([*BASES, "loss", *config])}, notes

    def _learns_its_prior(self, config: Config) -> bool:
        with suppress(InputError):  # bad data are refused when the cell is built, with that cell's name
            return self.builder.likelihood(config).learns_its_prior
        return False

    def _estimators(
        self, config: Config, likelihood: type[Likelihood], chose_all: bool, baseline_named: bool
    ) -> Config:
        """Return the keys `estimator` and `baseline`, with what the dataset usually adds."""
        chosen, baseline = config.get("estimator"), config.get("baseline")
        with suppress(InputError):  # a bad key is refused when the cell is built, with that cell's name
            dataset = self.builder.dataset(config["dataset"])
            for name in dataset.usual_estimators(likelihood, chose_all):
                chosen = (chosen or {}) | self.composer.option("estimator", name)
            baseline = baseline if baseline_named else dataset.usual_baseline() or baseline
        return {"estimator": self._with_baseline(chosen, baseline), "baseline": baseline}

    def _with_baseline(self, chosen: Any, baseline: Any) -> Any:
        if not isinstance(chosen, dict) or not isinstance(baseline, str) or baseline in chosen:
            return chosen
        return self.composer.option("estimator", baseline) | chosen if baseline in BUILT_IN_ESTIMATORS else chosen

    def _with_components(self, prior: Config) -> Config:
        """A mixture's parts may be given by name: beta_2_3, or {prior: beta, a: 2, b: 3}."""
        if not isinstance(prior.get("components"), list):
            return prior
        parts = [part if isinstance(part, dict) else {"prior": part} for part in prior["components"]]
        if not all("prior" in part or "_target_" in part for part in parts):
            raise InputError("Each of prior.components needs its name, as in [beta_2_8,{prior:beta,a:8,b:2}].")
        whole = (
            self.composer.option("prior", str(part["prior"])) | part if "prior" in part else part for part in parts
        )
        return prior | {"components": [{key: part[key] for key in part if key != "prior"} for part in whole]}


def _is_group(word: Word, value: Any) -> bool:
    return (word.key in GROUPS or word.key.startswith("hydra/")) and not isinstance(value, dict)


def _as_one_cell(word: Word) -> Word:
    """A row does not depend on the other estimators, so a sweep over them is one cell with all of them."""
    if word.key != "estimator" or not word.swept:
        return word
    names = (name for value in word.values for name in (value if isinstance(value, list) else [value]))
    return replace(word, values=[list(dict.fromkeys(map(str, names)))], swept=False)


def _shown(value: Any) -> Any:
    plain = isinstance(value, str | int | float) and not isinstance(value, bool)
    return value if plain else json.dumps(value, separators=(",", ":"), ensure_ascii=False).replace('"', "")


def _merged(base: Config, over: Config) -> Config:
    both = [key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict)]
    return base | over | {key: _merged(base[key], over[key]) for key in both}


def _changed(node: Any, path: list[str], word: Word, value: Any) -> Any:
    """A copy of `node` with the value in its place. Cells share what they do not change."""
    key, rest = path[0], path[1:]
    if isinstance(node, list) and key.isdigit() and int(key) < len(node):
        return [
            (_changed(item, rest, word, value) if rest else value) if i == int(key) else item
            for i, item in enumerate(node)
        ]
    if not isinstance(node, dict | None):
        raise InputError(f"There is no key {word.key}: what comes before .{key} has no keys.")
    node = node or {}
    if rest:
        if key not in node and word.key.startswith(f"{key}."):
            raise InputError(f"There is no key {word.key}. {suggestion(key, GROUPS)}")
        return node | {key: _changed(node.get(key), rest, word, value)}
    if word.deletes:
        return {name: item for name, item in node.items() if name != key}
    return node | {key: _merged(node[key], value) if word.key in GROUPS else value}


def _anchored(dataset: Config) -> Config:
    """With absolute paths, so that the stored config runs from anywhere."""
    given = {key: dataset[key] for key in PATH_KEYS if isinstance(dataset.get(key), str) and dataset[key] != IN_MEMORY}
    return dataset | {key: str(Path(path).expanduser().absolute()) for key, path in given.items()}
