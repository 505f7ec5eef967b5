"""What the top of the page has shown is not shown again further down."""

import re
from collections.abc import Hashable, Iterable, Iterator

from riskcurve.report.blocks import Block, Chart, Command, Grid, Lead, Points

SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")


def without(shown: Iterable[Block], blocks: Iterable[Block]) -> list[Block]:
    """Return the blocks without the texts, figures and tables that add nothing to those `shown`."""
    known = {part for block in shown for part in _parts(block)}

    def is_new(block: Block) -> bool:
        return not known.issuperset(_parts(block))

    trimmed = (Points(list(filter(is_new, block.items))) if isinstance(block, Points) else block for block in blocks)
    return list(filter(is_new, trimmed))


def _parts(block: Block) -> Iterator[Hashable]:
    """Yield what a reader would recognise a second time."""
    match block:
        case str():
            yield from SENTENCE_END.split(block)
        case Lead(text) | Command(text):
            yield from _parts(text)
        case Points(items):
            yield from (part for item in items for part in _parts(item))
        case Chart():
            yield block.name, block.title, block.y_label
        case Grid():
            yield block.caption, *map(tuple, block.rows)
