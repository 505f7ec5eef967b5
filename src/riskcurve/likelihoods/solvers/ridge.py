"""Ridge regression at every strength g, from one singular value decomposition for each training set.

The constant is flat, the standardised slopes are N(0, σ²g/d), and an estimated noise has p(σ²) ∝ 1/σ².
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from riskcurve.caching import cached_property
from riskcurve.numerics import matrices
from riskcurve.numerics.grid import GridPosterior
from riskcurve.types import Array

ROUNDING = 1e-14  # of a column's length; less of it is taken for 0
HIGHEST_LOG_G = 90.0  # an exact fit is held here, where nothing is left of the shrinking
TAIL = 14.0  # in log g, below the least strength that n rows can tell from 0


@dataclass(frozen=True, eq=False)
class RidgePath:
    """A ridge path holds each training set along the principal axes of its centred inputs.

    Sets lie on the first axis.
    """

    n: Array  # (sets, 1)
    noise_sd: float | None
    means: Array  # of the columns of [X y], without the constant
    axes: Array  # (sets, axes, slopes): the slopes for one unit along each axis, whose prior variance is σ²g
    singular: Array  # (sets, axes)
    projected: Array  # (sets, axes): the centred outcomes along each axis
    residual: Array  # (sets, 1): the sum of squares that least squares leaves

    @classmethod
    def of_factor(cls, n: Array, upper: Array, scales: Array, noise_sd: float | None) -> "RidgePath":
        """Return the path from R of [1 X y]. Without its first row and column, that is R of the centred columns.

        `scales` are √d times the standard deviations by which the columns of X are divided.
        """
        filled = np.flatnonzero(upper.any(axis=(0, 2))).max(initial=0) + 1  # few rows of many inputs fill only the top
        inputs, outcomes = upper[:, 1:filled, 1:-1] / scales, upper[:, 1:filled, -1:]
        left, values, right = np.linalg.svd(np.nan_to_num(inputs))
        singular, along = np.zeros((2, len(upper), len(scales) + 1))
        singular[:, : values.shape[1]], along[:, : filled - 1] = values, (matrices.transpose(left) @ outcomes)[..., 0]
        length = np.linalg.norm(upper[:, :, 1:-1] / scales, axis=(1, 2))[:, None]
        singular[singular <= 10 * ROUNDING * length] = 0
        residual = np.where(singular > 0, 0, along**2).sum(axis=1, keepdims=True)
        rounding = (ROUNDING / 5 * np.linalg.norm(upper[:, :, -1:], axis=1)) ** 2
        varies = (along**2).sum(axis=1, keepdims=True) > rounding
        projected = np.where(varies & (singular > 0), along, 0)
        means = upper[:, 0, 1:] / upper[:, 0, :1]
        return cls(
            n, noise_sd, means, right / scales, singular[:, :-1], projected[:, :-1], residual * (residual > rounding)
        )

    @cached_property
    def dof(self) -> Array | None:
        """Return the degrees of freedom of the noise, or None where it is known."""
        return None if self.noise_sd else self.n - 1

    @cached_property
    def defined(self) -> Array:
        """Return whether there is a row for the constant, and one more for a noise that is estimated."""
        return self.n >= (1 if self.noise_sd else 2)

    @cached_property
    def varies(self) -> Array:
        """Return whether the outcomes differ at all."""
        return (self.residual > 0) | self.projected.any(axis=1, keepdims=True)

    @cached_property
    def exact(self) -> Array:
        """Return whether the fit is so perfect that the posterior piles up at no noise, which gives least squares."""
        spare = self.n - 1 - (self.singular > 0).sum(axis=1, keepdims=True)
        return (self.residual == 0) & ((spare >= 2) | ~self.varies) & (self.noise_sd is None)

    def strength(self, size: int) -> GridPosterior:
        """Return the posterior of log g on a grid of so many points."""
        low = np.where(self.exact, HIGHEST_LOG_G - 1, -TAIL - np.log1p(self.n))[:, 0]
        return GridPosterior.placed(self._log_density, low, np.full(len(low), HIGHEST_LOG_G), size)

    def log_constant(self) -> Array:
        """Return the part of the log evidence that does not depend on g. An exact fit has no finite evidence."""
        half = (self.n - 1) / 2
        noise = -half * np.log(2 * np.pi * self.noise_sd**2) if self.noise_sd else gammaln(half) - half * np.log(np.pi)
        return np.where(self.defined & ~self.exact, noise - np.log(self.n) / 2, np.nan)[:, 0]

    def variances(self, g: Array) -> Array:
        """Return the posterior variance along each axis over σ², shaped (sets, strengths, axes)."""
        return 1 / (1 / g[..., None] + self.singular[:, None] ** 2)

    def slopes(self, variances: Array) -> Array:
        """Return the posterior mean along each axis, shaped as the variances are."""
        return variances * (self.singular * self.projected)[:, None]

    def weights(self, variances: Array) -> Array:
        """Return the constant and the slopes of the model's basis, for variances shaped (sets, 1, axes)."""
        slopes = (self.slopes(variances) @ self.axes)[:, 0]
        return np.column_stack([self.means[:, -1] - np.vecdot(self.means[:, :-1], slopes), slopes])

    def noise_variance(self, g: Array) -> Array:
        """Return σ² at each strength: the known one, or the squared scale of Student's t."""
        if self.noise_sd:
            return np.full(g.shape, self.noise_sd**2)
        return np.where(self.exact, 0, self._scatter(self._inflation(g))) / (self.n - 1)

    def coordinates(self, directions: Array, sets: slice | Array = slice(None)) -> Array:
        """Return linear functions of the weights, one for each column, along the axes: (sets, axes, columns)."""
        axes, means = self.axes[sets], self.means[sets, :-1, None]
        return axes @ directions[1:] - (axes @ means) * directions[0]

    def _inflation(self, g: Array) -> Array:
        """Return how many times σ² the outcomes vary along each axis."""
        return 1 + g[..., None] * self.singular[:, None] ** 2

    def _scatter(self, inflation: Array) -> Array:
        return self.residual + (self.projected[:, None] ** 2 / inflation).sum(axis=-1)

    def _log_density(self, log_g: Array) -> Array:
        """Return the log posterior of log g, up to a constant, or its standard logistic prior where none exists."""
        inflation = self._inflation(np.exp(log_g))
        scatter = self._scatter(inflation)
        misfit = scatter / self.noise_sd**2 if self.noise_sd else (self.n - 1) * np.log(scatter)
        likelihood = -(np.log(inflation).sum(axis=-1) + misfit) / 2
        return log_g - 2 * np.logaddexp(0, log_g) + np.where(self.exact | ~np.isfinite(likelihood), 0, likelihood)
