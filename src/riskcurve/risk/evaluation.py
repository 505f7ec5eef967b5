"""Risks without a config, a folder or an engine."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from riskcurve.datasets.base import Dataset
from riskcurve.estimators.base import Estimator
from riskcurve.likelihoods.base import Likelihood
from riskcurve.losses.base import Loss
from riskcurve.priors.base import Prior
from riskcurve.risk.cell import Cell
from riskcurve.risk.methods import Part, Simulation
from riskcurve.risk.plan import plan
from riskcurve.risk.rows import Scoring, tabulate_risks
from riskcurve.risk.tails import probe_tails
from riskcurve.types import Table


@np.errstate(all="ignore")
def evaluate(
    dataset: Dataset,
    likelihood: Likelihood,
    prior: Prior,
    loss: Loss,
    estimators: Sequence[Estimator],
    sizes: Sequence[int],
    *,
    replications: int | None = None,
    seed: int = 0,
) -> Table:
    """Return the rows of the results, with the first estimator as the baseline."""
    source = dataset.open(likelihood, prior, seed)
    draws = replications or min(each.default_replications(source.replications) for each in estimators)
    return compute_risks(
        Cell.bound(source, prior, loss, estimators, estimators[0], [*dict.fromkeys(sizes)], "auto", draws, seed)
    )


def compute_risks(cell: Cell) -> Table:
    """Return the rows of a cell's results, worked out on the spot."""
    return tabulate_risks(cell, [score_parts(each, list(_blocks(each, plan(each)))) for each in cell.folds or [cell]])


def compute_risks_of(cell: Cell, estimator: Estimator) -> Table:
    """Return one estimator's rows, on the very training sets that it gets beside the others, which are not run."""
    scorings = []
    for each in cell.folds or [cell]:
        unpaired = replace(each, baseline=None)
        parts = plan(replace(unpaired, estimators=[estimator]))
        scorings.append(score_parts(unpaired, list(_blocks(unpaired, parts))))
    return tabulate_risks(replace(cell, estimators=[estimator], baseline=None), scorings)


def score_parts(cell: Cell, parts: Sequence[Part]) -> Scoring:
    """Run the parts, with the probes that they need."""
    scoring = Scoring()
    for part in parts:
        done = Scoring({(part.sizes[0], part.estimators[0].name): (part, part.run(cell))})
        for n in part.sizes if part.needs_probes(cell) else ():
            done.tails |= {(name, n): tail for name, tail in probe_tails(cell, part.estimators, n).items()}
        scoring.add(done)
    return scoring


def _blocks(cell: Cell, parts: Sequence[Part]) -> Iterator[Part]:
    for part in parts:
        yield from part.blocks(cell) if isinstance(part, Simulation) else [part]
