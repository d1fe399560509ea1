import random
import re

import naive_passages
import naive_search as naive
import pytest
from conftest import write_files
from naive_erasers import keeps

import termtool
from termtool.erasers.algebra import E
from termtool.questions.search.families import Families

pytestmark = pytest.mark.filterwarnings("ignore::termtool.TermtoolWarning")

RELATED = "watch watches watched witch catch heaven heauen heavens king kings kingdom ring".split()
WORDS = [*"the and of to a in is it".split(), *RELATED, *(f"x{n}" for n in range(150))]


def family_of(word, index):
    return {index.terms[number] for number in Families(index).of(word)}


def index_of(*texts):
    return termtool.build_index(write_files("texts", list(texts)), "index.npz")


def test_each_rule_by_hand():
    index = index_of("watch watches watchful watchtowers witch wacth catch 12345 12346 ring sing")
    assert index.language is None
    assert family_of("watch", index) == {"watch", "watches", "watchful", "witch", "wacth"}
    assert family_of("ring", index) == {"ring"}
    assert family_of("king", index) == {"ring", "sing"}
    assert family_of("ing", index) == family_of("12347", index) == set()
    assert family_of("12345", index) == {"12345"}


@pytest.mark.parametrize("letters", ["abc", "aéж"])
def test_families_equal_their_definition_among_words_that_are_all_alike(letters):
    rng = random.Random(letters)
    words = ["".join(rng.choices(letters, k=rng.randint(1, 11))) for _ in range(500)]
    index, vocabulary = index_of(" ".join(words[:300])), set(words[:300])
    for word in words[200:]:
        assert family_of(word, index) == naive.family(word, vocabulary)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "english",
            "the dying man died and they die; it is happy in the happiness of a sky, skies",
        ),
        ("german", "der Arzt und die Ärzte sind in den Häusern, das Haus ist nicht groß, grosse"),
        ("spanish", "el árbol de la casa y los arboles que en las casas se cayó, por un árboles"),
        ("russian", "и он не в ёлка на что с ёлки а как это елкой то все она так его но да"),
        ("dutch", "de man heeft het een werk gewerkt en hij werkt niet van in op te dat die maken"),
    ],
)
def test_a_family_has_every_term_with_its_stem(language, text):
    index = index_of(f"{text} " * 20)
    assert index.language == language
    vocabulary = set(index.terms)
    expected = {word: naive.family(word, vocabulary, language) for word in vocabulary}
    assert {word: family_of(word, index) for word in vocabulary} == expected
    assert expected != {word: naive.family(word, vocabulary) for word in vocabulary}


def test_the_families_of_the_tales(tales):
    index = termtool.Index(tales / "index.npz")
    vocabulary = list(index.terms)
    for word in random.Random(0).sample(vocabulary, 25):
        assert family_of(word, index) == naive.family(word, vocabulary, "english")


def corpus(seed):
    """An index, perhaps erased or a selection, and its documents. A line has one token."""
    rng, odds = random.Random(seed), [1 / rank for rank in range(1, len(WORDS) + 1)]
    sizes = [0, 5, 40, 90, 200, 300, 400]
    docs = {f"{'xy'[n % 2]}/{n}.txt": rng.choices(WORDS, odds, k=k) for n, k in enumerate(sizes)}
    folder = write_files("texts", {name: "\n".join(doc) for name, doc in docs.items()})
    index = termtool.build_index(folder, "index.npz", termtool.IndexOptions(compact=seed == 0))
    if seed % 2:
        termtool.build_erased(index, ~E("watch", 1), "erased.npz")
        index = termtool.Index("erased.npz")
        for doc in docs.values():
            alive = keeps(~E("watch", 1), doc)
            doc[:] = [word if p in alive else None for p, word in enumerate(doc)]
    if seed > 1:
        index, docs = index.where("folder=x"), {n: d for n, d in docs.items() if n[0] == "x"}
    query = ["the", "watch", *rng.choices(RELATED, k=3), "heavne", "unseen", "x9", "zing", "watch"]
    names, texts = sorted(docs), [docs[name] for name in sorted(docs)]
    return index, names, texts, query, naive.families(query, texts, index.language)


def found(index, query, **options):
    return list(termtool.search(index, " ".join(query), termtool.SearchOptions(**options)))


@pytest.mark.parametrize("seed", range(4))
def test_documents_score_as_the_naive_twin(seed):
    index, names, texts, query, related = corpus(seed)
    holds = [float("kingdom" in text) for text in texts]
    plain = naive.bm25(query, texts, related=related)
    for options, scores in (
        ({}, plain),
        ({"exact": True}, naive.bm25(query, texts)),
        ({"model": "tfidf"}, naive.cosine(query, texts)),
        ({"model": "density"}, naive.density(query, texts, related=related)),
        ({"feedback": True}, naive.feedback(query, texts, related=related)[0]),
        ({"require": "kingdom"}, [score * held for score, held in zip(plain, holds, strict=True)]),
    ):
        expected = {name: score for name, score in zip(names, scores, strict=True) if score > 1e-9}
        rows = found(index, query, top=0, **options)
        assert {row.doc: row.score for row in rows} == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_passages_score_as_the_naive_twin_with_and_without_pruning(seed):
    index, names, texts, query, related = corpus(seed)

    def allowed(document, x):
        return "ring" in texts[document][max(x - 60, 0) : x + 61]

    for options, expected in (
        ({}, naive_passages.passages(query, texts, related=related)),
        ({"require": "ring"}, naive_passages.passages(query, texts, allowed, related)),
    ):
        for top in 0, 1, 3:
            rows, best = (
                found(index, query, passages=True, top=top, **options),
                expected[: top or None],
            )
            assert [(r.doc, r.line) for r in rows] == [(names[d], x + 1) for d, x, *_ in best]
            assert [r.score for r in rows] == pytest.approx([score for _, _, score, _ in best])


def test_the_shares_of_why_are_those_of_the_naive_twin():
    index, _, texts, query, related = corpus(0)
    query = [word for word in query if word not in RELATED[1:]]  # no two have one family
    rows = list(termtool.explain_passages(index, " ".join(query), termtool.SearchOptions(top=1)))
    _, _, score, parts = naive_passages.passages(query, texts, related=related)[0]
    expected = sorted((part / score for part in parts.values() if part), reverse=True)
    assert [row.share for row in rows] == pytest.approx(expected)


def test_snippets_and_why_show_the_form_that_matched(tt):
    filler = " ".join(f"x{n}" for n in range(600))
    tt.index([f"{filler} golden Watches {filler} witch {filler}"])
    index = termtool.Index("termtool-out/index.npz")
    for passages in True, False:
        snippet = found(index, ["gold", "watch"], passages=passages)[0].snippet
        assert [snippet[start:end] for start, end in snippet.marks] == ["golden", "Watches"]
    line = "search", "gold watch", "--why", "--top", 1
    rows = {row["eraser"]: row for row in tt.rows(*line)}
    assert {eraser: row["forms"] for eraser, row in rows.items()} == {
        "E(golden,4)": "golden",
        "E(watches|witch,4)": "watches",
        "E(golden watches|witch,4)": "golden watches",
        "document": None,
    }
    del rows["document"]
    for eraser, row in rows.items():
        assert tt.rows("erase", eraser, "--count")[0]["fraction"] == row["fraction"]
    table = " ".join(tt("search", "watch", "--why", "--format", "table").out.split())
    assert re.search(r"E\(watches\|…,4\) \d+%", table) and "E(watches|…,4) as witch" in table


def test_a_short_text_gives_the_passages_of_other_forms_too():
    index = index_of(f"a watch {'so on ' * 40}\nthe watches")
    assert [row.line for row in found(index, ["watch"], passages=True)] == [1, 2]


def test_a_documents_snippet_prefers_the_word_itself_to_a_stray():
    (row,) = found(index_of(f"a witch {'so on ' * 20}\na watch"), ["watch"])
    assert row.line == 2


def test_a_stemmed_index_and_another_layer_have_no_families(tt):
    tt.index(["a watch", "a witch"], "--stem", "english")
    assert [row["doc"] for row in tt.rows("search", "watches")] == ["0.txt"]
    tt.index(["a watch", "a witch"], "--lemma", "english")
    assert len(tt.rows("search", "watch")) == 2
    assert len(tt.rows("search", "watch", "--layer", "lemma")) == 1


@pytest.mark.parametrize("options", [[], ["--stem", "english"], ["--tokenizer", "whitespace"]])
def test_symbols_at_the_edge_of_a_word_are_tested_and_punctuation_is_not(tt, options):
    tt.index(["plain C and more C", "in C++ only", "C# costs $5", "5 #apples", "apples"], *options)

    def found(query, *way):
        return sorted(int(row["doc"][0]) for row in tt.rows("search", query, *way))

    for way in "--passages", "--no-passages":
        assert [found(query, way) for query in ("C++", "c# C++", "$5", "#apples")] == [
            [1],
            [1, 2],
            [2],
            [3],
        ]
    assert "f# is not in the corpus" in tt("search", "F#").err
    if not options:
        assert found("(C++)?") == [1] and found("apples,") == [3, 4] and found("C") == [0, 1, 2]
        for row in tt.rows("search", "C++ onlyy $5", "--passages", "--why"):
            if row["eraser"] != "document":
                kept = sum(doc["kept"] for doc in tt.rows("erase", row["eraser"], "--count"))
                assert kept / 14 == pytest.approx(row["fraction"])
