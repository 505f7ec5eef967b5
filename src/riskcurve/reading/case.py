"""Labels that differ only in letter case, and whether they are one."""

from collections import defaultdict
from collections.abc import Collection
from string import capwords

import numpy as np

from riskcurve.data import NO, YES
from riskcurve.reading.column import Column

STYLES = (str.lower, str.upper, str.title, str.capitalize, capwords)
MOST_LABELS = 100  # a longer list is of words or ids, in which case may matter


def are_one_label(spellings: Collection[str], keep_case: bool) -> bool:
    """Return whether these spellings of the same letters mean the same. Aa and AA, or AaBb and aabb, do not."""
    first = next(iter(spellings))
    if first.casefold() in YES + NO:
        return True
    usual = (any(text == style(text) for style in STYLES) for text in spellings)
    return not keep_case and sum(map(str.isalpha, first)) > 2 and all(usual)


def usual_spellings(column: Column, keep_case: bool) -> dict[str, str]:
    """Return the commonest spelling of its label for each text that is a rarer one."""
    if len(column.texts) > 10 * MOST_LABELS:
        return {}
    sets = defaultdict(list)
    for text in column.texts:
        sets[text.casefold()].append(text)
    several = {word: texts for word, texts in sets.items() if len(texts) > 1}
    merging = {word for word, texts in several.items() if are_one_label(texts, keep_case or len(sets) > MOST_LABELS)}
    if any(len(word) == 1 for word in several.keys() - merging):  # beside a and A, t and T are letters too
        merging = {word for word in merging if len(word) > 1}
    if not merging:
        return {}
    times = dict(zip(column.texts, np.bincount(column.codes).tolist(), strict=True))
    usual = {word: max(sets[word], key=times.__getitem__) for word in merging}
    return {text: usual[word] for word in sorted(merging) for text in sets[word] if text != usual[word]}
