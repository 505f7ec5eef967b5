"""The likelihood that a file's outcomes suggest, where the user names none."""

import numpy as np

from riskcurve.data import Data
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Outcome
from riskcurve.likelihoods.candidates import best_fitting
from riskcurve.reading.dates import mostly_dates
from riskcurve.reading.labels import is_yes_or_no
from riskcurve.reading.numbers import mostly_numbers
from riskcurve.reading.outcomes import Observations
from riskcurve.reading.units import refuse_amounts
from riskcurve.types import Name

USES = {
    "poisson": "counts",
    "negative_binomial": "counts that vary more",
    "gaussian": "measurements",
    "categorical": "codes",
}
WITH_GROUPS = ("poisson", "exponential", "gaussian")


def suggest_likelihood(seen: Observations, has_inputs: bool, has_groups: bool, success: Name | None) -> str:
    """Return the option of `likelihood` that these columns suggest, or ask where they leave it open."""
    column, several = seen.column, len(seen.outcomes) > 1
    if seen.se is not None:
        return "gaussian_mean"
    if several and not _whole_numbers(seen):
        return "multivariate_gaussian"
    if seen.trials is not None or seen.exposure is not None:
        return "poisson" if seen.trials is None else "binomial"
    if not several and (success is not None or is_yes_or_no(column)):
        return "naive_bayes" if has_inputs else "bernoulli"
    if mostly_dates(column):
        raise InputError(
            f"The outcome '{column.name}' has dates. Turn them into durations, or add likelihood=categorical."
        )
    if not mostly_numbers(column):
        refuse_amounts(column, "likelihood=naive_bayes" if has_inputs else "likelihood=categorical")
        return "naive_bayes" if has_inputs else "categorical"
    if not _whole_numbers(seen):
        return "linear" if has_inputs else "gaussian"
    if has_inputs:
        choices = "linear for amounts or naive_bayes for classes"
    else:
        choices = "multivariate_gaussian or multinomial" if several else _in_order_of_fit(seen, has_groups)
    raise InputError(
        f"'{column.name}' has whole numbers, which could be counts or codes. Add likelihood=NAME: {choices}."
    )


def _whole_numbers(seen: Observations) -> bool:
    numbers = (seen.notation.distinct_numbers(column) for column in seen.outcomes)
    return all((values == np.floor(values)).all() for values in numbers)


def _in_order_of_fit(seen: Observations, has_groups: bool) -> str:
    """Return the options for one column of whole numbers. The fit ignores groups, so it does not order theirs."""
    data = Data(seen.notation.numbers(seen.outcomes[0]), counts=seen.counts)
    if not data.size:
        raise InputError("The counts add up to 0, so there is nothing to learn from.")
    names = best_fitting(data, Outcome.COUNT if np.all(data.outcomes >= 0) else Outcome.REAL, or_codes=True)
    if has_groups:
        names = [name for name in WITH_GROUPS if name in names]
    options = ", ".join(f"{name} ({USES[name]})" if name in USES else name for name in names)
    return options if has_groups else f"from the best fitting down, {options}"
