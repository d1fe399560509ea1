"""The results of costly work on texts, kept from one run of `index` to the next.

    DIR/.termtool-cache/index-3fa9c2d1/KIND-HASH

A key is the hash of all that a result depends on, so an entry is never out of date, and two runs
that write one write the same. Each index has a folder of its own, from which it removes what it
no longer uses, and it copies from the others' folders what they have made already.
A fault in the cache costs time and nothing else: what cannot be read or written is made again.
Entries hold text, so only their owner may read them.

A value is made of what JSON holds, of bytes, of numpy arrays of numbers, and of the named tuples
of readers/document.py. Other tuples come back as lists. Reading one runs no code, as reading a
pickle would. An entry is

    SHA-256 of the key and the rest | zstd of: a line of JSON, and the bytes that it points to
"""

import hashlib
import json
import os
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.sources.readers import document
from termtool.store.scratch import relative_path

CACHE_FOLDER = ".termtool-cache"  # hidden, so it is never taken for a source
_USED = "cached-"  # a run marks each key that it uses with an empty file in its scratch folder
_TYPE = "\0"  # the key that marks an object as something that JSON lacks
_DIGEST_BYTES = 32


def key_of(kind: str, content: bytes, *settings: Any) -> str:
    """The key of what a `kind` of work makes of `content`. Settings are anything in JSON."""
    digest = hashlib.sha256(json.dumps([sys.version, settings], sort_keys=True).encode())
    digest.update(content)
    return f"{kind}-{digest.hexdigest()[:40]}"


@cache
def versions(*libraries: str) -> list[str | None]:
    """For a key: the installed version of each library, or None."""
    from importlib import metadata

    def version(library: str) -> str | None:
        try:
            return metadata.version(library)
        except metadata.PackageNotFoundError:
            return None

    return list(map(version, libraries))


@cache
def code_digest(*packages: str) -> str:
    """For a key: the code of these packages of termtool, which may change between releases too."""
    root, digest = Path(__file__).parent.parent, hashlib.sha256()
    for package in packages:
        for path in sorted((root / package).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


@dataclass(frozen=True)
class Cache:
    """One run's view of the cache. It is only paths, so workers can each have a copy."""

    own: Path | None = None  # the folder of the index that is being built; None keeps nothing
    scratch: Path = Path()
    readable: tuple[Path, ...] = ()  # the folders in which entries are sought

    @classmethod
    def of(cls, output: Path, folder: Path, scratch: Path, force: bool = False) -> "Cache":
        """The cache of the index `output`, under `folder`. With `force`, it is only written."""
        root = folder.absolute() / CACHE_FOLDER
        place = hashlib.sha256(os.fsencode(relative_path(output, folder))).hexdigest()[:8]
        own = root / f"{output.stem[:40]}-{place}"
        others = [root / name for name in _names_in(root) if name != own.name]
        return cls(own, scratch, () if force else (own, *others))

    def get(self, key: str) -> Any:
        """The value that was put under this key, or None."""
        for folder in self.readable:
            with suppress(OSError, _DamagedEntry):
                entry = (folder / key).read_bytes()
                value = _unpacked(entry, key)
                self._keep(key, None if folder == self.own else entry)
                return value
        return None

    def put(self, key: str, value: Any) -> None:
        if self.own:
            self._keep(key, _packed(value, key))

    def _keep(self, key: str, entry: bytes | None) -> None:
        assert self.own is not None
        partial = self.own / f"partial-{os.urandom(6).hex()}"
        try:
            (self.scratch / f"{_USED}{key}").touch()
            if entry is not None:
                self.own.parent.mkdir(0o700, parents=True, exist_ok=True)
                self.own.mkdir(0o700, exist_ok=True)
                partial.touch(0o600)
                partial.write_bytes(entry)
                partial.replace(self.own / key)
        except OSError:
            with suppress(OSError):
                partial.unlink()

    def keys(self, kind: str) -> list[str]:
        """Those of one kind of work that this index has entries for."""
        names = _names_in(self.own) if self.own else []
        return [name for name in names if name.startswith(f"{kind}-")]

    def sweep(self, spared: Collection[str] = ()) -> int:
        """Remove what this run has not used, but for the `spared` keys.

        Returns how many of the run's own entries could not be written.
        """
        if not self.own:
            return 0
        marks = _names_in(self.scratch)
        used = {name.removeprefix(_USED) for name in marks if name.startswith(_USED)}
        present = set(_names_in(self.own))
        for name in present.difference(used, spared):
            with suppress(OSError):
                (self.own / name).unlink()
        with suppress(OSError):  # unless they are empty, these stay
            self.own.rmdir()
            self.own.parent.rmdir()
        return len(used - present)


NO_CACHE = Cache()


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


class _DamagedEntry(Exception):
    """The bytes are not those that were written under this key."""


def _packed(value: Any, key: str) -> bytes:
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


def _unpacked(entry: bytes, key: str) -> Any:
    import zstandard

    body = entry[_DIGEST_BYTES:]
    if entry[:_DIGEST_BYTES] != _digest(key, body):
        raise _DamagedEntry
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
