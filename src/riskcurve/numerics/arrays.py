"""Small operations on batches of arrays."""

import numpy as np

from riskcurve.types import Array, Real


def weigh(weights: Real, values: Real) -> Array:
    """Return the product, in which a weight of 0 silences an infinite value."""
    return weights * np.where(np.equal(weights, 0), 0, values)


def stack_columns(*columns: Real) -> Array:
    """Return the arguments, broadcast, side by side on a new last axis."""
    return np.stack(np.broadcast_arrays(*columns), axis=-1)


def pick(values: Array, index: Array) -> Array:
    """Return `values[..., index]` element by element. The leading axes broadcast."""
    shape = np.broadcast_shapes(values.shape[:-1], index.shape)
    spread = np.broadcast_to(values, (*shape, values.shape[-1]))
    return np.take_along_axis(spread, np.broadcast_to(index, shape)[..., None], axis=-1)[..., 0]


def unique_rows(columns: list[Array]) -> tuple[Array, Array]:
    """Return the index of one row of each kind, and where every row is among those.

    `np.unique` along an axis does the same, but several times more slowly.
    """
    order = np.lexsort(columns)
    new = np.append(True, (np.diff(np.array(columns)[:, order]) != 0).any(axis=0))
    back = np.empty(len(order), int)
    back[order] = new.cumsum() - 1
    return order[new], back
