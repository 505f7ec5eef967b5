"""The config keys of `dataset=table`, and the columns that they name."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from riskcurve.errors import InputError, list_names
from riskcurve.reading.dates import DateOrder
from riskcurve.types import Name, Origin, Range

TestShare = Annotated[float, Range(lambda share: 0 <= share < 1, "from 0 up to, but not, 1")]


@dataclass(frozen=True)
class TableKeys:
    """These keys are what a user says about a table. `conf/dataset/table.yaml` explains each."""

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
    group: Name | None = None
    se: Name | None = None
    better: Literal["higher", "lower"] = "higher"
    event: Name | None = None
    case: Literal["merge", "keep"] = "merge"
    dates: DateOrder | None = None

    def check(self) -> None:
        """Refuse keys that contradict each other."""
        self._check_event()
        self._check_groups()
        if self.probability is not None:
            others = {"inputs": self.inputs, "text": self.text, "trials": self.trials, "exposure": self.exposure}
            if clashing := [key for key, value in others.items() if as_names(value)]:
                raise InputError(f"dataset.probability does not go with dataset.{clashing[0]}. Drop one of them.")
            if self.column is None or str(self.probability) in self.outcome_names:
                raise InputError("dataset.probability needs the outcome in another column. Name it in dataset.column.")
        if self.input_names and (self.column is None or set(self.outcome_names) & set(self.named_inputs)):
            raise InputError("dataset.column must name the outcome, and it cannot be among the inputs too.")
        strays = [name for name in as_names(self.categories) if name not in as_names(self.inputs)]
        if strays and not self.takes_every_column:
            raise InputError(f"dataset.categories must be among dataset.inputs, and {list_names(strays)} is not.")
        if self.cluster is not None and not self.input_names:
            raise InputError("dataset.cluster goes with dataset.inputs or dataset.text. Drop it, or name inputs.")
        if as_names(self.reference) and not self.input_names and self.group is None:
            raise InputError("dataset.reference goes with dataset.inputs or dataset.group. Drop it, or name those.")

    def _check_event(self) -> None:
        if self.event is None:
            return
        if len(as_names(self.column)) != 1 or as_names(self.column) == as_names(self.event):
            raise InputError("dataset.event needs the times in one other column. Name it in dataset.column.")
        if self.group is not None:
            raise InputError(
                "dataset.event does not go with dataset.group. To compare the groups' rates, count events over time at "
                f"risk: drop dataset.event, and use dataset.column={self.event} dataset.exposure={self.column}."
            )
        others = ("inputs", self.inputs), ("text", self.text), ("probability", self.probability)
        for key, value in (*others, ("trials", self.trials), ("exposure", self.exposure)):
            if as_names(value):
                raise InputError(f"dataset.event does not go with dataset.{key}. Drop one of them.")

    def _check_groups(self) -> None:
        if self.group is None:
            if self.se is not None or self.better != "higher":
                key = "better" if self.se is None else "se"
                raise InputError(f"dataset.{key} goes with dataset.group. Name the groups' column, or use group=row.")
            return
        if self.input_names:
            raise InputError(
                "dataset.group gives each group one parameter, and takes no inputs. Drop the inputs, "
                "or put the groups' column among them and drop dataset.group."
            )
        if self.column is None or self.group_column in self.outcome_names:
            raise InputError("dataset.group needs the outcome in another column. Name it in dataset.column.")
        if len(as_names(self.reference)) > 1:
            raise InputError("With dataset.group, dataset.reference names one group.")
        if self.se is not None and (self.trials is not None or self.exposure is not None):
            raise InputError("dataset.se does not go with dataset.trials or dataset.exposure. Drop one of them.")

    @property
    def group_column(self) -> str | None:
        """This column names each row's group. It is None where each row is a group, or there are no groups."""
        return None if self.group in (None, "row") else str(self.group)

    @property
    def fixed_trials(self) -> int | None:
        """Every row has this many trials, where `trials` is a number and no column has that name."""
        return self.trials if isinstance(self.trials, int) and self.trials > 0 else None

    @property
    def outcome_names(self) -> list[str]:
        """These columns hold the outcome, give its size, or say whether it ended."""
        trials = None if self.fixed_trials else self.trials
        keys = self.column, trials, self.exposure, self.se, self.count, self.event
        return [name for key in keys for name in as_names(key)]

    @property
    def input_names(self) -> list[str]:
        """These are the columns to predict from."""
        return as_names(self.inputs) + as_names(self.text) + as_names(self.probability)

    @property
    def takes_every_column(self) -> bool:
        """Every column is an input if `inputs` is the word `all`. In a list, that is the name of a column."""
        return self.inputs == "all"

    @property
    def named_inputs(self) -> list[str]:
        """These are the columns to predict from, as far as they are known before the file is read."""
        return as_names(self.categories) + as_names(self.text) if self.takes_every_column else self.input_names

    def with_columns(self, columns: Iterable[str]) -> "TableKeys":
        """Return these keys with `inputs=all` spelled out, for a file that has those columns."""
        if not self.takes_every_column:
            return self
        taken = {*self.outcome_names, *as_names(self.text), *as_names(self.cluster)}
        keys = replace(self, inputs=[name for name in columns if name not in taken])
        if not keys.input_names:
            raise InputError("dataset.inputs=all finds no column beside the outcome. Drop it, or use another file.")
        return keys

    @property
    def group_case_names(self) -> list[str]:
        """With groups, a test row needs these columns to get its prediction."""
        return as_names(self.group_column) + as_names(self.exposure) + as_names(self.se)

    @property
    def required_names(self) -> list[str]:
        """A row needs a value in these columns to be fitted or scored, whatever the likelihood."""
        return self.outcome_names + as_names(self.group_column) + as_names(self.cluster) + as_names(self.complete)


def as_names(given: Name | list[Name] | list[int] | None) -> list[str]:
    """Return the value of a key that takes one name or several as a list of texts, each once."""
    return [] if given is None else list(dict.fromkeys(map(str, given if isinstance(given, list) else [given])))
