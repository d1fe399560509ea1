"""From the names of an index's files back to their paths, and so which files -o must spare.

A name such as war/a.txt is relative to a base: the source folder, --root or a zip archive. The
ledger beside the index has the bases. Inputs are known by their path or by their content, and
never by their name alone.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from termtool.base.errors import DataError, UsageError, plural
from termtool.base.messages import warn
from termtool.index import schema
from termtool.sources.files import SourceFile, fingerprint
from termtool.store.archive import Archive
from termtool.store.labels import Labels
from termtool.store.ledger import LEDGER, Ledger, keep_newer
from termtool.store.scratch import is_scratch, refuse_overwrite, relative_path


def record_sources(
    index: Path, sources: Sequence[Path], files: Sequence[SourceFile], tables: Sequence[str | Path]
) -> None:
    """Note what an index was made from, once it is written or found to be up to date."""
    bases: dict[str, None] = {}
    archives: dict[str, None] = {}
    pathless = []
    for file in files:
        if file.member is not None:
            archives[file.path] = None
        elif is_scratch(file.path):  # a pipe, or texts in memory
            pathless.append(index.with_name(file.name))
        else:
            bases[file.path.rsplit(os.sep, file.name.count("/") + 1)[0] + os.sep] = None
    Ledger(index.resolve().parent).record(
        index, sources=sources, bases=bases, archives=archives, files=tables, pathless=pathless
    )
    keep_newer(index, [*sources, *tables, *(file.path for file in files)])


def file_paths(archive: Archive) -> tuple[np.ndarray, list[str]]:
    """Each document's number among the files, and their paths from the working folder.

    A file in a zip archive has the archive's path. One that cannot be found keeps its name.
    """
    names = list(Labels(archive[schema.FILE_LABELS]))
    *_, first = archive.chain()  # an erased index has the files of its source
    ledger = Ledger(first.path.resolve().parent)
    bases = [relative_path(base, Path()) for base in ledger.paths(first.path, "bases")]
    zips = [relative_path(path, Path()) for path in ledger.paths(first.path, "archives")]

    def located(name: str) -> str | None:
        loose = (name if base == "." else f"{base}/{name}" for base in bases)
        holding = [path for path in zips if f"/{os.path.basename(path)}/" in f"/{name}"]
        packed = holding or (path for path in zips if name in members[path])
        return next(filter(os.path.exists, loose), None) or next(iter(packed), None)

    members = {path: _members(path) for path in zips}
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
    import zipfile

    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return set(archive.namelist())
    return set()


def protect(output: Path, stages: Iterable[Path]) -> None:
    """Refuse to replace one of these stage files, or anything that they were made from."""
    if output.name == LEDGER:
        raise UsageError(f"{output} is termtool's list of inputs; give -o another name")
    mark = fingerprint(output)
    for archive in _readable(stages):
        ledger = Ledger(archive.path.resolve().parent)
        is_input = ledger.has_read(output) or _is_where_a_source_was(output, archive, ledger)
        if not output.exists():
            if is_input:  # it has been deleted, and a result may replace a result
                ledger.free(output)
            continue
        refuse_overwrite(output, [archive.path])
        if mark and (is_input or mark in _fingerprints(archive)):
            raise UsageError(
                f"{output} is an input of {archive.path}; give -o another name, or delete it first"
            )


def _readable(paths: Iterable[Path]) -> Iterator[Archive]:
    for path in paths:
        with suppress(DataError):
            yield from Archive(path).chain()


def _is_where_a_source_was(output: Path, archive: Archive, ledger: Ledger) -> bool:
    places = {output.resolve(), output.parent.resolve() / output.name}  # it may be a link
    bases = ledger.paths(archive.path, "bases") if archive.kind == "index" else []
    names = {p.relative_to(base).as_posix() for base in bases for p in places if base in p.parents}
    is_named = bool(names) and not names.isdisjoint(Labels(archive[schema.FILE_LABELS]))
    return is_named and not ledger.is_free(output)


def _fingerprints(archive: Archive) -> list[int]:
    if archive.kind == "index":
        marks: list[int] = archive[schema.SOURCE_FINGERPRINTS].tolist()
        return marks
    table = archive.meta["options"].get("counts")
    return [int(table, 16)] if table else []
