"""Hydra's override grammar, with values that keep their spelling and sweeps that are the same on every run."""

import random
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from itertools import count, islice, takewhile
from typing import Any

from antlr4 import CommonTokenStream, InputStream  # type: ignore[import-untyped]
from hydra._internal.grammar import grammar_functions
from hydra._internal.grammar.functions import FunctionCall, Functions
from hydra.core.override_parser.overrides_parser import create_functions
from hydra.core.override_parser.overrides_visitor import HydraErrorListener, HydraOverrideVisitor
from hydra.core.override_parser.types import ChoiceSweep, Override
from hydra.grammar.gen.OverrideLexer import OverrideLexer
from hydra.grammar.gen.OverrideParser import OverrideParser

from riskcurve.config.spelling import drop_spelling, preserve_spelling

MOST_CELLS = 100_000


def parse(text: str) -> Override:
    """Return the override that a word states. Any range in it is listed as a choice."""
    lexer = OverrideLexer(InputStream(text))
    parser = OverrideParser(CommonTokenStream(lexer))
    for reader in (lexer, parser):
        reader.removeErrorListeners()
        reader.addErrorListener(HydraErrorListener())
    override: Override = _Visitor(_Functions()).visit(parser.override())
    override.input_line = text
    override.validate()
    return override


class _Visitor(HydraOverrideVisitor):
    """This visitor keeps the spelling of each number."""

    def _createPrimitive(self, ctx: Any) -> Any:
        return preserve_spelling(ctx.getText().strip(), super()._createPrimitive(ctx))


class _Functions(Functions):
    """These are Hydra's functions, with our own `choice`, `range`, `sort` and `shuffle`."""

    def eval(self, func: FunctionCall) -> Any:
        if func.name in _KEEP_SPELLING:
            return _KEEP_SPELLING[func.name](*map(Override._convert_value, func.args), **func.kwargs)
        if func.name == "tag":
            return _HYDRA_FUNCTIONS.eval(func)
        call = FunctionCall(
            func.name, list(map(_drop_spelling, func.args)), {k: _drop_spelling(v) for k, v in func.kwargs.items()}
        )
        return _range(*call.args, **call.kwargs) if func.name == "range" else _HYDRA_FUNCTIONS.eval(call)


def _drop_spelling(value: Any) -> Any:
    return replace(value, list=drop_spelling(value.list)) if isinstance(value, ChoiceSweep) else drop_spelling(value)


def _range(*args: Any, **kwargs: Any) -> ChoiceSweep:
    """Count in decimals, so that 0.1 + 0.2 is 0.3 and the stop stays out."""
    given = grammar_functions.range(*args, **kwargs)
    ends = given.start, given.stop, given.step
    if not all(type(end) in (int, float) for end in ends) or not given.step:
        raise ValueError("use range(start,stop,step), with numbers and a step that is not 0")
    start, stop, step = (Decimal(str(end)) for end in ends)
    kind = int if all(isinstance(end, int) for end in ends) else float
    values = takewhile(lambda value: (stop - value) * step > 0, (start + i * step for i in count()))
    return ChoiceSweep(list=[kind(value) for value in islice(values, MOST_CELLS + 1)])


def _choice(*values: Any) -> ChoiceSweep:
    if any(isinstance(value, ChoiceSweep) for value in values):
        raise ValueError("a sweep cannot hold another")
    return ChoiceSweep(list=list(values))


def _sort(*values: Any, sweep: Any = None, list: Any = None, reverse: Any = False) -> Any:
    if not isinstance(descending := drop_spelling(reverse), bool):
        raise ValueError("reverse is true or false")
    return _reorder(values or (sweep or list,), lambda items: sorted(items, key=drop_spelling, reverse=descending))


def _shuffle(*values: Any, sweep: Any = None, list: Any = None) -> Any:
    """Shuffle the same way every time, so that the study can be resumed."""
    return _reorder(values or (sweep or list,), lambda items: random.Random(0).sample(items, len(items)))


def _reorder(values: tuple[Any, ...], order: Callable[[Any], list[Any]]) -> Any:
    """Return a list for one list, and a sweep for one sweep or for several values."""
    given = values[0] if len(values) == 1 else _choice(*values)
    if isinstance(given, ChoiceSweep):
        return replace(given, list=order(Override._convert_value(given.list)))
    if given is None:
        raise ValueError("it needs values")
    return order(Override._convert_value(given)) if isinstance(given, list) else given


_HYDRA_FUNCTIONS = create_functions()
_KEEP_SPELLING: dict[str, Callable[..., Any]] = {"choice": _choice, "sort": _sort, "shuffle": _shuffle}
