"""Numbers as people write them. What could mean two things is refused."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from riskcurve.reading.column import Column
from riskcurve.types import Array

SPACES = "[ '’\u00a0\u202f\u2009]"
NUMBER_LIKE = re.compile(r"\W{0,2}[\d.,]*\d[\d.,eE+\- '’\u00a0\u202f]*\D{0,4}")
EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:(?:[{thousands}]|{SPACES})\d{{3}})+|\d+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII)


GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
TO_PYTHON = {
    mark: str.maketrans({mark: ".", other: None, **dict.fromkeys(SPACES[1:-1])}) for mark, other in (".,", ",.")
}


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks under which alone some cell is a number."""
    marks = set()
    for cell in cells:
        if "," in cell or "." in cell:
            fitting = [mark for mark, grammar in GRAMMARS.items() if grammar.fullmatch(cell.strip(" %"))]
            marks |= set(fitting) if len(fitting) == 1 else set()
    return marks


def mostly_numbers(column: Column) -> bool:
    """So that a slip among numbers is refused, and does not turn the column into labels."""
    sample = [column.texts[code] for code in column.codes[:: max(len(column) // 1000, 1)].tolist()]
    numbers = sum(1 for text in sample if any(grammar.fullmatch(text.strip(" %$€£")) for grammar in GRAMMARS.values()))
    alike = sum(1 for text in sample if NUMBER_LIKE.fullmatch(text))
    return numbers > 0.5 * len(sample) or (numbers > 0 and alike > 0.9 * len(sample))


@dataclass(frozen=True)
class Notation:
    """`decimal` is the user's word. `likely` is what the rest of the file suggests, by the mark in doubt."""

    decimal: str | None = None
    strip: str = ""
    likely: tuple[tuple[str, str], ...] = ((".", "."),)

    def numbers(self, column: Column) -> Array:
        column = (
            column.mapped(self._bare) if re.search(f"[%−{re.escape(self.strip)}]", "".join(column.texts)) else column
        )
        everything = "\n".join(column.texts)
        mark = self.decimal or self._mark(column, everything)
        try:
            if re.search(r"[^-+\deE\n" + mark + "]", everything, re.ASCII):
                raise ValueError
            values = np.array(everything.replace(mark, ".").split("\n") if len(column) else [], float)
        except ValueError:
            column.refuse(~column.where(GRAMMARS[mark].fullmatch), _way_out)
            values = np.array([text.translate(TO_PYTHON[mark]) for text in column.texts], float)
        column.refuse(~(np.abs(values) < 1e150)[column.codes], "is too large to compute with.")
        return values[column.codes]

    def _bare(self, text: str) -> str:
        return text.replace("−", "-").strip(self.strip + "% \u00a0\u202f")

    def _mark(self, column: Column, everything: str) -> str:
        if "," not in everything and ("." not in everything or (".", ".") in self.likely):
            return "."
        marked = (text for text in column.texts if "," in text or "." in text)
        marks = decimal_marks(islice((text for text in marked if not EITHER_WAY.fullmatch(text)), 1000))
        if marks:  # with both, the rows of the rarer kind are refused as they are read
            return (
                max(sorted(marks), key=lambda mark: column.where(GRAMMARS[mark].fullmatch).sum())
                if len(marks) > 1
                else marks.pop()
            )
        doubtful = next(filter(EITHER_WAY.fullmatch, column.texts), ".")
        if mark := dict(self.likely).get("," if "," in doubtful else "."):
            return mark
        column.refuse(
            column.where(EITHER_WAY.fullmatch),
            "could have a decimal mark or a thousands separator. Set dataset.decimal=point or dataset.decimal=comma.",
        )
        return "."


def _way_out(text: str, row: int) -> str:
    if unit := re.fullmatch(r"([$€£]?)\s*[-+]?[\d.,]*\d\s*([^-−\d\s.,]{0,8})", text):
        if marks := unit[1] + unit[2]:
            return f"is not a number. To drop the unit, add \"dataset.strip='{marks}'\"."
        return "does not have the decimal mark of the other rows. Correct it, or set dataset.decimal."
    return (
        f"is not a finite number. Correct it, leave the row out with 'dataset.skip_rows=[{row}]', "
        "or list the text in dataset.missing."
    )
