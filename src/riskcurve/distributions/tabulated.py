"""A distribution of one number known only by its unnormalised log density, solved by adaptive quadrature."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre

from riskcurve.caching import cached_property
from riskcurve.distributions.base import Distribution
from riskcurve.numerics.arrays import pick
from riskcurve.numerics.grid_search import zoom_to_maximum
from riskcurve.numerics.quadrature import Rule, uniform_rule
from riskcurve.numerics.roots import find_root
from riskcurve.numerics.transform import Transform
from riskcurve.types import Array, Real

ORDER = 10  # Gauss points in a panel
POINTS, WEIGHTS = uniform_rule(ORDER)
# A panel's two highest Legendre coefficients show how far it is from resolved.
ROUGHNESS = WEIGHTS[:, None] * legendre.legvander(2 * POINTS - 1, ORDER - 1)[:, -2:]


@dataclass(frozen=True, eq=False)
class Tabulated(Distribution):
    """A tabulated distribution of one number is found by quadrature from a density that is known up to a constant.

    `log_kernel` takes several points for each member of the batch, on a last axis.

    `anchors` are values, on a last axis too, near which there may be mass. A fixed number of `splits`
    go to the roughest panels, so that a result does not depend on the rest of its batch.
    """

    log_kernel: Callable[[Array], Array]
    transform: Transform
    anchors: Array
    splits: int = 16

    @cached_property
    def mean(self) -> Array:
        points, weights = self.points
        return (points * weights).sum(axis=-1)

    @cached_property
    def variance(self) -> Array:
        points, weights = self.points
        return (weights * (points - self.mean[..., None]) ** 2).sum(axis=-1)

    @cached_property
    def points(self) -> Rule:
        """Return the quadrature rule, along the last axis."""
        _, _, masses = self._panels
        weights = masses.reshape(*masses.shape[:-2], -1)
        return self.transform.constrain(self._grid), weights / weights.sum(axis=-1, keepdims=True)

    @cached_property
    def log_normalizer(self) -> Array:
        """Return the log of the integral of the kernel."""
        return self._peak[1] + np.log(self._running[..., -1])

    def mode(self, log_tilt: Callable[[Array], Array] = np.zeros_like) -> Array:
        """Return where the density, times exp(log_tilt), is highest."""
        weights = self.points[1]
        centre = (weights * self._grid).sum(axis=-1, keepdims=True)
        width = np.sqrt((weights * (self._grid - centre) ** 2).sum(axis=-1))
        return self.transform.find_mode(lambda x: self.log_kernel(x) + log_tilt(x), self._grid, width)

    def log_density(self, x: Real) -> Array:
        inside = np.greater_equal(x, self.transform.low) & np.less_equal(x, self.transform.high)
        return np.where(inside, self.log_kernel(np.asarray(x)[..., None])[..., 0] - self.log_normalizer, -np.inf)

    def cdf(self, x: Real) -> Array:
        starts, ends, _ = self._panels
        t = np.clip(self.transform.unconstrain(x), starts[..., 0], ends[..., -1])
        return self._mass_to(t, (ends[..., :-1] < t[..., None]).sum(axis=-1))

    def quantile(self, u: Real) -> Array:
        starts, ends, _ = self._panels
        total = self._running[..., -1]
        panel = (self._running[..., 1:-1] < (u * total)[..., None]).sum(axis=-1)
        t = find_root(
            lambda t: self._mass_to(t, panel) - u,
            lambda t: np.exp(self._log_height(t[..., None])[..., 0] - self.log_normalizer),
            pick(starts, panel),
            pick(ends, panel),
        )
        return self.transform.constrain(t)

    def nodes(self) -> Rule:
        return np.moveaxis(self.points[0], -1, 0), np.moveaxis(self.points[1], -1, 0)

    def _log_height(self, t: Array) -> Array:
        height = self.log_kernel(self.transform.constrain(t)) + self.transform.log_jacobian(t)
        return np.where(np.isfinite(height), height, -np.inf)

    @cached_property
    def _anchors(self) -> Array:
        return np.sort(np.nan_to_num(self.transform.unconstrain(self.anchors)), axis=-1)

    @cached_property
    def _peak(self) -> tuple[Array, Array]:
        """Return the highest point and its log height."""
        margins = self._anchors[..., :1] - [40, 4], self._anchors[..., -1:] + [4, 40]
        grid = np.concatenate([margins[0], self._anchors, margins[1]], axis=-1)
        # Equal neighbours would leave the search no room on one side.
        top = zoom_to_maximum(self._log_height, grid + 1e-9 * np.arange(grid.shape[-1]), rounds=10)
        return top, self._log_height(top[..., None])[..., 0]

    def _edges(self) -> Array:
        top, height = self._peak
        distances = 2.0 ** np.arange(-26, 9)
        edges = [top[..., None], self._anchors]
        for side in (-1, 1):
            fall = height[..., None] - self._log_height(top[..., None] + side * distances)
            near = distances[np.minimum((fall < 0.5).cumprod(axis=-1).sum(axis=-1), len(distances) - 1)]
            far = 2 * np.where(fall < 40, distances, distances[0]).max(axis=-1)
            edges.append(top[..., None] + side * np.geomspace(near, np.maximum(far, near), 6, axis=-1))
        shape = top.shape
        return np.sort(np.concatenate([np.broadcast_to(e, (*shape, e.shape[-1])) for e in edges], axis=-1))

    def _masses(self, starts: Array, ends: Array) -> Array:
        widths = (ends - starts)[..., None]
        t = starts[..., None] + widths * POINTS
        heights = self._log_height(t.reshape(*t.shape[:-2], -1)) - self._peak[1][..., None]
        return np.exp(heights).reshape(t.shape) * widths * WEIGHTS

    @cached_property
    def _panels(self) -> tuple[Array, Array, Array]:
        """Return the starts, the ends and the mass at each Gauss point, in order along the line."""
        edges = self._edges()
        shape, used = edges.shape[:-1], edges.shape[-1] - 1
        starts, ends = np.zeros((2, *shape, used + self.splits))
        masses, roughness = np.zeros((*starts.shape, ORDER)), np.zeros(starts.shape)

        def fill(slots: Array, low: Array, high: Array) -> None:
            found = self._masses(low, high)
            np.put_along_axis(masses, slots[..., None], found, axis=-2)
            rough = np.abs(np.einsum("...i,ik->...k", found / WEIGHTS, ROUGHNESS)).sum(axis=-1)
            for array, values in ((starts, low), (ends, high), (roughness, rough)):
                np.put_along_axis(array, slots, values, axis=-1)

        fill(np.broadcast_to(np.arange(used), (*shape, used)), edges[..., :-1], edges[..., 1:])
        for free in range(used, used + self.splits):
            worst = roughness.argmax(axis=-1)
            low, high = pick(starts, worst), pick(ends, worst)
            cuts = np.stack([low, (low + high) / 2, high], axis=-1)
            fill(np.stack([worst, np.full_like(worst, free)], axis=-1), cuts[..., :-1], cuts[..., 1:])
        order = np.argsort(starts + ends, axis=-1)
        starts, ends = (np.take_along_axis(array, order, axis=-1) for array in (starts, ends))
        return starts, ends, np.take_along_axis(masses, order[..., None], axis=-2)

    @cached_property
    def _grid(self) -> Array:
        starts, ends, _ = self._panels
        return (starts[..., None] + (ends - starts)[..., None] * POINTS).reshape(*starts.shape[:-1], -1)

    @cached_property
    def _running(self) -> Array:
        totals = self._panels[2].sum(axis=-1).cumsum(axis=-1)
        return np.concatenate([np.zeros_like(totals[..., :1]), totals], axis=-1)

    def _mass_to(self, t: Array, panel: Array) -> Array:
        partial = self._masses(pick(self._panels[0], panel)[..., None], t[..., None])
        return (pick(self._running, panel) + partial.sum(axis=(-2, -1))) / self._running[..., -1]
