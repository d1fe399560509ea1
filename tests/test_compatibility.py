"""Files of format version 1 open whole, with the values that their texts give."""

import naive_matrices as naive
import numpy as np
import pytest
from conftest import ROOT
from naive_matrices import load

V1 = ROOT / "tests/fixtures/v1"
TEXTS = "the fool sings the king sleeps", "the knave sings and the fool sleeps", "the ship"
CORPUS = [[(word, " ") for word in text.split()] for text in TEXTS]
TERMS = naive.vocabulary(CORPUS)
PPMI = naive.ppmi(naive.pair_counts(CORPUS, TERMS, 2))


def test_every_kind_verifies_and_none_is_stale(tt):
    result = tt("info", "--verify", "-d", V1)
    assert result.out.count("\tverified\ttrue") == 7 and not result.err


def test_the_index_keeps_its_text_lines_and_metadata(tt):
    (row,) = tt.rows("erase", "E(and,2)", "--where", "year>1601", "-d", V1)
    assert (row["doc"], row["line"], row["text"]) == ("b.txt", 1, "knave sings\nand the fool")
    assert [hit["doc"] for hit in tt.rows("search", "ship", "--model", "tfidf", "-d", V1)] == [
        "c.txt"
    ]
    kept = {row["term"]: row["count"] for row in tt.rows("terms", "-i", V1 / "erased.npz")}
    assert kept == {"the": 2, "fool": 2, "sings": 1, "sleeps": 1}


def test_stages_read_the_index(tt):
    tt("ppmi", "--textbook", "--window", 2, "--min-count", 1, "-i", V1 / "index.npz")
    np.testing.assert_allclose(load("termtool-out/ppmi.npz")[0], PPMI, rtol=1e-6)


def test_look_ups_read_the_matrices(tt):
    row = tt.rows("similar", "fool", "--with", "king", "--why", "-d", V1)[0]
    words = PPMI[TERMS.index("fool")], PPMI[TERMS.index("king")]
    assert row["score"] == pytest.approx(naive.cosine(*words)) and ".txt:" in row["source_a"]
    documents = naive.tfidf(naive.term_document_counts(CORPUS, TERMS)).T
    (row,) = tt.rows("similar", "--doc", "a", "-d", V1)
    assert row["score"] == pytest.approx(naive.cosine(*documents[:2]))


def test_look_ups_read_the_vectors(tt):
    left, values, _ = np.linalg.svd(PPMI)
    vectors = dict(zip(TERMS, left[:, :3] * values[:3] ** 0.5, strict=True))
    (row,) = tt.rows("similar", "fool", "--with", "king", "--model", "svd", "-d", V1)
    assert row["score"] == pytest.approx(naive.cosine(vectors["fool"], vectors["king"]), abs=1e-4)


def test_density_and_rows():
    with np.load(V1 / "density.npz") as file:
        assert np.trace(file["projectors"][0] @ file["rho"][0]) == pytest.approx(3 / 6)
    with np.load(V1 / "rows.npz") as file:
        assert (file["term"].tobytes().split()[0], file["count"][0]) == (b"the", 5)
