"""From words to the complete config of every cell."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, product
from math import prod
from typing import Any

from riskcurve.config.building import Builder
from riskcurve.config.catalogue import Catalogue
from riskcurve.config.changes import Change
from riskcurve.config.composer import Composer, interpolates
from riskcurve.config.defaults import Draft, Template
from riskcurve.config.grammar import MOST_CELLS
from riskcurve.config.options import GROUPS
from riskcurve.config.settings import RUN_KEYS
from riskcurve.config.spelling import settle_like, text_of
from riskcurve.config.words import Word
from riskcurve.errors import InputError, format_swept
from riskcurve.types import Config


@dataclass(frozen=True)
class CellConfig:
    """A cell's config comes with its values of the swept keys, and with notes on what was chosen for it."""

    swept: dict[str, Any]
    config: Config
    notes: list[str] = field(default_factory=list)

    def without(self, keys: Collection[str]) -> "CellConfig":
        """Return a copy whose config lacks these top-level keys."""
        return CellConfig(self.swept, {key: value for key, value in self.config.items() if key not in keys}, self.notes)

    def locate(self, error: InputError) -> InputError:
        """Return the error, which in a sweep now names this cell."""
        if self.swept:
            error.args = (f"{error} (In the cell {format_swept(self.swept)}.)",)
        return error


@dataclass
class Sweep:
    """A sweep holds the words of a study. Each combination of their values is a cell."""

    composer: Composer
    builder: Builder
    words: list[Word]

    @classmethod
    def read(cls, composer: Composer, builder: Builder, texts: Sequence[str], multirun: bool) -> "Sweep":
        """Return the sweep of these words. A typed word takes the place of an experiment's with the same key."""
        may_sweep = multirun or composer.name != "config" or any("experiment=" in text for text in texts)
        typed = [Word.read(text, may_sweep, composer.options) for text in texts]
        hydra = composer.compose(cls(composer, builder, typed).first_group_words).hydra
        multirun = multirun or str(hydra.get("mode")).upper() == "MULTIRUN"
        params = (hydra.get("sweeper") or {}).get("params") or {}
        if params and any(word.swept and word.key == "experiment" for word in typed):
            raise InputError("An experiment that is a sweep cannot be swept over. Run each experiment by itself.")
        if not (multirun or params):
            typed = [Word.read(text, False, composer.options) for text in texts]
        own = [Word.read(f"{key}={value}", True, composer.options) for key, value in params.items()]
        words = [_as_one_cell(word) for word in _last_of_each([*own, *typed])]
        for word in words:
            if word.swept and word.group in (*RUN_KEYS, "hydra", "hydra/launcher"):
                raise InputError(f"{word.key} does not change results, so it cannot be swept. Give it one value.")
        if (count := prod(len(word.values) for word in words)) > MOST_CELLS:
            raise InputError(f"This sweep has {count:,} cells or more, and the limit is {MOST_CELLS:,}. Split it.")
        return cls(composer, builder, words)

    @property
    def first_group_words(self) -> list[str]:
        """These words choose the options of the first cell."""
        return self.group_words([word.values[0] for word in self.words])

    def group_words(self, values: Sequence[Any]) -> list[str]:
        """Return the words by which Hydra composes the options that these values choose."""
        chosen = []
        for word, value in zip(self.words, values, strict=True):
            if _is_group(word, value):
                names = list(map(text_of, value if isinstance(value, list) else [value]))
                if word.deletes or not names or (isinstance(value, list) and word.key != "estimator"):
                    raise InputError(f"{word.text}: give {word.key} one option, or sweep with -m {word.key}=a,b.")
                quoted = ",".join(f"'{name}'" for name in names)
                chosen.append(f"{word.key}=[{quoted}]" if isinstance(value, list) else f"{word.key}={quoted}")
                for name in names:
                    self.composer.check_option(word.key, name)
        return chosen

    def cells(self) -> Iterator[CellConfig]:
        """Yield each cell once, though a number may have been typed in two ways."""
        seen = set[str]()
        for cell in self._combinations():
            if (values := repr(list(cell.swept.values()))) not in seen:
                seen.add(values)
                yield cell

    def _combinations(self) -> Iterator[CellConfig]:
        """Yield every combination. A prior's numbers decide no default, so cells that differ in them share the rest."""
        catalogue, templates = Catalogue(self.composer), dict[tuple[str, ...], Template]()
        firsts: dict[tuple[int, ...], tuple[Draft, CellConfig]] = {}  # by the places of the other words' values
        of_prior = [_sweeps_prior_numbers(word) for word in self.words]
        others = [not each for each in of_prior]
        choices = [[Change(word, value) for value in word.values] for word in self.words]
        for typed, places in zip(product(*choices), product(*(range(len(each)) for each in choices)), strict=True):
            if (key := tuple(compress(places, others))) in firsts:
                (draft, first), numbers = firsts[key], list(compress(typed, of_prior))
                config = first.config | {"prior": draft.prior_with(numbers)}
                yield CellConfig(first.swept | _swept_values(numbers, config), config, first.notes)
                continue
            if (groups := tuple(self.group_words([change.value for change in typed]))) not in templates:
                templates[groups] = Template(self.composer, self.composer.compose(list(groups)))
            changes = [change for change in typed if not _is_group(*change) and change.group != "hydra"]
            draft = Draft(catalogue, self.builder, templates[groups], changes)
            config, notes = draft.complete()
            yield (cell := CellConfig(_swept_values(typed, config), config, notes))
            if any(of_prior) and not interpolates(draft.config):
                firsts[key] = draft, cell


def _sweeps_prior_numbers(word: Word) -> bool:
    numbers = all(isinstance(value, int | float | bytes) for value in word.values)  # bytes keep a number's spelling
    return word.swept and word.key.startswith("prior.") and numbers


def _swept_values(changes: Sequence[Change], config: Config) -> dict[str, Any]:
    """Return the value of each swept key among these, as the tables show it."""
    return {
        change.word.key: _for_table(settle_like(change.value, change.found_in(config)))
        for change in changes
        if change.word.swept
    }


def _last_of_each(words: Sequence[Word]) -> list[Word]:
    """Return the words that no later one replaces. A mapping for a group adds to its option, and replaces nothing."""
    kept: dict[str | int, Word] = {}
    for place, word in enumerate(words):
        adds = word.key in GROUPS and all(isinstance(value, dict) for value in word.values)
        if not (adds or word.swept):  # a swept key keeps its place among the columns
            kept.pop(word.key, None)
        kept[place if adds else word.key] = word
    swept = [word.key for word in kept.values() if word.swept]
    if twice := [key for key in swept if swept.count(key) > 1]:
        raise InputError(f"{twice[0]} is swept twice. Sweep its keys one by one, as in {twice[0]}.KEY=1,2.")
    return list(kept.values())


def _is_group(word: Word, value: object) -> bool:
    return (word.key in GROUPS or word.key.startswith("hydra/")) and not isinstance(value, dict)


def _as_one_cell(word: Word) -> Word:
    """Return a sweep over estimators as one cell with all of them, since no row depends on the other estimators."""
    if word.key != "estimator" or not word.swept:
        return word
    names = (name for value in word.values for name in (value if isinstance(value, list) else [value]))
    return replace(word, values=[list(dict.fromkeys(map(text_of, names)))], swept=False)


def _for_table(value: object) -> str | float:
    if isinstance(value, str | int | float) and not isinstance(value, bool):
        return value
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).replace('"', "")
