"""Across the truths of a sweep: who is best in the worst case, and who on average."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.errors import format_swept
from riskcurve.ranking.comparison import Comparison, find_comparisons
from riskcurve.ranking.curve import Curve, measure_gaps
from riskcurve.ranking.gaps import NEGLIGIBLE, Gaps
from riskcurve.ranking.standings import find_contests
from riskcurve.ranking.stored import Stored, group_by
from riskcurve.report.blocks import Grid
from riskcurve.report.coverage import with_coverage
from riskcurve.report.settings import keys_in
from riskcurve.report.verdict import name_curves
from riskcurve.wording import NONE, focus_sizes, join_names, number

MOST_ROWS, MOST_LOSSES = 12, 6
MEASURES: dict[str, Callable[[list[float]], np.floating]] = {"worst": np.max, "mean": np.mean}


class Leader(NamedTuple):
    """A leader is the best estimator under one measure, with the clauses that must go with that claim."""

    label: str
    risk: float
    proviso: str


@dataclass(frozen=True)
class Ranking:
    """A ranking orders the estimators over comparisons that share a loss and differ in their truth."""

    comparisons: Sequence[Comparison]

    @cached_property
    def contenders(self) -> dict[int, dict[str, list[Curve]]]:
        """The contenders at each of a few sizes are the curves that can be ranked under every truth."""
        found = {}
        for n in focus_sizes(self.comparisons[0].sizes, 3):
            ranked = (curve for each in self.comparisons for curve in each.ranked(n))
            by_label = group_by(ranked, lambda curve: curve.label)
            found[n] = {label: curves for label, curves in by_label.items() if len(curves) == len(self.comparisons)}
        return {n: some for n, some in found.items() if len(some) > 1}

    @cached_property
    def scope(self) -> str:
        """The scope names the settings that the ranking runs over."""
        first, rest = self.comparisons[0].conditions, self.comparisons[1:]
        varied = [key for key in first if any(each.conditions.get(key) != first[key] for each in rest)]
        fixed = format_swept({key: value for key, value in first.items() if key not in varied})
        settings = f"the {len(self.comparisons):,} settings of {join_names(varied)}"
        return f"{settings}, with {fixed}" if fixed else settings

    @property
    def size(self) -> int:
        """The sentence is about this size, the middle one of those that have contenders."""
        return list(self.contenders)[len(self.contenders) // 2]

    @cached_property
    def sentence(self) -> str:
        """The sentence says who is best in the worst case and on average, and which rivals are close."""
        start = f"Over {self.scope}, at n = {self.size:,}"
        worst, mean = (self._best(measure) for measure in MEASURES)
        if np.isinf(worst.risk):
            return f"{start}, every estimator has an infinite risk somewhere."
        risks = number(worst.risk, 3), number(mean.risk, 3)
        if (worst.label, worst.proviso) == (mean.label, mean.proviso):
            both = "the lowest worst-case risk ({}) and the lowest mean risk ({})".format(*risks)
            return f"{start}, {worst.label} has {both}{worst.proviso}."
        return (
            f"{start}, {worst.label} has the lowest worst-case risk ({risks[0]}){worst.proviso}; "
            f"{mean.label} has the lowest mean risk ({risks[1]}){mean.proviso}."
        )

    def _scores(self, n: int, measure: str) -> dict[str, float]:
        risks = {label: [curve.at(n) for curve in curves] for label, curves in self.contenders[n].items()}
        return {label: float(MEASURES[measure](values)) for label, values in risks.items()}

    def _best(self, measure: str) -> Leader:
        n = self.size
        scores, curves = self._scores(n, measure), self.contenders[n]
        best, *others = sorted(scores, key=scores.__getitem__)
        level = find_contests(self.comparisons[0].cells[0].stored).level
        close = [
            curves[label][0]
            for label in curves
            if label in others[:MOST_ROWS] and not _gap(curves[label], curves[best], n, measure).are_shown(level).item()
        ]
        proviso = with_coverage((curve, n) for curve in curves[best])
        if close:
            proviso += f", with no clear lead over {name_curves(close)}"
        return Leader(curves[best][0].phrase, scores[best], proviso)

    def grid(self) -> Grid:
        """Return the table of worst-case and mean risks."""
        columns = {f"{name}, n = {n:,}": self._scores(n, name) for n in self.contenders for name in MEASURES}
        orders = [sorted(column, key=column.__getitem__) for column in columns.values()]
        middle = orders[2 * (len(self.contenders) // 2)]
        wanted = list(dict.fromkeys([*(order[0] for order in orders), *middle]))[:MOST_ROWS]
        labels = [label for label in dict.fromkeys([*middle, *wanted]) if label in wanted]
        rows = [
            [label, *(number(each[label], 3) if label in each else NONE for each in columns.values())]
            for label in labels
        ]
        return Grid(f"{self.comparisons[0].facts.text('axis')} over {self.scope}.", ["", *columns], rows)


def _gap(own: list[Curve], leading: list[Curve], n: int, measure: str) -> Gaps:
    """Return the gap between two worst cases, or between two means. The mean of errors bounds the error of a mean."""
    if measure == "worst":
        first, second = (max(each, key=lambda curve: curve.at(n)) for each in (own, leading))
        return measure_gaps([first], [second], n)
    mean = Gaps(*(np.mean(part, keepdims=True) for part in measure_gaps(own, leading, n)))
    tied = np.abs(mean.value) <= NEGLIGIBLE * np.abs(np.mean([curve.at(n) for curve in leading]))
    return mean._replace(value=np.where(tied, 0, mean.value))


def rankings(stored: Stored) -> list[Ranking]:
    """Return a ranking for each loss under which several truths were tried. They are found once."""

    def loss(each: Comparison) -> tuple[object, ...]:
        return each.facts.text("axis"), each.facts.text("measure"), *keys_in(each.conditions, "loss").values()

    if "rankings" not in stored.memo:
        groups = group_by((each for each in find_comparisons(stored) if not each.no_verdict), loss).values()
        found = map(Ranking, [group for group in groups if len(group) > 1][:MOST_LOSSES])
        stored.memo["rankings"] = [ranking for ranking in found if ranking.contenders]
    return stored.memo["rankings"]
