"""The cells of a sweep that differ only in a conjugate prior's numbers are stacked, and then run as one."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from riskcurve.config import plugins
from riskcurve.config.building import Builder
from riskcurve.config.sweep import CellConfig
from riskcurve.errors import InputError
from riskcurve.ranking.swept_keys import group_of
from riskcurve.risk.cell import Cell
from riskcurve.risk.plan import room_for_priors
from riskcurve.types import Config


class Stack(NamedTuple):
    """A stack is one cell with the priors of the cells at all these places in the study. Most stacks hold one."""

    cell: Cell
    places: list[int]


def stacks(
    configs: Sequence[CellConfig],
    places: Sequence[int],
    builder: Builder,
    build: Callable[[int], Cell],
    alone: Collection[int] = (),
) -> Iterator[Stack]:
    """Yield stacks that hold each of these places once, in the order of their first. `build` makes a place's cell."""
    keys = [key for key in configs[0].swept if group_of(key) != "prior"]
    waiting, queues = defaultdict[str, deque[int]](deque), []
    for place in places:
        queue = deque[int]() if place in alone else waiting[repr([configs[place].swept.get(key) for key in keys])]
        queue.append(place)
        queues.append(queue)
    for place, queue in zip(places, queues, strict=True):
        if queue and queue[0] == place:  # otherwise it is in an earlier stack
            yield _stack(configs, queue, builder, build)


def _stack(configs: Sequence[CellConfig], queue: deque[int], builder: Builder, build: Callable[[int], Cell]) -> Stack:
    """Take the first cell of the queue, and as many of the next as can go with it."""
    places, priors = [queue.popleft()], []
    current = first = configs[places[0]]
    try:
        cell = build(places[0])
        room = _room(first.config, cell, builder) if queue else 1
        while queue and len(places) < room and _are_alike(first.config, (current := configs[queue[0]]).config):
            priors.append(cell.source.likelihood.bind_prior(builder.prior(current.config["prior"])))
            places.append(queue.popleft())
    except InputError as error:
        raise current.locate(error) from None
    return Stack(cell.stacked_with(priors) if priors else cell, places)


@np.errstate(all="ignore")
def _room(config: Config, cell: Cell, builder: Builder) -> int:
    """Users' code may fail under one prior, and must not take the others with it."""
    apart = config.get("target") or plugins.users_code_in(config) or builder.dataset(config["dataset"]).uses_prior
    return 1 if apart else room_for_priors(cell)


def _are_alike(first: Config, other: Config) -> bool:
    return first["prior"]["_target_"] == other["prior"].get("_target_") and first == other | {"prior": first["prior"]}
