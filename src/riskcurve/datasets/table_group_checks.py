"""What the groups of a table must show for anything to be learnt: differences between them, and a noise."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from riskcurve.data import Data
from riskcurve.datasets.table_keys import TableKeys
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.gaussian import GaussianLikelihood
from riskcurve.likelihoods.gaussian_groups import GaussianOfGroups
from riskcurve.likelihoods.gaussian_mean import GaussianMeanLikelihood
from riskcurve.likelihoods.grouped import Grouped
from riskcurve.sampling import observed
from riskcurve.sampling.file_groups import within_variance

MOST_DISTINCT = 0.9  # groups for each single trial


def check_groups(keys: TableKeys, kind: Outcome, data: Data, names: Sequence[str]) -> None:
    """Refuse groups from which nothing can be learnt."""
    assert data.groups is not None
    count = len(names)
    if count < 2:
        raise InputError(f"dataset.group finds only the group {names[0]}. Drop it, or name another column.")
    if kind is Outcome.BINARY and count > max(MOST_DISTINCT * data.size, 2):
        raise InputError(
            f"dataset.group={keys.group} makes {count:,} groups of {data.size:,} single trials, and one "
            "trial cannot show how a group differs. Name a column that rows share, or add dataset.trials."
        )
    if kind is Outcome.DURATION and not (totals := np.bincount(data.groups, data.outcomes)).all():
        raise InputError(
            f"Every time in the group {names[int(totals.argmin())]} is 0, so its rate is infinite. "
            "Give times that were rounded to 0 a small value, or leave those rows out."
        )


def with_noise(family: Likelihood, keys: TableKeys, data: Data, names: Sequence[str]) -> Likelihood:
    """Return the likelihood with its sd filled in: 1 for standard errors, or else that within the groups."""
    known_sd = isinstance(family, GaussianMeanLikelihood) and family.sd is not None
    if keys.se is not None:
        if known_sd or not isinstance(family, GaussianMeanLikelihood):
            raise InputError("dataset.se goes with likelihood=gaussian_mean, and no likelihood.sd. Drop those keys.")
        return replace(family, sd=1.0)
    if family.outcome is not Outcome.REAL or known_sd:
        return family
    gaussian = GaussianLikelihood().bind(observed.schema_of(family, data, ()))
    variance = within_variance(Grouped.of(gaussian, names).statistics_of(data))
    if not variance:
        raise InputError(
            "No group has two different values, so noise cannot be told from real differences. "
            "Give each row's standard error in dataset.se, or name a dataset.group that rows share."
        )
    if isinstance(family, GaussianMeanLikelihood):
        return replace(family, sd=variance**0.5)
    return GaussianOfGroups() if type(family) is GaussianLikelihood else family
