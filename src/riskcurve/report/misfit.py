"""Whether the likelihood fits the file and, if it does not, what is wrong and what to quote instead."""

from collections.abc import Iterator
from math import isfinite, isnan

from riskcurve.errors import format_swept
from riskcurve.ranking.stored import Row, Stored, StoredCell, group_by
from riskcurve.report import fit_charts
from riskcurve.report.blocks import Block, Grid, Lead
from riskcurve.report.settings import keys_in, prefixed
from riskcurve.wording import NONE, number, percent, pick_evenly, to_precision_of

MOST_FITS = 6
FEATURES = {"spread": "variance", "zeros": "zeros", "skew": "extra skew", "tails": "extra weight in the tails"}
SUBJECTS = {"chance": "The rows", "median": "The lifetimes", "rate": "The counts"}
COUNT_MODELS = ("Poisson", "negative binomial")
SAMPLE_VALUES = {"median": "The Kaplan-Meier median", "chance": "The share of successes", "rate": "The overall rate"}


def matters(cell: StoredCell) -> bool:
    """Return whether the data reject the cell's likelihood in a way that moves its interval."""
    return any(cell.column("misfit", "matters"))


def opening(stored: Stored) -> list[Block]:
    """Return the interval that assumes no model, and why, for each file whose likelihood misleads."""
    misled = {name: cell for name, cell in _fits(stored, "misfit").items() if matters(cell)}
    without_groups = [name for name, cell in misled.items() if not cell.places("groups")]
    blocks: list[Block] = []
    for names in group_by(pick_evenly(without_groups, MOST_FITS), lambda name: _name(misled[name], "dataset")).values():
        first = misled[names[0]]
        why, *others = (f"{what_is_wrong(misled[name])} {_way_out(misled[name])}" for name in names)
        blocks += [
            Lead(prefixed(_name(first, "dataset"), f"{_robust_estimate(first.rows('misfit')[0])} {why}")),
            *others,
        ]
    for name in without_groups[:1]:
        blocks += list(fit_charts.charts(misled[name], name))[:1]
    return blocks


def asides(stored: Stored) -> Iterator[str]:
    """Yield a sentence for each likelihood that is rejected, though its interval holds."""
    harmless = [
        (_name(cell, "dataset"), cell)
        for cell in _fits(stored, "misfit").values()
        if any(cell.column("misfit", "rejected")) and not matters(cell)
    ]
    for name, cell in pick_evenly(harmless, MOST_FITS):
        row = cell.rows("misfit")[0]
        effect = f"which hardly moves the {row.text('quantity')}'s interval but may move others"
        better = f"; likelihood={row.text('better')} fits better" if row.text("better") else ""
        yield prefixed(name, f"{what_is_wrong(cell).removesuffix('.')}, {effect}{better}.")


def blocks(stored: Stored) -> Iterator[Block]:
    """Yield the table of checks and the figure of a few fits."""
    yield from asides(stored)
    fits = _fits(stored, "checks", "model_fit")
    for name in pick_evenly(list(fits), MOST_FITS):
        if len(fits[name].places("checks")) > 1:
            yield _grid(fits[name], name)
        yield from fit_charts.charts(fits[name], name)


def what_is_wrong(cell: StoredCell) -> str:
    """Return one plain sentence on the check that rejects the cell's likelihood."""
    row, model = cell.rows("misfit")[0], cell.facts.text("model").partition(", for each")[0]
    observed, expected = row.number("observed"), row.number("expected")
    subject = "The counts" if model in COUNT_MODELS else SUBJECTS.get(row.text("quantity"), "The values")
    if cell.places("groups"):
        subject = f"Within groups, {subject.lower()}"
    named, more = f"{'an' if model[:1].lower() in 'aeiou' else 'a'} {model}", observed > expected
    match row.text("worst"):
        case "spread":
            return f"{subject} {_spread(observed / expected if expected else 1)} {named} allows."
        case "zeros":
            return f"{subject} have {observed:,.0f} zeros, where {named} expects {_rounded(expected)}."
        case "skew":
            return f"{subject} are more skewed to the {'right' if more else 'left'} than {named} allows."
    return f"{subject} have {'heavier' if more else 'lighter'} tails than {named} allows."


def _spread(ratio: float) -> str:
    """Return how the rows vary, from the ratio of their variance to the model's.

    A variance may be right while the bulk of the rows is too wide or too narrow.
    """
    if ratio >= 1.5:
        return f"vary {number(ratio, 2)} times as much as"
    if abs(ratio - 1) < 0.01:
        return "are not spread as"
    return f"vary {percent(abs(ratio - 1))} {'more' if ratio > 1 else 'less'} than"


def _rounded(count: float) -> str:
    return f"{count:,.0f}" if count >= 10 else "almost none" if count < 0.05 else f"{count:.1f}"


def _robust_estimate(row: Row) -> str:
    what = SAMPLE_VALUES.get(row.text("quantity"), "The mean")
    value, low, high = (row.number(column) for column in ("estimate", "lower", "upper"))
    if not isfinite(value):
        return f"{what} is not reached, so any figure for it rests on a model that the data reject."
    if isnan(low) or low == high:
        return f"{what} is {number(value, 6)}, and the data reject the model."
    width = high - low if isfinite(high) else 2 * (value - low)
    shown = to_precision_of(width / 3, value, low, high if isfinite(high) else float("inf"))
    return "{} is {} (95% interval {} to {}), without assuming the model, which the data reject.".format(what, *shown)


def _way_out(cell: StoredCell) -> str:
    row = cell.rows("misfit")[0]
    if not row.text("better"):
        return "No other likelihood on offer fits better."
    if row.number("better_rejected"):
        return f"likelihood={row.text('better')} fits better, though the data reject it too."
    return f"likelihood={row.text('better')} fits better."


def _grid(cell: StoredCell, name: str) -> Grid:
    overall, *each = cell.rows("checks")
    rows = [
        [
            FEATURES.get(row.text("check"), row.text("check")),
            *(number(row.number(column), 3) for column in ("observed", "expected")),
            _p_value(row.number("p_value")),
            "yes" if row.text("rejected") == "true" else "no",
        ]
        for row in [*each, overall]
    ]
    where = ", within groups" if cell.places("groups") else ""
    caption = (
        f"Checks of the likelihood{where}. The p-values allow for there being several, and below 0.01 they reject. "
        "A small file may pass with a wrong model."
    )
    return Grid(prefixed(name, caption), ["check", "observed", "expected", "p-value", "rejected"], rows)


def _p_value(value: float) -> str:
    return NONE if isnan(value) else "under 0.001" if value < 0.001 else number(value, 2)


def _fits(stored: Stored, *tables: str) -> dict[str, StoredCell]:
    """Return, by name, one cell with any of these tables for each file and likelihood."""
    having = (cell for cell in stored.cells if any(cell.places(table) for table in tables))
    alike = group_by(having, lambda cell: _name(cell, "dataset", "likelihood"))
    return {name: cells[0] for name, cells in alike.items()}


def _name(cell: StoredCell, *groups: str) -> str:
    return format_swept(keys_in(cell.swept, *groups))
