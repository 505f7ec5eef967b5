"""The tables of the cells, as one table of each kind with a column for each swept key."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from riskcurve import tables
from riskcurve.config.building import IN_MEMORY
from riskcurve.ranking.verdicts import with_verdicts
from riskcurve.store.journal import Finished
from riskcurve.study.study import Study
from riskcurve.types import Table, Tables

# Columns of the results that only the standings and the report need.
APART = ("folds", "test_folds", "fold_risks", "fold_shares", "failure")


def collect(study: Study, finished: Mapping[int, Finished]) -> Tables:
    """Every table of a study, from those of its finished cells."""
    whole: Tables = {"results": {}, "cells": {}}
    for place, cell in enumerate(study.cells):
        done = finished[place]
        own = {
            **_subject(cell.config["dataset"]),
            "title": cell.config.get("title") or "",
            "lesson": cell.config.get("lesson") or "",
            "jeffreys": int(cell.config["prior"]["_target_"] == "riskcurve.priors.jeffreys.JeffreysPrior"),
            "failure": done.failure,
        }
        facts = {name: values[0] for name, values in done.tables.get("cells", {}).items()}
        facts["notes"] = "\n".join(filter(None, [*cell.notes, facts.get("notes")]))
        for name, table in (done.tables | {"cells": tables.from_rows([facts | own])}).items():
            tables.extend(whole.setdefault(name, {}), tables.labelled(table, **cell.swept))
    keys = [*study.cells[0].swept, "estimator", "n"]
    results = _unique(whole["results"], keys) if "method" in keys else whole["results"]
    if apart := {name: results.pop(name) for name in APART if name in results}:
        whole["draws"] = {key: results[key] for key in keys} | apart
    whole["results"] = results or {key: [] for key in [*keys, "risk"]}
    return with_verdicts({name: tables.typed(table) for name, table in whole.items()}, list(study.cells[0].swept))


def _unique(table: Table, keys: list[str]) -> Table:
    """method=auto gives the very rows of one of the other methods."""
    rows: dict[Any, int] = {}
    for row, key in enumerate(zip(*(table.get(key, []) for key in keys), strict=True)):
        rows.setdefault(key, row)
    return tables.selected(table, list(rows.values()))


def _subject(dataset: Mapping[str, object]) -> dict[str, str]:
    """Return the names by which a report calls a user's data. They are empty for other datasets."""
    column, group, path = (str(dataset.get(key) or "") for key in ("column", "group", "path"))
    return {
        "outcome_column": column,
        "group_column": group,
        "file_name": "" if path == IN_MEMORY else PurePath(path).name,
    }
