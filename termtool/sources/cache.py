"""The results of costly work on texts, kept from one run of `index` to the next.

    DIR/.termtool-cache/index-3fa9c2d1/KIND-HASH

A key is the hash of all that a result depends on, so an entry is never out of date, and two runs
that write one write the same. Each index has a folder of its own, from which it removes what it
no longer uses, and it copies from the others' folders what they have made already.
A fault in the cache costs time and nothing else: what cannot be read or written is made again.
"""

import hashlib
import json
import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from termtool.sources.cache_entries import DamagedEntry, packed, unpacked
from termtool.store.scratch import relative_path

CACHE_FOLDER = ".termtool-cache"  # hidden, so it is never taken for a source
_USED = "cached-"  # a run marks each key that it uses with an empty file in its scratch folder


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
            with suppress(OSError, DamagedEntry):
                entry = (folder / key).read_bytes()
                value = unpacked(entry, key)
                self._keep(key, None if folder == self.own else entry)
                return value
        return None

    def put(self, key: str, value: Any) -> None:
        """Keep a value of the kinds that cache_entries.py lists."""
        if self.own:
            self._keep(key, packed(value, key))

    def _keep(self, key: str, entry: bytes | None) -> None:
        assert self.own is not None
        partial = self.own / f"partial-{os.urandom(6).hex()}"
        try:
            (self.scratch / f"{_USED}{key}").touch()
            if entry is not None:
                self.own.mkdir(parents=True, exist_ok=True)
                partial.write_bytes(entry)
                partial.replace(self.own / key)
        except OSError:
            with suppress(OSError):
                partial.unlink()

    def sweep(self, spared: tuple[str, ...] = ()) -> int:
        """Remove what this run has not used, but for the `spared` kinds of work.

        Returns how many of the run's own entries could not be written.
        """
        if not self.own:
            return 0
        marks = _names_in(self.scratch)
        used = {name.removeprefix(_USED) for name in marks if name.startswith(_USED)}
        present = set(_names_in(self.own))
        for name in present - used:
            if not name.startswith(spared):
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
