"""What a report is made of, as plain data. Each format knows how to show each kind of block."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from numpy.typing import ArrayLike

# Okabe and Ito's palette, with Tol's wine, which readers with any colour blindness can tell apart.
ESTIMATOR_COLOURS = {
    "mle": "#D55E00",
    "map": "#0072B2",
    "bayes": "#009E73",
    "laplace": "#882255",
    "no_inputs": "#999999",
}
OTHER_COLOURS = ("#CC79A7", "#E69F00", "#56B4E9", "#000000")
SEQUENCE_COLOURS = ("#C9A227", "#56B4E9", "#5A4FA2", "#000000")  # for more and more data
GREY = "#666666"

LineKind: TypeAlias = Literal["marked", "smooth", "steps", "dots", "discs", "cloud", "guide"]
LogAxes: TypeAlias = Literal["", "x", "y", "xy"]


@dataclass(frozen=True)
class Line:
    """A line holds the points of one curve of a chart, and says how they are drawn."""

    label: str
    x: ArrayLike
    y: ArrayLike
    colour: str = GREY
    style: int = 0  # picks the dashes, so that lines which coincide stay visible
    kind: LineKind = "marked"
    layer: int = 0  # later ones are thinner, so that those below still show
    band: tuple[ArrayLike, ArrayLike] | None = None
    hollow: ArrayLike = False  # points that are not what the axis says, as the caption explains
    marker: int | None = None  # picks the marker, which otherwise follows the layer


@dataclass(frozen=True)
class Chart:
    """A chart holds the name and the texts that every figure has, whatever it draws."""

    name: str
    title: str
    caption: str
    x_label: str
    y_label: str
    number: int = field(default=0, kw_only=True)  # given when the report is put together


@dataclass(frozen=True)
class LineChart(Chart):
    """A line chart draws curves on a pair of axes."""

    lines: Sequence[Line]
    may_log: LogAxes = "xy"  # the axes that turn logarithmic when their values span a wide range
    y_range: tuple[float, float] | None = None
    apart: tuple[str, float] | None = None  # the name and the x of points that are not joined to their lines


@dataclass(frozen=True)
class RowChart(LineChart):
    """A row chart draws lines in named rows, which lie at y = 0, 1, 2 and so on."""

    rows: Sequence[str] = ()


@dataclass(frozen=True)
class MapChart(Chart):
    """A map chart divides a grid into named regions, such as who wins where."""

    columns: Sequence[str]
    rows: Sequence[str]
    regions: Sequence[Sequence[str]]  # by row, then column
    colours: dict[str, str]


@dataclass(frozen=True)
class Grid:
    """A grid is a table of texts.

    The `strong` ones, by row and column, are set in bold, and `bold` says what that means.
    """

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    strong: Collection[tuple[int, int]] = ()
    text_columns: int = 1  # the first ones, which are set to the left
    bold: str = ""
    cells: Mapping[tuple[str, ...], Sequence[int]] = field(default_factory=dict)  # a sweep's values: their columns
    number: int = 0  # given when the report is put together

    @property
    def legend(self) -> str:
        """The legend is the caption with the meaning of bold type, for a format that has it."""
        return f"{self.caption} {self.bold}".strip() if self.strong else self.caption

    @property
    def file(self) -> str:
        """The result folder keeps the table in this file."""
        return f"tables/table-{self.number}.csv"


@dataclass(frozen=True)
class Lead:
    """A lead is a sentence that gives an answer, and is set apart from the text."""

    text: str


@dataclass(frozen=True)
class Points:
    """Points are remarks that are shown as a bulleted list."""

    items: Sequence[str]


@dataclass(frozen=True)
class Command:
    """A command holds words to type, which are shown as they are."""

    text: str


Block: TypeAlias = str | Lead | Points | Command | Grid | Chart


@dataclass(frozen=True)
class Section:
    """A section puts a heading over some blocks."""

    title: str
    blocks: list[Block] = field(default_factory=list)


@dataclass(frozen=True)
class Document:
    """A document is a whole report. Its first section is the first screen, and the lesson follows that."""

    title: str
    lesson: str
    sections: Sequence[Section]
    swept: Sequence[str] = ()
    left_out: str = ""  # of a sweep that is too large to show whole

    @property
    def grids(self) -> list[Grid]:
        """The grids are listed in the order of the page."""
        return [block for section in self.sections for block in section.blocks if isinstance(block, Grid)]

    @property
    def charts(self) -> list[Chart]:
        """The charts are listed in the order of the page."""
        return [block for section in self.sections for block in section.blocks if isinstance(block, Chart)]


def colour_of(estimator: str, all_of_them: Sequence[str] = ()) -> str:
    """Return an estimator's colour. The built-in ones keep theirs on every page."""
    others = [name for name in dict.fromkeys([*all_of_them, estimator]) if name not in ESTIMATOR_COLOURS]
    return ESTIMATOR_COLOURS.get(estimator) or OTHER_COLOURS[others.index(estimator) % len(OTHER_COLOURS)]
