import json
from pathlib import Path

import pytest
from conftest import write_files
from indexed import PATH, field

from termtool.base.messages import messages_to
from termtool.index.index import Index
from termtool.indexing.options import IndexOptions
from termtool.indexing.stage import build_index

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


def test_a_row_of_group_names_is_not_the_header(tt):
    assert "line 1: read as a title" in join(tt, "Source,Facts\nFile,Year\na,1\nb,2\ncafé,3\n")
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
        ("id,year\nz,1\n", "meta.csv names a document"),
        ("a,1\nb,2\n", "line 1: a is a document, not a column name"),
        ("file,name\na,Poe, E\nb,Roe, J\n", "line 2: 3 cells under a header of 2"),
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
        "date=1900-01-15": "b",
        "date!=1900-01": "ac",
        "date=1900-01-15 10": "b",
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
        ("folder=z", 0, "the values of folder are x, y"),
        ("year<1900", 0, "leaves out n.d."),
        ("year<19oo", 2, "needs a number"),
        ("typed<1/1/1900", 2, "YYYY-MM-DD"),
        ("typed<1900-01-01", 2, "typed holds 12/31/1899"),
        ("typed!=1900-01-15", 1, "cannot match 12/31/1899, 1/15/1900"),
        ("score<high", 2, "compares words"),
    ],
)
def test_a_doubtful_filter_is_explained(tt, described, condition, code, message):
    assert message in tt("terms", "--where", condition, code=code).err


NUMBERED = {"1.txt": "one", "2.txt": "two", "3.txt": "three"}


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ('"","file","by"\n"1","3.txt","C"\n"2","1.txt","A"\n"3","2.txt","B"\n', "file"),
        (",file,by\n1,3,C\n2,1,A\n3,2,B\n", "file"),
        ("by,rank,title\nC,1,3.txt\nA,2,1.txt\nB,3,2.txt\n", "title"),
        ("rank,id,by\n1,3,C\n2,1,A\n3,2,B\n", "id"),
        ("month,nr,by\n1,3,C\n1,1,A\n2,2,B\n", "nr"),
        ("next,id,by\n1.txt,3.txt,C\n2.txt,1.txt,A\n3.txt,2.txt,B\n", "id"),
    ],
)
def test_row_numbers_do_not_pass_for_file_names(table, column):
    Path("meta.csv").write_text(table)
    notes = []
    with messages_to(notes.append):
        build_index(write_files("texts", NUMBERED), PATH, IndexOptions(metadata="meta.csv"))
    assert field("by") == ["A", "B", "C"]
    assert notes == [f"meta.csv is joined on its column {column}"]


@pytest.mark.parametrize(
    "table",
    [
        "id,file,by\n1,3.txt,C\n2,1.txt,A\n3,2.txt,B\n",
        "next,file,by\n1.txt,3.txt,C\n2.txt,1.txt,A\n3.txt,2.txt,B\n",
    ],
)
def test_two_columns_that_disagree_are_a_question(tt, table):
    assert "--id-field file" in join(tt, table, tree=NUMBERED, code=1)
    join(tt, table, "--id-field", "file", tree=NUMBERED)
    assert field("by") == ["A", "B", "C"]


PLAYS = dict.fromkeys(("a-1600.xml", "b-1601.xml"), "<TEI><sp>one</sp><sp>two</sp></TEI>")


def test_a_row_may_name_a_file_or_one_of_its_parts(tt):
    err = join(tt, "id,by\na-1600,A\nb-1601.xml#2,B\n", "--split", "element:sp", tree=PLAYS)
    assert field("by") == ["A", "A", None, "B"]
    assert "no row for 1 document: b-1601.xml#1" in err


def test_name_fields(tt):
    pattern = r"-(?P<Year>\d{4})(.xml#(?P<speech>\d))?"
    tree = {**PLAYS, "c-1602.txt": "three", "d.txt": "four"}
    err = tt.index(tree, "--split", "element:sp", "--name-fields", pattern).err
    assert field("year") == ["1600", "1600", "1601", "1601", "1602", None]
    assert field("speech") == ["1", "2", "1", "2", None, None]
    assert "does not match the id of 1 document" in err and "d.txt" in err
    assert "needs a named group" in tt("index", "texts", "--name-fields", r"(\d+)", code=2).err


def chosen(*filters):
    index = Index(PATH).where(*filters)
    return [name for name, on in zip(index.documents, index.selected, strict=True) if on]


def records(tt, **fields_by_id):
    rows = [{"id": name, "text": "x", **fields} for name, fields in fields_by_id.items()]
    tt.index({"a.jsonl": "\n".join(map(json.dumps, rows))})


def test_a_list_matches_by_any_of_its_items(tt):
    records(
        tt,
        a={"tags": ["storm", "coast"], "years": [1600, 1700]},
        b={"tags": ["storm"], "years": [1650]},
        c={"tags": []},
    )
    assert chosen("tags=storm") == ["a", "b"]
    assert chosen("tags=storm", "tags=COAST") == chosen("years>1690") == ["a"]
    assert chosen("tags!=coast") == ["b", "c"]
    assert chosen("tags=") == ["c"]


def test_a_cell_of_several_lines_matches_whole(tt):
    tt.index({"a.csv": 'id,text,at\na,x,"High St\nLondon"\nb,x,York\n'})
    assert chosen("at=High St\nLondon") == chosen("at=high st london") == ["a"]


def test_dotted_paths_reach_into_objects(tt):
    records(
        tt,
        a={"by": {"Name": "Poe", "born": {"year": 1809}}},
        b={"by": [{"name": "Roe"}, {"name": "Poe"}]},
        c={"by": "anon"},
    )
    assert chosen("by.name=poe") == ["a", "b"]
    assert chosen("by.born.year<1900") == ["a"]
    assert chosen("by.name=") == ["c"]
    assert "by has by.name, by.born.year" in tt("terms", "--where", "by.nmae=x", code=2).err


def test_ids_are_compared_exactly(tt):
    records(tt, **{name: {} for name in ("1234567890123456789", "1234567890123456790", "a", "A")})
    assert "no document has" in tt("terms", "--where", "doc=1234567890123456788").err
    with pytest.warns(match="leaves out a, A"):
        assert chosen("doc>1234567890123456789") == ["1234567890123456790"]
    assert chosen("doc=A") == ["A"]


def test_a_field_named_doc_does_not_hide_the_ids(tt):
    records(tt, a={"doc": "letter"}, b={"doc": "a"})
    assert chosen("doc=letter") == chosen("doc.id=a") == chosen("doc!=b") == ["a"]
    assert chosen("doc=b") == chosen("doc=a") == ["b"]


def test_a_table_may_name_the_files_that_the_texts_were_converted_from(tt):
    Path("m.csv").write_text('"","file","author"\n"1","pdf/2.pdf","B"\n"2","1.pdf","A"\n')
    assert not tt.index({"1.txt": "a", "2.txt": "b"}, "--metadata", "m.csv", "-q").err
    assert field("author") == ["A", "B"]
    Path("m.csv").write_text('"","author"\n"1","B"\n"2","A"\n')
    assert "by chance" in tt("index", "texts", "--metadata", "m.csv", code=1).err
    Path("m.csv").write_text("rank,author\n1,B\n2,A\n")
    assert "--id-field rank" in tt("index", "texts", "--metadata", "m.csv", code=1).err
    tt("index", "texts", "--metadata", "m.csv", "--id-field", "rank")
    assert field("author") == ["B", "A"]


@pytest.mark.parametrize("name", ["m.json", "m.jsonl"])
def test_json_is_refused_as_metadata_for_what_it_is(tt, name):
    Path(name).write_text('{"id": "0", "year": 1}')
    write_files("texts", ["one"])
    assert f"convert {name} first" in tt("index", "texts", "--metadata", name, code=1).err


@pytest.mark.parametrize("numbers", ["7 5335 5335 9 8", "7 7 1 2 3"])
def test_a_stray_number_does_not_make_a_column_the_key(tt, numbers):
    table = "title,author_id\n" + "".join(f"T{n},{x}\n" for n, x in enumerate(numbers.split()))
    assert "meta.csv names a document" in join(tt, table, tree={"7.txt": "a"}, code=1)


def test_rows_that_match_nothing_may_repeat(tt):
    assert "z (line 3), z (line 4)" in join(tt, "id,year\na,1\nz,2\nz,3\n")


TABLES = {
    "texts/x/meta.tsv": "id\tparty\na\tRed\nb\tBlue\n",
    "texts/y/meta.tsv": "File\tParty\ncafé.md\tRed\n",
    "years.csv": "id,year,party\na.txt,1,RED\nb.txt,2,\ncafé,3,Green\n",
}


def test_tables_add_rows_and_fields_and_the_later_wins(tt):
    write_files(".", TABLES)
    assert "warning" not in tt.index(TEXTS, "--metadata", "texts/*/meta.tsv").err
    assert field("party") == ["Red", "Blue", "Red"]
    err = tt("index", "texts", "--metadata", "texts/**/*.tsv", "--metadata", "years.csv").err
    assert "years.csv replaces 1 value" in err and "party of y/café.md is Green, not Red" in err
    assert field("party") == ["RED", "Blue", "Green"] and field("year") == ["1", "2", "3"]


def test_one_table_among_others_may_name_no_document(tt):
    write_files(".", {**TABLES, "other.csv": "id,year\nz,1\n"})
    err = tt.index(TEXTS, "--metadata", "*.csv").err
    assert "warning: no column of other.csv names a document" in err


@pytest.mark.parametrize("value", ["years.csv", "[texts/*/meta.tsv, years.csv]"])
def test_a_config_takes_one_table_or_a_list_and_run_notices_a_change(tt, value):
    write_files("project", {**TABLES, "a.yaml": f"index:\n  sources: texts\n  metadata: {value}"})
    write_files("project/texts", TEXTS)
    tt("run", "project/a.yaml")
    write_files("project", {"years.csv": TABLES["years.csv"].replace("3", "4")})
    tt("run", "project/a.yaml")
    assert field("year") == ["1", "2", "4"]


@pytest.mark.parametrize("table", ["years.csv", Path("years.csv"), ["years.csv"]])
def test_python_takes_one_table_or_a_list(table):
    write_files(".", {"years.csv": TABLES["years.csv"]})
    build_index(write_files("texts", TEXTS), PATH, IndexOptions(metadata=table))
    assert field("year") == ["1", "2", "3"]


@pytest.mark.parametrize(
    "corpus",
    [
        {"a.txt": "one", "b.txt": "two", "c.txt": "three"},
        {"all.jsonl": "".join(f'{{"id": "{name}", "text": "x"}}\n' for name in "abc")},
    ],
)
def test_a_lone_table_is_the_metadata(tt, corpus):
    others = {"prices.csv": "item,cost\ntea,2\n", "hits.csv": "doc,hits\na,1\nb,2\nc,0\n"}
    err = tt.index({**corpus, "about.csv": "name;by\na;Ann\nb;Bo\n"}, "--strict").err
    assert field("by") == ["Ann", "Bo", None] and "skipped" not in err
    assert "(hits.csv, prices.csv)" in tt.index(others).err and field("by")[0] == "Ann"
    assert "3 skipped" in tt("index", "texts", "--metadata", "none").err
    assert "4 skipped" in tt.index({"rival.csv": "name,by\na,Cy\nb,Di\n"}).err


@pytest.mark.parametrize("table", ["name,by\n0,Ann\n", "rank,by\n0,Ann\n1,Bo\n2,Cy\n"])
def test_a_table_for_few_documents_or_by_chance_is_not_taken_unasked(tt, table):
    write_files("texts", {"about.csv": table})
    assert "skipped 1 file (about.csv)" in tt.index(["one", "two", "three"]).err


def test_run_follows_an_edit_of_the_lone_table_and_takes_none_from_a_config(tt):
    write_files(".", {"termtool.yaml": "index: {sources: texts}", "texts/a.txt": "one"})
    for name in "Ann", "Bo":
        write_files("texts", {"about.csv": f"id,by\na,{name}\n"})
        tt("run")
        assert field("by") == [name]
    Path("termtool.yaml").write_text("index: {sources: texts, metadata: none}")
    assert "1 skipped" in tt("run").err
