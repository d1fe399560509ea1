"""tf-idf and PPMI against their naive twins, and the small cases that other tools get wrong."""

import random

import naive_matrices as naive
import numpy as np
import pytest
import scipy.sparse
from naive_matrices import load

from termtool import read_counts
from termtool.vectors.counting import cooccurrence


def pairs(tt, word):
    return {row["term"]: row["count"] for row in tt.rows("terms", "--near", word, "--top", 0)}


def flags(options):
    return [
        part for key, value in options.items() for part in (f"--{key}".replace("_", "-"), value)
    ]


@pytest.mark.parametrize("seed", range(10))
def test_tfidf_equals_the_formula(tt, seed):
    rng = random.Random(seed)
    corpus, min_count, stop = naive.random_corpus(rng), rng.choice([1, 3]), rng.choice(naive.WORDS)
    tt.index(naive.texts_of(corpus))
    tt("tfidf", "--min-count", min_count, "--stop-words", stop)
    terms = naive.vocabulary(corpus, min_count, [stop])
    weights, rows, columns = load("termtool-out/tfidf.npz")
    assert (rows, columns) == (terms, [f"{n}.txt" for n in range(len(corpus))])
    assert weights.dtype == np.float32
    expected = naive.tfidf(naive.term_document_counts(corpus, terms))
    np.testing.assert_allclose(weights, expected, rtol=1e-6)


@pytest.mark.parametrize("seed", range(60))
def test_ppmi_equals_the_formula(tt, monkeypatch, seed):
    rng = random.Random(seed)
    # Tiny blocks send a small corpus down the paths of a large one.
    monkeypatch.setattr(cooccurrence, "_BLOCK_CELLS", rng.choice([150, 500, 1 << 20]))
    corpus, min_count, stop = naive.random_corpus(rng), rng.choice([1, 3]), rng.choice(naive.WORDS)
    window = {
        "window": rng.choice([1, 2, 5, 70]),
        "decay": rng.choice(["flat", "linear", "harmonic"]),
        "direction": rng.choice(["both", "left", "right", "split"]),
        "boundary": rng.choice(list(naive.CROSSES)),
    }
    formula = {
        "alpha": rng.choice([0, 0.75, 1]),
        "add_k": rng.choice([0, 0, 0.1, 2]),
        "shift": rng.choice([0.5, 1, 1, 1.5]),
        "discount": rng.choice([0, 0, 1, 2.5]),
    }
    tt.index(naive.texts_of(corpus))
    tt(
        "ppmi",
        "--textbook",
        "--min-count",
        min_count,
        "--stop-words",
        stop,
        *flags(window | formula),
    )
    terms = naive.vocabulary(corpus, min_count, [stop])
    weights, rows, columns = load("termtool-out/ppmi.npz")
    sides = ["left:", "right:"] if window["direction"] == "split" else [""]
    assert (rows, columns) == (terms, [side + term for side in sides for term in terms])
    expected = naive.ppmi(naive.pair_counts(corpus, terms, **window), **formula)
    np.testing.assert_allclose(weights, expected, rtol=1e-6, atol=1e-9)
    with np.load("termtool-out/ppmi.npz") as members:
        by_column = [members[f"col_{name}"] for name in ("data", "indices", "indptr")]
    assert (scipy.sparse.csc_matrix(tuple(by_column), weights.shape).toarray() == weights).all()
    assert scipy.sparse.load_npz("termtool-out/ppmi.npz").has_canonical_format


@pytest.mark.parametrize("stage", ["tfidf", "ppmi"])
def test_where_equals_an_index_of_that_part(tt, stage):
    texts = naive.texts_of(naive.random_corpus(random.Random(1), 9, 200))
    tt.index({f"{'ab'[n % 2]}/{n}.txt": text for n, text in enumerate(texts)})
    tt(stage, "--where", "folder=a", "--min-count", 2)
    tt("index", "texts/a", "--root", "texts", "-d", "part")
    tt(stage, "--min-count", 2, "-d", "part")
    filtered, whole = load(f"termtool-out/{stage}.npz"), load(f"part/{stage}.npz")
    assert filtered[0].any() and (filtered[0] == whole[0]).all() and filtered[1:] == whole[1:]


def test_windows_stop_at_documents(tt):
    tt.index(["red fox", "blue jay"])
    tt("ppmi", "--textbook", "--min-count", 1)
    assert pairs(tt, "fox") == {"red": 1}


def test_sentence_boundary(tt):
    tt.index(["Run fool. King sleeps."])
    tt("ppmi", "--textbook", "--min-count", 1)
    assert "king" in pairs(tt, "fool")
    tt("ppmi", "--textbook", "--min-count", 1, "--boundary", "sentence")
    assert pairs(tt, "fool") == {"run": 1}


def test_stop_words_leave_gaps(tt):
    tt.index(["king of the cats", "red fox"])
    tt("ppmi", "--textbook", "--min-count", 1, "--stop-words", "of,the", "--window", 3)
    assert pairs(tt, "king") == {"cats": 1}
    tt("ppmi", "--textbook", "--min-count", 1, "--stop-words", "of,the", "--window", 1)
    assert pairs(tt, "king") == {}


def test_direction(tt):
    tt.index(["x y", "x y", "y x"])
    tt("ppmi", "--textbook", "--min-count", 1, "--direction", "right")
    assert (pairs(tt, "x"), pairs(tt, "y")) == ({"y": 2}, {"x": 1})


def test_a_word_beside_itself_counts_twice(tt):
    tt.index(["ho ho", "red fox"])
    tt("ppmi", "--textbook", "--min-count", 1)
    assert pairs(tt, "ho") == {"ho": 2}


def test_the_end_of_a_long_document_is_counted(tt):
    tt.index(["x " * 10_000 + "fool knave"])
    tt("ppmi", "--textbook", "--min-count", 1)
    assert pairs(tt, "fool")["knave"] == 1


def test_a_large_vocabulary_stays_sparse(tt):
    tt.index([" ".join(f"w{n}" for n in range(80_000))])
    tt("ppmi", "--textbook", "--min-count", 1, "--window", 1)
    assert scipy.sparse.load_npz("termtool-out/ppmi.npz").nnz == 159_998


def test_empty_documents_count_in_n(tt):
    tt.index(["", "...", "fool"])
    tt("tfidf")
    expected = [[0, 0, np.log10(2) * np.log10(3)]]
    np.testing.assert_allclose(load("termtool-out/tfidf.npz")[0], expected, rtol=1e-6)


@pytest.mark.parametrize(
    "options",
    [["--alpha", "nan"], ["--shift", 0], ["--add-k", -1], ["--window", 0], ["--memory", "lots"]],
)
def test_bad_options_are_usage_errors(tt, options):
    assert options[0] in tt("ppmi", *options, code=2).err


def test_a_selection_without_tokens_says_so(tt):
    tt.index({"a/1.txt": "red fox", "b/2.txt": "..."})
    assert "hold no tokens" in tt("tfidf", "--where", "folder=b", code=1).err


def test_an_exponent_shows_the_decimal_mark(tmp_path):
    (tmp_path / "c.csv").write_text("term,a,b\nfool,1.670E+03,2\n")
    assert read_counts("c.csv").cells.data.tolist() == [1670, 2]


def test_nothing_left_names_the_remedy(tt):
    tt.index(["red fox"])
    assert "lower --min-count" in tt("ppmi", "--min-count", 2, code=1).err


def test_a_window_can_stop_at_punctuation(tt):
    tt.index(["old king, poor fool (said he) to us"])
    tt("ppmi", "--textbook", "--boundary", "punctuation", "--min-count", 1)
    for word, context in ("king", "old"), ("poor", "fool"), ("us", "to"):
        rows = tt.rows("terms", "--near", word)
        assert [(row["term"], row["count"]) for row in rows] == [(context, 1)]
