"""The document's text and tables as Markdown and as LaTeX."""

import re
import unicodedata
from collections.abc import Callable

from riskcurve.report.blocks import Block, Chart, Command, Document, Grid, Lead, Points

SIGNS = {
    "±": r"\pm", "∞": r"\infty", "×": r"\times", "−": "-", "·": r"\cdot", "‖": r"\|", "∝": r"\propto", "≤": r"\le",
    "≥": r"\ge", "²": "^2", "†": r"\dagger", "α": r"\alpha", "π": r"\pi", "σ": r"\sigma", "√": r"\surd",
}  # fmt: skip
LATEX = {sign: f"${name}$" for sign, name in SIGNS.items()} | {sign: "\\" + sign for sign in "&%$#_{}"}
LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "–": r"\textendash{}"}
LATEX |= {sign: f"{{{sign}}}" for sign in "[]*<>`"}
STRAIGHT_QUOTES = str.maketrans({"'": r"\textquotesingle{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}"})
PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=25mm]{geometry}
\usepackage{booktabs,graphicx,iftex}
% pdfLaTeX shows the code point of a character that it has no font for.
\iftutex\newcommand{\uni}[2]{#2}\else\newcommand{\uni}[2]{[U+#1]}\fi
\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}\sloppy
\begin{document}"""


def markdown(document: Document) -> str:
    """Return the report as Markdown, which shows the figures from their files."""
    parts = [f"# {_markdown(document.title)}"]
    for section in document.sections:
        parts += [f"## {_markdown(section.title)}", *map(_markdown_block, section.blocks)]
        if section is document.sections[0]:
            parts += [_markdown(document.lesson), _markdown(document.left_out)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _markdown(text: str) -> str:
    """Return the text with Markdown's signs escaped. An underscore between letters or digits is plain already."""
    return re.sub(r"[\\`*\[\]<>|$&~#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def _markdown_block(block: Block) -> str:
    match block:
        case Lead(text):
            return f"**{_markdown(text)}**"
        case Points(items):
            return "\n".join(f"- {_markdown(item)}" for item in items)
        case Command(text):
            return "\n".join(f"    {line}" for line in text.splitlines())
        case Chart():
            image = f"![{_markdown(block.title)}](figures/{block.name}.png)"
            return f"{image}\n\nFigure {block.number}. {_markdown(block.caption)}"
        case Grid():
            rule = ["---" if j < block.text_columns else "---:" for j in range(len(block.header))]
            header, *rows = _cells(block, _markdown, "**{}**")
            lines = (f"| {' | '.join(row)} |" for row in [header, rule, *rows])
            return "\n".join([f"Table {block.number}. {_markdown(block.legend)}", "", *lines])
    return _markdown(block)


def latex(document: Document) -> str:
    """Return the report's text and tables as a whole LaTeX document."""
    parts = [PREAMBLE, rf"\section*{{{_latex(document.title)}}}"]
    for section in document.sections:
        if blocks := [_latex_block(block) for block in section.blocks if not isinstance(block, Chart)]:
            parts += [rf"\subsection*{{{_latex(section.title)}}}", *blocks]
        if section is document.sections[0]:
            parts += [_latex(document.lesson), _latex(document.left_out)]
    return "\n\n".join(filter(None, [*parts, r"\end{document}"])) + "\n"


def _latex(text: str) -> str:
    return "".join(map(_latex_character, " ".join(text.split()))).replace("--", "-{}-")


def _latex_character(character: str) -> str:
    if character in LATEX:
        return LATEX[character]
    if not character.isprintable():
        return " "
    accented = ord(character) < 0x180 and character.isalpha() and unicodedata.normalize("NFD", character)[0].isascii()
    return (
        character
        if character.isascii() or accented or character in "ßæÆøØłŁ"
        else rf"\uni{{{ord(character):04X}}}{{{character}}}"
    )


def _latex_block(block: Block) -> str:
    match block:
        case Lead(text):
            return rf"\textbf{{{_latex(text)}}}"
        case Points(items):
            return "\n".join([r"\begin{itemize}", *(rf"\item {_latex(item)}" for item in items), r"\end{itemize}"])
        case Command(text):
            return rf"{{\raggedright\texttt{{{_latex(text).translate(STRAIGHT_QUOTES)}}}\par}}"
        case Grid():
            header, *rows = (" & ".join(row) + r" \\" for row in _cells(block, _latex, r"\textbf{{{}}}"))
            columns = "l" * block.text_columns + "r" * (len(block.header) - block.text_columns)
            body = [
                rf"\fitted{{\begin{{tabular}}{{{columns}}}",
                r"\toprule",
                header,
                r"\midrule",
                *rows,
                r"\bottomrule",
                r"\end{tabular}}",
            ]
            return "\n".join([rf"Table {block.number}. {_latex(block.legend)}\par\nopagebreak", *body])
    return _latex(str(block))


def _cells(grid: Grid, escape: Callable[[str], str], strong: str) -> list[list[str]]:
    rows = [
        [strong.format(escape(cell)) if (i, j) in grid.strong else escape(cell) for j, cell in enumerate(row)]
        for i, row in enumerate(grid.rows)
    ]
    return [list(map(escape, grid.header)), *rows]
