"""YAML as plain data, within limits. Nothing in it is run or looked up."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from riskcurve.config.spelling import preserve_spelling
from riskcurve.errors import InputError
from riskcurve.types import Config

LARGEST_YAML = 2_000_000  # bytes
MOST_VALUES = 500_000  # with aliases expanded
DEEPEST = 20


class _Loader(yaml.CSafeLoader):
    """This loader reads 1e-3 as a number, as Hydra does, and leaves yes, no and dates as the labels that they are."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.constructor.ConstructorError(None, None, f"'{key.value}' is given twice", key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


_BOOL = "tag:yaml.org,2002:bool", re.compile(r"(true|false)$", re.I), list("tTfF")
_FLOAT = "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+$"), list("-+0123456789")
_Loader.yaml_implicit_resolvers = {
    first: [(tag, pattern) for tag, pattern in resolvers if not tag.endswith(("timestamp", "bool"))]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}
_Loader.add_implicit_resolver(*_BOOL)
_Loader.add_implicit_resolver(*_FLOAT)
_Loader.yaml_constructors = {
    tag: make for tag, make in yaml.SafeLoader.yaml_constructors.items() if tag != "tag:yaml.org,2002:binary"
}


class _SpellingLoader(_Loader):
    """This loader keeps the spelling of numbers and truth values, which may turn out to be names."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> object:
        value = super().construct_object(node, deep)
        return preserve_spelling(node.value, value) if isinstance(node, yaml.ScalarNode) else value


class _Dumper(yaml.SafeDumper):
    """This dumper writes what `_Loader` reads back, without aliases and with each list of values on one line."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_list(self, data: Iterable[object]) -> yaml.SequenceNode:
        flat = not any(isinstance(item, dict) for item in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=flat)


_Dumper.add_implicit_resolver(*_BOOL)
_Dumper.add_implicit_resolver(*_FLOAT)
_Dumper.add_representer(list, _Dumper.represent_list)


def dump(content: Config) -> str:
    """Return a config as YAML text, with its keys in their order."""
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)


def parse(text: str, name: str, most_values: int = MOST_VALUES, keep_spelling: bool = False) -> Config:
    """Return the mapping in a YAML text. With `keep_spelling`, its values have yet to be settled."""
    try:
        _check_size(text, name, most_values)
        content = yaml.load(text, _SpellingLoader if keep_spelling else _Loader)
    except yaml.MarkedYAMLError as error:
        where = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{name}{where} is not valid YAML: {error.problem or error}.") from None
    except yaml.YAMLError as error:
        raise InputError(f"{name} is not valid YAML: {error}.") from None
    if not isinstance(content, dict | None):
        raise InputError(f"{name} must hold `key: value` lines.")
    return content or {}


def _check_size(text: str, name: str, most_values: int) -> None:
    """Refuse a text with too many values or levels. Aliases count as if expanded, without being expanded."""
    sizes: dict[str, int] = {}
    ancestors: list[tuple[str | None, int]] = []
    total = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            ancestors.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = ancestors.pop()
            sizes[anchor or ""] = total - before
        inside_itself = isinstance(event, yaml.AliasEvent) and any(anchor == event.anchor for anchor, _ in ancestors)
        total += sizes.get(event.anchor or "", 1) if isinstance(event, yaml.AliasEvent) else 1
        if total > most_values or len(ancestors) > DEEPEST or inside_itself:
            raise InputError(f"{name} is past the limits of {most_values:,} values and {DEEPEST} levels of nesting.")
