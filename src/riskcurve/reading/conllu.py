"""Tagged sentences in CoNLL-U."""

import re
from typing import NamedTuple

import numpy as np

from riskcurve.errors import InputError
from riskcurve.reading.column import Column
from riskcurve.reading.header import tidy
from riskcurve.types import Array

TAG_FIELDS = {"upos": 3, "xpos": 4}


class Tokens(NamedTuple):
    """The words of a treebank, with the tag and the sentence of each."""

    words: Column
    tags: Column
    sentences: Array

    def at(self, places: Array) -> "Tokens":
        """Return those tokens. Their sentences keep their numbers."""
        return Tokens(self.words[places], self.tags[places], self.sentences[places])


def read_conllu(name: str, text: str, tag: str) -> Tokens:
    """Comments, multiword ranges (3-4) and empty nodes (3.1) are not words."""
    words, tags, lines, starts, fresh = [], [], [], [], True
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        fields = line.split("\t", 5)
        if fields[0].strip().isdigit() and len(fields) == 6:
            words.append(fields[1])
            tags.append(fields[TAG_FIELDS[tag]])
            lines.append(number)
            starts.append(fresh or fields[0] == "1")
            fresh = False
        elif not line.strip():
            fresh = True
        elif not re.match(r"\s*(#|\d+[-.]\d+\t)", line):
            raise InputError(
                f"{name}, line {number}, is not CoNLL-U: a word needs its number and ten fields, with tabs."
            )
    if not words:
        raise InputError(f"{name} has no words.")
    columns = (Column.of(title, name, cells).mapped(tidy) for title, cells in (("form", words), (tag, tags)))
    form, tagged = (Column(part.name, name, part.texts, part.codes, np.array(lines)) for part in columns)
    return Tokens(form, tagged, np.cumsum(starts) - 1)
