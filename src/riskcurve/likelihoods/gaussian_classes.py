"""A classifier with a Gaussian of full covariance for each class."""

from typing import Self

from riskcurve.caching import cached_property
from riskcurve.data import Schema
from riskcurve.errors import InputError
from riskcurve.likelihoods.generative import Generative, family_over
from riskcurve.likelihoods.input_blocks import Block, Numbers
from riskcurve.likelihoods.multivariate_gaussian import MultivariateGaussianLikelihood
from riskcurve.priors.normal_inverse_wishart import NormalInverseWishartPrior


class GaussianClassesLikelihood(Generative):
    """Each class has a Gaussian over the number columns, which gives quadratic discriminant analysis."""

    priors = (NormalInverseWishartPrior,)
    default_prior, weak_prior, default_dataset = "normal_inverse_wishart", "pooled_wishart", "blobs"

    def bind(self, schema: Schema) -> Self:
        bound = super().bind(schema)
        if schema.inputs.level_names or schema.inputs.vocabulary or not len(bound.varying):
            raise InputError(
                "gaussian_classes takes number columns only, and one must vary. "
                "For categories or text, use likelihood=naive_bayes or logistic."
            )
        return bound

    def describe(self) -> str:
        return "a Gaussian with full covariance for each class"

    @cached_property
    def blocks(self) -> list[Block]:
        names = [self.schema.inputs.number_names[i] for i in self.varying]
        return [Numbers("inputs", family_over(MultivariateGaussianLikelihood, names), self.varying, self.resolutions)]
