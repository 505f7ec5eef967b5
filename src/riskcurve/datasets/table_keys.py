"""The config keys of `dataset=table`, and the columns that they name."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from riskcurve.errors import InputError, listed
from riskcurve.types import Name, Origin, Range

TestShare = Annotated[float, Range(lambda share: 0 <= share < 1, "from 0 up to, but not, 1")]


@dataclass(frozen=True)
class TableKeys:
    """What a user says about a table. `conf/dataset/table.yaml` explains each key."""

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
    cluster: Name | None = None
    reference: Name | list[Name] | None = None
    complete: Name | list[Name] | None = None
    probability: Name | None = None

    def check(self) -> None:
        """Refuse keys that contradict each other."""
        if self.probability is not None:
            others = {"inputs": self.inputs, "text": self.text, "trials": self.trials, "exposure": self.exposure}
            if clashing := [key for key, value in others.items() if names(value)]:
                raise InputError(f"dataset.probability does not go with dataset.{clashing[0]}. Drop one of them.")
            if self.column is None or str(self.probability) in self.outcome_names:
                raise InputError("dataset.probability needs the outcome in another column. Name it in dataset.column.")
        if self.input_names and (self.column is None or set(self.outcome_names) & set(self.named_inputs)):
            raise InputError("dataset.column must name the outcome, and it cannot be among the inputs too.")
        strays = [name for name in names(self.categories) if name not in names(self.inputs)]
        if strays and not self.takes_every_column:
            raise InputError(f"dataset.categories must be among dataset.inputs, and {listed(strays)} is not.")
        for key, value in (("cluster", self.cluster), ("reference", self.reference)):
            if names(value) and not self.input_names:
                raise InputError(f"dataset.{key} goes with dataset.inputs or dataset.text. Drop it, or name inputs.")

    @property
    def fixed_trials(self) -> int | None:
        """`trials` as a number is the trials of every row, unless a column has that name."""
        return self.trials if isinstance(self.trials, int) and self.trials > 0 else None

    @property
    def outcome_names(self) -> list[str]:
        """The columns of the outcome, and those that give its size."""
        trials = None if self.fixed_trials else self.trials
        return names(self.column) + names(trials) + names(self.exposure) + names(self.count)

    @property
    def input_names(self) -> list[str]:
        """The columns to predict from."""
        return names(self.inputs) + names(self.text) + names(self.probability)

    @property
    def takes_every_column(self) -> bool:
        """Whether `inputs` is the word `all`. In a list, that is the name of a column."""
        return self.inputs == "all"

    @property
    def named_inputs(self) -> list[str]:
        """The columns to predict from, as far as they are known before the file is read."""
        return names(self.categories) + names(self.text) if self.takes_every_column else self.input_names

    def with_columns(self, columns: Iterable[str]) -> "TableKeys":
        """Return these keys with `inputs=all` spelled out, for a file that has those columns."""
        if not self.takes_every_column:
            return self
        taken = {*self.outcome_names, *names(self.text), *names(self.cluster)}
        keys = replace(self, inputs=[name for name in columns if name not in taken])
        if not keys.input_names:
            raise InputError("dataset.inputs=all finds no column beside the outcome. Drop it, or use another file.")
        return keys

    @property
    def required_names(self) -> list[str]:
        """The columns in which a row needs a value to be fitted or scored, whatever the likelihood."""
        return self.outcome_names + names(self.cluster) + names(self.complete)


def names(given: Name | list[Name] | list[int] | None) -> list[str]:
    """Return the value of a key that takes one name or several as a list of texts, each once."""
    return [] if given is None else list(dict.fromkeys(map(str, given if isinstance(given, list) else [given])))
