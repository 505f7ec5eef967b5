"""From one cell's config to its objects, checked before any work."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from riskcurve.config.checking import construct, instantiate
from riskcurve.config.estimators import build_estimators
from riskcurve.config.options import GROUPS, PATH_KEYS
from riskcurve.config.settings import RUN_KEYS, Settings
from riskcurve.config.targets import bind_target
from riskcurve.datasets.base import Dataset
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood
from riskcurve.likelihoods.consistency import check_consistency
from riskcurve.losses.base import Loss
from riskcurve.priors.base import Prior
from riskcurve.risk.cell import Cell
from riskcurve.sampling.source import Source
from riskcurve.targets.target import Target
from riskcurve.types import Config

MOST_SIZES = 2000
MOST_KEPT = 3 * 10**7  # numbers held by the sources that are kept for other cells
LEAST_SIZE = 20_000
IN_MEMORY = "<DataFrame>"


@dataclass
class Builder:
    """Cells that share a dataset share its reading and its counts."""

    frames: Mapping[str, Any] = field(default_factory=dict)  # DataFrames, by the key that they stand in for
    _datasets: dict[str, Dataset] = field(default_factory=dict)
    _sources: dict[str, Source] = field(default_factory=dict)
    _others: dict[str, Any] = field(default_factory=dict)
    _held: int = 0

    def dataset(self, config: Config) -> Dataset:
        """Return the dataset that a config describes, which is kept for the next cells."""

        def make() -> Dataset:
            frames = {key: self.frames.get(key) for key in PATH_KEYS if config.get(key) == IN_MEMORY}
            if any(frame is None for frame in frames.values()):
                raise InputError("These data were a DataFrame, which is not stored. Run it again from Python.")
            return instantiate("dataset", config | frames, Dataset)

        return _kept(self._datasets, _key(config), make, most=4)

    def prior(self, config: Config) -> Prior:
        """Return the prior that a config describes, not yet bound to a likelihood."""
        return _kept(self._others, _key("prior", config), lambda: instantiate("prior", config, Prior))

    def likelihood(self, config: Config) -> Likelihood:
        """Return a cell's likelihood, bound to its data."""
        settings = self._settings({key: value for key, value in config.items() if key not in RUN_KEYS})
        return self._source(settings, self.prior(settings.prior)).likelihood

    def cell(self, config: Config) -> Cell:
        """Return the cell that a complete config describes."""
        settings = self._settings(config)
        prior = self.prior(settings.prior)
        typed = _listed(settings.sample_sizes)
        source = self._source(settings, prior).keeping_apart({int(size) for size in typed or () if size != "all"})
        if not type(source.likelihood).__module__.startswith("riskcurve."):
            key = _key(settings.likelihood, settings.prior.get("_target_"))
            _kept(self._others, key, lambda: check_consistency(source.likelihood, prior))
        loss = _kept(self._others, _key(settings.loss), lambda: instantiate("loss", settings.loss, Loss))
        estimators, baseline = _kept(
            self._others, _key(settings.estimator, settings.baseline), lambda: build_estimators(settings)
        )
        return Cell.bound(
            source,
            prior,
            loss,
            estimators,
            baseline,
            _sizes(typed, source),
            settings.method,
            settings.replications or min(each.default_replications(source.replications) for each in estimators),
            settings.seed,
            keep_replications=settings.keep_replications,
        )

    def target(self, config: Config, cell: Cell) -> Target:
        """Return the target of a config, checked against its cell. It is false where there is none."""
        return bind_target(self._settings(config).target or Target(), cell)

    def _settings(self, config: Config) -> Settings:
        groups = {group: config[group] for group in GROUPS if group in config}
        plain = config | dict.fromkeys(groups)  # the cells of a sweep mostly share these keys
        return replace(_kept(self._others, _key(plain), lambda: construct(Settings, plain)), **groups)

    def _source(self, settings: Settings, prior: Prior) -> Source:
        key = _key(settings.dataset, settings.likelihood, settings.seed)
        with_prior = key + _key(settings.prior)
        if source := self._sources.get(key) or self._sources.get(with_prior):
            return source
        dataset = self.dataset(settings.dataset)
        source = dataset.open(instantiate("likelihood", settings.likelihood, Likelihood), prior, settings.seed)
        while self._sources and self._held + _size(source) > MOST_KEPT:
            self._held -= _size(self._sources.pop(next(iter(self._sources))))
        self._sources[with_prior if dataset.uses_prior else key] = source
        self._held += _size(source)
        return source


def _key(*configs: Any) -> str:
    return repr(configs)


def _kept(store: dict[str, Any], key: str, make: Callable[[], Any], most: int = 1000) -> Any:
    if key not in store:
        if len(store) >= most:
            del store[next(iter(store))]
        store[key] = make()
    return store[key]


def _size(source: Source) -> int:
    return (
        LEAST_SIZE + len(source.likelihood.labels) + 10 * sum(len(each.data or ()) for each in (source, *source.folds))
    )


def _listed(typed: Any) -> list[Any] | None:
    return typed if typed is None or isinstance(typed, list) else [typed]


def _sizes(typed: list[Any] | None, source: Source) -> list[int]:
    given = source.sizes if typed is None else typed
    if not 0 < len(given) <= MOST_SIZES:
        raise InputError(f"sample_sizes needs 1 to {MOST_SIZES:,} sizes, as in 'sample_sizes=[10,100]'.")
    pool = source.pool_size
    if pool is None and "all" in given:
        raise InputError("sample_sizes: `all` is the whole of a file, and these data are simulated. Give a number.")
    sizes = sorted({pool or 0 if size == "all" else int(size) for size in given})
    if pool is not None and not source.with_replacement and sizes[-1] > pool:
        raise InputError(
            f"sample_sizes has {sizes[-1]:,}, but the training pool holds {pool:,} and is drawn from without "
            f"replacement. Use sizes up to {pool}, or `all`."
        )
    return sizes
