"""Writes docs/config.md from the files in conf/ and their comments."""

import re
from collections.abc import Iterator
from pathlib import Path

from riskcurve.config.catalogue import Catalogue
from riskcurve.config.composer import Composer
from riskcurve.config.options import BUILT_IN, GROUPS
from riskcurve.study.listing import description, fits

PAGE = Path(__file__).parents[1] / "docs" / "config.md"
INTRODUCTION = """# Config reference

`make docs` writes this page from `conf/`. Choose an option as in `loss=reject`, and set one of its keys as in
`loss.reject_cost=0.1`. Name any one of `likelihood`, `prior` and `dataset`, and the others default to options that
fit it. [Definitions](definitions.md) has the mathematics."""


def keys(text: str) -> Iterator[str]:
    """The file as it is written, without its first comment and what is not the user's to set."""
    body = re.sub(
        r"\A#.*\n|^(_target_|mle|map|bayes|laplace|no_inputs|defaults):.*\n(  .*\n)*", "", text, flags=re.M
    ).strip()
    if body:
        yield f"```yaml\n{body}\n```"


def sections() -> Iterator[str]:
    composer = Composer()
    yield from (INTRODUCTION, "## Top-level keys", *keys((BUILT_IN / "config.yaml").read_text("utf-8")))
    for group in GROUPS:
        yield f"## {group}"
        for name in composer.options(group):
            fitting = fits(Catalogue(composer), group, name)
            yield f"**`{name}`**: {description(composer, group, name)}" + f" Fits {fitting}." * bool(fitting)
            if group != "experiment":
                yield from keys(composer.text(group, name))


def page() -> str:
    return "\n\n".join(sections()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
