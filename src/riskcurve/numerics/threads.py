"""One long computation, such as a single large fit, may borrow the engine's threads while they are idle."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextvars import ContextVar, copy_context
from typing import TypeVar

Piece = TypeVar("Piece")
Answer = TypeVar("Answer")

LENDER: ContextVar[Executor | None] = ContextVar("lender", default=None)  # set in each of an engine's threads


def map_on_idle_threads(function: Callable[[Piece], Answer], pieces: Sequence[Piece]) -> list[Answer]:
    """Return the function of each piece. This thread does all that no other has begun, so it cannot be stalled."""
    if (lender := LENDER.get()) is None:
        return list(map(function, pieces))
    offered = [lender.submit(copy_context().run, function, piece) for piece in pieces[1:]]
    answers = {0: function(pieces[0])}
    for place, future in reversed(list(enumerate(offered, 1))):  # the other threads begin at the front
        answers[place] = function(pieces[place]) if future.cancel() else future.result()
    return [answers[place] for place in range(len(pieces))]
