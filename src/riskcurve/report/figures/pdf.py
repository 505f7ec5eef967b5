"""Figures as PDFs with a TrueType font, as journals refuse matplotlib's usual Type 3."""

import io
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib
from fontTools import subset
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.text import Text

from riskcurve.report.figures.text import FAMILY

UNUSED_TABLES = {"GSUB", "GPOS", "GDEF", "MATH", "kern", "FFTM"}


def pdfs(figures: Sequence[Figure], dpi: int) -> list[bytes]:
    """Return each figure's PDF. The figures must have been drawn once, so that their ticks have labels.

    matplotlib cuts the whole font down anew for each file, which takes longer than the drawing.
    So it is given a font that has only the characters of these figures.
    """
    texts = [text for figure in figures for text in figure.findobj(Text) if not text.get_path_effects()]
    made = []
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, matplotlib.rc_context({"pdf.fonttype": 42}):
        characters = "".join(text.get_text() for text in texts) + "lp"  # by these two matplotlib measures a line
        _write_font(characters, font := Path(folder, "font.ttf"))
        for text in texts:
            text.get_fontproperties().set_file(font)
        for figure in figures:
            figure.savefig(content := io.BytesIO(), format="pdf", dpi=dpi, metadata={"CreationDate": None})
            made.append(content.getvalue())
    return made


def _write_font(characters: str, path: Path) -> None:
    options = subset.Options(hinting=False, notdef_outline=True)
    with subset.load_font(str(findfont(FAMILY)), options, dontLoadGlyphNames=True) as font:
        for table in UNUSED_TABLES & set(font.keys()):
            del font[table]  # the subsetter would read it before dropping it
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=characters)
        subsetter.subset(font)
        font.save(path)
