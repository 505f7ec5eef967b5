"""A classifier whose inputs are independent given the class."""

from riskcurve.caching import cached_property
from riskcurve.likelihoods.categorical import CategoricalLikelihood
from riskcurve.likelihoods.gaussian import GaussianLikelihood
from riskcurve.likelihoods.generative import Generative, family_over
from riskcurve.likelihoods.input_blocks import Block, Levels, Number, Words
from riskcurve.priors.dirichlet import DirichletPrior


class NaiveBayesLikelihood(Generative):
    """A Gaussian for each number, a categorical for each category column, and a multinomial for the words."""

    priors = (DirichletPrior,)
    default_prior, weak_prior, default_dataset = "add_one", "add_one", "boxes"
    keyed_priors = ("dirichlet", "dirichlet_flat")
    skips_missing_inputs = True

    def describe(self) -> str:
        return "naive Bayes"

    @property
    def notes(self) -> list[str]:
        note = "The prior of each number column takes its centre and its largest scale from the training pool."
        return [note] if len(self.varying) else []

    @cached_property
    def blocks(self) -> list[Block]:
        pool = self.schema.inputs
        blocks: list[Block] = [
            Number(pool.number_names[i], GaussianLikelihood(), i, *summary)
            for i, *summary in zip(self.varying, *self.pool_moments, self.resolutions, strict=True)
        ]
        for i, (name, labels) in enumerate(pool.level_names.items()):
            blocks.append(Levels(name, family_over(CategoricalLikelihood, labels), i))
        if pool.vocabulary:
            blocks.append(Words("words", family_over(CategoricalLikelihood, pool.vocabulary), None))
        return blocks
