"""The key `sample_sizes`, checked against the source that the training sets are drawn from."""

from riskcurve.config.settings import Size
from riskcurve.errors import InputError
from riskcurve.sampling.source import Source

MOST_SIZES = 2000


def as_sizes(given: Size | list[Size] | None) -> list[Size] | None:
    """Return the value of `sample_sizes` as a list, or None where the source is to choose."""
    return given if given is None or isinstance(given, list) else [given]


def resolve_sizes(typed: list[Size] | None, source: Source) -> list[int]:
    """Return the typed sizes, or else the source's own, in ascending order. `all` becomes the size of the pool."""
    given = source.sizes if typed is None else typed
    if not 0 < len(given) <= MOST_SIZES:
        raise InputError(f"sample_sizes needs 1 to {MOST_SIZES:,} sizes, as in 'sample_sizes=[10,100]'.")
    pool = source.pool_size
    if pool is None and "all" in given:
        raise InputError("sample_sizes: `all` is the whole of a file, and these data are simulated. Give a number.")
    sizes = sorted({(pool or 0) if size == "all" else int(size) for size in given})
    if pool is not None and not source.with_replacement and sizes[-1] > pool:
        raise InputError(
            f"sample_sizes has {sizes[-1]:,}, but the training pool holds {pool:,} and is drawn from without "
            f"replacement. Use sizes up to {pool}, or `all`."
        )
    return sizes
