"""Tagged sentences. n counts sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Literal, NamedTuple

import numpy as np

from riskcurve.caching import cached_property
from riskcurve.data import Data, Features
from riskcurve.datasets.base import Dataset
from riskcurve.errors import InputError
from riskcurve.likelihoods.base import Likelihood, Outcome
from riskcurve.likelihoods.classifier import Classifier
from riskcurve.priors.base import Prior
from riskcurve.reading.column import Column
from riskcurve.reading.conllu import Tokens, read_conllu
from riskcurve.reading.contexts import context_column
from riskcurve.reading.files import File
from riskcurve.sampling import folds, observed
from riskcurve.sampling.resampling import Sentences
from riskcurve.sampling.source import Queries, Source, sizes_up_to
from riskcurve.types import Array, Share, Table

UNTAGGED = "_"
DEFAULT_CONTEXTS = ("word", "suffix3", "shape", "previous_lower", "next_lower")


class TreebankFile(NamedTuple):
    """A treebank's file has tokens, a hash, and notes on how it was read."""

    tokens: Tokens
    digest: str = ""
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Treebank(Dataset):
    """This dataset is a user's CoNLL-U file."""

    path: str | None = None
    tag: Literal["upos", "xpos"] = "upos"
    test: str | None = None
    test_share: Share = 0.25
    encoding: str | None = None
    outcomes, has_inputs, default_likelihood, observed = (Outcome.LABEL,), (True,), "backoff_tagger", True

    @cached_property
    def banks(self) -> dict[str, TreebankFile]:
        """Each file stands under the key that names it."""
        if self.path is None:
            raise InputError("dataset=treebank needs a CoNLL-U file: add dataset.path=FILE.")
        paths = {"dataset.path": self.path, "dataset.test": self.test}
        return {key: self._read(File.at(path, key).unpack()) for key, path in paths.items() if path}

    def _read(self, file: File) -> TreebankFile:
        decoded = file.decode(self.encoding)
        return TreebankFile(read_conllu(file.name, decoded.text, self.tag), file.digest, decoded.notes(file.name))

    def open(self, likelihood: Likelihood, prior: Prior, seed: int) -> Source:
        """Return the sentences as a pool. Without a tagged test file, it is cross-validated."""
        train, asked = self.banks["dataset.path"].tokens, self.banks["dataset.test"].tokens if self.test else None
        test = asked if asked and set(asked.tags.texts) != {UNTAGGED} else None
        tags = [tokens.tags for tokens in (train, test) if tokens]
        for column in tags:
            column.refuse(column.where(UNTAGGED.__eq__), "is no tag. Tag every word, or try another dataset.tag.")
        bank = EncodedTreebank(likelihood, train, sorted({tag for column in tags for tag in column.texts}))
        source = bank.scored_on(test) if test else bank.cross_validated(self.test_share, seed, asked is None)
        if asked and not test:
            source = replace(source, queries=Queries(bank.encode(asked).inputs, _shown(asked.words)))
        note = (
            f"The pool has {len(train.tags):,} words in {bank.sentence_count:,} sentences, "
            f"with {len(bank.labels)} tags. n counts sentences."
        )
        hashes = {key: each.digest for key, each in self.banks.items() if each.digest}
        read = [line for each in self.banks.values() for line in each.notes]
        return replace(source, notes=[note, *read, *source.notes], hashes=hashes)


@dataclass(frozen=True, eq=False)
class EncodedTreebank:
    """An encoded treebank finds the contexts of the training tokens once, and each fold takes its part of them."""

    likelihood: Likelihood
    tokens: Tokens
    labels: Sequence[str]

    @property
    def sentence_count(self) -> int:
        """The training file has this many sentences."""
        return int(self.tokens.sentences[-1]) + 1

    def encode(self, tokens: Tokens) -> Data:
        """Return the tags and the contexts of any tokens, with -1 for one that the training file lacks."""
        levels = {name: column.texts for name, column in self._contexts.items()}
        columns = self._contexts if tokens is self.tokens else {name: context_column(tokens, name) for name in levels}
        codes = np.array([column.indices(levels[name]) for name, column in columns.items()], int)
        return Data(tokens.tags.indices(self.labels), Features.of_levels(codes.reshape(-1, len(tokens.tags)).T, levels))

    def scored_on(self, test: Tokens) -> Source:
        """Return all the sentences as one pool, with those test sentences."""
        cases = self.encode(test)
        pool = self._pool(self.encode(self.tokens), np.arange(len(self.tokens.tags)), cases, test)
        return replace(pool, queries=Queries(cases.inputs, _shown(test.words) | {"actual": test.tags.cells()}))

    def cross_validated(self, share: float, seed: int, with_queries: bool) -> Source:
        """Return all the sentences with their folds, which predict their own test words if they are `with_queries`."""
        data, pools = self.encode(self.tokens), []
        count = folds.count_folds(share, self.sentence_count, "sentences", len(data))
        held = folds.split(np.zeros(self.sentence_count, int), count, seed)[:, self.tokens.sentences]
        for number, tested in enumerate(held, 1):
            (train, cases), test = folds.partition(data, tested), self.tokens.at(tested)
            shown: Table = {**_shown(test.words), "fold": [number] * len(cases), "actual": test.tags.cells()}
            pool = self._pool(train, np.flatnonzero(~tested), cases, test)
            pools.append(replace(pool, queries=Queries(cases.inputs, shown) if with_queries else None))
        cases, places = folds.in_fold_order(data, held)
        whole = self._pool(data, np.arange(len(data)), cases, self.tokens.at(places))
        described = f"the {self.sentence_count:,} sentences of {self.tokens.words.source}"
        return folds.attach_folds(whole, pools, described)

    @cached_property
    def _contexts(self) -> dict[str, Column]:
        names = self.likelihood.contexts if isinstance(self.likelihood, Classifier) else None
        return {name: context_column(self.tokens, name) for name in (DEFAULT_CONTEXTS if names is None else names)}

    def _pool(self, data: Data, places: Array, cases: Data, test: Tokens) -> Sentences:
        """Return a pool of `data`, the tokens at those places of the training file, scored on the `cases` of `test`."""
        train = self.tokens.at(places)
        model = self.likelihood.bind(observed.schema_of(self.likelihood, data, self.labels))
        distinct, sentences = np.unique(train.sentences, return_inverse=True)
        count, work = len(distinct), len(cases) * len(self.labels) + model.width
        return Sentences(
            likelihood=model,
            table=data,
            data=data,
            truth=observed.make_test_truth(Outcome.LABEL, cases, len(self.labels), test.sentences),
            sentences=sentences,
            words=train.words.codes,
            test_words=test.words.indices(train.words.texts),
            text=(
                f"without replacement from the {count:,} sentences of {train.words.source}, "
                f"and scored on {len(cases):,} test words"
            ),
            sizes=sizes_up_to(count, 10 if count > 1000 else 1, 7),
            replications=observed.round_replications(2e6 / work) if model.cost == 1 else 3,
        )


def _shown(words: Column) -> Table:
    return {"row": words.rows.tolist(), "word": words.cells()}


class TaggedSample(Treebank):
    """This dataset is a few sentences that were written for this package, and model-labelled."""

    @cached_property
    def banks(self) -> dict[str, TreebankFile]:
        """The sample takes the place of a training file."""
        lines = files("riskcurve").joinpath("samples/tagged.txt").read_text("utf-8").splitlines()
        tokens = [(*token.rsplit("/", 1), i) for i, line in enumerate(lines) for token in line.split()]
        words, tags, sentences = zip(*tokens, strict=True)
        name = "the built-in sample (model-labelled)"
        sample = Tokens(Column.of("form", name, words), Column.of("upos", name, tags), np.array(sentences))
        return {"dataset.path": TreebankFile(sample)}
