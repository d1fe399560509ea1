"""ppmi --contexts: the columns come from another layer than the rows."""

import random
from collections import Counter
from pathlib import Path

import naive_matrices as naive
import numpy as np
import pytest
from naive_matrices import load

from termtool.vectors.counting import cooccurrence

PPMI = "termtool-out/ppmi.npz"
LEMMAS = {word: f"l{min(n, n % 4 + 8)}" for n, word in enumerate(naive.WORDS)} | {"w3": "l0"}


def indexed(tt, seed):
    """Six documents of one sentence each, in which some words share a lemma."""
    corpus = [d for d in naive.random_corpus(random.Random(seed), 6, 90) if d]
    Path("texts").mkdir()
    for n, document in enumerate(corpus):
        Path("texts", f"{n}.txt").write_text(" ".join(f"{w}/X/{LEMMAS[w]}" for w, _ in document))
    tt("index", "texts", "--tagged")
    return corpus


def lemmas_of(corpus, min_count, stops=()):
    counts = Counter(LEMMAS[word] for document in corpus for word, _ in document)
    return sorted(lemma for lemma, n in counts.items() if n >= min_count and lemma not in stops)


@pytest.mark.parametrize("seed", range(8))
def test_the_weights_equal_the_formula(tt, monkeypatch, seed):
    monkeypatch.setattr(cooccurrence, "_BLOCK_CELLS", 150)
    corpus, rng = indexed(tt, seed), random.Random(seed)
    direction, decay = ("both", "left", "right", "split")[seed % 4], ("flat", "harmonic")[seed // 4]
    add_k, stops = rng.choice([0, 0.5]), rng.choice([[], ["w3"]])
    line = f"ppmi --textbook --contexts lemma --min-count 4 --discount 1 --direction {direction}"
    line += f" --decay {decay} --add-k {add_k}" + " --stop-words w3" * len(stops)
    if seed % 3 == 0:
        line, corpus = line + " --where doc=0.txt --compact", corpus[:1]
    tt(*line.split())
    terms = naive.vocabulary(corpus, 4, stops)
    lemmas = lemmas_of(corpus, 4, [LEMMAS[word] for word in stops])
    counts = naive.pair_counts(corpus, terms, 4, decay, direction, contexts=(lemmas, LEMMAS))
    weights, rows, columns = load(PPMI)
    sides = ("left:", "right:") if direction == "split" else ("",)
    assert (rows, columns) == (terms, [side + lemma for side in sides for lemma in lemmas])
    assert weights == pytest.approx(naive.ppmi(counts, add_k=add_k, discount=1), abs=1e-6)


@pytest.mark.parametrize("direction", ["both", "split"])
def test_the_evidence_counts_the_lemmas(tt, direction):
    corpus = indexed(tt, 3)
    tt("ppmi", "--textbook", "--contexts", "Lemma", "--direction", direction, "--adjust")
    _, terms, columns = load(PPMI)
    contexts = lemmas_of(corpus, 5), LEMMAS
    counts = naive.pair_counts(corpus, terms, 4, direction=direction, contexts=contexts)
    reasons, near = tt.rows("similar", "w2", "w5", "--why"), tt.rows("terms", "--near", "w2")
    assert reasons and near
    for row in reasons:
        pair = [terms.index(row["query"]), terms.index(row["term"])]
        assert [row["count_a"], row["count_b"]] == list(counts[pair, columns.index(row["context"])])
    for row in near:
        context = f"{row['side']}:{row['term']}" if direction == "split" else row["term"]
        assert row["count"] == counts[terms.index("w2"), columns.index(context)]


def test_the_other_commands_take_such_a_file(tt):
    corpus = indexed(tt, 3)
    tt("ppmi", "--textbook", "--contexts", "lemma", "--min-count", 1)
    weights, terms, _ = load(PPMI)
    assert "w2\tl" in tt("export", "ppmi").out
    first, second = naive.term_document_counts(corpus, terms).T[:2] @ weights
    line = "similar --doc 0.txt --with 1.txt --method centroid --model ppmi"
    assert tt.rows(*line.split())[0]["score"] == pytest.approx(naive.cosine(first, second))
    tt("svd", "--dims", 3, "--power", 1)
    lengths = np.linalg.norm(np.load("termtool-out/svd.npz")["vectors"], axis=0)
    assert lengths == pytest.approx(np.linalg.svd(weights)[1][:3], 1e-3)
    assert "without --contexts" in tt("svd", "--add-contexts", code=2).err


def test_the_layer_of_the_rows_changes_nothing_and_an_unknown_one_is_refused(tt):
    indexed(tt, 3)
    tt("ppmi")
    plain = Path(PPMI).read_bytes()
    tt("ppmi", "--contexts", "word")
    assert Path(PPMI).read_bytes() == plain
    assert "there is no layer stem" in tt("ppmi", "--contexts", "stem", code=2).err
    tt("ppmi", "--textbook", "--layer", "lemma", "--contexts", "word")
    assert [labels[0] for labels in load(PPMI)[1:]] == ["l0", "w0"]


def test_a_list_of_contexts_is_screened_on_their_layer(tt):
    indexed(tt, 3)
    tt("ppmi", "--textbook", "--contexts", "lemma", "--shift", 0.1)
    near = {row["term"] for row in tt.rows("terms", "--near", "w2")}
    left = {row["term"] for row in tt.rows("terms", "--near", "w2", "--stop-words", "w3")}
    assert near - left == {"l0"}
