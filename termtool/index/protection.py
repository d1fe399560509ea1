"""Keeping an output from replacing a file that the user wrote and a stage read.

Stage files record no paths, so that their bytes do not depend on where the sources lie. Such a
file is known in three other ways: an index has the ids and fingerprints of its sources; the
command line lists a stage's other inputs in a note beside its output; and where there is no note,
a table or a list still gives itself away by its first lines.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from termtool.base.errors import DataError, UsageError
from termtool.index import schema
from termtool.sources.decoding import decode
from termtool.sources.files import fingerprint
from termtool.store.archive import Archive
from termtool.store.labels import Labels
from termtool.store.scratch import refuse_overwrite, relative_path

_NOTE = ".termtool-inputs"
_ONLY_READ = (".yaml", ".yml", ".zip", ".xlsx")  # no command writes these formats
_FIRST_LINES = 5  # a title or a comment may stand above a header
_FIRST_BYTES = 1 << 20


def note_inputs(folder: Path, paths: Iterable[Path]) -> None:
    """Remember that a stage which writes in this folder reads these files."""
    known = (".npz", *_ONLY_READ)  # by their extension
    files = [path for path in paths if path.is_file() and path.suffix.lower() not in known]
    names = {relative_path(path, folder) for path in files} - set(_noted(folder))
    if names:
        with (
            suppress(OSError),  # an up-to-date stage may be in a folder that is read-only
            open(folder / _NOTE, "a", encoding="utf-8", errors="surrogateescape") as note,
        ):
            note.writelines(f"{name}\n" for name in sorted(names))


def _noted(folder: Path) -> list[str]:
    try:
        return (folder / _NOTE).read_text("utf-8", "surrogateescape").splitlines()
    except OSError:
        return []


def protect_inputs(output: Path, used: Path) -> None:
    """Refuse to replace the stage file in use, or anything that it was made from."""
    if output.is_file():
        _refuse_sources(output, list(Archive(used).chain()))


def protect_project(output: Path, used: Iterable[Path], folder: Path) -> None:
    """The same for every stage file in `folder` too, and for inputs that have been edited."""
    if not output.is_file() or not output.stat().st_size:
        return
    if output.suffix.lower() in _ONLY_READ:
        raise _refusal(output, "of a kind that termtool reads and never writes")
    archives = list(_readable([*used, *folder.glob("*.npz")]))
    _refuse_sources(output, archives)
    _refuse_noted(output, folder)
    lines = _first_cells(output)
    for archive in archives:
        taken = _taken_from_tables(archive)
        if any(_is_made_of(cells, taken) for cells in lines):
            raise _refusal(output, f"like a table or a list that {archive.path} was made from")


def _readable(paths: Iterable[Path]) -> Iterator[Archive]:
    for path in paths:
        with suppress(DataError):
            yield from Archive(path).chain()


def _refuse_sources(output: Path, archives: list[Archive]) -> None:
    mark, path = fingerprint(output), output.resolve().as_posix()
    for archive in archives:
        refuse_overwrite(output, [archive.path])
        is_source = archive.meta["options"].get("counts") == f"{mark:x}"
        if archive.kind == "index" and mark:
            is_source = bool((archive[schema.SOURCE_FINGERPRINTS] == np.uint64(mark)).any()) or any(
                path.endswith(f"/{name}") for name in Labels(archive[schema.FILE_LABELS])
            )
        if is_source:
            raise UsageError(f"{output} is a source of {archive.path}; give -o another name")
    for folder in {archive.path.parent for archive in archives}:
        _refuse_noted(output, folder)


def _refuse_noted(output: Path, folder: Path) -> None:
    for name in _noted(folder):
        with suppress(OSError):
            if output.samefile(folder / name):
                raise _refusal(output, f"an input of a stage in {folder}")


def _refusal(output: Path, what: str) -> UsageError:
    return UsageError(f"{output} is {what}; give -o another name, or delete it first")


def _first_cells(path: Path) -> list[list[str]]:
    """The cells of a file's first lines, if it is text."""
    try:
        with open(path, "rb") as file:
            lines = decode(file.read(_FIRST_BYTES))[0].splitlines()[:_FIRST_LINES]
    except (DataError, OSError):
        return []
    return [[key for cell in re.split("[,;\t]", line) if (key := _key(cell))] for line in lines]


def _key(cell: str) -> str:
    """A cell as it is compared: ' "Texts/A.txt" ' gives a.txt."""
    return re.split(r"[/\\]", cell.strip().strip('"'))[-1].casefold()


def _taken_from_tables(archive: Archive) -> set[str]:
    """What a stage may have from the first lines of a table or a list: its names and words."""
    options = archive.meta["options"]
    taken = list(options.get("stop_words") or ())
    if archive.kind == "index":
        taken += Labels(archive[schema.FILE_LABELS])
        taken += Labels(archive[schema.FIELD_LABELS]) if options["metadata"] else ()
    elif archive.kind == "tfidf" and options.get("counts"):
        taken += Labels(archive["col_labels"])
    return set(map(_key, taken))


def _is_made_of(cells: list[str], taken: set[str]) -> bool:
    """No line of results is: its header has other names, and each of its rows has a figure."""
    others = [cell for cell in cells if cell not in taken]
    return 2 * len(others) < len(cells) and not any(cell[-1].isdigit() for cell in others)
