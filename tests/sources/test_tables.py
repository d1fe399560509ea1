import csv
import io
import random
from pathlib import Path

import pytest
from indexed import field, texts

from termtool.errors import DataError, TermtoolWarning
from termtool.sources.tables import read_table
from termtool.vectors.counting.count_table import read_counts


def counts(data):
    Path("t.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    table = read_counts("t.csv")
    rows = table.cells.to_scipy().toarray().tolist()
    return list(table.columns), dict(zip(table.terms, rows, strict=True))


@pytest.mark.parametrize("seed", range(60))
def test_what_the_csv_module_writes_is_read_back(seed):
    chance = random.Random(seed)
    header = ["id", "b", "c", "d"][: chance.randint(2, 4)]
    cells = ["", "", "x", "1,5", "a;b", "a, b, c", 'a "b"', '"a', "two\nlines", "a\tb"]
    rows = [[f"r{n}", *chance.choices(cells, k=len(header) - 1)] for n in range(8)]
    file = io.StringIO()
    writer = csv.writer(file, delimiter=chance.choice(",;\t"), lineterminator="\n")
    writer.writerows([header, *rows])
    table = read_table(io.StringIO(file.getvalue()), "t")
    assert table.fields() == header
    assert [row.cells for row in table.records()] == rows


@pytest.mark.parametrize(
    "data",
    [
        "word,a,b\ncafé,1.5,0\nwit,1200,3\n",
        "\ufeffword;a;b\r\ncafé;1,5;\r\n;;\r\nwit;1.200;3\r\n",
        "word\ta\tb\rcafé\t1,5\t0\rwit\t1\xa0200\t3".encode("utf-16"),
        'Counts, by play\n\n Word , a , b ,,\nCafé , 1.5 , 0,,\nWIT, "1,200", 3,,\n',
        "sep=;\n;a;b\ncafe\u0301;1,5;0\nwit;1,2E+03;3\n",
        '"a","b"\n"café",1.5,0\n"wit",1200,3\n',
        ",,,\n,Counts,,\n,term,a,b\n,café,1.5,0\n,wit,1200,3\n",
        "word,a,b\ncafé,1.5,0\nword,a,b\nwit,1200,3\n",
    ],
    ids="plain german unicode-text padded hint r margin joined".split(),
)
def test_exports_of_one_count_table(data):
    assert counts(data) == (["a", "b"], {"café": [1.5, 0], "wit": [1200, 3]})


def test_a_note_below_the_counts_is_no_term():
    with pytest.warns(TermtoolWarning, match=r"Source: a book \(line 5\)"):
        found = counts("term,1600,1601\nwit,1,2\nfool,0,0\n\nSource: a book\n")
    assert found == (["1600", "1601"], {"fool": [0, 0], "wit": [1, 2]})


def test_counts_without_a_header_earn_a_warning():
    with pytest.warns(TermtoolWarning, match="line 1: these numbers are read as the column names"):
        counts("wit,1,2\nfool,3,4\n")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("word,a,b\n\nwit,1,-2\n", "line 3: the count -2 is negative"),
        ("word,a,b\nwit,1,2\nWit,3,4\n", "line 3: wit is repeated from line 2"),
        ("word,a,A\nwit,1,2\n", "line 1: the column a is repeated"),
        ("word,a,b\nwit,1,nan\n", "line 2: 'nan' is not a number"),
        ("word,a,b\nwit,1,1e200\n", "line 2: the count 1e.200 is too large"),
        ('word,a,b\nwit,1,"1,234"\n', "line 2: '1,234' could be 1234 or 1.234"),
        ("word,a,b\nwit,1,2\nox,1,2\nfool,1,5,2\n", "line 4: 4 cells under a header of 3"),
        ('word,a,b\nwit,1,2\n"fool,1,2\n', "line 3: a quote is never closed"),
        ("word,a,b\nwit,1,2\n,3,4\n", "line 3: the row has no term"),
        ("word,a,b\nwit,1,2\nox,3,4\nTotal,4,6\n", "the row total sums the others"),
        ("word,a,b,Sum\nwit,1,2,3\n", "the column Sum sums the others"),
        ("doc_id,wit,fool\nlear,1,2\n", "transpose"),
        ("a,b,c\n1,2,3\n", "the first column holds numbers"),
        ("word,a,b\n", "no counts"),
        ("\r\n \n", "no rows"),
        (b"PK\3\4\0", "export it as CSV"),
    ],
)
def test_a_faulty_count_table(data, message):
    with pytest.raises(DataError, match=message):
        counts(data)


def test_a_very_long_cell(tt):
    tt.index({"a.csv": 'id,text\na,"' + "fool,\n" * 50_000 + '"\nb,king\n'})
    assert [len(text.split()) for text in texts().values()] == [50_000, 1]


@pytest.mark.parametrize("late", [['"Hi" he said'], ['"open', "middle", 'six inches"'], ['"open']])
def test_a_quote_is_a_character_in_tsv_that_a_program_wrote(tt, late):
    cells = ["plain"] * 300 + late
    tt.index({"a.tsv": "id\ttext\n" + "".join(f"{n}\t{c}\n" for n, c in enumerate(cells))})
    assert list(texts().values()) == [cell.lower().replace('"', "") for cell in cells]


def test_one_column_keeps_its_commas(tt):
    tt.index({"a.csv": 'text\nred, fox\n"blue, jay"\n'})
    assert list(texts().values()) == ["red fox", "blue jay"]


def test_a_value_is_not_taken_for_the_header(tt):
    Path("a.csv").write_text("body,type\none,image\ntwo,text\nthree,image\n")
    assert "one of: body, type" in tt("index", "a.csv", code=1).err
    tt("index", "a.csv", "--text-field", "body")
    assert field("type") == ["image", "text", "image"]


def test_doubtful_rows_of_a_corpus_are_named(tt):
    err = tt.index({"a.csv": "Tales, 1600\nid,text\na,fool\nExported today\n"}).err
    assert "line 1: read as a title" in err and "empty documents: line 4" in err
    assert texts() == {"a": "fool", "Exported today": ""}
