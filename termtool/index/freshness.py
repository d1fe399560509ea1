"""Whether an index's sources have changed since it was made, at a cost that a look-up can bear.

Beside the index lies a snapshot of the sizes and times of its folders and its newest files, which
are the likeliest to be edited. A folder's time shows that a file has come or gone. A time alone
proves nothing, since copying changes it, so a folder's names or a file's bytes then decide.
`termtool run` uses none of this, and compares every byte.
"""

import heapq
import json
import os
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from termtool.base.errors import DataError
from termtool.base.messages import warn
from termtool.index import schema
from termtool.store.archive import Archive

_MOST_FOLDERS, _MOST_FILES = 1_000, 8_000
_ALWAYS_TESTED = 200  # folders, and as many files; the others are tested until the time is up
_SECONDS = 0.012
# What a look-up spends to see if things with new times have changed, in bytes read.
_BUDGET, _COST_OF_A_FILE, _COST_OF_A_NAME = 8 << 20, 32 << 10, 1 << 10

Folder = tuple[str, int, int, int]  # its path and time, and the number and the CRC of its names
File = tuple[str, int, int]  # its path, time and size
Entry = TypeVar("Entry", Folder, File)


def _place(index: Path) -> Path:
    index = index.resolve()
    return index.with_name(f".termtool-seen-{index.stem}")


def _of_sources(names: Iterable[str]) -> list[str]:
    from termtool.sources.files import is_hidden_or_ours

    return sorted(name for name in names if not is_hidden_or_ours(name))


def _summed_up(names: Iterable[str]) -> tuple[int, int]:
    names = _of_sources(names)
    return len(names), zlib.crc32(os.fsencode("/".join(names)))


class Snapshot:
    """The folders among some sources, and the files that are added."""

    def __init__(self, sources: Iterable[Path]) -> None:
        self.newest = 0  # the latest time of any file
        self._files: list[tuple[bool, int, str, int]] = []  # a heap of those most worth watching
        self._folders = list(islice(_folders_in(sources), _MOST_FOLDERS))

    def add(self, path: str, status: os.stat_result, is_text: bool) -> None:
        self.newest = max(self.newest, status.st_mtime_ns)
        push = heapq.heappush if len(self._files) < _MOST_FILES else heapq.heappushpop
        push(self._files, (not is_text, status.st_mtime_ns, path, status.st_size))

    def write(self, index: Path) -> None:
        from termtool.store.scratch import relative_path, text_file

        place = _place(index)
        ranked = sorted(self._files, reverse=True)
        paths = [path for _, _, path, _ in ranked] + [seen[0] for seen in self._folders]
        folders = {os.path.dirname(path) for path in paths}
        ways = {folder: relative_path(Path(folder), place.parent) for folder in folders}

        def way(path: str) -> str:
            folder, name = os.path.split(path)
            return f"{ways[folder]}/{name}"

        texts = [way(path) for is_table, _, path, _ in ranked if not is_table]
        snapshot = json.dumps(
            {
                "digest": Archive(index).meta["digest"],
                "signs": texts[:: len(texts) // 20 + 1],  # if none is there, the sources are not
                "folders": [(way(path), *rest) for path, *rest in self._folders],
                "files": [(way(path), when, size) for _, when, path, size in ranked],
            }
        )
        with suppress(OSError):
            if place.read_text() == snapshot:
                return
        if texts:  # an index that is up to date may be in a folder that is read-only
            with suppress(DataError), text_file(place, [index]) as file:
                file.write(snapshot)


def _folders_in(sources: Iterable[Path]) -> Iterator[Folder]:
    for source in sources:
        for folder, inner, files in os.walk(source.resolve()):
            inner[:] = _of_sources(inner)
            with suppress(OSError):
                yield folder, os.stat(folder).st_mtime_ns, *_summed_up(inner + files)


def warn_of_changed_sources(archive: Archive) -> None:
    """For a look-up on an index, or on any file that was made from one."""
    *_, index = archive.chain()
    place = _place(index.path)
    try:
        snapshot = json.loads(place.read_bytes())
    except (OSError, ValueError):
        return
    if snapshot["digest"] != index.meta["digest"]:
        return
    if not any(os.path.exists(place.parent / path) for path in snapshot["signs"]):
        return
    comparison = _Comparison(place.parent)
    changed = comparison.folder(snapshot["folders"]) or comparison.file(snapshot["files"], index)
    if changed:
        from termtool.store.scratch import relative_path

        warn(
            f"{relative_path(place.parent / changed, Path())} has changed since {index.path} was "
            "made; to take that in, use `termtool run` or `termtool index` again"
        )


class _Comparison:
    """Each method finds a path that has changed, if it can within the time and the budget."""

    def __init__(self, base: Path) -> None:
        self._base, self._budget = str(base), _BUDGET
        self._deadline = time.monotonic() + _SECONDS

    def folder(self, folders: list[Folder]) -> str | None:
        for (name, _, count, crc), path, status in self._touched(folders):
            if status is None or count * _COST_OF_A_NAME > _BUDGET:  # here the time must decide
                return name
            with suppress(OSError):
                can_list = self._affords(count * _COST_OF_A_NAME)
                if can_list and _summed_up(os.listdir(path)) != (count, crc):
                    return name
        return None

    def file(self, files: list[File], index: Archive) -> str | None:
        names = {}  # by fingerprint
        for (name, _, size), path, status in self._touched(files):
            if status is None or status.st_size != size:
                return name
            if self._affords(max(size, _COST_OF_A_FILE)):
                from termtool.sources.files import fingerprint

                names[fingerprint(path)] = name
        names.pop(0, None)  # it is empty, or cannot be read
        if not names:
            return None
        new = np.setdiff1d(np.array([*names], np.uint64), index[schema.SOURCE_FINGERPRINTS])
        return names[int(new[0])] if len(new) else None

    def _affords(self, cost: int) -> bool:
        if cost > self._budget:
            return False
        self._budget -= cost
        return True

    def _touched(self, entries: list[Entry]) -> Iterator[tuple[Entry, str, os.stat_result | None]]:
        """Those with a new time, each with its full path, and its status unless it has gone."""
        for number, entry in enumerate(entries):
            if number >= _ALWAYS_TESTED and time.monotonic() > self._deadline:
                return
            path = os.path.join(self._base, entry[0])
            try:
                status = os.stat(path)
            except FileNotFoundError:
                yield entry, path, None
            except OSError:  # whoever looks up need not be allowed to see the sources
                continue
            else:
                if status.st_mtime_ns != entry[1]:
                    yield entry, path, status
