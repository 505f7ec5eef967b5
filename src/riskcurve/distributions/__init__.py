"""Probability distributions. Parameters may be arrays: one object is then a batch of distributions."""

from riskcurve.distributions.base import Distribution
from riskcurve.distributions.beta_binomial import BetaBinomial
from riskcurve.distributions.categorical import Categorical, Label
from riskcurve.distributions.counts import Bernoulli, Binomial, NegativeBinomial, Poisson
from riskcurve.distributions.dirichlet import Dirichlet
from riskcurve.distributions.finite import Finite, Point
from riskcurve.distributions.huffman import HuffmanCode
from riskcurve.distributions.lifetimes import Lognormal, Weibull
from riskcurve.distributions.mixture import Mixture
from riskcurve.distributions.multivariate import MultivariateNormal, MultivariateT
from riskcurve.distributions.normal import Normal, StudentT
from riskcurve.distributions.positive import Beta, BetaPrime, Gamma, InverseGamma, Lomax

__all__ = [
    "Bernoulli",
    "Beta",
    "BetaBinomial",
    "BetaPrime",
    "Binomial",
    "Categorical",
    "Dirichlet",
    "Distribution",
    "Finite",
    "Gamma",
    "HuffmanCode",
    "InverseGamma",
    "Label",
    "Lognormal",
    "Lomax",
    "Mixture",
    "MultivariateNormal",
    "MultivariateT",
    "NegativeBinomial",
    "Normal",
    "Point",
    "Poisson",
    "StudentT",
    "Weibull",
]
