"""Array aliases, and the annotations by which a class states the range of a config key."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Real: TypeAlias = float | Array
Shape: TypeAlias = tuple[int, ...]
Parameters: TypeAlias = tuple[Real, ...]  # in the order of `Likelihood.parameters`
Config: TypeAlias = dict[str, Any]
Table: TypeAlias = dict[str, list[Any]]  # columns by name
Record: TypeAlias = dict[str, Any]  # one row of a table, by column
Tables: TypeAlias = dict[str, Table]
Name: TypeAlias = str | int | float | bool  # a label or a column, which is text unless a number prints as it was typed
# How a loss grows with the error, which decides whether a risk can be exact, or infinite.
Growth: TypeAlias = Literal["bounded", "quadratic", "logarithmic", "other"]


class InMemory:
    """In an annotation, this class stands for a DataFrame. Naming pandas' own class would import it."""


Origin: TypeAlias = str | InMemory  # a path, which is taken from the folder of the YAML file that gives it


@dataclass(frozen=True)
class Range:
    """A range says which numbers a config key takes, and how an error message words that."""

    holds: Callable[[float], bool]
    wording: str


def between(low: int, high: int) -> Range:
    """Return the range from `low` to `high`, both included."""
    return Range(lambda value: low <= value <= high, f"from {low:,} to {high:,}")


Positive: TypeAlias = Annotated[float, Range(lambda value: value > 0, "above 0")]
NonNegative: TypeAlias = Annotated[float, Range(lambda value: value >= 0, "of 0 or more")]
Probability: TypeAlias = Annotated[float, between(0, 1)]
Share: TypeAlias = Annotated[float, Range(lambda value: 0 < value < 1, "strictly between 0 and 1")]
Count: TypeAlias = Annotated[int, between(0, 10**12)]
Trials: TypeAlias = Annotated[int, between(1, 10**6)]
