import csv
import io
import json
import random
from pathlib import Path

import pytest
from conftest import write_files
from indexed import PATH, field, texts

from termtool.base.errors import DataError, TermtoolWarning
from termtool.base.messages import messages_to
from termtool.indexing.documents.metadata import MetadataTable
from termtool.indexing.stage import build_index
from termtool.questions.search.query_files import read_queries
from termtool.questions.similar.word_pairs import read_pairs
from termtool.sources.tables import read_fields, read_table, table_file
from termtool.vectors.counting.count_table import read_counts, read_frequencies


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


def test_counts_without_a_header_are_refused_but_years_are_a_header():
    with pytest.raises(DataError, match="line 1: these numbers could be counts"):
        counts("wit,1,2\nfool,3,4\n")
    assert counts("name,1600,1601\nfool,3,4\n") == (["1600", "1601"], {"fool": [3, 4]})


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
    assert "line 1: read as a title" in err
    assert texts() == {"a": "fool", "Exported today": ""}


def rows_of(text, name="t"):
    return [row.cells for row in read_fields(io.StringIO(text), name, "text").records()]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("opens", "closes"), [(0, 1), (100, 2_100), (5_500, 5_503), (5_999, 0)])
def test_a_tsv_row_is_read_the_same_wherever_it_stands(opens, closes):
    rows = [[str(n), "plain"] for n in range(6_000)]
    rows[opens][1], rows[closes][1] = '"so it begins', 'a nail of 9"'
    lines = ["\t".join(row) for row in rows]
    for place in 50, 5_800:  # as a spreadsheet writes them
        rows[place][1], lines[place] = 'two\n"lines"', f'{place}\t"two\n""lines"""'
    assert rows_of("id\ttext\n" + "\n".join(lines)) == rows


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('id,text,year\n1 , "a , b" , 1900\n', [["1", "a , b", "1900"]]),
        ('id\ttext\tsize\n1\t"a\t9"\n', [["1", '"a', '9"']]),
        ('id\ttext\tby\n1\t"a\tb\nc"\te\n', [["1", "a\tb\nc", "e"]]),
        ('id\ttext\n1\t"a\n\tb\n\tc"\n', [["1", "a\n\tb\n\tc"]]),
        ('id\ttext\tby\n1\t"a\nb"\tc\n', [["1", "a\nb", "c"]]),
        ('text\n"a\nb"\n"Hi" he said\n', [["a\nb"], ['"Hi" he said']]),
        ("id,text\n1,a\n\ufeffid,text\n2,b\n", [["1", "a"], ["2", "b"]]),
    ],
)
def test_quotes_and_padding(text, rows):
    assert rows_of(text) == rows


def test_a_text_may_be_the_word_text():
    assert rows_of("text\nhello\ntext\nbye\n") == [["hello"], ["text"], ["bye"]]


def test_a_table_with_the_columns_of_passages_is_named():
    table = "doc,file,line,start,end,text\na,a,1,0,1,mine\n"
    notes = []
    with messages_to(notes.append):
        build_index(write_files("texts", {"a.txt": "one", "my.csv": table}), PATH)
    assert list(texts()) == ["a.txt"] and notes[0].startswith("my.csv: passed over")


def frequencies(text):
    Path("f").write_text(text, "utf-8")
    return read_frequencies("f")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        'the\t1200\n"\t30\n1900\t4\ncafé\t2\n',
        '   1200 the\n     30 "\n      4 1900\n      2 café\n',
        'My list\n\nFreq;Word\n1 200;the\n30;""""\n4;1900\n2;café\n',
        'term,count,docs\nthe,1200,9\n"""",30,8\n1900,4,1\ncafé,2,1\n',
        '#Word Types: 4\n#Word Tokens: 1236\n1\t1200\tthe\n2\t30\t"\n3\t4\t1900\n4\t2\tcafé\n',
        'pos\tword\tn\nX\tthe\t1000\nY\tthe\t200\nZ\t"\t30\nN\t1900\t4\nM\tcafé\t2\n',
    ],
    ids="plain uniq titled ours antconc tagged".split(),
)
def test_frequency_lists(text):
    assert frequencies(text) == {"the": 1200, '"': 30, "1900": 4, "café": 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,count\nthe,n/a\nof,2\na,1\n", "line 2: 'n/a' is not a number"),
        ("the,3\nof,\na,1\n", "line 2: each row needs a word and its count"),
        ("the,3\nof,-2\n", "line 2: the count -2 is negative"),
        ("the,3,9\nof,2,8\n", "name one of them count"),
        ("the,3\nof,2\nTotal,5\n", "the row Total sums the others"),
        ("the\nof\n", "no frequency list"),
    ],
)
def test_a_faulty_frequency_list(text, message):
    with pytest.raises(DataError, match=message):
        frequencies(text)


def test_a_first_word_without_a_count_is_not_dropped_silently():
    with pytest.warns(TermtoolWarning, match="line 1 is skipped"):
        assert frequencies("the,n/a\nof,2\n") == {"of": 2}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "read",
    [
        read_counts,
        read_frequencies,
        read_pairs,
        read_queries,
        lambda p: MetadataTable(table_file(p), p, "id"),
    ],
)
def test_any_table_is_read_or_refused_with_a_message(read):
    chance, outcomes = random.Random(0), set()
    cells = [
        "id",
        "text",
        "word",
        "a",
        "b",
        "1",
        "2",
        "1,5",
        "²",
        "",
        "",
        '"',
        '"x"',
        "#",
        "\ufeff",
    ]
    for _ in range(300):
        separator, width = chance.choice(",;\t "), chance.randint(1, 4)
        sizes = [width + (chance.random() < 0.1) for _ in range(chance.randint(1, 4))]
        rows = [separator.join(chance.choices(cells, k=size)) for size in sizes]
        Path("t").write_text("\n".join(rows), "utf-8")
        try:
            outcomes.add(bool(read("t")))
        except DataError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_rows_with_a_cell_too_many_do_not_displace_the_header(tt):
    rows = "".join(f"Paper {n},190{n},,Some words,Index\n" for n in range(5))
    Path("a.csv").write_text(f"Title,Year,Abstract,Source\nHives,2001,Bees swarm,Index\n{rows}")
    assert "one of: Title, Year, Abstract, Source" in tt("index", "a.csv", code=1).err
    err = tt("index", "a.csv", "--text-field", "abstract", code=1).err
    assert "line 3: 5 cells under a header of 4" in err


@pytest.mark.parametrize("header", [",title,abstract", '"","title","abstract"'])
def test_the_unnamed_column_of_pandas_and_r(tt, header):
    Path("a.csv").write_text(f"{header}\n0,Bees,They swarm\n1,Rain,It falls hard\n")
    assert "2 documents, 5 tokens" in tt("index", "a.csv", "--text-field", "abstract").err


def test_a_tsv_file_of_ours_is_read_back(tt):
    said = ['"Hi" he said, fool', 'a fool, "and', 'a nail of 9" fool', '"fool"']
    tt.index({"a.jsonl": "".join(json.dumps({"id": s, "text": s}) + "\n" for s in said)})
    tt("kwic", "fool", "-o", "hits.tsv")
    with open("hits.tsv", encoding="utf-8", newline="") as file:
        _, *expected = csv.reader(file, delimiter="\t")
    found = [row.cells for row in read_table(table_file("hits.tsv"), "t").records()]
    assert found == [[cell.strip() for cell in row] for row in expected]
    assert [row[0] for row in found] == said


def test_the_further_headers_of_a_survey_are_no_documents(tt):
    codes = ",".join(f'"{{""ImportId"":""{name}""}}"' for name in ("end", "q1"))
    table = f"EndDate,Q1\nEnd Date,What would you change?\n{codes}\n2020-01-02,More buses\n"
    tt.index({"a.csv": table}, "--text-field", "Q1")
    assert list(texts().values()) == ["more buses"]


def test_several_text_fields_are_paragraphs_of_one_text(tt):
    tt.index({"a.csv": "a,b\nred,fox\n,jay\n"}, "--text-field", "a", "--text-field", "b")
    assert list(texts().values()) == ["red fox", "jay"] and not tt.rows("kwic", "red fox")


def test_a_nul_in_a_table_is_an_error_with_its_line(tt):
    Path("a.csv").write_text("id,text\n1,red\n2,f\0x\n")
    assert "line 3 holds a NUL" in tt("index", "a.csv", code=1).err
