"""A cell in words: what was run, and what a reader should know before trusting it."""

from math import prod

import numpy as np

from riskcurve.estimators.laplace import Laplace
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.likelihoods.none import NoLikelihood
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.losses.base import Oracle
from riskcurve.losses.decision import CostMatrix, Reject
from riskcurve.priors.base import ParameterDistribution
from riskcurve.risk.cell import Cell
from riskcurve.risk.other_truths import true_value
from riskcurve.risk.stacking import stack_priors
from riskcurve.sampling.generated import Generated
from riskcurve.sampling.source import Source
from riskcurve.types import Tables

FROM_POOL = "The prior takes its centre and scale from the training pool, never from test rows."
SAW_THE_ANSWER = (
    "The prior took its centre and scale from the very data that stand for the truth, so it has seen the answer. "
    "Name a prior of your own, or give dataset.test."
)
ALWAYS_REJECTS = "At these costs even someone who knew the truth would always reject, so the most timid estimator wins."
STANDS_IN = "The true posterior is out of reach with so many weights, so Laplace's approximation stands in for Bayes."
CONTINUOUS = (Outcome.REAL, Outcome.POSITIVE, Outcome.DURATION, Outcome.VECTOR)
MOST_CHECKED = 20  # components


def tabulate_facts(cell: Cell) -> Tables:
    """Return the table `cells`, with a row for each of the cell's priors."""
    source, prior = cell.source, cell.prior
    observed = source.data is not None
    borrowed = prior.from_pool and observed
    notes = [*source.notes, *source.likelihood.notes, *cell.loss.notes, FROM_POOL if borrowed else "", _stand_in(cell)]
    row = {
        "training_sets": source.text,
        "model": "" if isinstance(source.likelihood, NoLikelihood) else source.likelihood.describe(),
        "prior_text": "",
        "loss_text": cell.loss.describe(),
        "axis": cell.loss.axis,
        "nominal_coverage": cell.loss.nominal_coverage or np.nan,
        "components": _components(cell),
        "cases": len(source.truth.weights),
        "own_generator": int(isinstance(source, Generated)),
        "data": _kind_of_data(source),
        "as_in_file": source.as_in_file if source.as_in_file in cell.sizes else np.nan,
        "rows_read": source.rows_read,
        "measure": _measure(cell),
        "true_value": true_value(cell)[1],
        "draws": cell.replications,
        "random_seed": str(cell.seed),
        "baseline_name": cell.baseline.name if cell.baseline else "",
        "prior_free": " ".join(each.name for each in cell.estimators if not each.uses_prior),
        "given_args": " ".join(each.name for each in cell.estimators if each.uses_args),
        "no_verdict": source.no_verdict or (SAW_THE_ANSWER if borrowed and source.with_replacement else ""),
        "notes": "\n".join(filter(None, notes)),
    }
    timid = ALWAYS_REJECTS if _always_rejects(cell) else ""
    table = {name: [value] * len(cell.priors) for name, value in row.items()}
    table["prior_text"] = [each.describe() for each in cell.priors]
    table["cautions"] = ["\n".join(filter(None, [conflict, timid])) for conflict in _conflicts(cell)]
    return {"cells": table}


def _kind_of_data(source: Source) -> str:
    if source.data is None:
        return "simulated"
    if source.folds:
        return "folds"
    return "population" if source.with_replacement else "pool"


def _components(cell: Cell) -> int:
    """Return how many numbers are judged in each case."""
    truth = cell.source.truth
    if cell.loss.judged not in truth.parameters:
        return 1 if truth.observed else prod(np.shape(truth.outcome.mean)[len(truth.outcome.batch) :])
    value = truth.parameters[cell.loss.judged]
    return prod(value.mean.shape[len(value.batch) :])


def _measure(cell: Cell) -> str:
    """Return what a logarithmic loss takes the logarithm of. The two kinds have different units."""
    if cell.loss.growth != "logarithmic":
        return ""
    return "density" if cell.source.likelihood.outcome in CONTINUOUS else "probability"


def _stand_in(cell: Cell) -> str:
    approximated = any(each.name == Laplace.name for each in cell.estimators)
    return STANDS_IN if approximated and not cell.source.likelihood.true_posterior_in_reach else ""


def _always_rejects(cell: Cell) -> bool:
    truth = cell.source.truth
    if truth.observed or not isinstance(cell.loss, Reject | CostMatrix) or cell.loss.confidence is not None:
        return False
    return bool(np.all(cell.loss.score(Oracle(truth), truth).get("reject_rate", 0) == 1))


def _conflicts(cell: Cell) -> list[str]:
    """Return, for each prior, a sentence if its central 99% misses the truth or all that the data leave plausible."""
    source, prior, model = cell.source, stack_priors(cell.priors, 1), cell.source.likelihood
    family = model.family if isinstance(model, Grouped) else model
    is_checked = not cell.prior_is_learnt and model.width <= MOST_CHECKED
    if not (is_checked and isinstance(prior, ParameterDistribution) and isinstance(family, Parametric)):
        return [""] * len(cell.priors)
    if not np.any(prior.proper):
        return [""] * len(cell.priors)
    name = family.parameters[0]
    if source.data is None:
        low = high = source.truth.parameters[name].mean
    else:
        weak, statistics = family.jeffreys(), source.whole.statistics
        belief = family.posterior(weak.bind(family), statistics) if weak else family.mle(statistics)  # type: ignore[arg-type]
        low, high = (belief.parameter(name).quantile(level) for level in (0.025, 0.975))
    believed, tail = prior.marginal(), 0.005 / np.size(low)
    misses = prior.proper & ((believed.cdf(high) < tail) | (believed.below(low) > 1 - tail))
    what = "the true" if source.data is None else "what the data say of"
    sentence = (
        f"The prior conflicts with {what} {name}, which lies outside its central 99%. It pulls estimates the wrong way."
    )
    return [sentence if missed else "" for missed in np.count_nonzero(misses.reshape(len(cell.priors), -1), axis=1)]
