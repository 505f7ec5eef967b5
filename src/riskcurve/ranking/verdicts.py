"""The tables that are worked out across cells, once, and stored with the rest."""

from collections.abc import Sequence

from riskcurve.ranking.choices import tabulate_choices
from riskcurve.ranking.standings import tabulate_standings
from riskcurve.ranking.stored import Stored
from riskcurve.types import Tables


def with_verdicts(tables: Tables, swept: Sequence[str]) -> Tables:
    """Return these tables with the standings, and with the choices where a sweep makes any."""
    stored = Stored(tables, {"swept": swept})
    verdicts = {"standings": tabulate_standings(stored), "choices": tabulate_choices(stored)}
    return tables | {name: table for name, table in verdicts.items() if table}
