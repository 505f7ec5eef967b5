"""What the report says of a setting that was picked on the rows that scored it."""

from collections.abc import Iterator
from typing import NamedTuple

from riskcurve.ranking.comparison import Comparison
from riskcurve.ranking.curve import Curve
from riskcurve.ranking.stored import Row
from riskcurve.report.blocks import Grid
from riskcurve.wording import display_name, number, pick_evenly, with_error

MOST_ROWS = 30


class Pick(NamedTuple):
    """A pick is the setting with an estimator's lowest risk at one size, with its row of choices.csv."""

    curve: Curve
    n: int
    row: Row

    @property
    def cost(self) -> str:
        """The cost is the risk on folds that did not make the pick, with its error."""
        return with_error(self.row.number("risk"), self.row.number("whole_se"))

    @property
    def apparent_cost(self) -> str:
        """The apparent cost is the risk on the rows that made the pick, which flatters it."""
        return number(self.row.number("apparent_risk"))


def _picks(comparison: Comparison) -> list[Pick]:
    rows = [row for cell in comparison.cells for row in cell.rows("choices")]
    picks = []
    for row in rows:
        n, own = int(row.number("n")), (c for c in comparison.curves if c.estimator == row.text("estimator"))
        picks.append(Pick(next(curve for curve in own if curve.at(n) == row.number("apparent_risk")), n, row))
    return sorted(picks, key=lambda pick: (pick.n, pick.row.number("apparent_risk")))


def quotes(comparison: Comparison) -> Iterator[str]:
    """Yield what the pick of each estimator that uses the inputs really costs, at the largest size."""
    picks = _picks(comparison)
    for pick in (pick for pick in picks if pick.n == picks[-1].n and pick.curve.estimator != "no_inputs"):
        yield (
            f"Picking among {pick.row.number('settings'):,} settings gives {pick.curve.label} at n = {pick.n:,}. "
            f"Expect a risk of {pick.cost}, as on folds that did not pick it "
            f"({pick.apparent_cost} on the rows that did)."
        )


def grids(comparison: Comparison) -> Iterator[Grid]:
    """Yield the table of the picks at every size, if there are any."""
    if picks := pick_evenly(_picks(comparison), MOST_ROWS):
        rows = [
            [display_name(pick.curve.estimator), pick.curve.variant, f"{pick.n:,}", pick.cost, pick.apparent_cost]
            for pick in picks
        ]
        caption = "The lowest of several risks flatters its setting. Expect the risk on folds that did not pick it."
        yield Grid(caption, ["", "pick", "n", "risk to expect", "on the rows that picked it"], rows, text_columns=2)
