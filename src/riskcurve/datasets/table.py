"""A user's table."""

from dataclasses import dataclass

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.datasets.base import Dataset
from riskcurve.datasets.table_events import censored_form, check_fit
from riskcurve.datasets.table_groups import source_with_groups
from riskcurve.datasets.table_inputs import source_with_inputs
from riskcurve.datasets.table_keys import TableKeys
from riskcurve.datasets.table_rows import observations, provenance, read_test_rows, read_training_rows
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.logistic import LogisticLikelihood
from riskcurve.likelihoods.recalibration import NEEDS_CHANCES, RecalibrationLikelihood
from riskcurve.priors.base import Prior
from riskcurve.reading.labels import UNKNOWN
from riskcurve.reading.rows import FileRows
from riskcurve.reading.suggestion import suggest_likelihood
from riskcurve.sampling import observed
from riskcurve.sampling.source import Source


@dataclass(frozen=True)
class TableDataset(TableKeys, Dataset):
    """This dataset is a CSV, TSV, Parquet or XLSX file, or a DataFrame. It is read once for all its cells."""

    outcomes = tuple(kind for kind in Outcome if kind is not Outcome.WORD)
    has_inputs, default_likelihood, observed = (False, True), "categorical", True
    reads_likelihood, labels_in_order = True, False

    @cached_property
    def rows(self) -> FileRows:
        """These are all the rows of `dataset.path`."""
        return read_training_rows(self)

    @cached_property
    def spelled_out(self) -> TableKeys:
        """These keys name every input, also where `inputs` is `all`."""
        return self.with_columns(self.rows.columns)

    @cached_property
    def test_rows(self) -> FileRows | None:
        """These are all the rows of `dataset.test`."""
        return read_test_rows(self.spelled_out)

    def choose_likelihood(self) -> str:
        """Return the likelihood that the outcome's values suggest."""
        if self.probability is not None:
            return "recalibration"
        if self.event is not None:
            return "weibull"
        seen = observations(self, self._complete(self.rows))
        return suggest_likelihood(seen, bool(self.input_names), self.group is not None, self.success)

    def usual_estimators(self, likelihood: type[Likelihood], chose_all: bool) -> tuple[str, ...]:
        """Return the usual ones of a file, with `pooled` for its groups and the user's own scores where it has them."""
        usual = super().usual_estimators(likelihood, chose_all)
        if chose_all and self.group is not None:
            return (*usual, "pooled")
        return usual if self.probability is None else (*usual, "given")

    def usual_baseline(self) -> str | None:
        """Return the user's own scores, where the file has them."""
        return None if self.probability is None else "given"

    @np.errstate(all="ignore")
    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        """Return the rows that this likelihood can use, as a source of training sets."""
        self.check()
        likelihood = self._for_chances(likelihood) if self.event is None else censored_form(likelihood)
        if likelihood.takes_inputs and not self.input_names:
            raise InputError(
                "This likelihood predicts from inputs. Name their columns in dataset.inputs or dataset.text."
            )
        if self.input_names and not likelihood.takes_inputs:
            raise InputError(
                "This likelihood takes no inputs. Drop them, or use likelihood=naive_bayes, logistic or linear."
            )
        if self.success is not None and likelihood.outcome not in (Outcome.BINARY, Outcome.LABEL):
            raise InputError("dataset.success goes with likelihood=bernoulli or a classifier. Drop it, or use one.")
        if self.group is not None:
            return source_with_groups(self, likelihood, self.rows, self.test_rows)
        if likelihood.takes_inputs:
            return source_with_inputs(self.spelled_out, likelihood, self.rows, self.test_rows, seed)
        return self._without_inputs(likelihood)

    def _for_chances(self, likelihood: Likelihood) -> Likelihood:
        """Return the likelihood to fit. Logistic regression on a model's chances is their recalibration."""
        if self.probability is None:
            if isinstance(likelihood, RecalibrationLikelihood):
                raise InputError(NEEDS_CHANCES)
            return likelihood
        if not isinstance(likelihood, LogisticLikelihood):
            raise InputError("dataset.probability goes with likelihood=recalibration or logistic. Use one of those.")
        return likelihood if isinstance(likelihood, RecalibrationLikelihood) else RecalibrationLikelihood()

    def _without_inputs(self, likelihood: Likelihood) -> Source:
        rows = self._complete(self.rows)
        test_rows = None if self.test_rows is None else self._complete(self.test_rows)
        kind, train = likelihood.outcome, observations(self, rows)
        labels = train.labels(kind, self.success, self.labels_in_order)
        if test_rows is not None and kind in (Outcome.BINARY, Outcome.LABEL) and self.trials is None:
            test_rows = test_rows.respell(next(iter(test_rows.columns)), labels)
        test = None if test_rows is None else observations(self, test_rows)
        if test and kind is Outcome.LABEL and self.success is None and (test.column.indices(labels) < 0).any():
            labels.append(UNKNOWN)
        data, facts = train.data(kind, labels, self.success), provenance(self, kind, labels, rows, test_rows)
        if test is None:
            if data.events is not None:
                check_fit(likelihood, data, rows.name)
            return observed.open_population(likelihood, data, labels, rows.name, **facts)
        model = likelihood.bind(observed.schema_of(likelihood, data, labels))
        truth = observed.make_test_truth(
            kind, observed.merge_equal_rows(test.data(kind, labels, self.success)), len(labels)
        )
        return observed.open_pool(model, data, truth, rows.name, **facts)

    def _complete(self, rows: FileRows) -> FileRows:
        """Return the rows that have a value in every column that is not an input."""
        return rows.complete([name for name in rows.columns if name not in self.spelled_out.input_names])
