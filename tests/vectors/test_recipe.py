"""Split contexts, the adjustment, and the options that tf-idf and PPMI share."""

import random
from pathlib import Path

import naive_matrices as naive
import numpy as np
import pytest
import scipy.sparse
from conftest import SAMPLES, write_files, zipf_texts
from naive_matrices import load

from termtool import (
    Index,
    PpmiOptions,
    UsageError,
    build_ppmi,
    describe,
    index_text,
    open_model,
    read_counts,
)
from termtool.vectors import adjustment, screening
from termtool.vectors.counting.cooccurrence import count_sequence
from termtool.vectors.counting.counts import NoTermsLeft
from termtool.vectors.counting.window import Window

PPMI = "termtool-out/ppmi.npz"


def adjusted(tt, monkeypatch, documents):
    """A file made by the recipe, with its terms and its twin's scores."""
    monkeypatch.setattr(adjustment, "_ANCHORS", 12)
    monkeypatch.setattr(adjustment, "_BLOCK_CELLS", 2_000)
    monkeypatch.setattr(adjustment, "_GROUP", 5)
    texts = zipf_texts(documents, 6_000 // documents)
    tt.index(texts)
    tt("ppmi", "--adjust")
    weights, terms, _ = load(PPMI)
    counts = np.array([[text.split().count(term) for text in texts] for term in terms])
    assert np.count_nonzero(counts.sum(axis=1) >= 20) >= 24  # so that some are not anchors
    twin = naive.adjusted_scores(weights.astype(float), counts.sum(1), (counts > 0).sum(1), 12)
    return weights, terms, *twin


@pytest.mark.parametrize("documents", [2, 30])
def test_adjusted_scores_equal_the_formula(tt, monkeypatch, documents):
    weights, terms, scores, _ = adjusted(tt, monkeypatch, documents)
    for queries in terms[:1], terms[-20:]:  # singly, and by the sparse product
        rows = tt.rows("similar", *queries, "--top", 5)
        assert len(rows) == 5 * len(queries)
        for row in rows:
            q, y = terms.index(row["query"]), terms.index(row["term"])
            best = sorted(np.delete(scores[q], q), reverse=True)[row["rank"] - 1]
            assert row["score"] == pytest.approx(scores[q, y], 1e-5) == best
            assert row["cosine"] == pytest.approx(naive.cosine(weights[q], weights[y]), 1e-5)
    assert tt.rows("similar", row["query"], "--with", row["term"]) == [pytest.approx(row)]


def test_rated_pairs_leave_the_spread_out(tt, monkeypatch):
    _, terms, _, mutual = adjusted(tt, monkeypatch, 30)
    Path("pairs.tsv").write_text("".join(f"{terms[0]}\t{terms[n]}\t{n}\n" for n in range(1, 30)))
    scores = [row["score"] for row in tt.rows("evaluate", "pairs.tsv", "--why")]
    assert scores == pytest.approx(mutual[0, 1:30], 1e-5)


def test_why_names_the_side_and_counts_it_alone(tt):
    corpus = naive.random_corpus(random.Random(3), 12, 90)
    tt.index(naive.texts_of(corpus))
    tt("ppmi", "--adjust")
    weights, terms, columns = load(PPMI)
    counts = naive.pair_counts(corpus, terms, 5, direction="split", boundary="sentence")
    rows = tt.rows("similar", "w7", "w12", "--why", "--top", 2)
    assert {row["context"].partition(":")[0] for row in rows} == {"left", "right"}
    for row in rows:
        a, b, c = terms.index(row["query"]), terms.index(row["term"]), columns.index(row["context"])
        assert (row["count_a"], row["count_b"]) == (counts[a, c], counts[b, c])
        share = weights[a, c] * weights[b, c] / (weights[a] @ weights[b])
        assert row["share"] == pytest.approx(share, 1e-5)
        assert row["cosine"] == pytest.approx(naive.cosine(weights[a], weights[b]), 1e-5)


def test_the_other_commands_take_a_split_file(tt):
    tt.index(["poor fool sings", "poor knave sings", "red fox runs"])
    tt("ppmi", "--adjust")
    assert "fool\tleft:poor\t" in tt("export", "ppmi").out
    tt("svd", "--dims", 6, "--add-contexts")
    (row,) = tt.rows("similar", "fool", "--model", "svd", "--top", 1)
    assert row["term"] == "knave" and "cosine" not in row


def test_the_recipe_gives_the_same_bytes_with_any_resources(tt):
    tt.index(zipf_texts(12, 5_000))
    tt("ppmi", "--adjust", "--jobs", 1, "--memory", "1M")
    first = Path(PPMI).read_bytes()
    tt("ppmi", "--adjust", "--jobs", 3)
    assert Path(PPMI).read_bytes() == first


RECIPE = {"window": 5, "decay": "harmonic", "direction": "split", "boundary": "sentence"}
TEXTBOOK = {"window": 4, "decay": "flat", "direction": "both", "boundary": "document"}


@pytest.mark.parametrize(
    "flags, window, discount, min_count",
    [
        ("", RECIPE, 1, 1),
        ("--direction both --discount 0", RECIPE | {"direction": "both"}, 0, 1),
        ("--textbook", TEXTBOOK, 0, 5),
        ("--textbook --window 5 --discount 1", TEXTBOOK | {"window": 5}, 1, 5),
    ],
)
def test_flags_act_on_the_recipe_or_on_the_textbook(tt, flags, window, discount, min_count):
    corpus = naive.random_corpus(random.Random(0))
    tt.index(naive.texts_of(corpus))
    tt("ppmi", *flags.split())
    counts = naive.pair_counts(corpus, naive.vocabulary(corpus, min_count), **window)
    assert load(PPMI)[0] == pytest.approx(naive.ppmi(counts, discount=discount), abs=1e-6)
    used = window | {"discount": discount, "min_count": min_count, "adjust": False}
    assert used.items() <= open_model(PPMI).options.items()


@pytest.mark.parametrize(
    "tokens, min_count, adjust", [(3_999, 1, False), (4_000, 3, True), (50_000, 5, True)]
)
def test_the_defaults_follow_the_size_of_the_selection(tt, tokens, min_count, adjust):
    tt.index([*zipf_texts(1, tokens), "one more"])
    assert not tt("ppmi", "--where", "doc=0.txt", "-q").err
    model = build_ppmi(Index("termtool-out/index.npz").where("doc=0.txt"), "termtool-out/api.npz")
    assert Path(PPMI).read_bytes() == Path("termtool-out/api.npz").read_bytes()
    assert model.options["min_count"] == min(model.archive["row_counts"]) == min_count
    assert ("cosine" in tt.rows("similar", "w2")[0]) == adjust
    tt("ppmi", "--no-adjust")
    assert "cosine" not in tt.rows("similar", "w2")[0]


@pytest.mark.parametrize("seed", range(5))
def test_a_sequence_is_counted_like_a_corpus(seed):
    (document,) = corpus = naive.random_corpus(random.Random(seed), 1, 80)
    terms = naive.vocabulary(corpus, 3)
    tokens = np.array([terms.index(word) if word in terms else -1 for word, _ in document])
    counts = count_sequence(tokens, len(terms), Window(seed + 1))
    assert (counts.to_scipy().toarray() == naive.pair_counts(corpus, terms, seed + 1)).all()


def test_compact_files_are_smaller_and_answer_alike(tt, tales):
    for stage in "tfidf", "ppmi":
        tt(stage, "--compact", "-i", tales / "index.npz")
        plain, compact = tales / f"{stage}.npz", Path("termtool-out", f"{stage}.npz")
        assert compact.stat().st_size < 0.8 * plain.stat().st_size
        assert (scipy.sparse.load_npz(compact) != scipy.sparse.load_npz(plain)).nnz == 0
        assert {fact.key: fact.value for fact in describe(compact)}["format"] == 2
    for line in (
        "similar fool king --top 0",
        "similar" + " fool king" * 8,
        "similar fool --why --model tfidf",
        "similar --doc the-calm --why",
        "similar --doc *",
        "similar --doc the-calm --method centroid",
        "terms --doc the-calm",
    ):
        assert tt.rows(*line.split()) == tt.rows(*line.split(), "-d", tales) != []
    tt("svd", "--dims", 5)
    tt("svd", "--dims", 5, "-i", tales / "ppmi.npz", "-o", "plain.npz")
    assert (open_model("termtool-out/svd.npz").vectors == open_model("plain.npz").vectors).all()


def test_a_stop_list_drops_function_words_in_either_case(tt):
    tt.index(["The king of the cats", "Le roi et english"], "--keep-case")
    tt("tfidf", "--stop-list", "EN,french")
    assert load("termtool-out/tfidf.npz")[1] == ["cats", "english", "king", "roi"]
    assert "stop word" in tt("similar", "of", "--model", "tfidf", code=1).err
    assert "--stop-list english" in tt("tfidf", "--stop-words", "English", code=2).err
    tt("tfidf", "--stop-words", "english,")
    assert {"english", "of"} & set(load("termtool-out/tfidf.npz")[1]) == {"of"}
    tt("tfidf", "--stop-list", "none")
    assert "of" in load("termtool-out/tfidf.npz")[1]
    assert "choose from" in tt("tfidf", "--stop-list", "klingon", code=2).err
    Path("c.csv").write_text("term,a,b\nthe,1,0\nking,0,2\n")
    tt("tfidf", "--counts", "c.csv", "--stop-list", "english")
    assert load("termtool-out/tfidf.npz")[1] == ["king"]


def test_a_matrix_of_a_layer_is_asked_through_it(tt):
    tt("index", SAMPLES / "tagged" / "village.conllu")
    tt("ppmi", "--min-count", 1, "--layer", "word")
    assert "layer" not in open_model(PPMI).options
    tt("ppmi", "--min-count", 1, "--layer", "lemma")
    assert tt.rows("similar", "were", "--why")[0]["query"] == "be"
    tt("ppmi", "--min-count", 1, "--layer", "pos", "--stop-list", "en", "--stop-words", "adj")
    assert "DET" in open_model(PPMI).terms and "ADJ" not in open_model(PPMI).terms
    assert tt.rows("similar", "noun")[0]["query"] == "NOUN"
    tt.index(["other words"])
    assert "--layer pos" in tt("similar", "NOUN", code=1).err  # the command that mends it


def test_a_model_shows_what_it_is(tt):
    tt.index(["red fox", "blue jay sings"])
    tt("tfidf")
    tt("ppmi", "--direction", "split")
    assert repr(open_model("termtool-out/tfidf.npz")).startswith("<tfidf termtool-out")
    assert "5 terms × 2 documents" in repr(open_model("termtool-out/tfidf.npz"))
    assert "5 terms × 10 contexts, --direction split" in repr(open_model(PPMI))


def test_a_word_of_exactly_twenty_tokens_is_an_anchor(tt):
    counts = {f"w{n}": count for n, count in enumerate([19, 20, 20, 21, *range(30, 40)])}
    words = [word for word, count in counts.items() for _ in range(count)]
    random.Random(0).shuffle(words)
    tt.index([" ".join(words)])
    tt("ppmi", "--textbook", "--window", 1, "--adjust")
    weights, terms, _ = load(PPMI)
    scores, _ = naive.adjusted_scores(weights.astype(float), [counts[t] for t in terms], [1])
    rows = tt.rows("similar", "w0", "--top", 0)
    twin = [scores[0, terms.index(row["term"])] for row in rows]
    assert rows and [row["score"] for row in rows] == pytest.approx(twin, 1e-5)


@pytest.mark.parametrize("stage", ["tfidf", "ppmi"])
def test_a_changed_stop_list_rebuilds_the_matrix(tt, monkeypatch, stage):
    write_files("texts", ["the king and the fool sing", "a queen"])
    Path("c.yaml").write_text(
        f"index:\n  sources: texts\n{stage}:\n  stop-list: english\n  min-count: 1\n"
    )
    tt("run", "c.yaml")
    assert "king" in load(f"termtool-out/{stage}.npz")[1]
    monkeypatch.setattr(screening, "stop_list_of", lambda *_: ["a", "and", "king", "the"])
    tt("run", "c.yaml")
    assert load(f"termtool-out/{stage}.npz")[1] == ["fool", "queen", "sing"]


@pytest.mark.parametrize("stage", ["tfidf", "ppmi"])
def test_a_matrix_warns_of_a_stop_list_that_fails(tt, stage):
    tt.index(zipf_texts(2, 400))
    assert "--stop-list french drops only 0.0%" in tt(stage, "--stop-list", "french").err


def test_options_that_count_nothing_are_named(tt):
    Path("c.csv").write_text("term,a,b\nthe,1,0\nking,0,2\n")
    assert (
        "--window applies to an index" in tt("ppmi", "--counts", "c.csv", "--window", 4, code=2).err
    )
    assert "already counted" in tt("ppmi", "--counts", "c.csv", "--contexts", "pos", code=2).err
    with pytest.raises(UsageError, match="--window applies to an index"):
        build_ppmi(read_counts("c.csv"), "p.npz", PpmiOptions(window=2))


def test_no_pairs_is_a_kind_of_no_terms():
    with pytest.raises(NoTermsLeft, match="share a window"):
        build_ppmi(index_text("fox"), "p.npz", PpmiOptions(min_count=1))
