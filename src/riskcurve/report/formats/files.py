"""The report's files, and its summary for a notebook."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import groupby

from jinja2 import Environment, PackageLoader

from riskcurve.ranking.stored import Stored
from riskcurve.report.blocks import Block, Chart, Document, Grid
from riskcurve.report.document import compose
from riskcurve.report.formats import markup
from riskcurve.report.privacy import without_folders

SECTIONS_IN_NOTEBOOK = 5


def to_share(stored: Stored) -> Document:
    """Return the report of a result, without the names of the user's folders."""
    return compose(without_folders(stored))


def render(document: Document) -> dict[str, bytes]:
    """Return the page, the summaries and the figures, by the names of their files."""
    from riskcurve.report.figures import drawing

    figures = drawing.files(document.charts)
    images = {chart.name: b64encode(figures[f"figures/{chart.name}.png"]).decode() for chart in document.charts}
    menus = _menus(document)
    script = _filled("menus.js") if menus else ""
    allowed = b64encode(sha256(script.encode()).digest()).decode()
    texts = {
        "summary.md": markup.markdown(document),
        "summary.tex": markup.latex(document),
        "report.html": _filled(
            "page.html", document=document, images=images, menus=menus, script=script, allowed=allowed
        ),
    }
    return figures | {name: text.encode(errors="replace") for name, text in texts.items()}


def notebook_summary(document: Document) -> str:
    """Return the first sections as HTML, without their figures."""
    sections = [
        replace(each, blocks=[b for b in each.blocks if not isinstance(b, Chart)]) for each in document.sections
    ]
    first = [each for each in sections if each.blocks][:SECTIONS_IN_NOTEBOOK]
    return _filled("notebook.html", document=replace(document, sections=first))


def _menus(document: Document) -> dict[str, list[str]]:
    """Return the values of each swept key, among the cells that the page shows."""
    cells = [values for grid in document.grids for values in grid.cells]
    if len(cells) < 2:
        return {}
    return {key: list(dict.fromkeys(cell[place] for cell in cells)) for place, key in enumerate(document.swept)}


def _runs(blocks: Sequence[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Yield the blocks of one kind in a row, so that figures share a grid."""
    kinds = groupby(blocks, lambda block: "Chart" if isinstance(block, Chart) else type(block).__name__)
    return ((kind, list(same)) for kind, same in kinds)


def _letters(grid: Grid) -> int:
    """Return the letters in a line of a table whose headings and texts are wrapped. It sets the type size in print."""
    columns = (" ".join(column).replace(" ± ", "_+_") for column in zip(grid.header, *grid.rows, strict=True))
    # Counting bytes leaves room for the wide letters of other scripts.
    return sum(2 + max(map(len, text.encode(errors="replace").split()), default=0) for text in columns)


def _filled(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("riskcurve.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals |= {"runs": _runs, "letters": _letters}
    return environment.get_template(template).render(values)
