"""Across the truths of a sweep: who is best in the worst case, and who on average."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.errors import described
from riskcurve.ranking.comparison import Comparison, Curve, gaps
from riskcurve.ranking.gaps import NEGLIGIBLE, Gaps
from riskcurve.ranking.standings import contests
from riskcurve.ranking.stored import grouped
from riskcurve.report.blocks import Grid
from riskcurve.report.coverage import with_coverage
from riskcurve.wording import NONE, focus_sizes, joined, number

MOST_ROWS, MOST_LOSSES = 12, 6
MEASURES: dict[str, Callable[[list[float]], Any]] = {"worst": np.max, "mean": np.mean}


@dataclass(frozen=True)
class Ranking:
    """Of comparisons that share a loss."""

    comparisons: Sequence[Comparison]

    @cached_property
    def contenders(self) -> dict[int, dict[str, list[Curve]]]:
        """At a few sizes, those that can be ranked under every truth."""
        found = {}
        for n in focus_sizes(self.comparisons[0].sizes, 3):
            ranked = (curve for each in self.comparisons for curve in each.ranked(n))
            by_label = grouped(ranked, lambda curve: curve.label)
            found[n] = {label: curves for label, curves in by_label.items() if len(curves) == len(self.comparisons)}
        return {n: some for n, some in found.items() if len(some) > 1}

    @cached_property
    def scope(self) -> str:
        first, rest = self.comparisons[0].conditions, self.comparisons[1:]
        varied = [key for key in first if any(each.conditions.get(key) != first[key] for each in rest)]
        fixed = described({key: value for key, value in first.items() if key not in varied})
        return f"the {len(self.comparisons):,} settings of {joined(varied)}" + f", with {fixed}" * bool(fixed)

    def sentence(self) -> str:
        n = list(self.contenders)[len(self.contenders) // 2]
        worst, mean = (self._best(n, measure) for measure in MEASURES)
        return (
            f"Over {self.scope}, at n = {n:,}: the lowest worst-case risk is {worst}, and the lowest mean risk {mean}."
        )

    def _scores(self, n: int, measure: str) -> dict[str, float]:
        risks = {label: [curve.at(n) for curve in curves] for label, curves in self.contenders[n].items()}
        return {label: float(MEASURES[measure](values)) for label, values in risks.items()}

    def _best(self, n: int, measure: str) -> str:
        scores = self._scores(n, measure)
        best, *others = sorted(scores, key=scores.__getitem__)
        if np.isinf(scores[best]):
            return "infinite"

        level, leading = contests(self.comparisons[0].cells[0].stored).level, self.contenders[n][best]
        close = [
            label
            for label in others[:3]
            if not _gap(self.contenders[n][label], leading, n, measure).are_shown(level).item()
        ]
        text = f"{number(scores[best], 3)}, from {best}{with_coverage((curve, n) for curve in leading)}"
        return f"{text} (no clear lead over {joined(close)})" if close else text

    def grid(self) -> Grid:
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
    """The gap between two worst cases, or between two means. The mean of errors bounds the error of a mean."""
    if measure == "worst":
        first, second = (max(each, key=lambda curve: curve.at(n)) for each in (own, leading))
        return gaps([first], [second], n)
    mean = Gaps(*(np.mean(part, keepdims=True) for part in gaps(own, leading, n)))
    level = np.abs(mean.value) <= NEGLIGIBLE * np.abs(np.mean([curve.at(n) for curve in leading]))
    return mean._replace(value=np.where(level, 0, mean.value))


def rankings(comparisons: Sequence[Comparison]) -> Iterator[Ranking]:
    def loss(each: Comparison) -> tuple[object, ...]:
        keys = (value for key, value in each.conditions.items() if key.startswith("loss"))
        return each.facts.text("axis"), each.facts.text("measure"), *keys

    groups = grouped((each for each in comparisons if not each.no_verdict), loss).values()
    found = (Ranking(group) for group in [group for group in groups if len(group) > 1][:MOST_LOSSES])
    return (ranking for ranking in found if ranking.contenders)
