"""The levels of a category column: their order, and which of them another spelling means."""

from collections import Counter
from collections.abc import Mapping, Sequence

from riskcurve.data import NO, YES
from riskcurve.errors import InputError, suggestion
from riskcurve.reading.labels import without_decimal_zeros


def match_levels(texts: Sequence[str], levels: Sequence[str]) -> dict[str, str]:
    """Return the level that each text means, for those that mean just one.

    A text that is no level may be one in another letter case, 1.0 for 1, or another word for a yes or a no.
    """
    yes_or_no = all(level.casefold() in YES + NO for level in levels)

    def canonical(text: str) -> str:
        word = without_decimal_zeros(text).casefold()
        return str(int(word in YES)) if yes_or_no and word in YES + NO else word

    exact, spellings = set(levels), list(map(canonical, levels))
    times = Counter(spellings)
    loose = {spelling: level for spelling, level in zip(spellings, levels, strict=True) if times[spelling] == 1}
    found = {text: text if text in exact else loose.get(canonical(text)) for text in texts}
    return {text: level for text, level in found.items() if level is not None}


def references_first(levels: Mapping[str, list[str]], references: Sequence[str]) -> dict[str, list[str]]:
    """Return each column's levels with its reference in front. Where a column has several, the earliest counts."""
    first: dict[str, str] = {}
    for reference in references:
        exact = {name: reference for name, labels in levels.items() if reference in labels}
        loose = {name: level for name, labels in levels.items() for level in match_levels([reference], labels).values()}
        if not loose:
            known = dict.fromkeys(label for labels in levels.values() for label in labels)
            raise InputError(
                f"dataset.reference: no input has the level {reference}. {suggestion(reference, known)} "
                "A column of numbers has levels only if it is in dataset.categories."
            )
        first = (exact or loose) | first
    return {name: sorted(labels, key=lambda label: label != first.get(name)) for name, labels in levels.items()}
