"""What the estimators believe of a logistic model: a point, Laplace's approximation, or the true posterior."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from riskcurve.beliefs import Belief, Marginals, Posterior
from riskcurve.caching import cached_property
from riskcurve.data import Features, Inputs
from riskcurve.distributions import Categorical, Distribution, Mixture, Normal
from riskcurve.likelihoods.design import Design
from riskcurve.likelihoods.solvers.importance import DRAWS, Correction, Draws, correct_skew
from riskcurve.likelihoods.solvers.logistic import LogisticFit, Matrix
from riskcurve.likelihoods.solvers.logistic_dense import DenseFit
from riskcurve.likelihoods.solvers.propagation import Approximation, pose, propagate
from riskcurve.likelihoods.solvers.sites import Scores, class_basis, mean_chances
from riskcurve.statistics import take
from riskcurve.types import Array, Name

KERNEL = 0.1  # the sd of the normal that smooths each draw, as a share of the posterior's


@dataclass(frozen=True, eq=False)
class Layout:
    """A layout holds a logistic model's columns and classes, and the contrasts by which its weights are listed."""

    design: Design
    labels: Sequence[Name]
    dense: bool

    @cached_property
    def terms(self) -> dict[str, str]:
        """Return the term of each listed weight, by its name. With more than two classes the name holds the class."""
        classes = [f"{label}," for label in self.labels[1:]] if len(self.labels) > 2 else [""]
        return {f"w[{label}{i}]": term for label in classes for i, term in enumerate(self.design.terms)}

    def to_terms(self, basis: Array) -> Array:
        """Return the matrix from flattened weights to the listed contrasts, where `basis` gives the classes' scores."""
        matrix = np.einsum("ki,td->ktdi", basis[1:] - basis[0], self.design.to_terms)
        return matrix.reshape(len(self.terms), -1)

    def rows(self, inputs: Features) -> Matrix:
        """Return the design matrix of the inputs, which is sparse for a large model."""
        return self.design.dense(inputs) if self.dense else self.design.sparse(inputs)


@dataclass(frozen=True, eq=False)
class PointWeights(Belief):
    """The weights are believed to be at the mode, with standard errors from the curvature there."""

    layout: Layout
    fit: LogisticFit

    @property
    def defined(self) -> Array:
        """Return whether the mode exists."""
        return self.fit.solution[1][:, None]

    def predict(self, inputs: Inputs = None) -> Distribution:
        """Return the chance of each class."""
        return Categorical(self.fit.chances(self.layout.rows(inputs)))

    def parameter(self, name: str, inputs: Inputs = None) -> Distribution:
        """Return `w`, the listed contrasts, shaped (training sets, 1, contrasts)."""
        if name != "w" or not isinstance(self.fit, DenseFit):
            raise KeyError(name)
        offsets = self.fit.absent
        constants = np.zeros((len(offsets), 1, len(self.layout.terms)))
        constants[..., :: len(self.layout.design.terms)] = offsets[..., 1:] - offsets[..., :1]
        return self._contrasts(self.fit, constants)

    def marginals(self) -> Marginals:
        """Yield each term's weight on the raw scale, against the first level and the first class."""
        if self.layout.dense:
            yield list(self.layout.terms), self.parameter("w")

    def _contrasts(self, fit: DenseFit, offsets: Array) -> Distribution:
        centre, sd = fit.contrasts(self.layout.to_terms(np.eye(fit.classes)[:, fit.free]))
        return Normal(centre[:, None] + offsets, sd[:, None])


class LaplacePosterior(PointWeights, Posterior):
    """Laplace's approximation is the normal distribution with the posterior's mode and curvature."""

    @property
    def approximation(self) -> str:
        """Return the name of the approximation. A large model keeps only the diagonal of the curvature."""
        return "laplace" if self.layout.dense else "laplace_diagonal"

    def mode(self) -> Belief:
        """Return the MAP estimate."""
        return PointWeights(self.layout, self.fit)

    def laplace(self) -> Belief:
        """Return this posterior, which is its own approximation."""
        return self

    def log_evidence(self) -> Array:
        """Return the log marginal likelihood of each training set, in nats; NaN for flat constants or a large model."""
        return self.fit.laplace_log_evidence if isinstance(self.fit, DenseFit) else np.full(1, np.nan)

    def predict(self, inputs: Inputs = None) -> Distribution:
        """Return the chance of each class, by MacKay's probit approximation.

        The gap between each pair of classes shrinks as its variance grows.
        """
        design = self.layout.rows(inputs)
        scores = self.fit.scores(self.fit.solution[0], design)
        unseen = _unseen_variance(self, inputs)[..., None] * (1 if self.fit.classes == 2 else 2)
        probs = np.empty_like(scores)
        for k, variances in enumerate(self.fit.gap_variances(design)):
            gaps = (scores - scores[..., k, None]) / np.sqrt(1 + np.pi / 8 * (variances + unseen))
            probs[..., k] = np.nan_to_num(1 / np.exp(gaps).sum(axis=-1))
        return Categorical(probs / probs.sum(axis=-1, keepdims=True))


@dataclass(frozen=True, eq=False)
class TruePosterior(PointWeights, Posterior):
    """The true posterior is found by expectation propagation, with importance weights where it is skewed."""

    fit: DenseFit
    neighbour: "TruePosterior | None" = None  # of the same rows under a similar prior, whose sites are a good start

    def mode(self) -> Belief:
        """Return the MAP estimate."""
        return PointWeights(self.layout, self.fit)

    def laplace(self) -> Belief:
        """Return the normal approximation at the mode."""
        return LaplacePosterior(self.layout, self.fit)

    def log_evidence(self) -> Array:
        """Return the log marginal likelihood of each training set, in nats; NaN where the constants are flat."""
        evidence = self._solution.log_evidence.copy()
        for i in np.flatnonzero(np.isfinite(evidence)).tolist():
            if correction := self._corrections[i]:
                evidence[i] = correction.log_evidence
        return evidence

    def predict(self, inputs: Inputs = None) -> Distribution:
        """Return the chance of each class, averaged over the posterior."""
        design, unseen = self.layout.rows(inputs), _unseen_variance(self, inputs)
        offsets = self.fit.absent
        chances = np.full((len(offsets), len(design), self.fit.classes), np.nan)
        unseen = np.broadcast_to(unseen, chances.shape[:2])
        for i in np.flatnonzero(self.defined).tolist():
            by_normal = np.ones(len(design), bool)
            if draws := self._draws(i):
                by_normal = unseen[i] > 0  # a new level's weight is not among the draws
                chances[i, ~by_normal] = draws.mean_chances(design[~by_normal], offsets[i, 0])
            mean, covariance = take(take(self._solution.posterior, [i]).scores(design[by_normal]), 0)
            covariance += unseen[i, by_normal, None, None] * np.eye(self.fit.classes - 1)
            chances[i, by_normal] = mean_chances(Scores(mean, covariance), offsets[i].repeat(len(mean), axis=0))
        return Categorical(chances)

    @cached_property
    def _solution(self) -> Approximation:
        return propagate(self.fit, self.neighbour._solution.sites if self.neighbour else None)

    @cached_property
    def _corrections(self) -> list[Correction | None]:
        problem = pose(self.fit)
        return [correct_skew(problem, self._solution.posterior, i) for i in range(len(problem.labels))]

    def _draws(self, index: int) -> Draws | None:
        correction = self._corrections[index]
        return Draws.of(self._solution.posterior, index, correction.shares) if correction else None

    def _contrasts(self, fit: DenseFit, offsets: Array) -> Distribution:
        (mean, covariance), matrix = self._solution.posterior, self.layout.to_terms(class_basis(fit.classes))
        centre = np.einsum("rw,tw->rt", mean.reshape(len(mean), -1), matrix)[:, None] + offsets
        sd = np.sqrt((matrix @ covariance * matrix).sum(axis=-1))[:, None]
        skewed = {i: draws for i in range(len(mean)) if (draws := self._draws(i))}
        if not skewed:
            return Normal(centre, sd)
        centres = centre[..., None].repeat(DRAWS, axis=-1)
        shares = np.full((len(mean), 1, 1, DRAWS), 1 / DRAWS)
        for i, draws in skewed.items():
            centres[i] = matrix @ draws.weights.reshape(DRAWS, -1).T + offsets[i, ..., None]
            shares[i], sd[i] = draws.shares, KERNEL * sd[i]
        return Mixture(shares, Normal(centres, sd[..., None]))


def _unseen_variance(belief: PointWeights, inputs: Features) -> Array:
    """Return the prior variance that new levels add to each row's score, shaped (training sets or 1, rows)."""
    design = belief.layout.design
    if not design.level_columns:
        return np.zeros((1, len(inputs)))
    return design.unseen(inputs) / belief.fit.prior.precision[:, [design.level_columns[0].start]]
