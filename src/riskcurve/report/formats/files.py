"""The report's files, and its summary for a notebook."""

from base64 import b64encode
from dataclasses import replace
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader

from riskcurve.ranking.stored import Stored
from riskcurve.report.blocks import Chart, Document
from riskcurve.report.document import compose
from riskcurve.report.formats import markup
from riskcurve.report.privacy import without_folders


def render(stored: Stored) -> dict[str, bytes]:
    from riskcurve.report.figures import drawing

    document = compose(without_folders(stored))
    figures = drawing.files(document.charts)
    images = {chart.name: b64encode(figures[f"figures/{chart.name}.png"]).decode() for chart in document.charts}
    texts = {
        "summary.md": markup.markdown(document),
        "summary.tex": markup.latex(document),
        "report.html": _filled("page.html", document, images=images),
    }
    return figures | {name: text.encode(errors="replace") for name, text in texts.items()}


def notebook_summary(stored: Stored) -> str:
    """The first sections, without their figures."""
    document = compose(without_folders(stored))
    sections = [
        replace(each, blocks=[b for b in each.blocks if not isinstance(b, Chart)]) for each in document.sections
    ]
    return _filled("body.html", replace(document, sections=[each for each in sections if each.blocks][:3]))


def _filled(template: str, document: Document, **more: Any) -> str:
    environment = Environment(
        loader=PackageLoader("riskcurve.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )

    def runs(blocks: list[Any]) -> list[tuple[str, list[Any]]]:
        """Blocks of one kind in a row, so that figures share a grid."""
        kinds = groupby(blocks, lambda block: "Chart" if isinstance(block, Chart) else type(block).__name__)
        return [(kind, list(same)) for kind, same in kinds]

    return environment.get_template(template).render(document=document, runs=runs, **more)
