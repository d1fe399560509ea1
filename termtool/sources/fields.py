"""The names and values of metadata fields, and the fields nested inside those of JSON."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from termtool.base.errors import UsageError

Record = dict[str, Any]

# Numbers stay as they were written, so that the id 1.10 is not 1.1.
JSON_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)


@lru_cache(maxsize=4096)  # records repeat their keys
def field_name(header: str) -> str:
    """'  Year ' and 'YEAR' name the same field."""
    return " ".join(header.split()).lower()


def as_text(value: Any) -> str:
    """A field's value as the index stores it: a list as lines, and an object as its JSON."""
    if isinstance(value, str):
        return value
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        return "\n".join(as_text(item) for item in value if item is not None)
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def parsed(stored: str) -> Any:
    """The object or list whose JSON `as_text` has stored; None for any other value."""
    try:
        return JSON_DECODER.decode(stored) if stored[:1] in "{[" else None
    except (ValueError, RecursionError):
        return None


def members(value: Any, path: str = "") -> Iterator[tuple[str, Record, str]]:
    """Each member of the objects in a value: its dotted path, the object that has it, its key.

    In {"by": [{"Name": "Poe"}, {"Name": "Roe"}]} the paths are by, by.name and by.name.
    """
    waiting = [(path, value)]  # a loop, since JSON may be nested deeper than Python can recurse
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, list):
            waiting += [(path, item) for item in reversed(value) if isinstance(item, dict | list)]
        elif isinstance(value, dict):
            for key, inner in value.items():
                name = f"{path}.{field_name(key)}" if path else field_name(key)
                yield name, value, key
                waiting.append((name, inner))


def flat(values: list[Any]) -> list[Any]:
    """The items of these values, some of which may be lists: ["a", ["b", "c"]] gives all three."""
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def leaf_paths(value: Any, path: str = "") -> list[str]:
    """The dotted paths inside a value that lead to plain values, and not to further objects."""
    leaves = (
        each
        for each, holder, key in members(value, path)
        if not any(isinstance(item, dict) for item in flat([holder[key]]))
    )
    return list(dict.fromkeys(leaves))


def plain_value(value: Any) -> Any:
    """A value as JSON can hold it. NaN and its kin are missing values, and 1900.0 is 1900."""
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, float):
        return None if value != value else int(value) if value.is_integer() else value
    if isinstance(value, bytes):
        raise UsageError("a record holds bytes; decode them first, as in value.decode()")
    if isinstance(value, Mapping):
        return {str(key): plain_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain_value, value))
    if isinstance(value, set | frozenset):
        return sorted(map(plain_value, value), key=str)
    if str(value) in ("<NA>", "NaT"):  # pandas has these, besides NaN
        return None
    if hasattr(value, "isoformat"):
        return value.isoformat().removesuffix("T00:00:00")
    is_time = getattr(getattr(value, "dtype", None), "kind", "") == "M"  # tolist gives a number
    return plain_value(value.tolist()) if hasattr(value, "tolist") and not is_time else str(value)
