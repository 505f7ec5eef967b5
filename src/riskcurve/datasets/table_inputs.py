"""A table with inputs as a source: cross-validated, or scored on a test file or on its own rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Data, Features
from riskcurve.datasets import table_notes
from riskcurve.datasets.table_cells import encoder_of
from riskcurve.datasets.table_keys import TableKeys, as_names
from riskcurve.datasets.table_rows import labelled_rows, observations, provenance, spread_over_rows, without_zero_counts
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.reading.chances import ChanceEncoder
from riskcurve.reading.inputs import Encoder
from riskcurve.reading.labels import as_labels, in_natural_order
from riskcurve.reading.rows import FileRows
from riskcurve.sampling import folds, observed
from riskcurve.sampling.source import Queries, Source
from riskcurve.types import Array, Table

IN_SAMPLE = "With dataset.test_share=0 the models are scored on the rows that they were fitted to."


def source_with_inputs(
    keys: TableKeys, likelihood: Likelihood, rows: FileRows, asked: FileRows | None, seed: int
) -> Source:
    """Return the source for the `rows` of a file. Those of the test file, `asked`, all get a prediction."""
    kind, train = _outcome_kind(keys, likelihood), _usable(keys, likelihood, rows)
    labels = observations(keys, train).labels(kind, keys.success, False)
    labelled = None if asked is None else labelled_rows(keys, asked, labels)
    if labelled is not None and kind is Outcome.LABEL and keys.success is None:
        labels = in_natural_order(list({*labels, *observations(keys, labelled).column.texts}))
    table = EncodedTable(keys, likelihood, train, labels)
    test = None if labelled is None else _usable(keys, likelihood, labelled)
    facts = provenance(keys, kind, labels, train, asked if test is None else test)
    if keys.probability is None:
        facts["notes"] += table_notes.note_inputs(table.encoder, table.data.inputs)
    else:
        facts["notes"] += table_notes.note_chances(table.data, labels)
    queries = None if asked is None else table.queries(asked, table.encoder.encode(asked), labelled)
    if asked is not None and queries is not None and test is not None:
        source = table.scored_on(test, queries.inputs[np.isin(asked.row_numbers, test.row_numbers)])
        facts["notes"] += table_notes.note_shared_clusters(as_names(keys.cluster), train, test)
    elif keys.test_share:
        source = table.cross_validated(seed, with_queries=asked is None)
    else:
        inputs = table.data.inputs
        source = replace(
            table.scored_on(train, inputs), queries=table.queries(train, inputs, train), no_verdict=IN_SAMPLE
        )
    if asked is not None:
        source = replace(source, queries=queries)
        facts["notes"] += table_notes.note_new_rows(likelihood, table.encoder, asked)
    facts["notes"] += source.notes
    return replace(source, clusters=table.clusters_of(train), **facts)


def _outcome_kind(keys: TableKeys, likelihood: Likelihood) -> Outcome:
    """Return how the outcome is read. A chance is that of a success, so it has to be known which label that is."""
    return likelihood.outcome if keys.probability is None else Outcome.BINARY


def _usable(keys: TableKeys, likelihood: Likelihood, rows: FileRows) -> FileRows:
    """Return the rows that this likelihood can be fitted to, or scored on."""
    needed = keys.required_names + ([] if likelihood.skips_missing_inputs else keys.input_names)
    return without_zero_counts(keys, rows.complete(needed))


@dataclass(frozen=True, eq=False)
class EncodedTable:
    """An encoded table has the labelled rows of a file. They are encoded once, and each fold takes its part."""

    keys: TableKeys
    likelihood: Likelihood
    rows: FileRows
    labels: Sequence[str]

    @cached_property
    def encoder(self) -> Encoder:
        """The encoder knows the levels and words of all these rows."""
        if self.keys.probability is not None:
            return ChanceEncoder(self.rows, as_names(self.keys.probability), [])
        return encoder_of(self.keys, self.rows)

    @cached_property
    def data(self) -> Data:
        """The data are these rows as the likelihood sees them."""
        return replace(self._outcomes(self.rows), inputs=self.encoder.encode(self.rows))

    def scored_on(self, test: FileRows, inputs: Features) -> Source:
        """Return all these rows as one pool, with those test rows, whose encoded `inputs` are given."""
        cases = replace(self._outcomes(test), inputs=inputs)
        return self._pool(self.data, cases, self.clusters_of(test))

    def cross_validated(self, seed: int, with_queries: bool) -> Source:
        """Return all these rows with their folds, which predict their own test rows if they are `with_queries`."""
        data, clusters = self.data, self.clusters_of(self.rows)
        observed.check_pool_size(data)
        units, noun = (data.size, "rows") if clusters is None else (int(clusters.max()) + 1, "clusters")
        count = folds.count_folds(self.keys.test_share, units, noun, len(data))
        strata = data.outcomes if self.labels else np.zeros(len(data), int)
        held = folds.split(strata, count, seed, data.counts, clusters)
        pools = [self._fold(number, each, clusters, with_queries) for number, each in enumerate(held, 1)]
        cases, places = folds.in_fold_order(data, held)
        whole = self._pool(data, cases, None if clusters is None else clusters[places])
        notes = table_notes.note_folds(self.labels, data.outcomes, held, self.keys.cluster, units)
        return folds.attach_folds(
            replace(whole, notes=notes), pools, f"the {data.size:,} observations of {self.rows.name}"
        )

    def queries(self, asked: FileRows, inputs: Features, labelled: FileRows | None) -> Queries:
        """Return the rows to predict. Those of them that are `labelled` show their outcome."""
        known: Table = {"actual": []} if labelled is None else self._shown(self._outcomes(labelled))
        shown = spread_over_rows(known, labelled, asked)
        return self._queries(asked, inputs, shown)

    def _fold(self, number: int, held: Array, clusters: Array | None, with_queries: bool) -> Source:
        (train, test), tested = folds.partition(self.data, held), held > 0
        pool = self._pool(train, test, None if clusters is None else clusters[tested])
        if not with_queries:
            return pool
        shown = {"fold": [number] * len(test), **self._shown(test)}
        return replace(pool, queries=self._queries(self.rows[tested], test.inputs, shown))

    def _pool(self, train: Data, test: Data, clusters: Array | None) -> Source:
        model = self.likelihood.bind(observed.schema_of(self.likelihood, train, self.labels))
        truth = observed.make_test_truth(model.outcome, test, len(self.labels), clusters)
        return observed.open_pool(model, train, truth, self.rows.name, queries=None)

    def _queries(self, rows: FileRows, inputs: Features, shown: Table) -> Queries:
        notes = table_notes.note_each_row(self.likelihood, rows, inputs, self.encoder.names)
        return Queries(inputs, {"row": rows.row_numbers.tolist(), **shown, "note": notes})

    def _shown(self, data: Data) -> Table:
        outcomes = data.outcomes.tolist()
        shown: Table = {"actual": [self.labels[outcome] for outcome in outcomes] if self.labels else outcomes}
        return shown if data.counts is None else shown | {"rows": data.counts.astype(int).tolist()}

    def _outcomes(self, rows: FileRows) -> Data:
        kind = _outcome_kind(self.keys, self.likelihood)
        return observations(self.keys, rows).data(kind, self.labels, self.keys.success)

    def clusters_of(self, rows: FileRows) -> Array | None:
        """Return the number of each row's cluster, where the rows have clusters."""
        return None if self.keys.cluster is None else as_labels(rows.columns[str(self.keys.cluster)]).codes
