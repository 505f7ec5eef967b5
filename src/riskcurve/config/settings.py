"""The top-level keys."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from riskcurve.targets.target import Target
from riskcurve.types import Count, between

Size = Count | Literal["all"]
RUN_KEYS = ("out", "overwrite", "report", "workers", "engine")  # how a study is run, which never changes a number


@dataclass(frozen=True)
class Settings:
    """These keys decide a cell's numbers and how they are presented. Each group is checked by its own class."""

    likelihood: Any
    prior: Any
    estimator: Any
    loss: Any
    dataset: Any
    sample_sizes: Size | list[Size] | None = None
    target: Target | None = None
    method: Literal["auto", "exact", "monte_carlo"] = "auto"
    replications: Annotated[int, between(1, 10**8)] | None = None
    keep_replications: bool = False
    keep_predictions: bool | None = None
    seed: Annotated[int, between(0, 2**64)] = 0
    baseline: str | None = "mle"
    title: str | None = None
    lesson: str | None = None


@dataclass(frozen=True)
class RunSettings:
    """These keys say how a study is run and where it is written, which never changes a number."""

    engine: Any = None
    out: str | None = None
    overwrite: bool = False
    report: bool = True
    workers: Annotated[int, between(1, 1024)] | None = None
