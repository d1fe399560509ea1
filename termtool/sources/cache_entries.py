"""A value as the bytes of a cache entry. Reading one runs no code, as reading a pickle would.

A value is made of what JSON holds, of bytes, of numpy arrays of numbers, and of the named tuples
of readers/document.py. Other tuples come back as lists. An entry is

    SHA-256 of the key and the rest | zstd of: a line of JSON, and the bytes that it points to
"""

import hashlib
import json
from typing import Any

import numpy as np

from termtool.sources.readers import document

_TYPE = "\0"  # the key that marks an object as something that JSON lacks
_DIGEST_BYTES = 32


class DamagedEntry(Exception):
    """The bytes are not those that were written under this key."""


def packed(value: Any, key: str) -> bytes:
    import zstandard

    raw = bytearray()

    def pointer(item: Any) -> Any:
        if isinstance(item, np.generic):
            return item.item()
        start = len(raw)
        raw.extend(item if isinstance(item, bytes) else item.tobytes())
        if isinstance(item, bytes):
            return {_TYPE: "bytes", "span": [start, len(raw)]}
        layout = {"dtype": item.dtype.str, "shape": item.shape}
        return {_TYPE: "array", "span": [start, len(raw)], **layout}

    line = json.dumps(_tagged(value), default=pointer, ensure_ascii=False, separators=(",", ":"))
    body = zstandard.compress(b"\n".join([line.encode(errors="surrogatepass"), raw]), 1)
    return _digest(key, body) + body


def unpacked(entry: bytes, key: str) -> Any:
    import zstandard

    body = entry[_DIGEST_BYTES:]
    if entry[:_DIGEST_BYTES] != _digest(key, body):
        raise DamagedEntry
    line, _, raw = zstandard.decompress(body).partition(b"\n")

    def restored(item: dict[str, Any]) -> Any:
        kind = item.pop(_TYPE, None)
        if kind in ("bytes", "array"):
            data = raw[slice(*item["span"])]
            if kind == "bytes":
                return data
            return np.frombuffer(data, item["dtype"]).reshape(item["shape"]).copy()
        return item if kind is None else _NAMED_TUPLES[kind](**item)

    return json.loads(line.decode(errors="surrogatepass"), object_hook=restored)


_NAMED_TUPLES = {name: kind for name, kind in vars(document).items() if hasattr(kind, "_fields")}


def _digest(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).digest()


def _tagged(value: Any) -> Any:
    """JSON would write a named tuple as a list. A list's first item stands for all, for speed."""
    if hasattr(value, "_fields"):
        return {_TYPE: type(value).__name__, **_tagged(value._asdict())}
    if isinstance(value, dict):
        return {name: _tagged(item) for name, item in value.items()}
    if isinstance(value, list) and value and _may_hold_named_tuples(value[0]):
        return list(map(_tagged, value))
    return value


def _may_hold_named_tuples(value: Any) -> bool:
    return value is None or isinstance(value, dict | list) or hasattr(value, "_fields")
