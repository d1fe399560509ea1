"""Whether an index's sources have changed since it was made, at a cost that a look-up can bear.

Beside the index lies a snapshot of the times of its folders and of its newest files, which are the
likeliest to be edited. A folder's time shows that a file has come or gone. A time alone proves
nothing, since copying changes it, so a fingerprint of a file's bytes or a folder's names then
decides. `termtool run` uses none of this, and reads every byte.
"""

import heapq
import json
import os
import stat
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from termtool.base.errors import DataError
from termtool.base.messages import warn
from termtool.store.archive import Archive

_MOST_FOLDERS, _MOST_FILES = 500, 7_000
# The files that every look-up checks. The others are checked once any time is found to differ, as a
# folder's does when an editor saves a file by renaming it.
_ALWAYS = 1_200
_SECONDS = 0.1  # a local disk needs a tenth of this, but a network's may be far slower
# What a look-up spends to see if things with new times have changed, in bytes read.
_BUDGET, _COST_OF_A_FILE, _COST_OF_A_NAME = 8 << 20, 32 << 10, 1 << 10

# A path, its time and its fingerprint, whose upper half is a file's size or a folder's length.
Seen = tuple[str, int, int]


def _place(index: Path) -> Path:
    index = index.resolve()
    return index.with_name(f".termtool-seen-{index.stem}")


def _of_sources(names: Iterable[str]) -> list[str]:
    from termtool.sources.files import is_hidden_or_ours

    return sorted(name for name in names if not is_hidden_or_ours(name))


def _fingerprint_of_names(names: Iterable[str]) -> int:
    names = _of_sources(names)
    return len(names) << 32 | zlib.crc32(os.fsencode("/".join(names)))


class Snapshot:
    """The folders among some sources, and the files that are added."""

    def __init__(self, sources: Iterable[Path]) -> None:
        self.newest = 0  # the latest time of any file
        self._files: list[tuple[bool, int, str]] = []  # a heap of those most worth watching
        self._folders = list(islice(_folders_in(sources), _MOST_FOLDERS))

    def add(self, path: str, status: os.stat_result, is_table: bool) -> None:
        self.newest = max(self.newest, status.st_mtime_ns)
        push = heapq.heappush if len(self._files) < _MOST_FILES else heapq.heappushpop
        push(self._files, (is_table, status.st_mtime_ns, path))

    def write(self, index: Path, fingerprints: Mapping[str, int]) -> None:
        from termtool.store.scratch import relative_path, text_file

        place, ranked = _place(index), sorted(self._files, reverse=True)
        seen = self._folders + [(path, when, fingerprints[path]) for _, when, path in ranked]
        folders = {os.path.dirname(path) for path, _, _ in seen}
        ways = {folder: relative_path(Path(folder), place.parent) for folder in folders}

        def way(path: str) -> str:
            folder, name = os.path.split(path)
            return f"{ways[folder]}/{name}"

        texts = [way(path) for is_table, _, path in ranked if not is_table]
        listed, cut = [(way(path), *rest) for path, *rest in seen], len(self._folders) + _ALWAYS
        head = {
            "digest": Archive(index).meta["digest"],
            "signs": texts[:: len(texts) // 20 + 1],  # if none is there, the sources are not
            "seen": listed[:cut],
        }
        snapshot = f"{json.dumps(head)}\n{json.dumps(listed[cut:])}"
        with suppress(OSError):
            if place.read_text() == snapshot:
                return
        if texts:  # an index that is up to date may be in a folder that is read-only
            with suppress(DataError), text_file(place, [index]) as file:
                file.write(snapshot)


def _folders_in(sources: Iterable[Path]) -> Iterator[Seen]:
    for source in sources:
        for folder, inner, files in os.walk(source.resolve()):
            inner[:] = _of_sources(inner)
            with suppress(OSError):
                yield folder, os.stat(folder).st_mtime_ns, _fingerprint_of_names(inner + files)


def warn_of_changed_sources(archive: Archive) -> None:
    """For a look-up on an index, or on any file that was made from one."""
    *_, index = archive.chain()
    place = _place(index.path)
    try:
        head, _, others = place.read_bytes().partition(b"\n")
        snapshot = json.loads(head)
        is_its_own = snapshot["digest"] == index.meta["digest"]
        if not (is_its_own and any((place.parent / sign).exists() for sign in snapshot["signs"])):
            return
        changed = _first_changed(str(place.parent), snapshot["seen"], others)
    except (OSError, ValueError, KeyError, TypeError):  # it is missing or damaged
        return
    if changed:
        from termtool.store.scratch import relative_path

        warn(
            f"{relative_path(Path(changed), Path())} has changed since {index.path} was made; "
            "to take that in, use `termtool run` or `termtool index` again"
        )


def _first_changed(base: str, seen: list[Seen], others: bytes) -> str | None:
    """A path that has changed, if one is found within the time and the budget.

    The `others` are JSON, which is read only if they are needed.
    """
    budget, deadline = _BUDGET, time.monotonic() + _SECONDS
    for number, (name, when, earlier) in enumerate(seen, 1):
        if number % 200 == 0 and time.monotonic() > deadline:
            break
        path = os.path.join(base, name)  # on Windows, a file on another drive is named in full
        try:
            status = os.stat(path)
            if status.st_mtime_ns == when:
                continue
            if others:
                seen += json.loads(others)
                others = b""
            if stat.S_ISDIR(status.st_mode):
                cost = (earlier >> 32) * _COST_OF_A_NAME
                is_changed = cost > _BUDGET  # it is too long to list, so its time must decide
            else:
                cost = max(status.st_size, _COST_OF_A_FILE)
                is_changed = status.st_size % 2**32 != earlier >> 32
            if not is_changed and cost <= budget:
                budget -= cost
                is_changed = _fingerprint(path, status) not in (earlier, None)
        except (FileNotFoundError, NotADirectoryError):
            return path
        except OSError:  # whoever looks up need not be allowed to see the sources
            continue
        if is_changed:
            return path
    return None


def _fingerprint(path: str, status: os.stat_result) -> int | None:
    from termtool.sources.files import fingerprint

    if stat.S_ISDIR(status.st_mode):
        return _fingerprint_of_names(os.listdir(path))
    return fingerprint(path) or None  # it cannot be read
