"""Which of the swept likelihoods predicts best what it was not fitted to."""

from collections.abc import Iterator
from math import inf, isfinite, isnan

from riskcurve.errors import format_swept
from riskcurve.ranking.held_out import Contender, LikelihoodContest, find_likelihood_contests
from riskcurve.ranking.stored import Stored
from riskcurve.report.blocks import Block, Grid, Lead
from riskcurve.report.settings import keys_in, prefixed
from riskcurve.wording import NONE, join_names, name_setting, number, with_error

MOST_CONTESTS, MOST_ROWS = 6, 12
TWO_SCALES = "A density cannot be ranked against a probability, so those likelihoods are ranked apart."


def opening(stored: Stored) -> list[Block]:
    """Return a sentence and a table for each set of likelihoods that can be compared."""
    if "held_out" not in stored.tables:
        return []
    contests = find_likelihood_contests(stored)
    rivals = [each for each in contests if len(each.contenders) > 1 and isfinite(each.contenders[0].loss)]
    blocks = [block for contest in rivals[:MOST_CONTESTS] for block in _ranked(contest)]
    if len({contest.contenders[0].row.text("scale") for contest in contests}) > 1:
        alone = join_names(dict.fromkeys(_name(each.contenders[0]) for each in contests if len(each.contenders) == 1))
        blocks.append(f"{TWO_SCALES} That leaves no rival for {alone}." if alone else TWO_SCALES)
    return blocks


def _name(contender: Contender) -> str:
    return ", ".join(name_setting(key, value) for key, value in contender.keys.items())


def _ranked(contest: LikelihoodContest) -> Iterator[Block]:
    first = contest.contenders[0]
    where = format_swept(keys_in(first.cell.swept, "dataset"))
    yield Lead(prefixed(where, _sentence(contest)))
    rows = [[_name(each), number(each.loss), _gap(each, first)] for each in contest.contenders[:MOST_ROWS]]
    caption = (
        f"Log loss in bits (of a {first.row.text('scale')}), cross-validated on "
        f"{first.row.number('observations'):,.0f} observations. ± is the standard error of the paired difference."
    )
    if any(each.loss == inf for each in contest.contenders):
        caption += " ∞ is from an outcome that was given no chance, such as a label that no training row had."
    yield Grid(caption, ["likelihood", "held-out log loss", "above the lowest"], rows)


def _gap(contender: Contender, first: Contender) -> str:
    return NONE if contender is first else with_error(contender.loss - first.loss, contender.error_against(first))


def _sentence(contest: LikelihoodContest) -> str:
    first, *others = (each for each in contest.contenders if not isnan(each.loss))
    behind = [_name(each) for each in others if contest.is_behind(each)]
    close = [_name(each) for each in others if not contest.is_behind(each)]
    start = "On observations that were not trained on,"
    if not others:
        return f"{start} only {_name(first)} has a log loss: the others could not be fitted to every fold."
    if not close:
        return f"{start} {_name(first)} predicts best, ahead of {join_names(behind, MOST_ROWS)}."
    rivals = join_names(close, MOST_ROWS)
    level = f"{start} {_name(first)} has the lowest log loss, but is too close to call against {rivals}."
    return f"{level} It is ahead of {join_names(behind, MOST_ROWS)}." if behind else level
