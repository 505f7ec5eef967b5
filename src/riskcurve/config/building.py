"""From one cell's config to its objects, checked before any work."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from riskcurve.config.checking import construct, instantiate
from riskcurve.config.estimators import build_estimators
from riskcurve.config.options import GROUPS, PATH_KEYS
from riskcurve.config.plugins import is_built_in
from riskcurve.config.sample_sizes import as_sizes, resolve_sizes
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

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")

MOST_KEPT = 3 * 10**7  # numbers held by the sources that are kept for other cells
SOURCE_OVERHEAD = 20_000  # the numbers that any source counts for, beside its labels and rows
IN_MEMORY = "<DataFrame>"  # stands in a config for the path of data that have none


@dataclass
class Builder:
    """A builder makes the objects of cells, and keeps them, so that cells with one dataset share its reading."""

    frames: Mapping[str, "DataFrame"] = field(default_factory=dict)  # by the key that they stand in for
    _datasets: dict[str, Dataset] = field(default_factory=dict)
    _sources: dict[str, Source] = field(default_factory=dict)
    _others: dict[str, Any] = field(default_factory=dict)
    _held: int = 0  # the numbers in `_sources`

    def dataset(self, config: Config) -> Dataset:
        """Return the dataset that a config describes, which is kept for the next cells."""

        def make() -> Dataset:
            frames = {key: self.frames.get(key) for key in PATH_KEYS if config.get(key) == IN_MEMORY}
            if any(frame is None for frame in frames.values()):
                raise InputError("These data were a DataFrame, which is not stored. Run it again from Python.")
            return instantiate("dataset", config | frames, Dataset)

        return _cached(self._datasets, _key(config), make, most=4)

    def prior(self, config: Config) -> Prior:
        """Return the prior that a config describes, not yet bound to a likelihood."""
        return _cached(self._others, _key("prior", config), lambda: instantiate("prior", config, Prior))

    def likelihood(self, config: Config) -> Likelihood:
        """Return a cell's likelihood, bound to its data."""
        settings = self._settings({key: value for key, value in config.items() if key not in RUN_KEYS})
        return self._source(settings, self.prior(settings.prior)).likelihood

    def cell(self, config: Config) -> Cell:
        """Return the cell that a complete config describes."""
        settings = self._settings(config)
        prior = self.prior(settings.prior)
        typed = as_sizes(settings.sample_sizes)
        source = self._source(settings, prior).keeping_apart({int(size) for size in typed or () if size != "all"})
        if not is_built_in(type(source.likelihood).__module__):
            key = _key(settings.likelihood, settings.prior.get("_target_"))
            _cached(self._others, key, lambda: check_consistency(source.likelihood, prior))
        loss = _cached(self._others, _key(settings.loss), lambda: instantiate("loss", settings.loss, Loss))
        estimators, baseline = _cached(
            self._others, _key(settings.estimator, settings.baseline), lambda: build_estimators(settings)
        )
        return Cell.bound(
            source,
            prior,
            loss,
            estimators,
            baseline,
            resolve_sizes(typed, source),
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
        return replace(_cached(self._others, _key(plain), lambda: construct(Settings, plain)), **groups)

    def _source(self, settings: Settings, prior: Prior) -> Source:
        """Return the opened dataset, which cells with other priors share unless it draws from the prior."""
        key = _key(settings.dataset, settings.likelihood, settings.seed)
        with_prior = key + _key(settings.prior)
        if source := self._sources.get(key) or self._sources.get(with_prior):
            return source
        dataset = self.dataset(settings.dataset)
        source = dataset.open(instantiate("likelihood", settings.likelihood, Likelihood), prior, settings.seed)
        while self._sources and self._held + _numbers_held(source) > MOST_KEPT:
            self._held -= _numbers_held(self._sources.pop(next(iter(self._sources))))
        self._sources[with_prior if dataset.uses_prior else key] = source
        self._held += _numbers_held(source)
        return source


def _key(*configs: object) -> str:
    return repr(configs)


def _cached(store: dict[str, Any], key: str, make: Callable[[], T], most: int = 1000) -> T:
    """Return what the store holds under `key`, which is made if need be. The oldest entry makes room."""
    if key not in store:
        if len(store) >= most:
            del store[next(iter(store))]
        store[key] = make()
    return store[key]


def _numbers_held(source: Source) -> int:
    rows = sum(len(each.data or ()) for each in (source, *source.folds))
    return SOURCE_OVERHEAD + len(source.likelihood.labels) + 10 * rows
