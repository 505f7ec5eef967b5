"""A column that says which lifetimes ended, and which were cut short."""

from riskcurve.data import NO, YES
from riskcurve.errors import InputError
from riskcurve.reading.column import Column
from riskcurve.types import Array

MEANING = "dataset.event takes 1 or yes where a lifetime ended, and 0 or no where it was cut short."


def read_events(column: Column) -> Array:
    """Return whether each row's lifetime ended. Other codes are refused, since a guess could swap the two."""
    if "2" in column.texts and set(column.texts) <= {"1", "2"}:
        raise InputError(
            f"{column.source}, column '{column.name}' is coded 1 and 2. {MEANING} "
            "If 2 means that it ended, as in R's survival package, subtract 1 from the column."
        )
    known = column.where(lambda text: text.casefold() in YES + NO)
    column.refuse(~known, f"is not 0 or 1, or a yes or a no. {MEANING} Recode the column.")
    return column.where(lambda text: text.casefold() in YES)
