"""Unless keep_predictions is set, predictions that would cost far more than the study itself are left out."""

from dataclasses import replace

from riskcurve.config.building import Builder
from riskcurve.config.sweep import CellConfig
from riskcurve.study.study import Study, build_cell
from riskcurve.tables import height

MOST_PREDICTIONS = 10**6  # rows of a sweep that is not yet big
LARGE_POOL, OUTSIZED = 5000, 10  # rows, and times the largest sample size
SAME_FIT = ("seed", "sample_sizes", "replications", "method")  # a seed changes at most how the folds are dealt


def without_costly_predictions(study: Study) -> Study:
    """Return the study with keep_predictions=false, and a note on it, in the cells that leave theirs out."""
    return _without_repeats(replace(study, cells=[_without_outsized_fit(each, study.builder) for each in study.cells]))


def _without_outsized_fit(chosen: CellConfig, builder: Builder) -> CellConfig:
    """A user's model may take hours on a large pool, of which the study asks for only a small part."""
    if not chosen.config["estimator"].get("model") or chosen.config.get("keep_predictions") is not None:
        return chosen
    cell = build_cell(builder, chosen.config)
    pool, queries = cell.source.pool_size or 0, cell.source.queries
    has_unlabelled_rows = queries is not None and None in queries.columns.get("actual", [None])
    if has_unlabelled_rows or pool <= max(LARGE_POOL, OUTSIZED * cell.sizes[-1]):
        return chosen
    note = (
        f"Predictions are left out, as they take a fit to all {pool:,} training rows, and sample_sizes end at "
        f"{cell.sizes[-1]:,}. keep_predictions=true writes them."
    )
    return CellConfig(chosen.swept, chosen.config | {"keep_predictions": False}, [*chosen.notes, note])


def _without_repeats(study: Study) -> Study:
    """A big sweep leaves out the predictions of cells that only repeat an earlier cell's fit."""
    first = study.cells[0]
    keys = [key for key in SAME_FIT if key in first.swept]
    if not keys or all(each.config.get("keep_predictions") is not None for each in study.cells):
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
        if each.config.get("keep_predictions") is not None:
            cells.append(each)
            continue
        fit = repr([value for key, value in each.swept.items() if key not in keys])
        cells.append(CellConfig(each.swept, each.config | {"keep_predictions": fit not in seen}, [*each.notes, note]))
        seen.add(fit)
    return replace(study, cells=cells)
