"""Samples from a user's own generator."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from numpy.random import Generator, default_rng

from riskcurve.caching import cached_property
from riskcurve.data import Data, Schema, Truth
from riskcurve.datasets.base import Dataset
from riskcurve.datasets.truths import PARTS, StatedTruth, estimate_truth, parameter_names, stated_values
from riskcurve.distributions import Point
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.none import NoLikelihood
from riskcurve.priors.base import Prior
from riskcurve.sampling import observed
from riskcurve.sampling.generated import Form, Generated, Sampler, form_of
from riskcurve.sampling.source import Source
from riskcurve.types import Array, between

TRIAL_SIZE = 1000
LABEL_TRIAL_SIZE = 100_000
PART_SIZES = (100_000, 1_000_000)  # of a part of the large sample: for a costly fit, and for a cheap one
TEST_ROWS = 5000
UNKNOWN = Point(np.nan)


@dataclass(frozen=True)
class CustomDataset(Dataset):
    """This dataset draws training sets from a user's own function.

    The function is called as f(n, rng, **args), and returns a sample or (X, y).
    """

    function: str | None = None
    args: dict[str, Any] | None = None
    truth: StatedTruth | None = None
    truth_from: str | None = None
    test_rows: Annotated[int, between(0, 10**6)] | None = None

    outcomes = tuple(kind for kind in Outcome if kind not in (Outcome.SUCCESSES, Outcome.TALLIES, Outcome.WORD))
    has_inputs, default_likelihood, reads_likelihood = (False, True), "gaussian", True

    @classmethod
    def fits(cls, likelihood: type[Likelihood]) -> bool:
        return issubclass(likelihood, NoLikelihood) or super().fits(likelihood)

    @abstractmethod
    def find(self, key: str, name: str) -> Callable[..., Any]:
        """Return the function of this name, which the config gives under `key`."""

    @cached_property
    def sampler(self) -> Sampler:
        """The sampler calls the generator, and knows from a trial sample what form it returns."""
        if self.function is None:
            raise InputError("dataset=custom needs dataset.function=MODULE.NAME, which is called as f(n, rng).")
        sampler = Sampler(self.function, self.find("dataset.function", self.function), self.args or {})
        return replace(sampler, form=form_of(sampler.call(TRIAL_SIZE, default_rng(0))))

    def choose_likelihood(self) -> str:
        """Return the likelihood that a trial sample suggests."""
        if self.sampler.form is Form.OBJECT:
            return "none"
        values, paired = self.sampler.sample(TRIAL_SIZE, default_rng(0)).outcomes, self.sampler.form is Form.PAIR
        if values.ndim > 1:
            return "multivariate_gaussian"
        if values.dtype.kind == "U":
            return "logistic" if paired else "categorical"
        if np.isin(values, (0, 1)).all():
            return "logistic" if paired else "bernoulli"
        if (values % 1).any():
            return "linear" if paired else "gaussian"
        choices = "linear or logistic" if paired else "poisson, gaussian or categorical"
        raise InputError(
            f"{self.function} returns whole numbers, which may be counts or codes. Add likelihood={choices}."
        )

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        """Return the generator as a source, with the truth that is stated or found."""
        rng = default_rng(seed).spawn(1)[0]  # a stream that no training set uses
        model, sampler = (
            self._without_likelihood() if isinstance(likelihood, NoLikelihood) else self._bind(likelihood, rng)
        )
        trial, names = sampler.sample(TRIAL_SIZE, rng), parameter_names(model)
        parameters, notes = stated_values(self.truth, model), list[str]()
        on_outcome = bool(self.test_rows) or not names
        lacks_some = not parameters or (isinstance(self.truth, dict) and len(parameters) < len(names))
        truth = Truth(UNKNOWN, inputs=None if trial.inputs is None else trial.inputs[np.arange(1)], has_density=False)
        if lacks_some and not (on_outcome and model.takes_inputs):
            size = max(PART_SIZES[1] // (model.cost * model.row_width), PART_SIZES[0])
            found, errors = estimate_truth(lambda n: self._estimates(model, sampler, n, rng, parameters), size)
            notes += [self._note_on_truth(name, found[name], errors[name], PARTS * size) for name in found]
            parameters, truth = parameters | found, replace(truth, errors=errors)
        text = f"from {self.function}({', '.join(f'{key}={value}' for key, value in sampler.args.items())})"
        if on_outcome:
            test = sampler.sample(self.test_rows or TEST_ROWS, rng)
            truth = observed.make_test_truth(
                model.outcome, observed.merge_equal_rows(test) if test.inputs is None else test, len(model.labels)
            )
            text += f", and scored on {len(test):,} new rows"
        return Generated(
            likelihood=model,
            truth=replace(truth, parameters=parameters),
            text=text,
            sizes=(10, 20, 50, 100, 200),
            replications=200 if on_outcome else 2000,
            notes=[] if on_outcome else notes,
            sampler=sampler,
        )

    def _without_likelihood(self) -> tuple[Likelihood, Sampler]:
        if self.test_rows:
            raise InputError("A loss on the next outcome needs a likelihood. Use loss=squared, absolute or interval.")
        names = tuple(self.truth) if isinstance(self.truth, dict) and self.truth else ("estimate",)
        model = NoLikelihood(parameters=names, paired=self.sampler.form is Form.PAIR, schema=Schema(UNKNOWN))
        if not model.paired:
            return model, self.sampler
        self.sampler.sample(TRIAL_SIZE, default_rng(0))  # which checks the pair; it is then passed on as it is
        return model, replace(self.sampler, form=Form.OBJECT)

    def _bind(self, likelihood: Likelihood, rng: Generator) -> tuple[Likelihood, Sampler]:
        sampler = replace(self.sampler, outcome=likelihood.outcome)
        needed = Form.PAIR if likelihood.takes_inputs else Form.ARRAY
        if sampler.form is not needed:
            raise InputError(
                f"This likelihood needs {needed.value}, and what {self.function} returns is {sampler.form.value}. "
                "Name no likelihood."
            )
        if likelihood.outcome is Outcome.LABEL:
            sampler = replace(sampler, labels=np.unique(self.sampler.sample(LABEL_TRIAL_SIZE, rng).outcomes).tolist())
        trial = sampler.sample(TRIAL_SIZE, rng)
        labels = [label if isinstance(label, str) else f"{label:.15g}" for label in sampler.labels]
        if likelihood.outcome is Outcome.BINARY:
            labels = ["0", "1"]
        elif likelihood.outcome is Outcome.VECTOR:
            labels = [f"x{i + 1}" for i in range(trial.outcomes.shape[1])]
        return likelihood.bind(observed.schema_of(likelihood, trial, labels)), sampler

    def _estimates(
        self, model: Likelihood, sampler: Sampler, n: int, rng: Generator, known: Mapping[str, Point]
    ) -> dict[str, Array]:
        """Return the estimates, from one new sample, of the parameters that are not `known`."""
        names = parameter_names(model)
        if self.truth_from:
            return {names[0]: self._apply_users_function(self.truth_from, self.sampler.sample(n, rng), names[0])}
        if isinstance(model, NoLikelihood):
            raise InputError("With no likelihood, give the value to estimate in dataset.truth.")
        fitted = zip(names, model.mle(model.statistics_of(sampler.sample(n, rng))).marginals(), strict=False)
        return {name: np.squeeze(estimate.mean) for name, (_, estimate) in fitted if name not in known}

    def _apply_users_function(self, function: str, data: Data, name: str) -> Array:
        analyse = self.find("dataset.truth_from", function)
        sample = (data.outcomes,) if data.inputs is None else (data.inputs.numbers, data.outcomes)
        try:
            answer = analyse(*sample)
            return np.asarray(
                answer.get(name, answer.get("estimate")) if isinstance(answer, Mapping) else answer, float
            )
        except (Exception, SystemExit) as error:
            raise InputError(
                f"{function} cannot find the truth from a large sample ({type(error).__name__}: {str(error)[:200]}). "
                "Give it in dataset.truth."
            ) from None

    def _note_on_truth(self, name: str, value: Point, error: float, size: int) -> str:
        shown = ", ".join(f"{number:.6g}" for number in value.mean.ravel()[:8])
        return (
            f"The true {name} is taken to be {shown}: what {self.truth_from or 'the MLE'} gives on a sample of "
            f"{size:,}, with a standard error of {error:.2g}. A bias within ±{2 * error:.2g} may be that error alone. "
            "dataset.truth removes this doubt."
        )
