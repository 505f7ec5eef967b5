"""What the report and `predictions.csv` say about a table's inputs, its folds and its new rows."""

from collections.abc import Sequence

import numpy as np

from riskcurve.data import Data, Features
from riskcurve.datasets.table_cells import is_like_ids, note_decimal_marks
from riskcurve.errors import list_names
from riskcurve.likelihoods.base import Likelihood
from riskcurve.likelihoods.recalibration import CLIP
from riskcurve.reading import dates
from riskcurve.reading.inputs import Encoder
from riskcurve.reading.rows import FileRows
from riskcurve.reading.units import units_in
from riskcurve.types import Array, Name


def note_inputs(encoder: Encoder, inputs: Features) -> list[str]:
    """Return notes on how each input was understood, and on whether rows that lack one were kept."""
    parts = [f"{name} ({'dates' if name in encoder.dates else 'numbers'})" for name in encoder.numbers]
    parts += [f"{name} ({len(labels):,} categories)" for name, labels in encoder.level_names.items()]
    if encoder.text:
        parts.append(f"{encoder.text} ({len(inputs.vocabulary):,} words)")
    notes = [f"Inputs: {list_names(parts)}."]
    notes += note_decimal_marks(encoder.pool, [name for name in encoder.numbers if name not in encoder.dates])
    for name in encoder.dates:
        values = inputs.numbers[:, encoder.numbers.index(name)]
        first, last = np.floor([np.nanmin(values), np.nanmax(values)]).astype(int).astype("datetime64[D]")
        notes.append(f"{name} runs from {first} to {last}, and is counted in {dates.UNIT}.")
    for name in encoder.categories:
        if is_like_ids(column := encoder.pool.without_gaps(name)):
            notes.append(f"Nearly every row has its own level of {name}.")
        elif units := units_in(column):
            notes.append(f"{name} is read as categories. For numbers, drop {list_names(units)} with dataset.strip.")
    if gappy := [name for name in encoder.names if encoder.pool.gaps[name].any()]:
        notes.append(
            f"Kept {encoder.pool.lacking(gappy).sum():,} of the {len(inputs):,} rows despite a missing value in "
            f"{list_names(gappy)}: this model leaves out an input that a row lacks. dataset.complete drops such rows."
        )
    return notes


def note_chances(data: Data, labels: Sequence[str]) -> list[str]:
    """Return notes on what the user's scores were taken for, and on what becomes of those that are certain."""
    name, chances = data.inputs.number_names[0], data.inputs.numbers[:, 0]
    notes = [f"{name} is taken as the chance of {labels[1]}, from a model that was not trained on these rows."]
    if certain := data.weights @ np.isin(chances, (0, 1)):
        notes.append(
            f"Scores of exactly 0 or 1: {certain:,.0f}, with {data.weights @ (chances == 1 - data.outcomes):,.0f} "
            f"wrong. They are scored as they are, and moved in by {CLIP:f} to be recalibrated."
        )
    return notes


def note_folds(labels: Sequence[str], outcomes: Array, held: Array, cluster: Name | None, units: int) -> list[str]:
    """Return notes on what stayed together, and on the classes that a fold had to test without having learnt them."""
    notes = [] if cluster is None else [f"Rows that share a value of {cluster} stay in one fold ({units:,} clusters)."]
    if labels:
        folds_with_class = sum(np.bincount(outcomes, fold, len(labels)) > 0 for fold in held)
        if alone := [labels[i] for i in np.flatnonzero(folds_with_class == 1).tolist()]:
            notes.append(
                f"Too rare to be in more than one fold, and so tested without being learnt: {list_names(alone)}."
            )
    return notes


def note_shared_clusters(cluster: Sequence[str], train: FileRows, test: FileRows) -> list[str]:
    """Return a note if the test file has clusters that were trained on."""
    shared = {name: set(train.columns[name].texts) & set(test.columns[name].texts) for name in cluster}
    return [
        f"Both files have {len(values):,} of the values of {name}. If those are the same clusters, "
        "the risk on new ones may be higher."
        for name, values in shared.items()
        if values
    ]


def note_new_rows(likelihood: Likelihood, encoder: Encoder, asked: FileRows) -> list[str]:
    """Return notes on the test file's levels that are respelled or new, and on its rows that get no prediction."""
    notes, other, new = [], list[str](), list[str]()
    for name, levels in encoder.level_names.items():
        texts = asked.without_gaps(name).texts
        meant = asked.match_levels(name, levels)
        other += [f"{text} as {level}" for text, level in meant.items() if text != level]
        new += [f"{name}={text}" for text in texts if text not in meant]
    if other:
        notes.append(f"In {asked.name}, read {list_names(other, 8)}.")
    if new:
        notes.append(f"The training rows lack levels of {asked.name}: {list_names(new, 8)}. {_instead(likelihood)}")
    if not likelihood.skips_missing_inputs and (lacking := asked.lacking(encoder.names).sum()):
        notes.append(f"No prediction for {lacking:,} of the {len(asked):,} rows of {asked.name}: an input is missing.")
    return notes


def note_each_row(likelihood: Likelihood, rows: FileRows, inputs: Features, names: Sequence[str]) -> list[str]:
    """Return a note for each row: empty, unless it lacks an input or has a level that the training rows lack."""
    notes = [""] * len(rows)
    unknown = {name: inputs.levels[:, i] < 0 for i, name in enumerate(inputs.level_names)}
    for row in np.flatnonzero(rows.lacking(names) | (inputs.levels < 0).any(axis=1)).tolist():
        lacking = [name for name in names if rows.gaps[name][row]]
        if lacking and not likelihood.skips_missing_inputs:
            notes[row] = f"No prediction: missing {list_names(lacking)}."
            continue
        columns = {name: rows.columns[name] for name in unknown if unknown[name][row] and name not in lacking}
        new = [f"{name}={column.texts[column.codes[row]]}" for name, column in columns.items()]
        sentences = [f"Predicted without the missing {list_names(lacking)}."] if lacking else []
        if new:
            sentences.append(f"The training rows lack {list_names(new)}. {_instead(likelihood)}")
        notes[row] = " ".join(sentences)
    return notes


def _instead(likelihood: Likelihood) -> str:
    if likelihood.skips_missing_inputs:
        return "The prediction leaves that input out."
    return "The prediction is for an average level."
