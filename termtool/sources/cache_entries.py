"""A value as the bytes of a cache entry. Reading one runs no code, as reading a pickle would.

A value is made of what JSON holds, of bytes, of numpy arrays of numbers, and of the named tuples
of readers/document.py. Other tuples come back as lists. An entry is

    SHA-256 of the key and the rest | zstd of: a line of JSON, and the bytes that it points to
"""

import hashlib
import json
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.sources.readers import document

_TYPE = "\0"  # the key that marks an object as something that JSON lacks
_DIGEST_BYTES = 32


class DamagedEntry(Exception):
    """The bytes are not those that were written under this key."""


def packed(value: Any, key: str) -> bytes:
    import zstandard

    raw: list[bytes | Array] = []
    size = 0

    def pointer(item: Any) -> Any:
        nonlocal size
        if isinstance(item, np.generic):
            return item.item()
        raw.append(item)
        start, size = size, size + (len(item) if isinstance(item, bytes) else item.nbytes)
        if isinstance(item, bytes):
            return {_TYPE: "bytes", "span": [start, size]}
        return {_TYPE: "array", "span": [start, size], "dtype": item.dtype.str, "shape": item.shape}

    text = json.dumps(_tagged(value), default=pointer, ensure_ascii=False, separators=(",", ":"))
    line = text.encode(errors="surrogatepass")
    del text
    packer = zstandard.ZstdCompressor(1).compressobj(len(line) + len(b"\n") + size)
    pieces = (each if isinstance(each, bytes) else each.tobytes() for each in [line, b"\n", *raw])
    body = b"".join([*map(packer.compress, pieces), packer.flush()])
    return _digest(key, body) + body


def unpacked(entry: bytes, key: str) -> Any:
    import zstandard

    body = entry[_DIGEST_BYTES:]
    if entry[:_DIGEST_BYTES] != _digest(key, body):
        raise DamagedEntry
    content = zstandard.decompress(body)
    line_end = content.index(b"\n")
    line, raw = memoryview(content)[:line_end], memoryview(content)[line_end + 1 :]

    def restored(item: dict[str, Any]) -> Any:
        kind = item.pop(_TYPE, None)
        if kind in ("bytes", "array"):
            data = raw[slice(*item["span"])]
            if kind == "bytes":
                return bytes(data)
            return np.frombuffer(data, item["dtype"]).reshape(item["shape"]).copy()
        return item if kind is None else _NAMED_TUPLES[kind](**item)

    return json.loads(str(line, "utf-8", "surrogatepass"), object_hook=restored)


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
