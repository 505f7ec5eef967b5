"""The rules for passing cases on that a study tried, and the one to use."""

from dataclasses import dataclass
from math import isfinite, isnan, nan

from riskcurve.ranking.comparison import Comparison
from riskcurve.ranking.curve import Curve
from riskcurve.ranking.gaps import NEGLIGIBLE, Gaps, Risks
from riskcurve.ranking.stored import Row, StoredCell
from riskcurve.tables import from_rows

KEY = "loss.confidence"


@dataclass(frozen=True, eq=False)
class Rule:
    """A rule is a confidence threshold with its results. Without one (NaN), it takes the least expected cost."""

    threshold: float
    row: Row
    error: float
    batches: dict[str, str]  # from which paired errors follow
    is_behind: bool = False  # of another curve in the results

    @property
    def cost(self) -> float:
        """Return the risk on the rows that scored the rule."""
        return self.row.number("risk")

    def minus(self, other: "Rule") -> Gaps:
        """Return this cost minus another rule's, paired over the training sets and the test rows."""
        table = from_rows(
            [{"risk": rule.cost, "risk_se": rule.row.number("risk_se"), **rule.batches} for rule in (self, other)]
        )
        return Risks(table, table).gaps([0], [1])


@dataclass(frozen=True)
class Rules:
    """These are one estimator's rules at the largest size, with its other settings at their best."""

    curve: Curve
    n: int
    thresholds: list[Rule]  # from the lowest to the highest
    least_cost: Rule | None
    choice: Row | None  # what picking among the settings costs, where it was cross-validated

    @property
    def pick(self) -> Rule | None:
        """Return the cheapest of the thresholds."""
        return min(self.thresholds, key=lambda rule: rule.cost, default=None)

    def expected_cost(self, rule: Rule) -> float:
        """Return a rule's cost; for the one that a sweep picked, that on folds that did not pick it."""
        is_lowest = rule is self.pick or not self.thresholds
        if is_lowest and self.choice and self.choice.number("apparent_risk") == rule.cost:
            return self.choice.number("risk")
        return rule.cost

    @property
    def recommended(self) -> Rule:
        """Return the rule of least expected cost, unless a threshold is expected to cost less."""
        pick, least = self.pick, self.least_cost
        if pick is None or least is None:
            return least or min(self.thresholds, key=lambda rule: rule.cost)
        bar = max(pick.cost, self.expected_cost(pick))
        return least if least.cost <= bar + NEGLIGIBLE * abs(bar) else pick


def find_rules(comparison: Comparison) -> Rules | None:
    """Return the rules of the lowest curve that uses the inputs, or None if it has no reject option."""
    n = comparison.sizes[-1]
    usable = (curve for curve in comparison.ranked(n) if curve.estimator != "no_inputs" and isfinite(curve.at(n)))
    best = next(usable, None)
    if best is None or isnan(best.at(n, "reject_rate")):
        return None
    if KEY not in best.cell.swept and not best.cell.places("reject_rule"):
        return None
    settings = {key: value for key, value in best.choices.items() if key != KEY}
    cells = [cell for cell in comparison.cells if cell.choices(best.estimator, settings) == settings]
    curves = (curve for curve in comparison.ranked(n) if curve.estimator == best.estimator and curve.cell in cells)
    tried = [_of_curve(curve, n) for curve in curves if isfinite(curve.at(n))]

    def own(table: str, among: list[StoredCell]) -> list[Row]:
        rows = (row for cell in among for row in cell.rows(table))
        return [row for row in rows if row.text("estimator") == best.estimator and row.number("n") == n]

    twins = (
        Rule(nan, row, row.number("whole_se"), {name: row.text(name) for name in ("folds", "test_folds")})
        for row in own("least_cost", cells)
    )
    least = next((rule for rule in [*tried, *twins] if isnan(rule.threshold) and isfinite(rule.cost)), None)
    thresholds = sorted((rule for rule in tried if isfinite(rule.threshold)), key=lambda rule: rule.threshold)
    return Rules(best, n, thresholds, least, next(iter(own("choices", comparison.cells)), None))


def _of_curve(curve: Curve, n: int) -> Rule:
    if KEY in curve.cell.swept:
        threshold = nan if curve.cell.swept[KEY] == "null" else float(curve.cell.swept[KEY])
    else:
        threshold = curve.cell.rows("reject_rule")[0].number("threshold")
    batches = {name: curve.draws(n, name) for name in ("folds", "test_folds")}
    return Rule(threshold, curve.points[n], curve.error(n), batches, curve.standing(n) == "behind")
