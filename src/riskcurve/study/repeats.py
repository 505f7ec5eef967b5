"""A big sweep leaves out the predictions of cells that only repeat an earlier cell's fit."""

from dataclasses import replace

from riskcurve.config.sweep import CellConfig
from riskcurve.study.study import Study, build_cell
from riskcurve.tables import height

MOST_PREDICTIONS = 10**6  # rows of a sweep that is not yet big
SAME_FIT = ("seed", "sample_sizes", "replications", "method")  # a seed changes at most how the folds are dealt


def without_repeated_predictions(study: Study) -> Study:
    """Return the study with keep_predictions=false in those cells, unless the user has set that key."""
    first = study.cells[0]
    keys = [key for key in SAME_FIT if key in first.swept]
    if not keys or first.config.get("keep_predictions") is not None:
        return study
    cell = build_cell(study.builder, first.config)
    rows = sum(height(each.source.queries.columns) for each in (cell, *cell.folds) if each.source.queries)
    if rows * len(cell.estimators) * len(study.cells) <= MOST_PREDICTIONS:
        return study
    note = (
        f"Of the cells that differ only in {' and '.join(keys)}, predictions.csv holds the first. "
        "keep_predictions=true writes them all."
    )
    cells, seen = [], set[str]()
    for each in study.cells:
        fit = repr([value for key, value in each.swept.items() if key not in keys])
        cells.append(CellConfig(each.swept, each.config | {"keep_predictions": fit not in seen}, [*each.notes, note]))
        seen.add(fit)
    return replace(study, cells=cells)
