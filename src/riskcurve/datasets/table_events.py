"""Which likelihoods can fit a table of lifetimes, of which some were cut short."""

import numpy as np

from riskcurve.data import Data
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood
from riskcurve.likelihoods.gamma import GammaLikelihood
from riskcurve.likelihoods.gamma_censored import CensoredGamma
from riskcurve.likelihoods.parametric import Parametric
from riskcurve.sampling.observed import fit_parameters


def censored_form(likelihood: Likelihood) -> Parametric:
    """Return the likelihood in the form that allows for censoring, or refuse one that has none."""
    if type(likelihood) is GammaLikelihood:
        return CensoredGamma()
    if not (isinstance(likelihood, Parametric) and likelihood.takes_events):
        raise InputError(
            "This likelihood cannot allow for lifetimes that were cut short. "
            "With dataset.event, use likelihood=weibull, exponential, gamma or lognormal."
        )
    return likelihood


def check_fit(likelihood: Likelihood, data: Data, name: str) -> None:
    """Refuse lifetimes that have no MLE, since that is to stand for the truth."""
    assert data.events is not None and isinstance(likelihood, Parametric)
    if not data.weights @ data.outcomes:
        raise InputError(f"Every time in {name} is 0, so no time was spent at risk. Check dataset.column.")
    fitted = [value.mean for value in fit_parameters(likelihood, data).values()]
    if len(likelihood.parameters) > 1 and not np.isfinite(fitted).all():
        raise InputError(
            f"In {name}, {data.weights @ data.events:,.0f} of the {data.size:,} lifetimes ended, which leaves the "
            "shape of their distribution open. Use likelihood=exponential, which bounds the rate even with no event."
        )
