"""How far the filled cells of a sheet reach, found without loading it."""

import posixpath
import re
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

# A cell of an .xlsx sheet that holds something, and is not merely formatted.
_FILLED_CELL = re.compile(rb"""c [^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>(?!</)""")
_PIECE = 1 << 20


@dataclass
class Extent:
    """Cells are (row, column), from 1."""

    filled: int = 0
    top: int = 0
    lowest: tuple[int, int] = (0, 0)
    rightmost: tuple[int, int] = (0, 0)

    def add(self, row: int, column: int, count: int = 1) -> None:
        """A block of so many cells, by its last. Rows come in order."""
        self.filled += count
        self.top = self.top or row
        self.lowest = max(self.lowest, (row, column))
        if column >= self.rightmost[1]:
            self.rightmost = row, column

    @property
    def area(self) -> int:
        return (self.lowest[0] - self.top + 1) * self.rightmost[1]

    @property
    def farthest(self) -> list[str]:
        """The names of the lowest cell and of the rightmost, such as CL70."""
        cells = dict.fromkeys((self.lowest, self.rightmost))
        return [f"{_letters(column)}{row}" for row, column in cells]


def _letters(column: int) -> str:
    """28 gives AB."""
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


def xlsx_extent(archive: ZipFile, sheet: str) -> Extent:
    extent, rest = Extent(), b""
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


def _part_of(archive: ZipFile, sheet: str) -> str | None:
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


def ods_extents(archive: ZipFile) -> list[tuple[str, Extent]]:
    """Each sheet's name and extent. One element may stand for many equal rows or cells."""
    sheets: list[tuple[str, Extent]] = []
    row = column = rows = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, rows
        if name == "table:table":
            sheets.append((attributes.get("table:name", ""), Extent()))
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
