"""The tables of the cells, as one table of each kind with a column for each swept key."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import PurePath
from typing import Any

from riskcurve import tables
from riskcurve.config.building import IN_MEMORY, Builder
from riskcurve.config.sweep import CellConfig
from riskcurve.priors.jeffreys import JeffreysPrior, name_as_jeffreys
from riskcurve.ranking.verdicts import with_verdicts
from riskcurve.store.journal import Finished
from riskcurve.study.study import Study
from riskcurve.types import Table, Tables

# Columns of the results that only the standings and the report need.
APART = ("folds", "test_folds", "fold_risks", "fold_shares", "failure")


def collect(study: Study, finished: Iterable[Finished]) -> Tables:
    """Return every table of a study, from those of its finished cells."""
    whole: Tables = {"results": {}, "cells": {}}
    places = defaultdict[str, list[int]](list)  # of the cell that each row belongs to
    for done in sorted(finished, key=lambda done: done.job.place):
        cells = [study.cells[place] for place in done.places]
        for name, table in (done.tables | {"cells": _facts(done, cells[0], study.builder)}).items():
            rows = tables.height(table) // len(cells)
            swept = {
                key: _each([cell.swept[key] for cell in cells], rows) for key in cells[0].swept if key not in table
            }
            tables.append_rows(whole.setdefault(name, {}), swept | table)
            places[name] += _each(done.places, rows)
    for name, own in places.items():
        if own != sorted(own):  # the cells of a stack need not be neighbours
            whole[name] = tables.take_rows(whole[name], sorted(range(len(own)), key=own.__getitem__))
    keys = [*study.cells[0].swept, "estimator", "n"]
    results = _unique(whole["results"], keys) if "method" in keys else whole["results"]
    if apart := {name: results.pop(name) for name in APART if name in results}:
        whole["draws"] = {key: results[key] for key in keys} | apart
    whole["results"] = results or {key: [] for key in [*keys, "risk"]}
    return with_verdicts({name: tables.unify_types(table) for name, table in whole.items()}, list(study.cells[0].swept))


def _facts(done: Finished, first: CellConfig, builder: Builder) -> Table:
    """Return the table `cells`, with what only the config knows. That is the same for all the cells of a stack."""
    count, facts = len(done.places), done.tables.get("cells", {})
    notes = ["\n".join(filter(None, [*first.notes, own])) for own in facts.get("notes", [""] * count)]
    texts = {key: first.config.get(key) or "" for key in ("title", "lesson")}
    shared = _subject(first.config["dataset"]) | texts | {"failure": done.failure}
    if isinstance(builder.prior(first.config["prior"]), JeffreysPrior) and facts:  # once bound, it has another name
        facts = facts | {"prior_text": [name_as_jeffreys(text) for text in facts["prior_text"]]}
    return facts | {"notes": notes} | {name: [text] * count for name, text in shared.items()}


def _each(values: list[Any], times: int) -> list[Any]:
    """Return the values with each of them so many times in a row."""
    return list(chain.from_iterable([value] * times for value in values))


def _unique(table: Table, keys: list[str]) -> Table:
    """method=auto gives the very rows of one of the other methods."""
    rows: dict[Any, int] = {}
    for row, key in enumerate(zip(*(table.get(key, []) for key in keys), strict=True)):
        rows.setdefault(key, row)
    return tables.take_rows(table, list(rows.values()))


def _subject(dataset: Mapping[str, object]) -> dict[str, str]:
    """Return the names by which a report calls a user's data. They are empty for other datasets."""
    column, group, path = (str(dataset.get(key) or "") for key in ("column", "group", "path"))
    return {
        "outcome_column": column,
        "group_column": group,
        "file_name": "" if path == IN_MEMORY else PurePath(path).name,
    }
