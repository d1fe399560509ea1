import pytest
from naive_lexicon import as_text, naive_collocates, random_documents
from pytest import approx


def assert_equal(rows, expected):
    assert {row["term"]: list(row.values())[1:] for row in rows} == {
        term: approx(figures, abs=1e-9) for term, figures in expected.items()
    }
    order = [(-round(row["score"], 9), row["term"]) for row in rows]
    assert order == sorted(order)


@pytest.mark.parametrize("measure", ["logdice", "mi", "t", "ll"])
@pytest.mark.parametrize("seed", range(3))
def test_measures_equal_their_naive_twin(tt, measure, seed):
    documents = random_documents(seed, kinds=9)
    tt.index(list(map(as_text, documents)))
    whole = [[[token for sentence in document for token in sentence]] for document in documents]
    options = "terms", "--measure", measure, "--top", 0
    expected = naive_collocates(whole, ["w2"], 5, 5, measure)
    rows = tt.rows(*options, "--near", "W2")
    assert list(rows[0]) == ["term", "score", "count", "docs", "expected", "total"]
    assert_equal(rows, {term: row for term, row in expected.items() if row[1] >= 5})

    narrowed = "--boundary", "sentence", "--where", "doc!=0.txt", "--min-count", 1
    rows = tt.rows(*options, "--in", 'E("w0 w0",2,1)', *narrowed)
    assert_equal(rows, naive_collocates(documents[1:], ["w0", "w0"], 2, 1, measure))
    assert measure == "logdice" or rows[-1]["score"] < 0


def test_filters_drop_rows_and_change_no_score(tt):
    tt.index(["Ann saw the king and the queen", "the king saw a dog by the sea"])
    options = "terms", "--near", "king", "--measure", "ll", "--min-count", 1
    rows = {row["term"]: row for row in tt.rows(*options)}
    assert tt.rows(*options, "--min-docs", 2, "--stop-words", "the") == [rows["saw"]]
    assert tt.rows(*options, "--no-names") == [row for t, row in rows.items() if t != "ann"]


def test_why_cites_the_commonest_arrangement(tt):
    tt.index(["press freedom\nx x x\nfreedom of the press\nx x x\nfreedom for the press"])
    options = "--in", "E(freedom,3)", "--measure", "t", "--min-count", 3, "--why"
    sources = {row["term"]: row["source"] for row in tt.rows("terms", *options)}
    assert sources["press"] == "0.txt:3: freedom of the press"


def test_a_complement_has_collocates_but_no_hits(tt):
    tt.index(["a b\nc c"])
    options = "--in", "~E(a,1)", "--measure", "logdice", "--min-count", 1, "--why"
    (row,) = tt.rows("terms", *options)
    assert (row["term"], row["score"], row["source"]) == ("c", 15, "0.txt:2: c c")


@pytest.mark.parametrize(
    ("eraser", "message"),
    [("E(a,0)", "give it a width"), ("E(z,3)", "keeps nothing"), ("E(a,3)", "--min-count (5)")],
)
def test_an_empty_list_is_explained(tt, eraser, message):
    tt.index(["a b c"])
    result = tt("terms", "--in", eraser, "--measure", "mi", "--no-header")
    assert not result.out and message in result.err
