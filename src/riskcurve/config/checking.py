"""Config values checked against the annotations of the class that takes them."""

import inspect
import json
import math
from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from riskcurve.config.plugins import find
from riskcurve.errors import InputError, suggestion
from riskcurve.types import Config, InMemory

NOUNS = {float: "a number", int: "a whole number", bool: "true or false", str: "text", NoneType: "null"}


class Mismatch(Exception):
    pass


class UnknownKey(InputError):
    def __init__(self, where: str, key: str, known: list[str]) -> None:
        super().__init__(f"There is no key {where}{key}. {suggestion(key, known)}")
        self.group, self.key = where.removesuffix("."), key


@cache
def keys_of(kind: type) -> dict[str, tuple[Any, bool]]:
    """Each config key's annotation, and whether it is required. Keyword-only arguments are not keys."""
    hints = get_type_hints(kind.__init__, include_extras=True)  # type: ignore[misc]
    return {
        name: (hints.get(name, Any), given.default is given.empty)
        for name, given in inspect.signature(kind).parameters.items()
        if given.kind is given.POSITIONAL_OR_KEYWORD
    }


def class_of(key: str, config: Config, base: type) -> Any:
    target = config.get("_target_")
    kind = find(f"{key}._target_", target) if isinstance(target, str) else None
    if not (isinstance(kind, type) and issubclass(kind, base)):
        raise InputError(f"{key}._target_ must name a subclass of {base.__module__}.{base.__name__}, not {target}.")
    if inspect.isabstract(kind):
        raise InputError(f"{target} must also define: {', '.join(sorted(vars(kind)['__abstractmethods__']))}.")
    return kind


def instantiate(key: str, config: Config, base: type) -> Any:
    values = {name: value for name, value in config.items() if name != "_target_"}
    return construct(class_of(key, config, base), values, f"{key}.")


def construct(kind: type, values: Config, where: str = "") -> Any:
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
            except Mismatch:
                typed = json.dumps(values[name], ensure_ascii=False, default=lambda value: type(value).__name__)[:80]
                raise InputError(f"{where}{name} must be {_wording(hint)}, not {typed}.") from None
        elif required:
            raise InputError(f"{where}{name} needs a value: {_wording(hint)}.")
    return kind(**checked)


def _check_decorated(kind: type, name: str, where: str) -> None:
    """Say so if `name` is no key only because the user's class that declares it is not a dataclass."""
    for owner in kind.__mro__:
        annotated, decorated = name in inspect.get_annotations(owner), "__dataclass_fields__" in vars(owner)
        declared = (annotated and not decorated) or (name in vars(owner) and not annotated)
        if declared and not owner.__module__.startswith("riskcurve."):
            raise InputError(
                f"{where}{name} is no key, as it is not a dataclass field. Put @dataclass(frozen=True, eq=False) "
                f"above the class {owner.__name__}, and give the key a type, as in `{name}: float`."
            )


def _coerce(value: Any, hint: Any, key: str) -> Any:
    origin, args = get_origin(hint), get_args(hint)
    if hint is Any or (hint is InMemory and hasattr(value, "iloc")):
        return value
    if origin is Annotated:
        value = _coerce(value, args[0], key)
        if all(limit.holds(value) for limit in args[1:]):
            return value
    elif origin in (Union, UnionType):
        for option in sorted(args, key=lambda option: option is not type(value)):
            try:
                return _coerce(value, option, key)
            except Mismatch:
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
        plain = bool(is_dataclass(hint))
        return construct(hint, value, f"{key}.") if plain else instantiate(key, value, hint)
    raise Mismatch


def _coerce_scalar(value: Any, kind: type) -> Any:
    number = isinstance(value, int | float) and not isinstance(value, bool)
    if number and kind in (int, float):
        if abs(value) < 1e100 and math.isfinite(value) and (kind is float or value == int(value)):
            return kind(value)
    elif isinstance(value, kind) and kind is not int:
        return value
    raise Mismatch


def _wording(hint: Any) -> str:
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return f"{_wording(args[0])} {args[1].wording}"
    if origin in (Union, UnionType):
        if {str, int, float} <= set(args):
            return ", or ".join(["a name", *(_wording(arg) for arg in args if get_origin(arg))])
        return ", or ".join(filter(None, map(_wording, args)))
    if origin is Literal:
        return " or ".join(option for option in args if len(option) > 1)
    if origin is list:
        return f"a list [...] in which each is {_wording(args[0])}"
    if origin is dict:
        return f"a mapping {{name: ...}} in which each is {_wording(args[1])}"
    return NOUNS.get(hint, "" if origin or hint is InMemory else "a mapping of keys to values")
