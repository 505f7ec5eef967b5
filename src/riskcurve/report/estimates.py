"""The fit to the whole pool, which is an analyst's first question."""

from collections import Counter
from collections.abc import Iterator
from math import isfinite, isnan

from riskcurve.errors import format_swept
from riskcurve.ranking.recommended import cells_best_first
from riskcurve.ranking.stored import Row, Stored, StoredCell, group_by
from riskcurve.report import methods, misfit
from riskcurve.report.blocks import Block, Grid
from riskcurve.report.evidences import log_evidence, same_rows
from riskcurve.report.settings import group_of, keys_outside
from riskcurve.wording import CLASS_SHARE, NONE, display_name, join_names, number, to_precision_of

MOST_CELLS, MOST_PARAMETERS = 12, 20


def fitted_cells(stored: Stored) -> list[StoredCell]:
    """Return one cell for each fit that has estimates, the recommended first. The loss does not change a fit."""
    if "estimates" not in stored.tables:
        return []
    fits = group_by(cells_best_first(stored), lambda cell: tuple(_fit_keys(cell).values()))
    return [cells[0] for cells in fits.values() if cells[0].places("estimates")]


def _fit_keys(cell: StoredCell) -> dict[str, object]:
    return keys_outside(cell.swept, "loss")


def blocks(stored: Stored) -> Iterator[Block]:
    """Yield the table of estimates."""
    if cells := fitted_cells(stored):
        yield grid(cells, MOST_PARAMETERS)


def _chosen(cell: StoredCell, most: int) -> tuple[dict[str, dict[str, Row]], int]:
    """Return the rows to show, by name and estimator, and how many parameters there are.

    They are the first parameters, or of many probabilities the largest.
    """
    from riskcurve.likelihoods.regression_hierarchical import SHARE_EXPLAINED  # kept off the start-up path

    table, places = cell.stored.tables["estimates"], cell.places("estimates")
    names, sizes = table["parameter"], table["estimate"]
    places = [place for place in places if names[place] != SHARE_EXPLAINED]  # the caption has it
    last = [place for place in places if table["estimator"][place] == table["estimator"][places[-1]]]
    terms = {names[place]: term for place in last if (term := Row(table, place).text("term"))}
    chances = len(last) > most and not terms and all(0 <= sizes[place] <= 1 for place in last)
    first = sorted(last, key=sizes.__getitem__, reverse=True) if chances else last
    chosen: dict[str, dict[str, Row]] = {names[place]: {} for place in first[:most]}
    for place in places:
        if names[place] in chosen:
            chosen[names[place]][table["estimator"][place]] = Row(table, place)
    shown = _term_names(terms)
    return {shown.get(name, name): rows for name, rows in chosen.items()}, len(last)


def _term_names(terms: dict[str, str]) -> dict[str, str]:
    """Return what to call each weight: its term, with its own name too where that alone would be ambiguous."""
    uses = Counter(terms.values())
    return {name: term if uses[term] == 1 else f"{term} ({name})" for name, term in terms.items()}


def sentences(stored: Stored) -> Iterator[str]:
    """Yield the estimates of the recommended fit, if they are few and their likelihood holds."""
    for cell in fitted_cells(stored)[:1]:
        chosen, count = _chosen(cell, 3)
        rows = {shown: _quoted(by_estimator) for shown, by_estimator in chosen.items()}
        if count > 3 or misfit.matters(cell) or not all(isfinite(row.number("estimate")) for row in rows.values()):
            return
        if all(shown.partition("[")[0] == CLASS_SHARE for shown in rows):
            return  # a classifier with too many parameters to list is not summed up by its classes' shares
        name = next(iter(rows.values())).text("estimator")
        prior = f" and {methods.prior_name(cell)}" if cell.uses_prior(name) else ""
        where = format_swept(keys_outside(_fit_keys(cell), "prior"))
        values = join_names(_stated(shown, row) for shown, row in rows.items())
        yield f"From all the training data{f' ({where})' if where else ''}{prior}, {display_name(name)} gives {values}."


def _quoted(by_estimator: dict[str, Row]) -> Row:
    return by_estimator.get("bayes") or list(by_estimator.values())[-1]


def _stated(shown: str, row: Row) -> str:
    value = _interval(row, "95% interval ")
    return f"{value} for {shown}" if row.text("term") else f"{shown} = {value}"


def _interval(row: Row | None, wording: str = "") -> str:
    if row is None or isnan(row.number("estimate")):
        return NONE
    value, low, high = (row.number(column) for column in ("estimate", "lower", "upper"))
    if isnan(high - low):
        return number(value, 6)
    return "{} ({wording}{} to {})".format(*to_precision_of((high - low) / 20, value, low, high), wording=wording)


def _strength(cells: list[StoredCell]) -> str:
    """Return what strength the prior learnt, for the cell with the highest evidence among those that learnt one."""
    from riskcurve.likelihoods.regression_hierarchical import SHARE_EXPLAINED  # kept off the start-up path

    learnt = [cell for cell in cells if SHARE_EXPLAINED in cell.column("estimates", "parameter")]
    if not learnt:
        return ""
    cell = max(learnt, key=log_evidence)
    row = [row for row in cell.rows("estimates") if row.text("parameter") == SHARE_EXPLAINED][-1]
    value, low, high = (100 * row.number(column) for column in ("estimate", "lower", "upper"))
    if isnan(value):
        return ""
    shares = "{}% of the variance (95% interval {}% to {}%)".format(
        *to_precision_of(max(high - low, 0.1), value, low, high)
    )
    where = f" for {format_swept(_fit_keys(cell))}" if len(cells) > 1 else ""
    name = display_name(row.text("estimator"))
    return (
        f" The prior learnt its strength from the data{where}: under {name}, it expects the inputs to explain {shares}."
    )


def _priors_compete(cells: list[StoredCell]) -> bool:
    """Return whether only the prior differs, and none has flat parts, which give its evidence another scale."""
    differing = {key for cell in cells for key, value in _fit_keys(cell).items() if value != cells[0].swept[key]}
    flat_parts = any(cell.swept.get("prior") == "hierarchical" for cell in cells)
    return same_rows(cells) and not flat_parts and all(group_of(key) == "prior" for key in differing)


def grid(cells: list[StoredCell], most: int) -> Grid:
    """Return the table of about `most` estimates, shared among the cells, with a column for each estimator."""
    shown = cells[:MOST_CELLS]
    found = [_chosen(cell, max(most // len(shown), 2)) for cell in shown]
    estimators = list(dict.fromkeys(name for chosen, _ in found for rows in chosen.values() for name in rows))
    evidence = [log_evidence(cell) for cell in shown]
    several, rows = len(shown) > 1, []
    weighed = several and any(map(isfinite, evidence))
    for cell, (chosen, _), own_evidence in zip(shown, found, evidence, strict=True):
        for i, (parameter, by_estimator) in enumerate(chosen.items()):
            row = [parameter, *(_interval(by_estimator.get(name)) for name in estimators)]
            if several:
                row.insert(0, "" if i else format_swept(_fit_keys(cell)))
            if weighed:
                row.append("" if i else number(own_evidence, 6))
            rows.append(row)
    header = ["parameter", *(display_name(name) for name in estimators)]
    if several:
        header.insert(0, "")
    if weighed:
        header.append("log evidence")
    caption = _caption(shown, [row for chosen, _ in found for rows in chosen.values() for row in rows.values()])
    if len(shown) < len(cells) or any(len(chosen) < count for chosen, count in found):
        caption += " estimates.csv has the rest."
    return Grid(caption, header, rows, text_columns=2 if several else 1)


def _caption(shown: list[StoredCell], quoted: list[Row]) -> str:
    evidence, several = [log_evidence(cell) for cell in shown], len(shown) > 1
    with_intervals = any(not isnan(row.number("upper") - row.number("lower")) for row in quoted)
    caption = f"Estimates from all the training data{', with 95% intervals' if with_intervals else ''}."
    if any(map(misfit.matters, shown)):
        which = "Some of these" if not all(map(misfit.matters, shown)) else "These"
        caption += f" {which} assume a likelihood that the data reject."
    if several and _priors_compete(shown) and all(map(isfinite, evidence)):
        caption += " The data favour the prior with the highest log evidence."
    elif not several and isfinite(evidence[0]):
        caption += f" The log evidence under the prior is {number(evidence[0], 6)}."
    return caption + _strength(shown)
