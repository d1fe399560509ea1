"""The sheets of an .xlsx, .xls or .ods file, as rows of text."""

import datetime
import io
import posixpath
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from termtool.base.errors import DataError, TermtoolError, missing_extra
from termtool.base.limits import MAX_DOCUMENT_BYTES, MAX_EMPTY_CELLS
from termtool.base.messages import warn
from termtool.sources.files import check_expansion
from termtool.sources.skips import Unusable

ZIP_MARK, OLE_MARK = b"PK\3\4", b"\xd0\xcf\x11\xe0"  # how .xlsx and .ods start, and how .xls does
_SPARSEST = 100  # beyond MAX_EMPTY_CELLS, a sheet may span so many cells for each filled one
# The library deprecates its default, but its last release for Python 3.10 has no such option.
_NO_MERGED_RANGES = {"load_merged_cells": False} if sys.version_info >= (3, 11) else {}
_MIDNIGHT = datetime.time()  # what the library makes of the day numbers below 1
_DAMAGED = "a workbook that is damaged or has a password; open it and export it as CSV"
# A cell of an .xlsx sheet that holds something, and is not merely formatted.
_FILLED_CELL = re.compile(rb"""c [^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>(?!</)""")
_PIECE = 1 << 20


class Workbook:
    def __init__(self, data: bytes, name: str) -> None:
        try:
            import python_calamine as calamine
        except ImportError:
            reason = str(missing_extra("documents", "reading a workbook"))
            raise Unusable(f"{name}: {reason}", reason) from None
        self._name = name
        self._warned = False
        self._xlsx: zipfile.ZipFile | None = None
        with self._reading():
            if data.startswith(ZIP_MARK):
                archive = zipfile.ZipFile(io.BytesIO(data))
                check_expansion(name, len(data), sum(each.file_size for each in archive.infolist()))
                if "content.xml" in archive.NameToInfo:  # all sheets of an .ods are loaded at once
                    for sheet_name, extent in _ods_extents(archive):
                        self._check_extent(sheet_name, extent)
                else:
                    self._xlsx = archive
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
            self.sheets = [
                sheet.name
                for sheet in self._book.sheets_metadata
                if sheet.visible == calamine.SheetVisibleEnum.Visible
                and sheet.typ == calamine.SheetTypeEnum.WorkSheet
            ]

    def rows(self, sheet_name: str) -> Iterator[tuple[int, list[str]]]:
        """Each row's number as the spreadsheet shows it, and its cells."""
        with self._reading():
            if self._xlsx:
                self._check_extent(sheet_name, _xlsx_extent(self._xlsx, sheet_name))
            sheet = self._book.get_sheet_by_name(sheet_name, **_NO_MERGED_RANGES)
        size = 0
        for number, values in enumerate(sheet.iter_rows() if sheet.start else (), 1):
            cells = [value if isinstance(value, str) else _as_text(value) for value in values]
            if _MIDNIGHT in values and not self._warned:
                self._warned = True
                warn(
                    f"{self._name}, line {number}: a cell reads as 00:00:00, as dates before 1900 "
                    "do; if it is one, export the sheet as CSV, with dates as YYYY-MM-DD"
                )
            size += sum(map(len, cells))  # many cells may share one stored string
            if size > MAX_DOCUMENT_BYTES:
                raise DataError(
                    f"{self._name} is over the limit of {MAX_DOCUMENT_BYTES >> 20} MiB of text "
                    "for a sheet; export it as CSV"
                )
            yield number, [cell.replace("\r\n", "\n") for cell in cells]

    def _check_extent(self, sheet_name: str, extent: "_Extent") -> None:
        """The library holds every cell between the first and the last that is filled."""
        area = (extent.bottom - extent.top + 1) * extent.right
        if area > max(MAX_EMPTY_CELLS, _SPARSEST * extent.filled):
            reason = (
                f"the sheet {sheet_name} is almost empty, but reaches row {extent.bottom:,} "
                f"and column {extent.right:,}, which makes {area:,} cells; "
                "delete what has strayed there, or copy the table to a new workbook"
            )
            raise Unusable(f"{self._name}: {reason}", reason)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (TermtoolError, KeyboardInterrupt, SystemExit, MemoryError):
            raise
        except BaseException as error:  # a panic in the library's Rust code is no Exception
            raise Unusable(f"{self._name} is {_DAMAGED} ({error})", _DAMAGED) from None


def _as_text(value: Any) -> str:
    """As a user would type it: 1900, not 1900.0; dates as YYYY-MM-DD."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):  # spreadsheets show 15 digits
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value)


@dataclass
class _Extent:
    """Rows and columns count from 1."""

    filled: int = 0
    top: int = 0
    bottom: int = 0
    right: int = 0

    def add(self, row: int, column: int, count: int = 1) -> None:
        """A block of so many cells, by its last. Rows come in order."""
        self.filled += count
        self.top = self.top or row
        self.bottom, self.right = max(self.bottom, row), max(self.right, column)


def _xlsx_extent(archive: zipfile.ZipFile, sheet: str) -> _Extent:
    extent, rest = _Extent(), b""
    columns: dict[bytes, int] = {}
    if part := _part_of(archive, sheet):
        with archive.open(part) as file:
            while piece := file.read(_PIECE):
                whole, _, rest = (rest + piece).rpartition(b"row>")
                for letters, row in _FILLED_CELL.findall(whole):
                    if letters not in columns:
                        columns[letters] = sum(
                            (letter - ord("@")) * 26**n for n, letter in enumerate(letters[::-1])
                        )
                    extent.add(int(row), columns[letters])
    return extent


def _part_of(archive: zipfile.ZipFile, sheet: str) -> str | None:
    """The member of the archive that holds this sheet."""

    def elements(part: str) -> list[dict[str, str]]:
        tree = ElementTree.fromstring(archive.read(part) if part in archive.NameToInfo else "<a/>")
        return [{key.rpartition("}")[2]: value for key, value in e.items()} for e in tree.iter()]

    links = {each.get("id") for each in elements("xl/workbook.xml") if each.get("name") == sheet}
    for link in elements("xl/_rels/workbook.xml.rels"):
        part = posixpath.normpath(posixpath.join("/xl", link.get("Target", ""))).lstrip("/")
        if link.get("Id") in links and part in archive.NameToInfo:
            return part
    return None


def _ods_extents(archive: zipfile.ZipFile) -> list[tuple[str, _Extent]]:
    """Each sheet's name and extent. One element may stand for many equal rows or cells."""
    sheets: list[tuple[str, _Extent]] = []
    row = column = rows = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, rows
        if name == "table:table":
            sheets.append((attributes.get("table:name", ""), _Extent()))
            row = 0
        elif name == "table:table-row":
            rows = int(attributes.get("table:number-rows-repeated", 1))
            row, column = row + rows, 0
        elif name.endswith("table-cell"):
            column += (columns := int(attributes.get("table:number-columns-repeated", 1)))
            if "office:value-type" in attributes:
                sheets[-1][1].add(row, column, rows * columns)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with archive.open("content.xml") as file:
        parser.ParseFile(file)
    return sheets
