"""Files from outside the index, filters on documents, and Burrows' Delta."""

import random
from pathlib import Path

import naive_matrices as naive
import numpy as np
import pytest
from conftest import ROOT, SAMPLES
from scipy.sparse import csr_matrix

from termtool.questions.similar import centroids, delta

CALM = SAMPLES / "tales" / "voyage" / "the-calm.txt"


@pytest.fixture
def authors(tt):
    """Three authors' texts as lists of words, by id. One is empty."""
    rng = random.Random(0)
    texts = {
        f"{'abc'[n % 3]}/{n}.txt": rng.choices(naive.WORDS, k=rng.randrange(30, 90))
        for n in range(9)
    } | {"a/empty.txt": []}
    tt.index({name: " ".join(words) for name, words in texts.items()})
    return texts


def distances(rows, column):
    assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
    assert rows == sorted(rows, key=lambda row: row["distance"])
    return {row[column]: row["distance"] for row in rows}


@pytest.mark.parametrize("features", [5, 100])
def test_delta_equals_the_formula(tt, authors, features):
    _, z = naive.z_scorer(list(authors.values()), features)
    query = z(authors["a/0.txt"])
    others = {name: z(words) for name, words in authors.items() if words and name != "a/0.txt"}
    ask = "similar", "--doc", "0", "--method", "delta", "--features", features
    expected = {name: naive.delta(query, [scores]) for name, scores in others.items()}
    assert distances(tt.rows(*ask), "doc") == pytest.approx(expected)
    narrowed = {name: distance for name, distance in expected.items() if name[0] == "b"}
    assert distances(tt.rows(*ask, "--where", "folder=b"), "doc") == pytest.approx(narrowed)
    groups = {a: naive.delta(query, [s for n, s in others.items() if n[0] == a]) for a in "abc"}
    rows = tt.rows(*ask, "--by", "folder")
    assert distances(rows, "group") == pytest.approx(groups)
    assert tt.rows(*ask, "--by", "folder", "--with", rows[2]["group"].upper()) == rows[2:]


def test_delta_of_a_file_uses_the_scale_of_the_index(tt, authors):
    _, z = naive.z_scorer(list(authors.values()), 100)
    words = ["w1", "w2", "w2", "unheard", "w5"]
    rows = tt.rows("similar", "--file", "-", "--method", "delta", stdin=" ".join(words))
    expected = {name: naive.delta(z(words), [z(text)]) for name, text in authors.items() if text}
    assert distances(rows, "doc") == pytest.approx(expected)


def test_the_leads_of_the_terms_sum_to_the_margin(tt, authors):
    terms, z = naive.z_scorer(list(authors.values()), 100)
    ask = "similar", "--doc", "0", "--method", "delta"
    first, second = tt.rows(*ask, "--top", 2)
    rows = tt.rows(*ask, "--why", "--with", first["doc"], "--top", 0)
    leads = [row["lead"] for row in rows]
    assert sum(leads) == pytest.approx(second["distance"] - first["distance"])
    assert leads[0] == max(leads) and rows[0]["rival"] == second["doc"]
    for column, name in ("query", "a/0.txt"), ("candidate", first["doc"]), ("rival", second["doc"]):
        found = {row["term"]: row[f"z_{column}"] for row in rows}
        assert found == pytest.approx(dict(zip(terms, z(authors[name]), strict=True)))


def test_a_filter_names_several_queries(tt, authors):
    result = tt("similar", "--doc", "folder=a", "--method", "delta", "--top", 1, "--no-header")
    assert [line.split()[0] for line in result.out.splitlines()] == [f"a/{n}.txt" for n in "036"]
    assert "no rows for a/empty.txt" in result.err


def test_filters_choose_queries_and_candidates_for_the_cosine(tt, tales):
    tt("tfidf", "-i", tales / "index.npz", "--where", "folder!=court")
    every = tt.rows("similar", "--doc", "*", "--top", 0)
    rows = tt.rows("similar", "--doc", "folder=war", "--where", "folder=voyage", "--top", 0)
    wanted = [r for r in every if r["query"].startswith("war") and r["doc"].startswith("voyage")]
    assert [r | {"rank": 0} for r in rows] == [pytest.approx(r | {"rank": 0}) for r in wanted] != []


def test_delta_refuses_what_it_cannot_answer(tt, authors, monkeypatch):
    ask = "similar", "--doc", "0", "--method", "delta"
    assert "try a, b, c" in tt(*ask, "--by", "folder", "--with", "z", code=1).err
    assert "goes with --method delta" in tt("similar", "--doc", "0", "--by", "folder", code=2).err
    monkeypatch.setattr(delta, "MAX_DELTA_CELLS", 100)
    assert "lower --features" in tt(*ask, code=1).err
    tt("index", "texts/a/0.txt", "texts/a/3.txt")
    assert "three documents or more" in tt(*ask, code=1).err


@pytest.mark.parametrize("options", [[], ["--method", "centroid", "--model", "ppmi"]])
def test_a_copy_of_a_document_has_its_neighbours(tt, tales, options):
    inside = tt.rows("similar", "--doc", "the-calm", "--top", 4, "-d", tales, *options)
    itself, *rest = tt.rows("similar", "--file", CALM, "--top", 5, "-d", tales, *options)
    assert (itself["query"], itself["score"]) == ("the-calm.txt", pytest.approx(1))
    assert [(r["doc"], r["score"]) for r in rest] == [
        (r["doc"], pytest.approx(r["score"])) for r in inside
    ]


def test_a_file_is_read_by_the_rules_of_the_index(tt):
    options = "--stem", "english", "--exclude", "NOTE.*", "--exclude", "DRAFT", "--split", "line"
    tt.index(["foxes running\nred jay\nblue sky note DRAFT"], *options)  # "note" is no secret
    tt("tfidf")
    Path("q.html").write_text("<p>A <b>fox</b></p>\n<p>runs</p>\n<p>NOTE red jay</p>")
    (row,) = tt.rows("similar", "--file", "q.html")
    assert (row["query"], row["doc"], row["score"]) == ("q.html", "0.txt#1", pytest.approx(1))
    assert tt("similar", "--file", "q.html").err == ""
    row = tt.rows("similar", "--file", "q.html", "--why", "--with", "0.txt#1")[0]
    assert (row["context"], row["share"], row["count_a"]) == ("fox", 0.5, 1)
    assert row["source_a"].split() == ["q.html:1:", "A", "fox"]
    Path("q.csv").write_text("id,text\none,jay\ntwo,sky\n")
    assert [r["doc"] for r in tt.rows("similar", "--file", "q.csv")] == ["0.txt#2", "0.txt#3"]
    assert "shares no weighted term" in tt("similar", "--file", "-", stdin="unheard").err
    assert "is one of the inputs" in tt("similar", "--file", "q.csv", "-o", "q.csv", code=2).err


def test_a_file_is_read_by_the_token_rule_of_an_old_index(tt):
    old = ROOT / "tests" / "fixtures" / "v1"
    term = tt.rows("similar", "--doc", "*", "--why", "--top", 1, "-d", old)[0]["context"]
    # The first rule cuts a word at a middle dot, and later ones do not.
    assert tt.rows("similar", "--file", "-", "-d", old, stdin=f"{term}·{term}")


@pytest.mark.parametrize("text", ["red fox", "red fox runs"])
def test_two_documents_are_too_few_for_idf(tt, text):
    tt.index({"a.txt": text, "b.txt": "red fox sleeps"})
    tt("tfidf")
    message = tt("similar", "--doc", "a", code=1).err
    assert "too few for idf" in message and "--method centroid --model ppmi" in message
    tt("ppmi", "--min-count", 1)
    assert tt.rows("similar", "--doc", "a", "--method", "centroid", "--model", "ppmi")


@pytest.mark.parametrize("pair_cost", [0, 0.3, 1e9])  # most terms are paired, some, or none
def test_the_lengths_of_centroids_equal_the_dense_ones(monkeypatch, pair_cost):
    monkeypatch.setattr(centroids, "_BLOCK_CELLS", 60)
    monkeypatch.setattr(centroids, "_PAIR_COST", pair_cost)
    rng = np.random.default_rng(0)
    counts, words = rng.poisson(0.2, (90, 12)).astype(float), rng.poisson(0.3, (12, 9)) * 0.7
    counts[:, 3] = words[5] = 0
    found = centroids.centroid_norms(csr_matrix(counts), csr_matrix(words))
    assert found == pytest.approx(np.linalg.norm(counts @ words, axis=1))
