"""A likelihood fitted to sets of rows, and the residuals that it leaves."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from riskcurve.caching import cached_property
from riskcurve.data import Data
from riskcurve.distributions import Distribution
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.statistics import Statistics
from riskcurve.types import Array, Parameters

RAREST = 1e-9  # a row further out in a tail counts as this rare
Model = Parametric | Grouped


def family_of(model: Model) -> Parametric:
    """Return the likelihood of one group, or of all the rows where there are no groups."""
    return model.family if isinstance(model, Grouped) else model


@dataclass(frozen=True, eq=False)
class Fitted:
    """A fit holds the MLE of one or more sets of equally many rows, which follow each other in `data`.

    What is given for each row is shaped (sets, rows).
    """

    model: Model
    data: Data
    sets: int = 1
    statistics: Statistics | None = None  # of the sets, where they are at hand

    @cached_property
    def rows(self) -> Data:
        """Return the data, with a first axis for the sets."""
        parts = {name: part.reshape(self.sets, -1) for name, part in vars(self.data).items() if part is not None}
        return Data(**parts)

    @cached_property
    def parameters(self) -> Parameters:
        """Return the MLE of each set, shaped (sets, groups)."""
        places = np.arange(len(self.data)).reshape(self.sets, -1)
        statistics = self.statistics or self.model.statistics(self.data, places, self.rows.counts)
        return family_of(self.model).maximize(statistics)

    @cached_property
    def distribution(self) -> Distribution:
        """Return the fitted distribution of each row."""
        return self.distribution_of(self.rows)

    def distribution_of(self, rows: Data) -> Distribution:
        """Return the fitted distribution of rows with these groups and sizes, which are shaped (sets, rows)."""
        family, values = family_of(self.model), self.parameters
        if rows.groups is not None:
            values = tuple(np.take_along_axis(value, rows.groups, axis=1) for value in values)
        if family.outcome is not Outcome.SUCCESSES:
            return family.distribution(values, rows.sizes)
        if rows.sizes is not None:
            family = replace(family, schema=replace(family.schema, trials=rows.sizes))  # type: ignore[arg-type]
        return family.row_distribution(values)

    def average(self, values: Array) -> Array:
        """Return the mean over each set's observations. A row whose fit does not exist adds nothing."""
        values = np.broadcast_to(np.where(np.isfinite(values), values, 0), self.rows.outcomes.shape)
        return np.average(values, axis=1, weights=self.rows.counts)

    def departures(self) -> dict[str, Array]:
        """Return each check's statistic for each set. Under the model each tends to 0.

        They are the means of Hermite polynomials in the rows' normal scores, as in Neyman's smooth test.
        Rows of trials have Pearson's statistic instead, as their CDF may be a sum over all the trials.
        """
        x = self.rows.outcomes
        zeros = self.average((x == 0) - self.chance_of_zero)
        if self.model.outcome is Outcome.SUCCESSES:
            return {
                "spread": self.average((x - self.distribution.mean) ** 2 / self.distribution.variance - 1),
                "zeros": zeros,
            }
        spread, skew, tails = map(self.average, hermite_means(*self._cdf_range()))
        return {"spread": spread, "zeros": zeros, "skew": skew, "tails": tails}

    @property
    def chance_of_zero(self) -> Array:
        """Return the fitted chance that each row is 0."""
        return np.exp(self.distribution.log_density(0.0)) if self.distribution.discrete else np.zeros(())

    def _cdf_range(self) -> tuple[Array, Array]:
        """Return the values of the CDF that each row stands for: a point, a count's step, or a censored tail."""
        x = self.rows.outcomes
        low = high = self.distribution.cdf(x)
        if self.distribution.discrete:
            low = high - np.exp(self.distribution.log_density(x))
        elif family_of(self.model).outcome is Outcome.DURATION and (x == 0).any():  # a time that was rounded down
            high = np.where(x == 0, self.distribution.cdf(x[x > 0].min(initial=np.inf) / 2), high)
        return low, high if self.rows.events is None else np.where(self.rows.events, high, 1)


def hermite_means(low: Array, high: Array) -> list[Array]:
    """Return the means of z² - 1, z³ - 3z and z⁴ - 6z² + 3 for a standard normal z between two of its quantiles.

    These are the generalised residuals of Gourieroux, Monfort, Renault and Trognon (1987).
    """

    def polynomials(u: Array, least: float) -> list[Array]:
        z = ndtri(np.clip(u, least, 1 - least))
        square = z * z
        return [z, square - 1, z * (square - 3), square * (square - 6) + 3]

    def integrals(u: Array) -> list[Array]:
        terms = polynomials(u, 1e-16)
        density = np.exp(-(terms[0] ** 2) / 2) / np.sqrt(2 * np.pi)
        return [-term * density for term in terms[:-1]]

    at_middle, wide = polynomials((low + high) / 2, RAREST)[1:], high - low > RAREST
    if not wide.any():
        return at_middle
    parts = zip(integrals(high), integrals(low), at_middle, strict=True)
    return [np.divide(upper - lower, high - low, out=point, where=wide) for upper, lower, point in parts]
