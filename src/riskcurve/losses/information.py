"""Losses on a whole predictive distribution."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from riskcurve.beliefs import Belief
from riskcurve.data import Truth
from riskcurve.distributions.categorical import kl_terms
from riskcurve.distributions.huffman import HuffmanCode, shared_code_lengths
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.losses.base import Loss, Scores
from riskcurve.losses.decision.choice import to_classes
from riskcurve.numerics.arrays import weigh
from riskcurve.types import Array, Table

MOST_CODEWORDS = 1_000_000


@dataclass(frozen=True)
class Log(Loss):
    """The log loss is minus the log of the chance or density that was given to the outcome, in bits."""

    censored: bool = field(default=False, kw_only=True, repr=False)
    growth = "logarithmic"

    def bind(self, likelihood: Likelihood, truth: Truth) -> Self:
        return replace(self, censored=truth.censored)

    @property
    def notes(self) -> list[str]:
        return ["A lifetime that was cut short is scored by the chance of lasting that long."] if self.censored else []

    def describe(self) -> str:
        return "log loss"

    @property
    def axis(self) -> str:
        return "Cross-entropy (bits)"

    def score(self, belief: Belief, truth: Truth) -> Scores:
        return {"loss": truth.outcome.cross_entropy(belief.predict(truth.inputs))}

    def floor(self, truth: Truth) -> Array:
        return truth.outcome.entropy() if truth.has_density else np.full((), np.nan)

    def category_terms(self, p: Array, q: Array) -> Scores:
        return {"loss": -weigh(p, np.log2(q))}

    def derived(self, risk: Array) -> Scores:
        return {"perplexity": np.exp2(risk)}


@dataclass(frozen=True)
class Divergence(Loss):
    """A divergence measures how far the predicted distribution of the next outcome is from the true one."""

    def bind(self, likelihood: Likelihood, truth: Truth) -> Self:
        if not truth.has_density:
            raise InputError(
                f"The {self.describe()} needs the true distribution, which test rows and observed "
                "measurements do not give. Use loss=log, which ranks estimators as KL does."
            )
        return self

    def floor(self, truth: Truth) -> Array:
        return np.zeros(())


class KL(Divergence):
    """This loss is the Kullback-Leibler divergence KL(truth ‖ prediction), in bits."""

    growth = "logarithmic"

    def describe(self) -> str:
        return "KL divergence"

    @property
    def axis(self) -> str:
        return "KL divergence from the truth (bits)"

    def score(self, belief: Belief, truth: Truth) -> Scores:
        return {"loss": truth.outcome.kl(belief.predict(truth.inputs))}

    def category_terms(self, p: Array, q: Array) -> Scores:
        return {"loss": kl_terms(p, q)}


class Hellinger(Divergence):
    """This loss is the Hellinger distance between the true and the predicted distribution, which is at most 1."""

    growth = "bounded"

    def describe(self) -> str:
        return "Hellinger distance"

    @property
    def axis(self) -> str:
        return "Hellinger distance from the truth"

    def score(self, belief: Belief, truth: Truth) -> Scores:
        return {"loss": truth.outcome.hellinger(belief.predict(truth.inputs))}


@dataclass(frozen=True)
class CodeLength(Loss):
    """This loss counts the bits that an outcome takes in a Huffman code built from the predicted chances."""

    growth = "bounded"

    def bind(self, likelihood: Likelihood, truth: Truth) -> Self:
        if not likelihood.labels or likelihood.outcome in (Outcome.VECTOR, Outcome.WORD):
            raise InputError(
                "A Huffman code needs a fixed list of symbols, and these outcomes have none. Use loss=log."
            )
        return self

    def describe(self) -> str:
        return "length of a Huffman code"

    @property
    def axis(self) -> str:
        return "Code length (bits per symbol)"

    def score(self, belief: Belief, truth: Truth) -> Scores:
        lengths = shared_code_lengths(to_classes(belief.predict(truth.inputs), 0.5).mean)
        scores = {"loss": to_classes(truth.outcome, 0.5).average(lengths)}
        return {**scores, "entropy": truth.outcome.entropy()} if truth.has_density else scores

    def exhibits(self, likelihood: Likelihood) -> dict[str, Table]:
        if likelihood.takes_inputs or len(likelihood.labels) > MOST_CODEWORDS:
            return {}
        probs = dict(zip(likelihood.labels, to_classes(likelihood.schema.outcome, 0.5).mean.tolist(), strict=True))
        code = HuffmanCode.from_weights(probs).codewords
        return {
            "code": {
                "symbol": list(map(str, code)),
                "probability": [probs[symbol] for symbol in code],
                "codeword": list(code.values()),
                "length": list(map(len, code.values())),
            }
        }
