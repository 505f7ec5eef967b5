"""Numbers as people write them. What could mean two things is refused."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse, islice

import numpy as np

from riskcurve.reading.column import Column
from riskcurve.reading.units import how_to_drop, unit_of
from riskcurve.types import Array

SPACES = "[ '’\u00a0\u202f\u2009]"
NUMBER_LIKE = re.compile(r"\W{0,2}[\d.,]*\d[\d.,eE+\- '’\u00a0\u202f]*\D{0,4}")
EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
TICKED = re.compile(r"(?:1?\d|20)(?:,(?:1?[1-9]|[12]0))*")
LONG_CODE = re.compile(r"\d{16,}")
MARK_NAMES = {".": "point", ",": "comma"}
OTHER_MARK = {".": ",", ",": "."}
DECIMAL_OR_THOUSANDS = (
    "could have a decimal mark or a thousands separator. Set dataset.decimal=point or dataset.decimal=comma."
)
DECIMAL_OR_LIST = (
    "could be a number or a list of choices. For a number, set dataset.decimal=comma. "
    "For choices, use likelihood=categorical, or for an input dataset.categories."
)


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:(?:[{thousands}]|{SPACES})\d{{3}})+|\d+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII)


GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
TO_PYTHON = {
    mark: str.maketrans({mark: ".", other: None, **dict.fromkeys(SPACES[1:-1])}) for mark, other in (".,", ",.")
}


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Return the marks under which alone some cell is a number."""
    marks = set()
    for cell in cells:
        if "," in cell or "." in cell:
            fitting = [mark for mark, grammar in GRAMMARS.items() if grammar.fullmatch(cell.strip(" %"))]
            marks |= set(fitting) if len(fitting) == 1 else set()
    return marks


def mostly_numbers(column: Column) -> bool:
    """Return whether to read a column as numbers, so that a slip among them is refused and does not make labels."""
    sample = column.sample()
    numbers = sum(1 for text in sample if _is_number(_bare(text.strip(" $€£"))))
    alike = sum(1 for text in sample if NUMBER_LIKE.fullmatch(text))
    return numbers > 0.5 * len(sample) or (numbers > 0 and alike > 0.9 * len(sample))


def has_long_codes(column: Column) -> bool:
    """Return whether a column has only digits, and more of them than a float can tell apart."""
    return all(map(str.isdigit, column.texts)) and any(map(LONG_CODE.fullmatch, column.sample()))


@dataclass(frozen=True)
class Notation:
    """A notation says how one file writes its numbers."""

    decimal: str | None = None  # the mark that the user named
    likely: tuple[tuple[str, str], ...] = ((".", "."),)  # what the rest of the file suggests, by the mark in doubt
    delimiter: str = ""  # empty where the cells were numbers already, as in a workbook

    def numbers(self, column: Column) -> Array:
        """Return each row's number. A cell that is none, or that could be two, is refused."""
        values, codes = self._parse(column)
        return values[codes]

    def distinct_numbers(self, column: Column) -> Array:
        """Return the numbers that occur in a column, without repeating them for each row."""
        return self._parse(column)[0]

    def _parse(self, column: Column) -> tuple[Array, Array]:
        """Return the number of each distinct text, and each row's place among them."""
        column = _without_signs(column)
        mark, doubt = self._mark(column)
        if doubt:
            column.refuse(column.where(lambda text: mark in text), doubt)
        values = _values(column.texts, mark)
        if not (usable := np.abs(values) < 1e150).all():
            column.refuse(np.isnan(values)[column.codes], _why_no_number)
            column.refuse(~usable[column.codes], "is too large to compute with.")
        return values, column.codes

    def numbers_or_nan(self, column: Column) -> Array:
        """Return the likeliest number of each row, and NaN for a cell that is none under either mark."""
        column = _without_signs(column)
        mark, _ = self._mark(column)
        values = _values(column.texts, mark)
        others = np.flatnonzero(np.isnan(values))
        values[others] = _values([column.texts[i] for i in others.tolist()], OTHER_MARK[mark])
        return values[column.codes]

    def describe_marks(self, column: Column) -> str | None:
        """Return an example of how this column's marks were read, unless the user said so or they are plain points."""
        if self.decimal:
            return None
        everything = "\n".join(column.texts)
        marked = (_bare(text) for text in column.texts if "." in text)
        if "," in everything:
            text = next(text for text in column.texts if "," in text)
        elif "." in everything and self.delimiter and all(map(EITHER_WAY.fullmatch, marked)):
            text = next(text for text in column.texts if "." in text)
        else:
            return None
        mark, _ = self._mark(_without_signs(column))
        return f"{text} in {column.name} is {_values([_bare(text)], mark)[0]:.15g} (decimal {MARK_NAMES[mark]})"

    def _mark(self, column: Column) -> tuple[str, str]:
        """Return the column's decimal mark, and the question to ask if that is only a guess."""
        if self.decimal:
            return self.decimal, ""
        everything = "\n".join(column.texts)
        if "," not in everything and "." not in everything:
            return ".", ""
        marked = (text for text in column.texts if "," in text or "." in text)
        marks = decimal_marks(islice(filterfalse(EITHER_WAY.fullmatch, marked), 1000))
        if len(marks) > 1:  # the rows of the rarer kind are refused as they are read
            return max(sorted(marks), key=lambda mark: column.where(GRAMMARS[mark].fullmatch).sum()), ""
        if marks == {","} and self.delimiter == "," and _could_be_lists(column.texts):
            return ",", DECIMAL_OR_LIST
        if marks:
            return marks.pop(), ""
        doubtful = next(filter(EITHER_WAY.fullmatch, column.texts), None)
        if doubtful is None:
            return ".", ""
        seen, likely = "," if "," in doubtful else ".", dict(self.likely)
        only_by_custom = self.delimiter and likely == {".": "."}
        if seen not in likely or (only_by_custom and _could_be_thousands(column.texts)):
            return seen, DECIMAL_OR_THOUSANDS
        return likely[seen], ""


def _could_be_thousands(texts: Sequence[str]) -> bool:
    """Return whether the cells without a mark are what thousands would leave: whole numbers below 1000."""
    digits = [len(text.lstrip("+-0")) for text in texts if "." not in text]
    return 0 < max(digits, default=0) <= 3


def _could_be_lists(texts: Sequence[str]) -> bool:
    """Return whether every cell could be the boxes that someone ticked, such as 1,2 or 3."""
    lists = (text.split(",") for text in texts)
    return all(map(TICKED.fullmatch, texts)) and all("0" not in boxes or len(boxes) == 1 for boxes in lists)


def _is_number(text: str) -> bool:
    return any(grammar.fullmatch(text) for grammar in GRAMMARS.values())


def _bare(text: str) -> str:
    return text.replace("−", "-").strip("% \u00a0\u202f")


def _without_signs(column: Column) -> Column:
    return column.map(_bare) if re.search("[%−]", "".join(column.texts)) else column


def _values(texts: Sequence[str], mark: str) -> Array:
    """Return the number that each text is under this decimal mark, or NaN."""
    everything = "\n".join(texts)
    if everything.count("\n") == len(texts) - 1 and not re.search(rf"[^-+\deE\n{mark}]", everything, re.ASCII):
        with suppress(ValueError):  # plain numbers are converted all at once
            return np.array(everything.replace(mark, ".").split("\n"), float)
    fits, plain = GRAMMARS[mark].fullmatch, TO_PYTHON[mark]
    return np.array([text.translate(plain) if fits(text) else "nan" for text in texts], float)


def _why_no_number(text: str, row: int) -> str:
    if _is_number(text):
        return "does not have the decimal mark of the other rows. Correct it, or set dataset.decimal."
    if unit := unit_of(text):
        return f"is not a number. {how_to_drop(unit)}"
    return (
        f"is not a finite number. Correct it, leave the row out with 'dataset.skip_rows=[{row}]', "
        "or list the text in dataset.missing."
    )
