"""Builds every worked example, and an index page, under outputs/gallery."""

import sys
from html import escape
from pathlib import Path

import riskcurve
from riskcurve.config.composer import Composer
from riskcurve.study.listing import description

PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>riskcurve: worked examples</title>
<style>body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem }}
li {{ margin: .7rem 0 }}</style>
<h1>Worked examples</h1><ul>{}</ul></html>
"""
WAY_BACK = b'<main>\n<nav class="back"><a href="../index.html">All worked examples</a></nav>'


def build(folder: Path) -> bool:
    """Write the gallery, and return whether every example ran."""
    composer, items, failed = Composer(), [], False
    for name in composer.options("experiment"):
        result = riskcurve.run(f"experiment={name}", "overwrite=true", out=folder / name)
        page = result.folder.read("report.html").replace(b"<main>", WAY_BACK, 1)
        result.folder.publish({"report.html": [page]})
        title, about = result.tables["cells"]["title"][0], description(composer, "experiment", name)
        items.append(f'<li><a href="{name}/report.html">{escape(title)}</a><br>{escape(about)}</li>')
        failed |= bool(result.failures)
        print(name, flush=True)
    (folder / "index.html").write_text(PAGE.format("\n".join(items)), "utf-8")
    print(f"Gallery: {folder / 'index.html'}")
    return not failed


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).resolve().parents[1]))  # for examples/
    sys.exit(not build(Path("outputs", "gallery")))
