from pathlib import Path

import pytest
from conftest import write_files
from indexed import PATH, field

from termtool.index.index import Index

TEXTS = {"x/a.txt": "one", "x/b.txt": "two", "y/café.md": "three"}


def join(tt, table, *options, tree=TEXTS, code=0):
    write_files("texts", {**tree, "meta.csv": table})
    return tt("index", "texts", "--metadata", "texts/meta.csv", *options, code=code).err


@pytest.mark.parametrize(
    "table",
    [
        "id,year\nx/a.txt,1\nx/b.txt,2\ny/café.md,3\n",
        "year,file\n3,café.md\n2,b.txt\n1,a.txt\n",
        "\ufeffTales\r\n;\r\n Name ; YEAR \r\nA;1\r\n\r\nB;2\r\ncafe\u0301;3\r\n",
        "path\tyear\nC:\\texts\\x\\a.txt\t1\n./x/b.txt\t2\ny/café\t3\n".encode("utf-16"),
        "id,stem,year\n7,a,1\n8,b,2\n9,café,3\n",
        "file,state,year\na,NY,1\nb,ID,2\ncafé,WA,3\n",
        'title;year;note\na;1;\nb;2;\ncafé;3;"' + "long, " * 50_000 + '"\n',
    ],
    ids="id name stem path other-id idaho long".split(),
)
def test_rows_join_on_the_id_the_name_or_the_stem(tt, table):
    assert "warning" not in join(tt, table)
    assert field("year") == ["1", "2", "3"]


def test_what_is_unmatched_is_reported(tt):
    err = join(tt, "id,year\na,1\nz,2\ny/b.txt,3\n")
    assert "2 rows that no document matches: z (line 3), y/b.txt (line 4)" in err
    assert "no row for 2 documents: x/b.txt, y/café.md" in err
    assert field("year") == ["1", None, None]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,year\na,1\nb,2\nx/a.txt,3\n", "line 4: the id x/a.txt is repeated from line 2"),
        ("id,year\nd,1\n", "line 2: d fits several documents"),
        ("id,year,Year\na,1,2\n", "line 1: the column year is repeated"),
        ("id,year\nz,1\n", "no column of texts/meta.csv names a document"),
        ("a,1\nb,2\n", "line 1: a is a document, not a column name"),
        ("file,name\na,Poe, E\nb,Roe, J\n", "line 2: a is a document, not a column name"),
    ],
)
def test_a_faulty_table(tt, table, message):
    assert message in join(tt, table, tree={**TEXTS, "x/d.txt": "", "y/d.txt": ""}, code=1)
    assert not Path(PATH).exists()


def test_pieces_and_records_take_their_row(tt):
    tree = {"a.txt": "one\ntwo", "b.jsonl": '{"id": "r", "text": "x", "year": 9, "tag": "t"}'}
    join(tt, "id,year\na,1\nr,2\n", "--split", "line", tree=tree)
    assert field("year") == ["1", "1", "2"]
    assert field("tag") == [None, None, "t"]


def test_encoding_applies_to_the_table(tt):
    table = "id,автор\na,Гоголь\n".encode("cp1251")
    assert "warning" not in join(tt, table, "--encoding", "cp1251", tree={"a.txt": "one"})
    assert field("автор") == ["Гоголь"]


@pytest.fixture
def described(tt):
    join(
        tt,
        "id;Year;Score;Date;Full Name;Typed\n"
        "a;999;4,5;1899-12-31;O’Neil;12/31/1899\n"
        "b;1900;-10;1900-01-15T10:00;Anne\xa0Brontë;1/15/1900\n"
        "café;n.d.;;1900-02-01;;\n",
    )


@pytest.mark.filterwarnings("ignore:.*leaves out")
def test_filters_select(described):
    expected = {
        "folder=x": "ab",
        "FOLDER != X": "c",
        "doc=*.md": "c",
        "year<1900": "a",
        "year>=999": "ab",
        "year=1900.0": "b",
        "score=4.5": "a",
        "score>-9,5": "a",
        "score!=-10": "ac",
        "score=": "c",
        "date<1900": "a",
        "date=1900": "bc",
        "date<=1900-01": "ab",
        "date>1900-01-15": "c",
        "full name=o'neil": "a",
        "full name='anne brontë'": "b",
        "full name<m": "b",
    }
    index = Index(PATH)

    def selected(condition):
        return "".join(
            n for n, on in zip("abc", index.where(condition).selected, strict=True) if on
        )

    assert {condition: selected(condition) for condition in expected} == expected


@pytest.mark.parametrize(
    ("condition", "code", "message"),
    [
        ("yaer=1", 2, "doc, folder, id, year, score, date, full name, typed; did you mean year"),
        ("year", 2, "not a filter"),
        ("year=>1", 2, "not a filter"),
        ("folder=z", 1, "the values of folder are x, y"),
        ("year<1900", 0, "leaves out n.d."),
        ("year<19oo", 2, "needs a number"),
        ("typed<1/1/1900", 2, "YYYY-MM-DD"),
        ("typed<1900-01-01", 2, "typed holds 12/31/1899"),
        ("score<high", 2, "compares words"),
    ],
)
def test_a_doubtful_filter_is_explained(tt, described, condition, code, message):
    assert message in tt("terms", "--where", condition, code=code).err
