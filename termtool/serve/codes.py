"""Sets of coded hits, each a CSV file that --from reads and that a person may edit meanwhile.

A spreadsheet saves the rows that it opened, and so would undo every code given since. Each change
therefore raises the column `revision`, and is written in a journal. A file that comes back with an
older revision gets the later changes again.
"""

import json
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from filelock import FileLock

from termtool.base.errors import DataError, TermtoolError, UsageError, listing
from termtool.base.limits import MAX_CODED_LINES
from termtool.index.index import Index
from termtool.questions.formats import csv_lines
from termtool.questions.lines.coded import HitTable
from termtool.questions.lines.concordance import Concordance
from termtool.sources.delimited import Row
from termtool.sources.fields import field_name
from termtool.store.scratch import text_file

JOURNAL = ".termtool-codes"  # it also tells `index` that the folder's tables are no texts
_COLUMNS = ("doc", "file", "line", "start", "end", "left", "centre", "right")
_SETTLED_SECONDS = 1  # until then, another program may still be writing a file

Cells = dict[str, str]  # one row, by the names of its columns
Place = tuple[object, ...]


class Conflict(DataError):
    """A line has another code than the page showed."""

    def __init__(self, code: str | None) -> None:
        state = "was dropped" if code is None else f"has the code {code or '(none)'}"
        super().__init__(f"meanwhile this line {state}; press the key again to change that")
        self.code = code


@dataclass(frozen=True)
class Change:
    """A line of the journal. The code None means that the hit is not in the set."""

    set: str
    revision: int
    was: str | None
    code: str | None
    row: Cells


class Sheet:
    """One set's rows, with every column that a person has added."""

    def __init__(self, table: HitTable, index: Index) -> None:
        self._index = index
        self._headings = {field_name(each) or str(n): each for n, each in enumerate(table.header)}
        if len(self._headings) < len(table.header):
            raise DataError(f"{table.name} has two columns of one name; rename one of them")
        self.rows = [dict(zip(self._headings, row.cells, strict=True)) for row in table.rows]
        self._at: dict[Place, list[Cells]] = {}
        for row, place in zip(self.rows, table.places(index), strict=True):
            self._at.setdefault(place or _as_written(row), []).append(row)
        revisions = [int(cell) for cell in table.column("revision") if cell.isdecimal()]
        self.revision = max(revisions, default=None)

    @property
    def codes(self) -> list[str]:
        return [row.get("code", "") for row in self.rows]

    def places_of(self, rows: list[Cells]) -> list[Place]:
        """Where these rows' hits are today. Those that are lost go by their cells."""
        places = _table_of(rows).places(self._index)
        return [place or _as_written(row) for row, place in zip(rows, places, strict=True)]

    def code(self, place: Place) -> str | None:
        return self._at[place][0].get("code", "") if place in self._at else None

    def row(self, place: Place) -> Cells | None:
        return dict(self._at[place][0]) if place in self._at else None

    def put(self, place: Place, row: Cells, code: str | None) -> None:
        if code is None:
            dropped = list(map(id, self._at.pop(place, ())))
            self.rows = [each for each in self.rows if id(each) not in dropped]
            return
        if place not in self._at:
            self._at[place] = [dict(row)]
            self.rows += self._at[place]
        for each in self._at[place]:
            each["code"] = code

    def redo(self, changes: list[Change]) -> None:
        """Make again the changes that this file was saved without. Its own edits stay too."""
        latest: dict[Place, tuple[Change, Change]] = {}  # the first and the last of each hit
        for change, place in zip(changes, self.places_of([c.row for c in changes]), strict=True):
            latest[place] = latest.get(place, (change,))[0], change
        for place, (first, last) in latest.items():
            present = self.code(place)
            if self.revision is None:  # nothing tells which is newer, so only gaps are filled
                if present == "" and last.code:
                    self.put(place, last.row, last.code)
                continue
            if present and present not in (first.was, last.code):  # it was edited in both
                if last.code is None:
                    continue
                self._at[place][0]["code_in_spreadsheet"] = present
            self.put(place, last.row, last.code)

    def lines(self, revision: int) -> Iterator[str]:
        added = (name for row in self.rows for name in row)
        names = list(dict.fromkeys([*self._headings, "code", "revision", *added]))
        rows = (row | {"revision": str(revision)} for row in self.rows)
        header = [self._headings.get(name, name) for name in names]
        return csv_lines([header, *([row.get(name, "") for name in names] for row in rows)])


def _as_written(row: Cells) -> Place:
    return row["doc"], row["start"], row["end"]


def _table_of(rows: Iterable[Cells]) -> HitTable:
    cells = ([row.get(name, "") for name in _COLUMNS] for row in rows)
    return HitTable("the set", list(_COLUMNS), [Row(*each) for each in enumerate(cells, 2)])


def cells_of(line: Any) -> Cells:
    """A line of a concordance as a row of a set."""
    return {name: str(getattr(line, name)) for name in _COLUMNS}


def name_for(words: list[str]) -> str:
    """The name of the set for a question: kwic king gives kwic-king."""
    plain = "-".join(words)
    name = "-".join(re.findall(r"[^\W_]+", plain.lower()))[:40].strip("-")
    is_exact = name.split("-") == words
    return name if is_exact else f"{name}-{sha256(json.dumps(words).encode()).hexdigest()[:6]}"


class Codes:
    """The folder of --codes. It is made when the first code is saved."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._seen: dict[str, int] = {}  # when each file was last written, as far as we know

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.csv"))

    def path(self, name: str) -> Path:
        if name not in (names := self.names()):
            raise UsageError(
                f"from takes the name of a set of codes: {listing(names) or 'none yet'}"
            )
        return self.folder / f"{name}.csv"

    def sheet(self, name: str, index: Index) -> Sheet | None:
        return Sheet(HitTable.read(self.path(name)), index) if name in self.names() else None

    def in_order_of_use(self, name: str) -> list[str]:
        return list(dict.fromkeys(each.code for each in self._changes(name) if each.code))

    def claim(self) -> None:
        """Mark the folder as one of codes, unless that would hide other tables from `index`."""
        if (self.folder / JOURNAL).exists():
            return
        for name in self.names():
            try:
                HitTable.read(self.path(name))
            except DataError:
                raise UsageError(
                    f"{self.path(name)} is no table of hits, so its folder is not one for codes; "
                    "start `termtool serve` with --codes and another folder"
                ) from None
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / JOURNAL).touch(0o600)

    def change(
        self, name: str, lines: Concordance, number: int, was: str | None, code: str | None
    ) -> Sheet:
        """Give a line a code, or drop it. A new set starts with all the lines."""
        index, is_new = lines.hits.index, name not in self.names()
        if is_new and len(lines) > MAX_CODED_LINES:
            raise UsageError(
                f"a set has a limit of {MAX_CODED_LINES:,} lines, and these are {len(lines):,}; "
                "take a sample, and code that"
            )
        self.claim()
        with self._editing(name, index, map(cells_of, lines)) as (sheet, changes):
            row = cells_of(lines[number])
            (place,) = sheet.places_of([row])
            if sheet.code(place) not in (was, code):
                raise Conflict(sheet.code(place))
            if sheet.row(place) is None:  # it comes back with the notes that it had
                earlier = [each.row for each in changes if each.code is None]
                row = dict(zip(sheet.places_of(earlier), earlier, strict=True)).get(place, row)
            revision = max([sheet.revision or 0, *(each.revision for each in changes)]) + 1
            changes.append(Change(name, revision, sheet.code(place), code, sheet.row(place) or row))
            sheet.put(place, row, code)
        return sheet

    def restore(self, index: Callable[[], Index]) -> None:
        """Give the later codes back to each file that another program has saved."""
        for name in self.names() if (self.folder / JOURNAL).exists() else ():
            with suppress(TermtoolError, OSError):  # the page says what is wrong with it
                saved = self.path(name).stat()
                is_settled = abs(time.time() - saved.st_mtime) > _SETTLED_SECONDS
                if self._seen.get(name) != saved.st_mtime_ns and is_settled:
                    self._seen[name] = saved.st_mtime_ns
                    with self._editing(name, index(), ()):
                        pass

    def _changes(self, name: str) -> list[Change]:
        found = []
        with suppress(FileNotFoundError), open(self.folder / JOURNAL, "rb") as journal:
            for line in journal:
                with suppress(ValueError, TypeError):  # a kill can cut a line short
                    found.append(Change(**json.loads(line)))
        return [each for each in found if each.set == name]

    @contextmanager
    def _editing(
        self, name: str, index: Index, first_rows: Iterable[Cells]
    ) -> Iterator[tuple[Sheet, list[Change]]]:
        """The set with all its changes. One that the block appends is on disk when that ends."""
        path = self.folder / f"{name}.csv"
        with FileLock(self.folder / f"{JOURNAL}.lock", timeout=30):
            before, changes = _written_at(path), self._changes(name)
            sheet = Sheet(HitTable.read(path) if before else _table_of(first_rows), index)
            later = [each for each in changes if before and each.revision > (sheet.revision or 0)]
            known, as_read = len(changes), list(sheet.lines(0))
            sheet.redo(later)
            yield sheet, changes
            if len(changes) == known and list(sheet.lines(0)) == as_read:
                return
            with text_file(path, [index.archive.path]) as file:
                file.writelines(sheet.lines(changes[-1].revision))
                if _written_at(path) != before:
                    raise DataError(f"another program is saving {path}; try again")
            with open(self.folder / JOURNAL, "a", encoding="utf-8") as journal:
                journal.writelines(f"\n{json.dumps(asdict(each))}" for each in changes[known:])
                journal.flush()
                os.fsync(journal.fileno())


def _written_at(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None
