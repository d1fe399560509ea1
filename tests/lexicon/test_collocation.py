import math
from collections import Counter

import pytest
from naive_lexicon import as_text, random_documents
from pytest import approx


def naive_collocates(documents, phrase, left, right, measure):
    """Each document is a list of units, which matches and windows never leave."""
    kept, hits, size = [], 0, len(phrase)
    for number, document in enumerate(documents):
        for unit in document:
            starts = [i for i in range(len(unit)) if unit[i : i + size] == phrase]
            span = {j for i in starts for j in range(i - left, i + size + right)}
            span -= {j for i in starts for j in range(i, i + size)}
            kept += [(unit[j], number) for j in span if 0 <= j < len(unit)]
            hits += len(starts)
    totals = Counter(token for document in documents for unit in document for token in unit)
    r, n, rows = len(kept), totals.total(), {}
    for term, o in Counter(term for term, _ in kept).items():
        f = totals[term]
        e = r * f / n
        cells = [(o, r, f), (r - o, r, n - f), (f - o, n - r, f), (n - r - f + o, n - r, n - f)]
        g2 = 2 * sum(x * math.log(x * n / (row * column)) for x, row, column in cells if x)
        score = {
            "mi": math.log2(o / e),
            "t": (o - e) / math.sqrt(o),
            "logdice": 14 + math.log2(2 * o / (hits + f)),
            "ll": g2 if o >= e else -g2,
        }[measure]
        rows[term] = [score, o, len({d for t, d in kept if t == term}), e, f]
    return rows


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
