"""Numbers and truth values keep their spelling until it is known whether their key takes a name.

`1.10` is a number for `dataset.p` and a name for `dataset.column`. Until then it travels as bytes, the one type
that Hydra carries unchanged and that no config otherwise holds.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import yaml

from riskcurve.types import Config

COUNTING_KEYS = ("values", "trials")  # they take names, but there 1_000 is a thousand
THOUSANDS = re.compile(rb"[-+]?\d{1,3}(_\d{3})+(\.\d*)?")


def preserve_spelling(text: str, value: Any) -> Any:
    """Return the value that was read from `text`, or the text as bytes if the value would not give it back."""
    if not isinstance(value, int | float):
        return value
    equals_an_integer = isinstance(value, bool) or (isinstance(value, float) and value.is_integer())
    return text.encode() if equals_an_integer or str(value) != text else value


def text_of(value: object) -> str:
    """Return a single value as it was typed."""
    return value.decode() if isinstance(value, bytes) else str(value)


def drop_spelling(value: Any) -> Any:
    """Return a copy in which whatever looks like a number or a truth value is one."""
    return _settle(value, ())


def settle(config: Config, keys: Mapping[str, tuple[Any, bool]]) -> Config:
    """Return a copy with text where the annotation in `keys` asks for a name, and numbers elsewhere."""
    return {
        drop_spelling(key): _settle(
            _with_thousands(value) if key in COUNTING_KEYS else value,
            _allowed_types(keys[key][0]) if key in keys else (),
        )
        for key, value in config.items()
    }


def settle_like(value: Any, model: Any) -> Any:
    """Return a typed value with text wherever `model`, the config that it went into, has text."""
    if isinstance(value, list) and isinstance(model, list) and len(value) == len(model):
        return list(map(settle_like, value, model))
    if isinstance(value, dict) and isinstance(model, dict):
        names = {key: text_of(key) if text_of(key) in model else drop_spelling(key) for key in value}
        return {name: settle_like(value[key], model.get(name)) for key, name in names.items()}
    return text_of(value) if isinstance(value, bytes) and isinstance(model, str) else drop_spelling(value)


def _settle(value: Any, allowed: tuple[Any, ...]) -> Any:
    if isinstance(value, list):
        items = _item_types(allowed, list, 0)
        return [_settle(item, items) for item in value]
    if isinstance(value, dict):
        names, items = _item_types(allowed, dict, 0), _item_types(allowed, dict, 1)
        return {_settle(name, names): _settle(item, items) for name, item in value.items()}
    takes_only_text = str in allowed and not {int, float, bool} & set(allowed)
    if isinstance(value, bytes):
        takes_a_name = {str, int, float, bool} <= set(allowed)
        return value.decode() if takes_a_name or takes_only_text else _parse_scalar(value.decode())
    return str(value) if takes_only_text and type(value) in (int, float) else value


def _parse_scalar(text: str) -> object:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    for read in (int, float):
        with suppress(ValueError):
            return read(text)
    return yaml.safe_load(text)  # such as .inf or 0x1F


def _with_thousands(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_with_thousands, value))
    return drop_spelling(value) if isinstance(value, bytes) and THOUSANDS.fullmatch(value) else value


@cache
def _allowed_types(hint: Any) -> tuple[Any, ...]:
    """Return the types that an annotation allows."""
    if get_origin(hint) is Annotated:
        return _allowed_types(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return tuple(option for each in get_args(hint) for option in _allowed_types(each))
    return (hint,)


def _item_types(allowed: tuple[Any, ...], container: type, place: int) -> tuple[Any, ...]:
    """Return the types allowed for the items, or the keys, of the lists or mappings among `allowed`."""
    return tuple(
        inner for each in allowed if get_origin(each) is container for inner in _allowed_types(get_args(each)[place])
    )
