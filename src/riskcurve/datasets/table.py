"""A user's table, and a list of values typed into a config."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.datasets.base import Dataset
from riskcurve.errors import InputError, listed
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.priors.base import Prior
from riskcurve.reading import missing
from riskcurve.reading.column import Column
from riskcurve.reading.inputs import Encoder
from riskcurve.reading.numbers import Notation, mostly_numbers
from riskcurve.reading.outcomes import UNKNOWN, Observations, in_natural_order
from riskcurve.reading.table import Layout, read_table
from riskcurve.sampling import observed
from riskcurve.sampling.source import Queries, Source
from riskcurve.types import Array, Name, Origin, Range

MARKS = {"comma": ",", "point": ".", "semicolon": ";", "tab": "\t", "pipe": "|"}
TestShare = Annotated[float, Range(lambda share: 0 <= share < 1, "from 0 up to, but not, 1")]
IN_SAMPLE = "With dataset.test_share=0 the models are scored on the rows that they were fitted to."


class Rows(NamedTuple):
    name: str
    columns: Mapping[str, Column]
    notation: Notation
    notes: Sequence[str] = ()
    digest: str = ""

    def where(self, kept: Array) -> "Rows":
        return self._replace(columns={name: column[kept] for name, column in self.columns.items()})


@dataclass(frozen=True)
class TableDataset(Dataset):
    path: Origin | None = None
    column: Name | list[Name] | None = None
    inputs: Name | list[Name] | None = None
    categories: Name | list[Name] | None = None
    text: Name | None = None
    success: Name | None = None
    trials: Name | None = None
    exposure: Name | None = None
    count: Name | None = None
    test: Origin | None = None
    test_share: TestShare = 0.25
    sheet: Name | None = None
    header: bool = True
    encoding: str | None = None
    delimiter: Literal["comma", "semicolon", "tab", "pipe", ",", ";", "\t", "|"] | None = None
    decimal: Literal["point", "comma", ".", ","] | None = None
    missing: Name | list[Name] | None = None
    skip_rows: int | list[int] | None = None
    strip: str = ""
    footer: bool = True

    outcomes = tuple(kind for kind in Outcome if kind is not Outcome.WORD)
    has_inputs, default_likelihood, observed = (False, True), "categorical", True
    reads_likelihood, labels_in_order = True, False

    def choose_likelihood(self) -> str:
        return self._observations(self.rows).suggested_likelihood(bool(self._input_names), self.success)

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        if likelihood.takes_inputs and not self._input_names:
            raise InputError(
                "This likelihood predicts from inputs. Name their columns in dataset.inputs or dataset.text."
            )
        if self._input_names and not likelihood.takes_inputs:
            raise InputError(
                "This likelihood takes no inputs. Drop them, or use likelihood=naive_bayes, logistic or linear."
            )
        return self._with_inputs(likelihood, seed) if likelihood.takes_inputs else self._without_inputs(likelihood)

    @cached_property
    def rows(self) -> Rows:
        if self.path is None:
            raise InputError("dataset=table needs a file: add dataset.path=FILE.")
        return self._read(self.path, "dataset.path", self._outcome_names + self._input_names)

    @cached_property
    def test_rows(self) -> Rows | None:
        """With inputs, a test row needs no outcome to get its prediction."""
        if self.test is None:
            return None
        if self._input_names:
            return self._read(self.test, "dataset.test", self._input_names, self._outcome_names)
        return self._read(self.test, "dataset.test", self._outcome_names)

    def _without_inputs(self, likelihood: Likelihood) -> Source:
        kind, train = likelihood.outcome, self._observations(self.rows)
        labels = train.labels(kind, self.success, self.labels_in_order)
        test = self._observations(self.test_rows) if self.test_rows else None
        if test and kind is Outcome.LABEL and self.success is None and (test.column.indices(labels) < 0).any():
            labels.append(UNKNOWN)
        data, facts = train.data(kind, labels, self.success), self._facts(kind, labels)
        if test is None:
            return observed.population(likelihood, data, labels, self.rows.name, **facts)
        model = likelihood.bind(observed.schema_of(likelihood, data, labels))
        truth = observed.held_out(kind, observed.merged(test.data(kind, labels, self.success)), len(labels))
        return observed.pool(model, data, truth, self.rows.name, **facts)

    def _with_inputs(self, likelihood: Likelihood, seed: int) -> Source:
        kind, train, asked = likelihood.outcome, self.rows, self.test_rows
        labels = self._observations(train).labels(kind, self.success, False)
        test, in_sample = asked and self._labelled(asked), False
        if test and kind is Outcome.LABEL and self.success is None:
            labels = in_natural_order(list({*labels, *self._observations(test).column.texts}))
        if test is None and self.test_share:
            outcomes = self._observations(train).data(kind, labels, self.success).outcomes
            aside = observed.set_aside(outcomes if labels else np.zeros(len(outcomes), int), self.test_share, seed)
            train, test = train.where(~aside), train.where(aside)
        elif test is None:
            test, in_sample = train, True
        encoder = self._encoder(train)
        data, cases = (
            replace(
                self._observations(rows).data(kind, labels, self.success),
                inputs=encoder.encode(rows.columns, rows.notation),
            )
            for rows in (train, test)
        )
        asked = asked or test
        rows = next(iter(asked.columns.values())).rows
        actual = dict(zip(test.columns[self._outcome_names[0]].rows.tolist(), cases.outcomes.tolist(), strict=True))
        answers = [actual.get(row) if test.name == asked.name else None for row in rows.tolist()]
        shown = [labels[answer] if labels and answer is not None else answer for answer in answers]
        inputs = cases.inputs if asked is test else encoder.encode(asked.columns, asked.notation)
        facts = self._facts(kind, labels)
        facts["notes"].append(_inputs_note(encoder, data.inputs.vocabulary))
        return observed.pool(
            likelihood.bind(observed.schema_of(likelihood, data, labels)),
            data,
            observed.held_out(kind, cases, len(labels)),
            self.rows.name,
            queries=Queries(inputs, {"row": rows.tolist(), "actual": shown}),
            no_verdict=IN_SAMPLE * in_sample,
            **facts,
        )

    def _encoder(self, train: Rows) -> Encoder:
        named, forced = _names(self.inputs), _names(self.categories)
        if strays := [name for name in forced if name not in named]:
            raise InputError(f"dataset.categories must be among dataset.inputs, and {listed(strays)} is not.")
        numbers = [name for name in named if name not in forced and mostly_numbers(self.rows.columns[name])]
        categories = [name for name in named if name not in numbers]
        return Encoder(train.columns, train.notation, numbers, categories, *_names(self.text))

    def _labelled(self, rows: Rows) -> Rows | None:
        if not set(self._outcome_names) <= set(rows.columns):
            return None
        unlabelled = np.any([missing.gaps(rows.columns[name], self._markers) for name in self._outcome_names], axis=0)
        return None if unlabelled.all() else rows.where(~unlabelled) if unlabelled.any() else rows

    def _read(self, origin: Any, key: str, wanted: list[str], optional: Sequence[str] = ()) -> Rows:
        if self._input_names and (not self._outcome_names or set(self._outcome_names) & set(self._input_names)):
            raise InputError("dataset.column must name the outcome, and it cannot be among the inputs too.")
        if self.column is None:
            wanted = []
        skipped = [int(row) for row in _names(self.skip_rows)] if key == "dataset.path" else []
        delimiter = MARKS.get(self.delimiter or "", self.delimiter)
        layout = Layout(self.header, delimiter, self.encoding, self.sheet, skipped, self.footer)
        sheet = read_table(origin, key, wanted, layout, [*optional, *self._trial_counts])
        needed = [name for name in sheet.columns if name not in optional]
        gaps = {
            name: missing.gaps(sheet.columns[name], [] if name in _names(self.text) else self._markers)
            for name in needed
        }
        columns, notes = missing.complete_rows(sheet.columns, gaps)
        first = next(iter(columns.values()))
        read = f"Read {len(first):,} rows of {sheet.name}: {listed(column.name for column in columns.values())}."
        if any(
            text.endswith("%") for name in needed if mostly_numbers(columns[name]) for text in columns[name].texts[:100]
        ):
            notes.append("A percentage is read as the number before its sign: 47% is 47.")
        notation = Notation(MARKS.get(self.decimal or "", self.decimal), self.strip, sheet.likely_decimal)
        return Rows(sheet.name, columns, notation, [read, *sheet.notes, *notes], sheet.digest)

    def outcome_columns(self, rows: Rows) -> tuple[list[Column], Column | None]:
        """With the column of counts, if there is one."""
        named = [rows.columns[name] for name in _names(self.column)]
        return named or [next(iter(rows.columns.values()))], rows.columns.get(str(self.count))

    def _observations(self, rows: Rows) -> Observations:
        outcomes, count = self.outcome_columns(rows)
        trials, exposure = (rows.columns.get(str(name)) for name in (self.trials, self.exposure))
        fixed = int(self._trial_counts[0]) if self._trial_counts and trials is None else None
        return Observations(outcomes, rows.notation, fixed or trials, exposure, count)

    def _facts(self, kind: Outcome, labels: Sequence[str]) -> dict[str, Any]:
        files = {"dataset.path": self.rows, "dataset.test": self.test_rows}
        notes = [note for rows in files.values() if rows for note in rows.notes]
        if kind is Outcome.BINARY or self.success is not None:
            notes.append(f"Success is {labels[1]}, and failure is {labels[0]}." if len(labels) == 2 else "")
        elif kind is Outcome.LABEL:
            notes.append(f"The {len(labels):,} levels, in order: {listed(labels, 12)}.")
        if self.success is not None and kind not in (Outcome.BINARY, Outcome.LABEL):
            raise InputError("dataset.success goes with likelihood=bernoulli or a classifier. Drop it, or use one.")
        return {"notes": notes, "hashes": {key: rows.digest for key, rows in files.items() if rows and rows.digest}}

    @property
    def _markers(self) -> list[str] | None:
        return None if self.missing is None else _names(self.missing)

    @property
    def _trial_counts(self) -> list[str]:
        """`trials` as a number is the trials of every row, unless a column has that name."""
        return [str(self.trials)] if isinstance(self.trials, int) and self.trials > 0 else []

    @property
    def _outcome_names(self) -> list[str]:
        sizes = _names([name for name in (self.trials, self.exposure, self.count) if name is not None])
        return _names(self.column) + [name for name in sizes if name not in self._trial_counts]

    @property
    def _input_names(self) -> list[str]:
        return _names(self.inputs) + _names(self.text)


def _names(given: Any) -> list[str]:
    return [] if given is None else list(dict.fromkeys(map(str, given if isinstance(given, list) else [given])))


def _inputs_note(encoder: Encoder, vocabulary: Sequence[Name]) -> str:
    parts = [f"{name} (numbers)" for name in encoder.numbers]
    parts += [f"{name} ({len(labels):,} categories)" for name, labels in encoder.level_names.items()]
    return f"Inputs: {listed(parts + [f'{encoder.text} ({len(vocabulary):,} words)'] * bool(encoder.text))}."
