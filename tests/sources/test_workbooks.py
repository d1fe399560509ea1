import io
import random
import sys
import zipfile
from pathlib import Path

import pytest
from conftest import write_files
from indexed import field, lines, texts
from made_files import zipped

from termtool.base.errors import DataError, TermtoolWarning
from termtool.questions.search.query_files import read_queries
from termtool.questions.similar.word_pairs import read_pairs
from termtool.vectors.counting.count_table import read_counts, read_frequencies

pytest.importorskip("python_calamine", reason="wine 8 cannot load it", exc_type=ImportError)

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STYLES = '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>'


class Day(int):
    """A date, as a spreadsheet counts it from the end of 1899."""


def cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
    return f'<c r="{place}" s="{int(isinstance(value, Day))}"><v>{value}</v></c>'


def xlsx(padding=0, **sheets):
    """A workbook whose rows start at B2."""
    members = {"xl/styles.xml": STYLES + " " * padding}
    for name, rows in sheets.items():
        cells = "".join(
            f'<row r="{n}">'
            + "".join(cell(f"{c}{n}", value) for c, value in zip("BCDEF", row, strict=False))
            + "</row>"
            for n, row in enumerate(rows, 2)
        )
        members[f"xl/{name}.xml"] = f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    members["xl/workbook.xml"] = (
        f'<workbook xmlns:r="{OFFICE}"><sheets>{listed}</sheets></workbook>'
    )
    for path, kind, targets in (
        ("_rels/.rels", "officeDocument", ["xl/workbook"]),
        ("xl/_rels/workbook.xml.rels", "worksheet", sheets),
    ):
        links = (
            f'<Relationship Id="{t}" Type="{OFFICE}/{kind}" Target="{t}.xml"/>' for t in targets
        )
        members[path] = f"<Relationships>{''.join(links)}</Relationships>"
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def saved(*rows):
    Path("t.xlsx").write_bytes(xlsx(data=rows))
    return "t.xlsx"


def test_rows_are_documents_with_cells_as_a_user_would_type_them(tt):
    rows = [
        ["Tales"],
        [],
        ["ID", "Text", "Day", "Mark"],
        [7, "red", Day(43905), 0.1 + 0.2],
        [8, "jay"],
    ]
    err = tt.index({"a.xlsx": xlsx(about=[["Read", "me"]], empty=[], tales=rows)}).err
    assert texts() == {"7": "red", "8": "jay"} and lines() == "red:5 jay:6"
    assert (field("day"), field("mark")) == (["2020-03-15", None], ["0.3", None])
    assert "only the sheet tales is read, and not about;" in err


def test_a_workbook_serves_wherever_a_table_does(tt):
    tt.index({"a.txt": "x"}, "--metadata", saved(["file", "year"], ["a", 1900]))
    assert field("year") == ["1900"]
    assert read_queries(saved([1, "king, queen"], [2, "fool"])) == {"1": "king, queen", "2": "fool"}
    assert read_pairs(saved(["# a note"], ["king", "queen", 1.234])) == [
        (3, "king", "queen", 1.234)
    ]
    assert read_frequencies(saved(["the", 12], ["of", 3])) == {"the": 12, "of": 3}
    counts = read_counts(saved(["term", "a", "b"], ["wit", 1, 2]))
    assert (counts.terms, counts.cells.data.tolist()) == (["wit"], [1, 2])


def test_a_date_that_the_library_loses_is_named():
    with pytest.warns(TermtoolWarning, match="line 2: .* dates before 1900"):
        read_queries(saved([1, Day(-19_000)]))


def test_a_workbook_that_cannot_be_read_is_skipped_with_a_remedy(tt, monkeypatch):
    book = xlsx(a=[["text"], ["fool"]])
    assert "export it as CSV" in tt.index({"a.txt": "x", "b.xlsx": book[:200]}, code=3).err
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    assert "documents extra" in tt.index({"b.xlsx": book}, code=3).err
    assert list(texts()) == ["a.txt"]


def test_the_expansion_limit_covers_workbooks(tt):
    write_files(".", {"a.xlsx": xlsx(padding=33 << 20, a=[["text"], ["fool"]])})
    assert "unpacks to over 200 times" in tt("index", "a.xlsx", code=1).err


def test_damage_anywhere_gives_the_rows_or_a_message():
    chance, book, outcomes = random.Random(0), xlsx(a=[[1, "fool"]]), set()
    for _ in range(150):
        damaged = bytearray(book)
        damaged[chance.randrange(4, len(book))] ^= 1 << chance.randrange(8)
        Path("t.xlsx").write_bytes(damaged)
        try:
            outcomes.add(str(read_queries("t.xlsx")))
        except DataError:
            outcomes.add("refused")
    assert outcomes == {"{'1': 'fool'}", "refused"}


def test_a_damaged_workbook_of_counts_is_refused():
    Path("t.csv").write_bytes(b"PK\3\4\0")
    with pytest.raises(DataError, match="export it as CSV"):
        read_counts("t.csv")


def with_stray_cell(place, content):
    book = zipfile.ZipFile(io.BytesIO(xlsx(a=[["text"], ["fool"]], b=[["x"]])))
    row = f'<row r="{place.lstrip("CDFLX")}"><c r="{place}"{content}</row></sheetData>'.encode()
    parts = {name: book.read(name) for name in book.namelist()}
    return zipped(parts | {"xl/a.xml": parts["xl/a.xml"].replace(b"</sheetData>", row)})


@pytest.mark.parametrize("place", ["CL1048576", "XFD1048576", "XFD9000"])
def test_a_stray_cell_far_from_the_table_is_named(tt, place):
    Path("t.xlsx").write_bytes(with_stray_cell(place, "><v>1</v></c>"))
    assert f"reaches row {int(place.lstrip('CDFLX')):,} and" in tt("index", "t.xlsx", code=1).err


def test_a_far_cell_that_is_only_formatted_does_no_harm(tt):
    tt.index({"t.xlsx": with_stray_cell("XFD1048576", ' s="1"/>')})
    assert list(texts().values()) == ["fool"]


def test_a_stray_cell_of_an_ods_is_named(tt):
    filled = '<table:table-cell office:value-type="string"><text:p>text</text:p></table:table-cell>'
    content = f"""<office:document-content><table:table table:name="a">
    <table:table-row>{filled}</table:table-row>
    <table:table-row table:number-rows-repeated="899998"/>
    <table:table-row><table:table-cell table:number-columns-repeated="27"/>
    {filled}</table:table-row>
    </table:table></office:document-content>"""
    Path("t.ods").write_bytes(zipped({"content.xml": content}))
    assert "row 900,000 and column 28," in tt("index", "t.ods", code=1).err
