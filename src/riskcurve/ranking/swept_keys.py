"""What a swept key stands for: the truth, the sizes, or a choice of the analyst's."""

from typing import Any

Swept = dict[str, Any]  # the values of swept keys, each a text or a number as its column is


def group_of(key: str) -> str:
    """Return the config group that a dotted key belongs to, such as `prior` for `prior.a`."""
    return key.partition(".")[0]


def is_argument(key: str) -> bool:
    """Return whether a key sets keywords of a user's function or model."""
    return key.split(".")[:2] == ["estimator", "args"]


def sets_sizes(key: str) -> bool:
    """Return whether a swept key only decides the sizes, so that its cells give the points of one curve."""
    return group_of(key) in ("sample_sizes", "target")


def is_choice(key: str) -> bool:
    """Return whether a swept key is the analyst's to choose, and not part of the world or of the loss."""
    model = group_of(key) in ("prior", "likelihood")
    return model or is_argument(key) or key in ("loss.confidence", "dataset.inputs")
