"""A column of text as labels: their spellings, their order, and which of two is a success."""

import re
from collections.abc import Sequence

import numpy as np

from riskcurve.data import NO, YES, find_label
from riskcurve.errors import InputError, list_names, suggestion
from riskcurve.reading.column import Column
from riskcurve.reading.numbers import mostly_numbers
from riskcurve.types import Array, Name

WITH_DECIMAL_ZEROS = re.compile(r"(-?\d+)[.,]0+$")
UNKNOWN = "<unk>"  # the label of whatever only the test rows have
NOT_BINARY = "is not 0 or 1, or a yes or a no. Correct it, or name the level that counts as 1 in dataset.success."


def as_labels(column: Column) -> Column:
    """Return the column with 1.0 as the label 1, and with the spellings of a yes or a no as one label each."""
    if len(column.texts) > 1000:
        return column
    column = column.map(without_decimal_zeros)
    if not is_yes_or_no(column):
        return column
    first = {text.casefold() in YES: text for text in sorted(column.texts)}
    return column.map(lambda text: first[text.casefold() in YES])


def without_decimal_zeros(text: str) -> str:
    """Return 1 for 1.0, and any other text as it is."""
    return whole[1] if (whole := WITH_DECIMAL_ZEROS.match(text)) else text


def is_yes_or_no(column: Column) -> bool:
    """Return whether every cell is a spelling of yes or of no."""
    return all(text.casefold() in YES + NO for text in column.texts)


def in_natural_order(texts: Sequence[str]) -> list[str]:
    """Return the texts sorted by value if all are numbers, and otherwise by their letters."""
    try:
        return sorted(sorted(texts), key=float) if all(text[-1:].isdigit() for text in texts) else sorted(texts)
    except ValueError:
        return sorted(texts)


def binary_labels(column: Column, success: Name | None) -> list[str]:
    """Return the label of a failure and that of a success, or ask which is which."""
    if success is None:
        if not any(text.casefold() in YES + NO for text in column.texts) or (
            len(column.texts) == 2 and not is_yes_or_no(column) and not mostly_numbers(column)
        ):
            column.refuse(np.full(len(column), mostly_numbers(column)), NOT_BINARY)
            raise InputError(
                f"'{column.name}' has the levels {list_names(sorted(column.texts))}. "
                "Say which counts as 1 with dataset.success=LEVEL, or use likelihood=categorical."
            )
        found = {text.casefold() in YES: text for text in column.texts if text.casefold() in YES + NO}
        return [found.get(False, "0"), found.get(True, "1")]
    place = find_label(success, column.texts)
    if place is None and not (is_yes_or_no(column) and str(success).casefold() in YES + NO):
        raise InputError(
            f"dataset.success: '{column.name}' has no level {success}. {suggestion(str(success), column.texts)}"
        )
    winner = str(success) if place is None else column.texts[place]
    others = [text for text in column.texts if text != winner]
    return [others[0] if len(others) == 1 else f"not {winner}", winner]


def find_successes(column: Column, labels: Sequence[str], success: Name | None) -> Array:
    """Return whether each row has the second of the two labels."""
    if success is None:
        column.refuse(~column.where(lambda text: text.casefold() in YES + NO), NOT_BINARY)
    if is_yes_or_no(column):
        return column.where(lambda text: find_label(labels[1], [text]) is not None)
    return column.where(lambda text: text == labels[1])
