import math
import random
from itertools import chain
from pathlib import Path

import naive_covering as naive
import numpy as np
import pytest
from conftest import SAMPLES, write_files

import termtool
from termtool.questions.clusters import local_vectors, senses
from termtool.questions.clusters.covering import covering_widths, find_centres

TOPICS = "loan cash credit teller deposit".split(), "reeds water mud heron willow".split()


def random_books(rng):
    """An index, all its tokens, and each `a` as the (tokens, own place) of its passage."""
    weights = [0.3, *(rng.random() ** 3 for _ in naive.WORDS[1:])]
    books = [
        [rng.choices(naive.WORDS, weights, k=rng.choice([1, 5, 150])) for _ in range(6)]
        for _ in range(2)
    ]
    folder = write_files("texts", ["\n\n".join(map(" ".join, book)) for book in books])
    paragraphs = [paragraph for book in books for paragraph in book]
    passages = [
        (tokens[max(p - 50, 0) : p + 51], min(p, 50))
        for tokens in paragraphs
        for p, token in enumerate(tokens)
        if token == "a"
    ]
    return termtool.build_index(folder, "index.npz"), [*chain(*paragraphs)], passages


def distances(tokens, centre):
    """From the centre to the nearest token of each other term."""
    terms = set(tokens) - {"a"}
    return {t: min(abs(p - centre) for p, u in enumerate(tokens) if u == t) for t in terms}


@pytest.mark.parametrize("seed", range(3))
def test_each_hit_is_covered_within_its_own_paragraph_and_fifty_tokens(seed):
    index, _, passages = random_books(random.Random(seed))
    centres, expected = find_centres(index, "a", True), [distances(*each) for each in passages]
    rows = np.vstack([block.to_scipy().toarray() for block in covering_widths(index, centres)])
    assert [{index.terms[t]: w for t, w in enumerate(row) if w} for row in rows] == expected


def test_passages_that_overlap_are_joined_but_not_without_end():
    text = "a x a\n\nx a\n\n" + "a " + "x " * 120 + "a\n\n" + "a x " * 500
    index = termtool.build_index(write_files("texts", [text]), "index.npz")
    joined = find_centres(index, "a", True).joined()
    assert joined.counts[:4].tolist() == [2, 1, 1, 1] and joined.counts.sum() == 505
    assert joined.extents.T[:4].tolist() == [[0, 3], [3, 5], [5, 56], [76, 127]]
    assert np.diff(joined.extents, axis=0).max() <= 500


@pytest.mark.parametrize("seed", range(3))
def test_a_relations_support_counts_hits(seed):
    index, tokens, passages = random_books(random.Random(seed))
    rows = termtool.find_relations(index, "a", top=0, passages=True)
    assert rows
    for row in rows:
        near = (distances(*each).get(row.term, math.inf) <= row.width for each in passages)
        chance = 1 - (1 - tokens.count(row.term) / len(tokens)) ** (2 * row.width)
        assert (row.support, row.expected) == (sum(near), pytest.approx(len(passages) * chance))


@pytest.fixture
def book(tt):
    """One file, with a paragraph on each odd line. Every third is about the river."""
    rng, paragraphs = random.Random(0), []
    for n in range(45):
        tokens = rng.choices(TOPICS[n % 3 == 0], k=8) + rng.choices("the of a by".split(), k=6)
        rng.shuffle(tokens)
        paragraphs.append(" ".join([*tokens[:7], "Bank", *tokens[7:]]))
    tt.index(["\n\n".join(paragraphs)])
    return paragraphs


@pytest.mark.parametrize("sampled", [False, True])
def test_the_senses_of_one_book_come_back_hit_by_hit(tt, book, monkeypatch, sampled):
    if sampled:
        monkeypatch.setattr(senses, "MAX_FITTED_DOCUMENTS", 30)
        monkeypatch.setattr(local_vectors, "MAX_SAMPLE_TOKENS", 500)
    rows = tt.rows("cluster", "bank")
    assert list(rows[0]) == "doc line cluster score left centre right".split()
    assert rows == sorted(rows, key=lambda row: (row["cluster"], -row["score"]))
    found = {r["line"]: (r["cluster"], f"{r['left']} {r['centre']} {r['right']}") for r in rows}
    assert found == {2 * n + 1: (1 + (n % 3 == 0), text) for n, text in enumerate(book)}
    summary = tt.rows("cluster", "bank", "--summary")
    assert [row["size"] for row in summary] == [30, 15]
    assert summary[0]["passage"].startswith(f"0.txt:{rows[0]['line']}: ")


def test_a_paragraph_that_repeats_the_word_does_not_become_a_sense(tt, book):
    refrain = " ".join(["piggy bank oink"] * 30)
    tt.index(["\n\n".join([*book, refrain])])
    found = {row["line"]: row["cluster"] for row in tt.rows("cluster", "bank")}
    river, money = ({found[2 * n + 1] for n in range(45) if (n % 3 == 0) == x} for x in (1, 0))
    assert len(river) == len(money) == 1 and river != money


def test_a_table_of_hits_fits_the_terminal_with_its_fields(tt, tales, monkeypatch):
    monkeypatch.setenv("COLUMNS", "90")
    line = "cluster watch --passages --fields folder --format table".split()
    _, *rows = tt(*line, "-d", tales).out.splitlines()
    assert {row.split()[-1] for row in rows} == {"court", "voyage", "war"}
    assert max(map(len, rows)) <= 90


def test_long_documents_are_taken_by_passages_unless_one_declines(tt, book):
    assert "add --passages" in tt("cluster", "bank", "--no-passages", code=1).err
    assert tt.rows("relations", "bank", "--no-passages") == []
    result = tt("relations", "bank")
    assert result.out.count("\n") > 1 and not result.err
    assert result.out == tt("relations", "bank", "--passages").out
    assert "the 45 passages with bank" in tt("cluster", "bank", "--k", 46, code=1).err


def test_passages_need_a_word(tt):
    tt("index", SAMPLES / "bush")
    assert "needs a WORD" in tt("cluster", "--k", 2, "--passages", code=2).err
    assert "needs a WORD" in tt("cluster", "--passages", code=2).err
    themes = tt.rows("cluster")
    assert tt.rows("cluster", "--no-passages") == themes
    Path("termtool.yaml").write_text("cluster:\n  passages: true\n")  # as an older `init` wrote it
    assert tt.rows("cluster") == themes
