"""The tables of an older folder as today's format has them. The folder itself is left as it is."""

from collections.abc import Mapping
from typing import Any

from riskcurve.ranking.verdicts import with_verdicts
from riskcurve.types import Tables

FORMAT = 2


def migrate(tables: Tables, manifest: Mapping[str, Any]) -> Tables:
    """Return the tables in today's format. Format 1 had no standings, so they follow from the errors it stored."""
    return with_verdicts(tables, manifest["swept"]) if manifest["format"] == 1 else tables
