"""Work in progress as JSON that reads back bit for bit. Reading builds only the classes that the caller lists."""

import json
from base64 import b64decode, b64encode
from collections.abc import Collection
from dataclasses import fields
from io import BytesIO
from typing import Any

import numpy as np

PLAIN = {str, int, float, bool, type(None)}


def encode(value: object, classes: Collection[type]) -> bytes:
    """Return the value as JSON. It may hold arrays, containers, and dataclasses or named tuples of those classes."""

    def tagged(part: Any) -> object:
        kind = type(part)
        if kind in PLAIN or (kind is list and set(map(type, part)) <= PLAIN):
            return part
        if isinstance(part, np.ndarray | np.generic):
            np.save(buffer := BytesIO(), part, allow_pickle=False)
            return {"array" if isinstance(part, np.ndarray) else "scalar": b64encode(buffer.getvalue()).decode()}
        if isinstance(part, dict):
            return {"dict": [[tagged(key), tagged(each)] for key, each in part.items()]}
        if kind not in (list, tuple, *classes):
            raise TypeError(f"A {kind.__name__} cannot be saved.")
        members = part if isinstance(part, list | tuple) else [vars(part)[each.name] for each in fields(part)]
        return {kind.__name__: list(map(tagged, members))}

    return json.dumps(tagged(value), separators=(",", ":")).encode()


def decode(content: bytes, classes: Collection[type]) -> Any:
    """Return what `encode` was given."""
    containers = {kind.__name__: kind for kind in (dict, list, tuple)}
    known = {kind.__name__: kind for kind in classes}

    def built(tagged: dict[str, Any]) -> object:
        ((tag, members),) = tagged.items()
        if tag in ("array", "scalar"):
            array = np.load(BytesIO(b64decode(members)), allow_pickle=False)
            return array if tag == "array" else array[()]
        return containers[tag](members) if tag in containers else known[tag](*members)

    return json.loads(content, object_hook=built)
