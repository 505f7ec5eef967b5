"""Config values checked against the annotations of the class that takes them."""

import inspect
import json
import math
from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from riskcurve.config.plugins import find, is_built_in
from riskcurve.errors import InputError, suggestion
from riskcurve.types import Config, InMemory

NOUNS = {float: "a number", int: "a whole number", bool: "true or false", str: "text", NoneType: "null"}


class _Mismatch(Exception):
    """A mismatch says that a value is not of the type that was tried."""


class UnknownKey(InputError):
    """This error names a key that the chosen option lacks, so that the options that have it can be added."""

    def __init__(self, where: str, key: str, known: list[str]) -> None:
        super().__init__(f"There is no key {where}{key}. {suggestion(key, known)}")
        self.group, self.key = where.removesuffix("."), key


@cache
def keys_of(kind: type) -> dict[str, tuple[Any, bool]]:
    """Return each config key's annotation, and whether it is required. Keyword-only arguments are not keys."""
    hints = get_type_hints(kind.__init__, include_extras=True)  # type: ignore[misc]
    return {
        name: (hints.get(name, Any), given.default is given.empty)
        for name, given in inspect.signature(kind).parameters.items()
        if given.kind is given.POSITIONAL_OR_KEYWORD
    }


def class_of(key: str, config: Config, base: type) -> type[Any]:
    """Return the subclass of `base` that the `_target_` of a config names. The config stands under `key`."""
    target = config.get("_target_")
    kind = find(f"{key}._target_", target) if isinstance(target, str) else None
    if not (isinstance(kind, type) and issubclass(kind, base)):
        raise InputError(f"{key}._target_ must name a subclass of {base.__module__}.{base.__name__}, not {target}.")
    if inspect.isabstract(kind):
        raise InputError(f"{target} must also define: {', '.join(sorted(vars(kind)['__abstractmethods__']))}.")
    return kind


def instantiate(key: str, config: Config, base: type) -> Any:
    """Return an object of the class that a config names, made from the config's other keys."""
    values = {name: value for name, value in config.items() if name != "_target_"}
    return construct(class_of(key, config, base), values, f"{key}.")


def construct(kind: type, values: Config, where: str = "") -> Any:
    """Return `kind(**values)`, with each value checked against its annotation. `where` leads the keys in errors."""
    keys = keys_of(kind)
    for name in values:
        if name not in keys:
            _check_decorated(kind, str(name), where)
            raise UnknownKey(where, str(name), list(keys))
    checked = {}
    for name, (hint, required) in keys.items():
        if name in values:
            try:
                checked[name] = _coerce(values[name], hint, where + name)
            except _Mismatch:
                typed = json.dumps(values[name], ensure_ascii=False, default=lambda value: type(value).__name__)[:80]
                raise InputError(f"{where}{name} must be {_describe(hint)}, not {typed}.") from None
        elif required:
            raise InputError(f"{where}{name} needs a value: {_describe(hint)}.")
    return kind(**checked)


def _check_decorated(kind: type, name: str, where: str) -> None:
    """Say so if `name` is no key only because the user's class that declares it is not a dataclass."""
    for owner in kind.__mro__:
        annotated, decorated = name in inspect.get_annotations(owner), "__dataclass_fields__" in vars(owner)
        declared = (annotated and not decorated) or (name in vars(owner) and not annotated)
        if declared and not is_built_in(owner.__module__):
            raise InputError(
                f"{where}{name} is no key, as it is not a dataclass field. Put @dataclass(frozen=True, eq=False) "
                f"above the class {owner.__name__}, and give the key a type, as in `{name}: float`."
            )


def _coerce(value: Any, hint: Any, key: str) -> object:
    """Return the value as the type that `hint` asks for, or raise `_Mismatch`."""
    origin, args = get_origin(hint), get_args(hint)
    if hint is Any or (hint is InMemory and hasattr(value, "iloc")):  # isinstance would import pandas
        return value
    if origin is Annotated:
        value = _coerce(value, args[0], key)
        if all(limit.holds(value) for limit in args[1:]):
            return value
    elif origin in (Union, UnionType):
        for option in sorted(args, key=lambda option: option is not type(value)):
            try:
                return _coerce(value, option, key)
            except _Mismatch:
                continue
    elif origin is Literal:
        if isinstance(value, str) and value in args:
            return value
    elif origin is list and isinstance(value, list):
        return [_coerce(item, args[0], key) for item in value]
    elif origin is dict and isinstance(value, dict):
        return {_coerce(name, args[0], key): _coerce(item, args[1], key) for name, item in value.items()}
    elif hint in NOUNS:
        return _coerce_scalar(value, hint)
    elif isinstance(value, dict) and origin is None and hint is not InMemory:
        needs_no_target = bool(is_dataclass(hint))
        return construct(hint, value, f"{key}.") if needs_no_target else instantiate(key, value, hint)
    raise _Mismatch


def _coerce_scalar(value: Any, kind: type) -> object:
    number = isinstance(value, int | float) and not isinstance(value, bool)
    if number and kind in (int, float):
        if abs(value) < 1e100 and math.isfinite(value) and (kind is float or value == int(value)):
            return kind(value)
    elif isinstance(value, kind) and kind is not int:
        return value
    raise _Mismatch


def _describe(hint: Any) -> str:
    """Return what an annotation allows, in the words of an error message."""
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return f"{_describe(args[0])} {args[1].wording}"
    if origin in (Union, UnionType):
        if {str, int, float} <= set(args):
            return ", or ".join(["a name", *(_describe(arg) for arg in args if get_origin(arg))])
        return ", or ".join(filter(None, map(_describe, args)))
    if origin is Literal:
        return " or ".join(option for option in args if len(option) > 1)
    if origin is list:
        return f"a list [...] in which each is {_describe(args[0])}"
    if origin is dict:
        return f"a mapping {{name: ...}} in which each is {_describe(args[1])}"
    return NOUNS.get(hint, "" if origin or hint is InMemory else "a mapping of keys to values")
