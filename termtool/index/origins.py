"""From the names of an index's files back to their paths, and so which files -o must spare.

A name such as war/a.txt is relative to a base: the source folder, --root or an archive. The
ledger beside the index has the bases.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from termtool.base.errors import DataError, UsageError, plural
from termtool.base.messages import warn
from termtool.index import schema
from termtool.index.freshness import Snapshot
from termtool.sources.files import ARCHIVE_ERRORS, SourceFile, fingerprint
from termtool.store.archive import Archive
from termtool.store.labels import Labels
from termtool.store.ledger import LEDGER, Ledger, keep_newer
from termtool.store.privacy import Readers
from termtool.store.scratch import is_scratch, refuse_overwrite, relative_path, temporary_folder

_INPUT_ROLES = "sources", "archives", "tables", "files", "arguments", "config"


class Origins:
    """The sources of an index as they are now, before they are read."""

    def __init__(
        self,
        index: Path,
        sources: Sequence[Path],
        files: Sequence[SourceFile],
        tables: Sequence[str | Path],
    ) -> None:
        bases: dict[str, None] = {}
        archives: dict[str, None] = {}
        pathless, paths = [], dict.fromkeys(map(str, tables), True)  # whether each is a table
        for file in files:
            if is_scratch(file.path):  # a pipe, or texts in memory
                pathless.append(index.with_name(file.name))
                continue
            paths[file.path] = False
            if file.member is not None:
                archives[file.path] = None
            else:
                bases[file.path.rsplit(os.sep, file.name.count("/") + 1)[0] + os.sep] = None
        self._index = index
        self._roles: dict[str, Iterable[str | Path]] = {"sources": sources, "tables": tables}
        self._roles.update(bases=bases, archives=archives, pathless=pathless)
        readers, self._snapshot = Readers(index), Snapshot(sources)
        for path, is_table in paths.items():
            with suppress(OSError):  # its reader will say so
                self._snapshot.add(path, readers.add(path), is_table)
        self.mode = readers.mode  # of a new index

    def record(self, fingerprints: Mapping[str, int]) -> None:
        """Note them beside the index, once that is written or found to be up to date."""
        Ledger(self._index.resolve().parent).record(self._index, **self._roles)
        self._snapshot.write(self._index, fingerprints)
        keep_newer(self._index, self._roles["sources"], self._snapshot.newest)


def file_paths(archive: Archive) -> tuple[np.ndarray, list[str]]:
    """Each document's number among the files, and their paths from the working folder.

    A file in an archive has the archive's path. One that cannot be found keeps its name.
    """
    names = list(Labels(archive[schema.FILE_LABELS]))
    *_, first = archive.chain()  # an erased index has the files of its source
    ledger = Ledger(first.path.resolve().parent)
    bases = [relative_path(base, Path()) for base in ledger.paths(first.path, "bases")]
    archives = [relative_path(path, Path()) for path in ledger.paths(first.path, "archives")]
    members = cache(_members)

    def located(name: str) -> str | None:
        loose = (name if base == "." else f"{base}/{name}" for base in bases)
        holding = [path for path in archives if f"/{os.path.basename(path)}/" in f"/{name}"]
        packed = holding or (path for path in archives if name in members(path))
        return next(filter(os.path.exists, loose), None) or next(iter(packed), None)

    paths = list(map(located, names))
    used = np.flatnonzero(np.bincount(archive[schema.DOC_FILES])).tolist()  # some were skipped
    unplaced = sum(paths[number] is None for number in used)
    lost = unplaced - len(ledger.paths(first.path, "pathless"))
    if lost > 0 and first.path.exists():
        warn(
            f"`file` is only a name for {plural(lost, 'file')} whose place {first.path} does not "
            "know; `termtool run` or `termtool index` records where the sources are now"
        )
    return archive[schema.DOC_FILES], [p or name for p, name in zip(paths, names, strict=True)]


def _members(path: str) -> set[str]:
    from termtool.sources.archives import members_of

    names = set()

    def is_wanted(parts: tuple[str, ...]) -> bool:
        names.add("/".join(parts))
        return False  # so nothing is unpacked

    with suppress(DataError, *ARCHIVE_ERRORS), temporary_folder() as scratch:
        members_of(path, is_wanted, scratch)
    return names


def protect(output: Path, stages: Iterable[Path]) -> None:
    """Refuse to replace one of these stage files, or a file that is an input of one of them."""
    if output.name == LEDGER:
        raise UsageError(f"{output} is termtool's list of inputs; give -o another name")
    mark = fingerprint(output)
    if not mark:  # it does not exist, or is empty
        return
    for archive in _readable(stages):
        refuse_overwrite(output, [archive.path])
        if _is_listed(output, archive) or mark in _fingerprints(archive):
            raise UsageError(
                f"{output} is an input of {archive.path}; give -o another name, or delete it first"
            )


def _readable(paths: Iterable[Path]) -> Iterator[Archive]:
    for path in paths:
        with suppress(DataError):
            yield from Archive(path, stale_ok=True).chain()


def _is_listed(output: Path, archive: Archive) -> bool:
    """Whether the ledger has an input at this path, which may have been edited since."""
    ledger = Ledger(archive.path.resolve().parent)
    if output.resolve() in ledger.paths(archive.path, *_INPUT_ROLES):
        return True
    places = {output.resolve(), output.parent.resolve() / output.name}  # it may be a link
    bases = ledger.paths(archive.path, "bases") if archive.kind == "index" else []
    names = {p.relative_to(base).as_posix() for base in bases for p in places if base in p.parents}
    return bool(names) and not names.isdisjoint(Labels(archive[schema.FILE_LABELS]))


def _fingerprints(archive: Archive) -> list[int]:
    """By these an input is known even if it has moved, or the ledger is lost."""
    if archive.kind == "index":
        marks: list[int] = archive[schema.SOURCE_FINGERPRINTS].tolist()
        return marks
    table = archive.meta["options"].get("counts")
    return [int(table, 16)] if table else []
