"""Small tables that teach: the rules of probability on a joint table, divergences, and exponential families."""

from collections.abc import Sequence

import numpy as np
from numpy.random import default_rng
from scipy.special import entr

from riskcurve.datasets.joint import JointTable
from riskcurve.distributions import Bernoulli, Categorical
from riskcurve.likelihoods.family import Family
from riskcurve.losses.decision import Choice, ZeroOne
from riskcurve.losses.information import Divergence
from riskcurve.numerics.special import LN2
from riskcurve.risk.cell import Cell
from riskcurve.tables import add_labels, from_rows
from riskcurve.types import Array, Tables

EXAMPLE_SIZE = 100


def tabulate_joint(cell: Cell) -> Tables:
    """Return the sum, product and Bayes rules worked out on a joint table, if the truth is one."""
    source = cell.source
    if not isinstance(source, JointTable):
        return {}
    truth, labels, inputs = source.truth, source.likelihood.labels, source.truth.inputs
    posterior, names = truth.outcome.mean, list(inputs.level_names.items())
    table = truth.weights[:, None] * posterior
    choice = cell.loss if isinstance(cell.loss, Choice) else ZeroOne()
    decision = choice.act(posterior)
    cases = [
        {
            "x": ", ".join(f"{name} = {levels[code]}" for (name, levels), code in zip(names, codes, strict=True)),
            "p(x)": truth.weights[i].item(),
            **{f"p({label} | x)": posterior[i, k].item() for k, label in enumerate(labels)},
            "best action": labels[decision.shares[i].argmax()] if decision.answered[i] else "reject",
        }
        for i, codes in enumerate(inputs.levels[:200])
    ]
    alone = [_summed(table, codes) for codes in inputs.levels.T]
    facts: dict[str, float | str] = {f"p({label})": p for label, p in zip(labels, table.sum(axis=0), strict=True)}
    for (name, levels), part in zip(names, alone, strict=True):
        facts |= {f"p({name} = {level})": p for level, p in zip(levels[:20], part.sum(axis=1), strict=False)}
        facts[f"Mutual information of {name} and the class (bits)"] = _information(part)
    if len(alone) > 1:
        facts["Mutual information of all inputs and the class (bits)"] = _information(table)
        spare = sum(_bits(part.sum(axis=1)) for part in alone) - _bits(truth.weights)
        given = sum(map(_bits, alone)) - _bits(table) - (len(alone) - 1) * _bits(table.sum(axis=0))
        facts["The inputs are independent"] = "yes" if spare < 1e-12 else "no"
        facts["The inputs are independent given the class"] = "yes" if given < 1e-12 else "no"
    values = [value if isinstance(value, str) else f"{value:.6g}" for value in facts.values()]
    return {"posteriors": from_rows(cases), "marginals": {"quantity": list(facts), "value": values}}


def _summed(table: Array, codes: Sequence[int]) -> Array:
    return np.column_stack([np.bincount(codes, column) for column in table.T])


def _bits(probs: Array) -> float:
    return float(entr(probs).sum() / LN2)


def _information(table: Array) -> float:
    return max(_bits(table.sum(axis=0)) + _bits(table.sum(axis=1)) - _bits(table), 0)


def tabulate_divergences(cell: Cell) -> Tables:
    """Return the divergences between the truth p and each estimator's prediction q from one training set."""
    source, p = cell.source, cell.source.truth.outcome
    plain = isinstance(p, Categorical | Bernoulli) and not p.batch and source.likelihood.width <= 10**5
    if not plain or not (cell.loss.growth == "logarithmic" or isinstance(cell.loss, Divergence)):
        return {}
    n = cell.sizes[len(cell.sizes) // 2]
    sets = source.draw(n, default_rng([cell.seed, n]), 1)
    training, rows = cell.training(sets), []
    for estimator in cell.estimators if sets.truth is None else ():
        if not estimator.runs_users_code and np.all((belief := training.belief(estimator)).defined):
            q = belief.predict()
            values = {
                "entropy of p": p.entropy(),
                "KL(p ‖ q)": p.kl(q),
                "cross-entropy": p.cross_entropy(q),
                "KL(q ‖ p)": q.kl(p),
                "Hellinger(p, q)": p.hellinger(q),
                "Hellinger(q, p)": q.hellinger(p),
            }
            rows.append({"estimator": estimator.name, "n": n} | {key: value.item() for key, value in values.items()})
    return {"divergences": from_rows(rows)} if rows else {}


def tabulate_family(cell: Cell) -> Tables:
    """Return what the likelihood shows of the observed data, or of one simulated sample."""
    source = cell.source
    if not isinstance(source.likelihood, Family):
        return {}
    data = source.data or source.sample(EXAMPLE_SIZE, default_rng(cell.seed))
    return {name: add_labels(table, n=data.size) for name, table in source.likelihood.exhibits(data).items()}
