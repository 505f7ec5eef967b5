"""A table whose groups each have a parameter of their own, as a source."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Data
from riskcurve.datasets.table_group_checks import check_groups, with_noise
from riskcurve.datasets.table_keys import TableKeys, as_names
from riskcurve.datasets.table_rows import labelled_rows, observations, provenance, spread_over_rows, without_zero_counts
from riskcurve.errors import InputError, list_names
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.gaussian_groups import GaussianOfGroups
from riskcurve.likelihoods.grouped import GroupCases, Grouped
from riskcurve.reading.groups import group_column, group_names
from riskcurve.reading.rows import FileRows
from riskcurve.sampling import observed
from riskcurve.sampling.file_groups import (
    PosteriorGroups,
    default_posterior,
    default_replications,
    default_sizes,
    group_sizes,
)
from riskcurve.sampling.group_pool import ExposurePool, GroupPool, TrialPool, make_later_truth, merge_within_groups
from riskcurve.sampling.source import Queries, Source
from riskcurve.types import Array, Table

MOST_ARMS = 10  # with more groups the question is what shrinking gains, and not how large a test must be
TYPICAL_DRAWS = 15  # their median stands for the truth where no training set is at hand


def source_with_groups(keys: TableKeys, likelihood: Likelihood, rows: FileRows, asked: FileRows | None) -> Source:
    """Return the source for the groups of a file. Rows of the test file, `asked`, score them and get predictions."""
    table = GroupedTable(keys, likelihood, without_zero_counts(keys, rows.complete(keys.required_names)))
    test = None
    if asked is not None:
        asked = asked.complete(keys.group_case_names)
        labelled = labelled_rows(keys, asked, table.labels)
        test = None if labelled is None else without_zero_counts(keys, labelled)
    source = table.with_posterior_truths() if test is None else table.scored_on(test)
    facts = provenance(keys, table.kind, table.labels, table.rows, asked if test is None else test)
    facts["notes"] += [table.meaning_of_n, *table.borrowing_notes, *source.notes]
    queries = None if asked is None else table.queries(asked, test)
    return replace(source, queries=queries, rows_of_trials=table.rows_of_trials, **facts)


@dataclass(frozen=True, eq=False)
class GroupedTable:
    """A grouped table has the complete rows of a file, each in its group."""

    keys: TableKeys
    likelihood: Likelihood
    rows: FileRows

    @property
    def kind(self) -> Outcome:
        """The outcome is read as this kind. Totals of successes are read as their single trials, which n counts."""
        binomial = self.likelihood.outcome is Outcome.SUCCESSES and self.keys.trials is not None
        return Outcome.BINARY if binomial else self.likelihood.outcome

    @cached_property
    def labels(self) -> list[str]:
        """The labels name a failure and a success, for an outcome that is one of those."""
        return observations(self.keys, self.rows).labels(self.kind, self.keys.success, False)

    @cached_property
    def names(self) -> list[str]:
        """The groups are named in the order of the file, but with the reference first."""
        return group_names(group_column(self.rows, self.keys.group_column), as_names(self.keys.reference))

    @cached_property
    def data(self) -> Data:
        """The data are these rows as the likelihood sees them."""
        return self._outcomes(self.rows)

    @property
    def rows_of_trials(self) -> Data | None:
        """These rows keep their trials, where every group has several and so shows a spread of its own."""
        if self.keys.trials is None:
            return None
        data = observations(self.keys, self.rows).data(Outcome.SUCCESSES, self.labels, self.keys.success)
        groups = self._groups(self.rows)
        return replace(data, groups=groups) if np.bincount(groups, data.counts).min() > 1 else None

    @cached_property
    def model(self) -> Grouped:
        """The model gives each of the groups the likelihood."""
        family = with_noise(self.likelihood, self.keys, self.data, self.names)
        family = family.bind(observed.schema_of(self.likelihood, self.data, self.labels))
        check_groups(self.keys, self.kind, self.data, self.names)
        return Grouped.of(family, self.names, self.data, self.keys.better == "lower")

    @property
    def meaning_of_n(self) -> str:
        """This sentence says what n counts."""
        sizes, unit = group_sizes(self.model, self.data), "trials" if self.kind is Outcome.BINARY else "observations"
        if self.keys.exposure is not None:
            unit = f"units of {self.keys.exposure}"
        if self.keys.se is not None:
            unit = "estimates, as precise as the file's,"
        span = " to ".join(dict.fromkeys(f"{size:,.10g}" for size in (sizes.min(), sizes.max())))
        return f"n counts {unit} in each of the {len(self.names):,} groups; the file has {span}."

    @property
    def borrowing_notes(self) -> list[str]:
        """These notes name any Gaussian groups that the weak prior would leave without an interval."""
        if self.model.learns_its_prior or not isinstance(self.model.family, GaussianOfGroups):
            return []
        flat = [self.names[i] for i in np.flatnonzero(self.model.statistics_of(self.data).scatter == 0)]
        note = f"With no spread of their own, these groups take that within all the groups: {list_names(flat)}."
        return [note] if flat else []

    def with_posterior_truths(self) -> Source:
        """Return the source whose truths are drawn from what the file says of each group."""
        model, data, usual = self.model, self.data, self._usual_size
        statistics = model.statistics_of(data)
        distribution = default_posterior(model, statistics)
        row_sizes = None if data.sizes is None else statistics.n[0] / np.bincount(self._groups(self.rows), data.counts)
        draws = distribution.sample(np.random.default_rng(0), (TYPICAL_DRAWS, model.width))
        typical = tuple(np.median(values, axis=0) for values in draws)
        largest = 10 ** int(np.ceil(np.log10(usual * (20 if model.width <= MOST_ARMS else 2))))
        prior = "hierarchical" if model.learns_its_prior else "weak"
        return PosteriorGroups(
            likelihood=model,
            data=data,
            distribution=distribution,
            truth=model.truth(typical, row_sizes),
            text=f"each from its own truth, drawn from the posterior of {self.rows.name} under the {prior} prior",
            as_in_file=usual,
            sizes=default_sizes(model, usual, largest),
            replications=default_replications(model),
        )

    def scored_on(self, test: FileRows) -> Source:
        """Return these rows as a pool, which the test rows of the same groups score. Each group weighs the same."""
        model, usual, later = self.model, self._usual_size, self._outcomes(test)
        observed.check_pool_size(self.data)
        assert later.groups is not None
        cases = merge_within_groups(later[later.groups >= 0])
        if not len(cases):
            raise InputError(f"{test.name} has none of the groups of {self.rows.name}, such as {self.names[0]}.")
        assert cases.groups is not None
        column = group_column(test, self.keys.group_column)
        new = column[self._groups(test) < 0].texts
        return self._pool_class(
            likelihood=model,
            data=self.data,
            truth=make_later_truth(cases),
            text=f"without replacement from each group of {self.rows.name}, and scored on {cases.size:,} later "
            f"observations of {len(np.unique(cases.groups)):,} of the groups",
            as_in_file=usual,
            sizes=default_sizes(model, usual, usual),
            replications=min(
                default_replications(model), observed.round_replications(2e6 / (len(cases) + len(self.data)))
            ),
            notes=[_new_groups(test, new)] if new else [],
        )

    def queries(self, asked: FileRows, labelled: FileRows | None) -> Queries:
        """Return the rows to predict, each with its group. Those that are `labelled` show their outcome."""
        known: Table = {"actual": []} if labelled is None else self._shown(labelled)
        shown = spread_over_rows(known, labelled, asked)
        named = {"row": asked.row_numbers.tolist(), "group": group_column(asked, self.keys.group_column).cells()}
        return Queries(GroupCases(self._groups(asked), observations(self.keys, asked).sizes), named | shown)

    def _shown(self, rows: FileRows) -> Table:
        data = observations(self.keys, rows).data(self._row_kind, self.labels, self.keys.success)
        outcomes = data.outcomes.tolist()
        shown: Table = {"actual": [self.labels[i] for i in outcomes] if self._row_kind is Outcome.BINARY else outcomes}
        if self.keys.trials is not None and data.sizes is not None:
            shown["trials"] = data.sizes.astype(int).tolist()
        return shown if data.counts is None else shown | {"rows": data.counts.astype(int).tolist()}

    @property
    def _pool_class(self) -> type[GroupPool]:
        if self.kind is Outcome.BINARY:
            return TrialPool
        return GroupPool if self.keys.exposure is None else ExposurePool

    @property
    def _row_kind(self) -> Outcome:
        return self.kind if self.keys.trials is None else Outcome.SUCCESSES

    def _groups(self, rows: FileRows) -> Array:
        """Return each row's group; -1 for one that these training rows lack."""
        name = self.keys.group_column
        if name is not None and rows is not self.rows:
            rows = rows.respell(name, self.names)
        return group_column(rows, name).indices(self.names)

    def _outcomes(self, rows: FileRows) -> Data:
        data = observations(self.keys, rows).data(self.kind, self.labels, self.keys.success)
        data = replace(data, groups=self._groups(rows).repeat(len(data) // len(rows)))
        return merge_within_groups(data) if self.kind is Outcome.BINARY else data

    @property
    def _usual_size(self) -> int:
        return max(round(float(np.median(group_sizes(self.model, self.data)))), 1)


def _new_groups(test: FileRows, new: Sequence[str]) -> str:
    """Return a note on the groups that only the test rows have. They are quoted, as a name may be a number."""
    quoted = list_names((f'"{name}"' for name in new), 8)
    which = f"The group {quoted} is" if len(new) == 1 else f"The groups {quoted} are"
    return f"{which} new in {test.name}, and so predicted but not scored."
