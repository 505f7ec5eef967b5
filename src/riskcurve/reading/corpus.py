"""A text, or a folder of texts, as the counts of its words or characters."""

from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from riskcurve.data import Data
from riskcurve.errors import InputError
from riskcurve.paths import expand_user
from riskcurve.reading.files import File, decoding_notes
from riskcurve.reading.words import count_words


class Corpus(NamedTuple):
    """A corpus has the counts of a text's words or characters, with notes on how it was read."""

    name: str
    counts: Counter[str]
    digest: str
    notes: Sequence[str] = ()

    @classmethod
    def read(cls, path: str, key: str, encoding: str | None, unit: Literal["word", "char"] = "word") -> "Corpus":
        """Return the counts of the units in a file, or in all the files in and below a folder."""
        place, counts, digest = expand_user(path), Counter[str](), sha256()
        western, replacements = [], Counter[str]()
        try:
            paths = sorted(_files_in(place, set())) if place.is_dir() else [place]
        except OSError as error:
            raise InputError(f"{key}: cannot read {error.filename}: {error.strerror}.") from None
        for each in paths:
            file = File.at(each, key)
            digest.update(file.content)
            decoded = file.unpack().decode(encoding)
            counts.update(count_words(decoded.text) if unit == "word" else decoded.text)
            replacements[file.name] += decoded.replacements
            if decoded.assumed_western:
                western.append(file.name)
        if not counts:
            raise InputError(f"{key}: {place} has no words.")
        return cls(place.name, counts, digest.hexdigest(), decoding_notes(western, replacements))

    def commonest_first(self) -> list[str]:
        """Return the units from the commonest to the rarest. Those that tie are in sorted order."""
        return sorted(sorted(self.counts), key=self.counts.__getitem__, reverse=True)

    def data(self, labels: list[str]) -> Data:
        """Return the counts as data over these labels. Whatever is not among the labels counts as the last."""
        counts = np.array([self.counts[label] for label in labels], float)
        counts[-1] += self.counts.total() - counts.sum()
        return Data(np.arange(len(labels)), None, counts)


def _files_in(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Yield the files that are neither hidden nor empty. Links are followed, but no folder is entered twice."""
    seen.add(real := folder.resolve())
    for path in sorted(folder.glob("[!.]*")):
        if path.is_dir():
            if path.resolve() not in seen and path.resolve() not in real.parents:
                yield from _files_in(path, seen)
        elif path.is_file() and path.stat().st_size:
            yield path
