"""Tagged sentences in CoNLL-U."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from riskcurve.errors import InputError
from riskcurve.reading.column import Column
from riskcurve.reading.header import tidy
from riskcurve.types import Array

FIELDS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
DECLARED_FIELDS = re.compile(r"\s*#\s*global\.columns\s*=(.*)")  # the first line of CoNLL-U Plus


class Tokens(NamedTuple):
    """Tokens are the words of a treebank, with the tag and the sentence of each."""

    words: Column
    tags: Column
    sentences: Array

    def at(self, places: Array) -> "Tokens":
        """Return those tokens. Their sentences keep their numbers."""
        return Tokens(self.words[places], self.tags[places], self.sentences[places])


def read_conllu(name: str, text: str, tag: str) -> Tokens:
    """Return the words of CoNLL-U or CoNLL-U Plus, without comments, multiword ranges (3-4) and empty nodes (3.1)."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    names = (declared[1] if (declared := DECLARED_FIELDS.match(text)) else FIELDS).upper().split()
    if lacking := [field for field in ("ID", "FORM", tag.upper()) if field not in names]:
        raise InputError(f"{name} has no {lacking[0]} among its global.columns. Add it, or try another dataset.tag.")
    at_id, at_form, at_tag = map(names.index, ("ID", "FORM", tag.upper()))
    needed = len(names) if declared else 6  # no field past XPOS is used
    words, tags, lines, starts, fresh = [], [], [], [], True
    for number, line in enumerate(text.split("\n"), 1):
        fields = line.split("\t", needed - 1)
        if len(fields) == needed and fields[at_id].strip().isdigit():
            words.append(fields[at_form])
            tags.append(fields[at_tag])
            lines.append(number)
            starts.append(fresh or fields[at_id] == "1")
            fresh = False
        elif not line.strip():
            fresh = True
        elif not line.lstrip().startswith("#") and not re.match(rf"([^\t]*\t){{{at_id}}}\s*\d+[-.]\d+(\t|$)", line):
            raise InputError(
                f"{name}, line {number}, is not CoNLL-U: a word needs its number and {len(names)} fields, with tabs."
            )
    if not words:
        raise InputError(f"{name} has no words.")
    columns = (Column.of(title, name, cells).map(tidy) for title, cells in (("form", words), (tag, tags)))
    form, tagged = (replace(column, rows=np.array(lines)) for column in columns)
    return Tokens(form, tagged, np.cumsum(starts) - 1)
