"""Which cells of a sweep get the tables that figures are drawn from: the first few, and the recommended one."""

from collections.abc import Sequence

from threadpoolctl import threadpool_limits

from riskcurve import tables
from riskcurve.ranking.recommended import cells_best_first
from riskcurve.ranking.stored import Stored
from riskcurve.store.journal import Finished
from riskcurve.study.study import Study, build_cell
from riskcurve.study.tasks import Task
from riskcurve.types import Tables

MOST_ILLUSTRATED = 12  # cells that get them as they run


def with_recommended_illustrated(whole: Tables, study: Study, finished: Sequence[Finished]) -> Tables:
    """Return a study's tables with the illustrations of its recommended cell, which is known only at the end."""
    if len(study.cells) <= MOST_ILLUSTRATED or not any(done.job.illustrated for done in finished):
        return whole
    stored = Stored(whole, study.manifest)
    if not stored.cells or (place := cells_best_first(stored)[0].facts.place) < MOST_ILLUSTRATED:
        return whole
    chosen = study.cells[place]
    task = Task(build_cell(study.builder, chosen.config), 0, [], 0, 0, last=True, illustrated=True)
    with threadpool_limits(1):
        made = task._replace(keeps_predictions=False).run().tables
    longer, has = {}, next(done.tables for done in finished if place in done.places)
    for name in [name for name in made if name not in has]:
        table = {column: list(values) for column, values in whole.get(name, {}).items()}
        tables.append_rows(table, tables.add_labels(made[name], **chosen.swept))
        longer[name] = tables.unify_types(table)
    return whole | longer
