import random
import re
from collections import Counter

import naive_matrices as naive
import numpy as np
import pytest
from conftest import write_files
from naive_matrices import cosine, load


def built(tt, seed):
    corpus = naive.random_corpus(random.Random(seed), 20, 150)
    write_files("texts", {f"{n:02}.txt": t for n, t in enumerate(naive.texts_of(corpus))})
    tt("index", "texts")
    tt("tfidf")
    tt("ppmi", "--textbook")
    return corpus


def assert_ranking(rows, column, vectors, labels, query):
    me = labels.index(query)
    scores = {label: cosine(vectors[me], v) for label, v in zip(labels, vectors, strict=True)}
    wanted = sorted((-round(s, 6), n) for n, s in scores.items() if s > 0 and n != query)
    found = [row for row in rows if row["query"] == query]
    assert [row[column] for row in found] == [label for _, label in wanted]
    assert [row["rank"] for row in found] == list(range(1, len(found) + 1))
    assert [row["score"] for row in found] == pytest.approx([scores[r[column]] for r in found])


@pytest.mark.parametrize("seed", range(3))
def test_words_equal_dense_cosines_singly_and_in_bulk(tt, seed):
    built(tt, seed)
    weights, terms, _ = load("termtool-out/ppmi.npz")
    bulk = tt.rows("similar", "-", "--top", 0, stdin="\r\n".join(terms * 2))
    assert len(terms) * 2 >= 16  # enough for the sparse product
    for term in terms:
        assert_ranking(bulk[: len(bulk) // 2], "term", weights.astype(float), terms, term)
        single = tt.rows("similar", term, "--top", 0)
        assert_ranking(single, "term", weights.astype(float), terms, term)


@pytest.mark.parametrize(
    ("method", "model"), [("cosine", "tfidf"), ("centroid", "tfidf"), ("centroid", "ppmi")]
)
def test_documents_equal_dense_cosines(tt, method, model):
    corpus = built(tt, 4)
    weights, terms, _ = load(f"termtool-out/{model}.npz")
    vectors = weights.astype(float).T
    if method == "centroid":
        vectors = naive.term_document_counts(corpus, terms).T @ weights.astype(float)
    names = [f"{n:02}.txt" for n in range(len(corpus))]
    options = "--method", method, "--model", model, "--top", 0
    rows = tt.rows("similar", "--doc", "*", *options)
    for name in names:
        assert_ranking(rows, "doc", vectors, names, name)
    assert_ranking(tt.rows("similar", "--doc", "00", *options), "doc", vectors, names, "00.txt")


def test_with_gives_the_pairs_score_and_rank(tt, tales):
    third = tt.rows("similar", "fool", "-d", tales)[2]
    assert tt.rows("similar", "fool", "--with", third["term"], "-d", tales) == [
        pytest.approx(third)
    ]


def test_the_tales_give_fool_sensible_neighbours(tt, tales):
    assert {"knave", "jester"} <= {row["term"] for row in tt.rows("similar", "FOOL", "-d", tales)}


def test_why_splits_the_score_and_counts_the_pairs(tt):
    corpus = built(tt, 5)
    weights, terms, _ = load("termtool-out/ppmi.npz")
    counts, lines = naive.pair_counts(corpus, terms, 4), naive.texts_of(corpus)
    other = tt.rows("similar", "w3")[0]["term"]
    a, b = terms.index("w3"), terms.index(other)
    rows = tt.rows("similar", "w3", "--with", other, "--why", "--top", 0)
    assert sum(row["share"] for row in rows) == pytest.approx(1)
    for row in rows:
        c = terms.index(row["context"])
        assert row["share"] == pytest.approx(
            weights[a, c] * weights[b, c] / (weights[a] @ weights[b])
        )
        assert (row["count_a"], row["count_b"]) == (counts[a, c], counts[b, c])
        name, line, text = row["source_a"].split(":")
        assert {"w3", row["context"]} <= set(text.replace(",", "").replace(".", "").split())
        source = lines[int(name[:2])].split("\n")[int(line) - 1]
        assert "w3" in source or row["context"] in source


@pytest.mark.parametrize("asked", ["w3 --top 2", "--doc 00 --top 2", "--file q.txt --top 2"])
def test_each_count_of_why_opens_as_many_lines(tt, asked):
    corpus = built(tt, 5)
    write_files(".", {"q.txt": naive.texts_of(corpus)[0]})
    tt("ppmi")
    question = "similar", *asked.split(), "--why"
    for row in tt.rows(*question):
        other, context = row.get("term") or row["doc"], row["context"].rpartition(":")[2]
        for column, own in ("count_a", row["query"]), ("count_b", other):
            lines = tt.rows(*question, *(f"--lines={v}" for v in (row["context"], other, column)))
            assert len(lines) == row[column] > 0
            for line in lines:
                words = re.findall(r"w\d+", line["centre"])
                if "doc" in row:
                    assert (line["doc"], words) == (own, [context])
                else:
                    pair = [context, own] if row["context"].startswith("left") else [own, context]
                    assert [words[0], words[-1]] == pair


def test_lines_may_name_any_context_of_a_pair(tt, tales):
    question = "similar", "fool", "--with", "knave", "--why", "-d", tales
    last = tt.rows(*question, "--top", 0)[-1]
    assert len(tt.rows(*question, "--lines", last["context"])) == last["count_a"]
    assert "add --why" in tt("similar", "fool", "--lines", "poor", "-d", tales, code=2).err


def test_a_context_alone_opens_the_count_that_every_neighbour_shares(tt):
    tt.index(["the poor fool ran. the poor knave ran. the poor ass ran. a poor fool sat."] * 2)
    tt("ppmi")
    question = "similar", "fool", "--why"
    assert sum(row["context"] == "left:poor" for row in tt.rows(*question)) > 1
    for context in "left:poor", "Poor":
        assert [row["centre"] for row in tt.rows(*question, "--lines", context)] == [
            "poor fool"
        ] * 4
    theirs = tt.rows(*question, "--lines", "poor", "--lines", "knave", "--lines", "count_b")
    assert [row["centre"] for row in theirs] == ["poor knave"] * 2


def test_why_names_a_speaker_label(tt):
    speech = "**LEAR**\nWhere is my knave {0}?\n\n**KENT**\nA fool and a knave {0}.\n\n"
    tt.index(["".join(speech.format(f"x{n}") for n in range(12))])
    tt("ppmi")
    result = tt("similar", "fool", "--with", "lear", "--why")
    assert "12 of the 12 tokens of lear are one recurring line, 0.txt:1: **LEAR**" in result.err
    assert "**LEAR**" in result.out and "of fool" not in result.err


def test_why_for_documents(tt):
    tt.index(["red\nfox fox", "a fox", "jay"])
    tt("tfidf")
    (row,) = tt.rows("similar", "--doc", "0", "--with", "1", "--why")
    assert (row["context"], row["share"], row["count_a"], row["count_b"]) == ("fox", 1, 2, 1)
    assert (row["source_a"], row["source_b"]) == ("0.txt:2: fox fox", "1.txt:1: a fox")


def test_a_word_in_every_document_has_no_tfidf_ranking(tt):
    tt.index(["good fool", "good king"])
    tt("tfidf")
    result = tt("similar", "good", "--model", "tfidf", code=1)
    assert not result.out and "idf is 0" in result.err and "ppmi" in result.err


def test_a_missing_word_is_told_apart_from_a_rare_one(tt):
    tt.index(["the fool is wise " * 5 + "knave"])
    tt("ppmi", "--textbook", "--stop-words", "is")
    assert "did you mean fool" in tt("similar", "foole", code=1).err
    assert "under the --min-count of 5" in tt("similar", "knave", code=1).err
    assert "stop word" in tt("similar", "is", code=1).err
    result = tt("similar", "foole", "fool")
    assert "foole is not in" in result.err and "\nfool\t1\t" in result.out


def test_a_stem_names_one_document_or_lists_the_candidates(tt):
    tt.index({"a/hamlet.txt": "x y", "a/lear.txt": "x z", "b/Lear.md": "y", "b/old-hamlet.md": "z"})
    tt("tfidf")
    assert tt.rows("similar", "--doc", "Hamlet")[0]["query"] == "a/hamlet.txt"
    assert "a/lear.txt, b/Lear.md" in tt("similar", "--doc", "lear", code=1).err
    assert "did you mean hamlet" in tt("similar", "--doc", "hamlit", code=1).err


def test_fifty_thousand_documents(tt):
    tt.index(["".join(f"common w{n}\n" for n in range(50_000)) + "w7 w8"], "--split", "line")
    tt("tfidf")
    assert tt.rows("similar", "--doc", "0.txt#8", "--top", 1)[0]["doc"] == "0.txt#50001"
    assert [row["term"] for row in tt.rows("terms", "--doc", "0#8")] == ["w7", "common"]


def test_frequency_list(tt):
    corpus = built(tt, 6)
    counts = Counter(word for document in corpus for word, _ in document)
    docs = Counter(word for document in corpus for word in {w for w, _ in document})
    expected = [(w, counts[w], docs[w]) for w in sorted(counts, key=lambda w: (-counts[w], w))]
    assert [tuple(row.values()) for row in tt.rows("terms", "--top", 0)] == expected


def test_distinctive_words_and_no_names(tt):
    tt.index(["Hamlet, Hamlet, Hamlet! Skull of a skull.", "of a king"])
    tt("tfidf")
    rows = tt.rows("terms", "--doc", "0")
    assert [(r["term"], r["count"], r["docs"]) for r in rows] == [("hamlet", 3, 1), ("skull", 2, 1)]
    assert rows[0]["weight"] == pytest.approx(np.log10(4) * np.log10(2))
    assert [r["term"] for r in tt.rows("terms", "--doc", "0", "--no-names")] == ["skull"]
    assert "hamlet" not in tt("terms", "--no-names").out
