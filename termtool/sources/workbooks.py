"""The sheets of an .xlsx, .xls or .ods file, as rows of text."""

import datetime
import io
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from termtool.base.errors import DataError, TermtoolError, missing_extra
from termtool.base.limits import MAX_DOCUMENT_BYTES, MAX_EMPTY_CELLS
from termtool.base.messages import warn
from termtool.sources.files import check_expansion
from termtool.sources.sheet_extents import Extent, ods_extents, xlsx_extent
from termtool.sources.skips import Unusable

ZIP_MARK, OLE_MARK = b"PK\3\4", b"\xd0\xcf\x11\xe0"  # how .xlsx and .ods start, and how .xls does
_SPARSEST = 100  # beyond MAX_EMPTY_CELLS, a sheet may span so many cells for each filled one
# The library deprecates its default, but its last release for Python 3.10 has no such option.
_NO_MERGED_RANGES = {"load_merged_cells": False} if sys.version_info >= (3, 11) else {}
_MIDNIGHT = datetime.time()  # what the library makes of the day numbers below 1
_DAMAGED = "a workbook that is damaged or has a password; open it and export it as CSV"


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
                    for sheet_name, extent in ods_extents(archive):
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
                self._check_extent(sheet_name, xlsx_extent(self._xlsx, sheet_name))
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

    def _check_extent(self, sheet_name: str, extent: Extent) -> None:
        """The library holds every cell between the first and the last that is filled."""
        if extent.area > max(MAX_EMPTY_CELLS, _SPARSEST * extent.filled):
            reason = (
                f"the sheet {sheet_name} is almost empty, but reaches as far as "
                f"{' and '.join(extent.farthest)}, which makes {extent.area:,} cells; "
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
