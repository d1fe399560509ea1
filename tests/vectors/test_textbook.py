"""The worked examples of Jurafsky and Martin, chapter 6."""

from pathlib import Path

import pytest
from conftest import ROOT, SAMPLES
from naive_matrices import load

PLAYS, WORDS = SAMPLES / "textbook/plays.csv", SAMPLES / "textbook/words.csv"


def printed(values):
    return pytest.approx(values, abs=5e-5)


def test_tfidf_of_four_plays(tt):
    tt("tfidf", "--counts", PLAYS)
    weights, terms, plays = load("termtool-out/tfidf.npz")
    assert plays[:4] == ["As You Like It", "Twelfth Night", "Julius Caesar", "Henry V"]
    assert dict(zip(terms, weights[:, :4].tolist(), strict=True)) == {
        "battle": printed([0.0740, 0, 0.2221, 0.2819]),
        "good": [0, 0, 0, 0],
        "fool": printed([0.0187, 0.0211, 0.0036, 0.0083]),
        "wit": printed([0.0486, 0.0442, 0.0175, 0.0221]),
    }


def test_ppmi_of_four_words(tt):
    tt("ppmi", "--counts", WORDS, "--alpha", 1)
    weights, words, contexts = load("termtool-out/ppmi.npz")
    assert contexts == ["computer", "data", "result", "pie", "sugar"]
    assert dict(zip(words, weights.tolist(), strict=True)) == {
        "cherry": printed([0, 0, 0, 4.3793, 3.3045]),
        "strawberry": printed([0, 0, 0, 4.1012, 5.5115]),
        "digital": printed([0.1839, 0.0120, 0, 0, 0]),
        "information": printed([0.0173, 0.0944, 0.2815, 0, 0]),
    }


@pytest.mark.parametrize(
    ("options", "expected"), [(["--alpha", 1, "--add-k", 2], 0.0961), ([], 0.2260)]
)
def test_smoothing(tt, options, expected):
    tt("ppmi", "--counts", WORDS, *options)
    weights, words, contexts = load("termtool-out/ppmi.npz")
    assert weights[words.index("information"), contexts.index("data")] == printed(expected)


def test_large_counts_do_not_overflow(tt):
    Path("t.csv").write_text("term,x,y\na,50000,0\nb,0,50000\n")
    tt("ppmi", "--counts", "t.csv")
    assert load("termtool-out/ppmi.npz")[0].tolist() == [[1, 0], [0, 1]]


def test_add_k_makes_an_unseen_cell_positive(tt):
    Path("t.csv").write_text("term,x,y,z\na,100,0,0\nb,0,1,0\nc,0,0,1\n")
    command = "ppmi", "--counts", "t.csv", "--add-k", 1, "--alpha", 1
    tt(*command)
    assert load("termtool-out/ppmi.npz")[0][1, 2] == printed(2.7944)
    tt(*command, "--observed-only")
    assert load("termtool-out/ppmi.npz")[0][1, 2] == 0


def test_why_gives_a_tables_raw_counts(tt):
    tt("run", ROOT / "configs/textbook.yaml", "-d", "termtool-out")
    rows = tt.rows("similar", "cherry", "--with", "strawberry", "--why")
    assert [(r["context"], r["count_a"], r["count_b"]) for r in rows] == [
        ("sugar", 25, 19),
        ("pie", 442, 60),
    ]
