import random
import re

import naive_passages as naive
import numpy as np
import pytest
from conftest import SAMPLES, write_files
from naive_erasers import keeps

import termtool
from termtool.erasers.algebra import E
from termtool.erasers.evaluation import kept
from termtool.index.lengths import are_long
from termtool.patterns.options import MatchOptions
from termtool.questions.corpus import Corpus
from termtool.questions.question import ask
from termtool.questions.search import passage_ranking
from termtool.questions.search.query import Query
from termtool.questions.search.search import Search

pytestmark = pytest.mark.filterwarnings("ignore::termtool.TermtoolWarning")

WORDS = [f"w{rank}" for rank in range(60)]
FILLER = " ".join(f"x{n}" for n in range(600))


def corpus(rng, *, gaps=False, part=False, compact=False):
    """An index, and its selected documents by id. A token's line is its position plus 1."""
    weights = [1 / rank**1.3 for rank in range(1, len(WORDS) + 1)]
    sizes = [*rng.sample([0, 1, 30, 130, 400, 900], 6), 500]
    docs = {f"{'xy'[n % 2]}/{n}.txt": rng.choices(WORDS, weights, k=k) for n, k in enumerate(sizes)}
    folder = write_files("texts", {name: "\n".join(doc) for name, doc in docs.items()})
    index = termtool.build_index(folder, "index.npz", termtool.IndexOptions(compact=compact))
    if gaps:
        termtool.build_erased(index, ~E("w5", 2), "erased.npz")
        index = termtool.Index("erased.npz")
        for doc in docs.values():
            alive = keeps(~E("w5", 2), doc)
            doc[:] = [word if p in alive else None for p, word in enumerate(doc)]
    chosen = {name: docs[name] for name in sorted(docs) if name[0] == "x" or not part}
    return index.where(*["folder=x"] * part), chosen


def a_query(rng, docs):
    """Some words that stand together in the text, among others."""
    text = [word for doc in docs.values() for word in doc if word]
    start = rng.randrange(len(text))
    return [*text[start : start + 3], "unseen", *rng.choices(WORDS, k=3), "w0", "w0", "w1"]


def assert_found(index, docs, query, expected, top=0, by_document=False, **options):
    options = termtool.SearchOptions(passages=True, top=top, **options)
    rows = list(termtool.search(index, " ".join(query), options, by_document=by_document))
    expected = expected[: top or None]
    assert [(r.doc, r.line) for r in rows] == [([*docs][d], x + 1) for d, x, *_ in expected]
    assert [r.score for r in rows] == pytest.approx([score for _, _, score, _ in expected])
    return rows


@pytest.mark.parametrize("seed", range(6))
def test_passages_equal_their_definition(seed):
    rng = random.Random(seed)
    index, docs = corpus(rng, gaps=seed % 2, part=seed % 3 == 0, compact=seed == 4)
    for query in a_query(rng, docs), ["w1", "w0"], ["w9"]:
        expected = naive.passages(query, list(docs.values()))
        firsts = sorted({p[0]: p for p in expected[::-1]}.values(), key=expected.index)
        for top in 0, 1, 2, 3:
            assert_found(index, docs, query, expected, top)
            assert_found(index, docs, query, firsts, top, by_document=True)


def best(index, query, top):
    options = termtool.SearchOptions(passages=True, top=top)
    return [(row.doc, row.line) for row in termtool.search(index, query, options)]


@pytest.mark.parametrize("seed", range(3))
def test_dropping_hopeless_positions_changes_no_answer(seed, monkeypatch):
    monkeypatch.setattr(passage_ranking, "RARE", 10)  # so that there are many to drop
    rng = random.Random(seed)
    index, docs = corpus(rng)
    for _ in range(5):
        query = " ".join(a_query(rng, docs))
        every = best(index, query, 0)
        assert all(best(index, query, n) == every[:n] for n in range(1, 8))


def test_a_position_is_kept_that_only_repeats_of_a_word_can_bring_to_the_lead():
    """Two hits of the rarer word lead by more than one hit of the other could make up.

    The other has eight hits together, which add up to 1.33 times what one does.
    """
    lines = [f"x{n}" for n in range(30_000)]
    lines[1_000:1_003] = lines[3_000:3_003] = ["rare"] * 3
    lines[20_000:20_008] = ["common"] * 8
    index = termtool.build_index(write_files("texts", ["\n".join(lines)]), "index.npz")
    (document, position, *_), *_ = naive.passages(["rare", "common"], [lines])
    assert lines[position] == "common"
    assert best(index, "rare common", 1) == [(f"{document}.txt", position + 1)]


@pytest.mark.parametrize("seed", range(4))
def test_a_unit_knows_how_much_its_erasers_keep(seed):
    rng = random.Random(seed)
    index, docs = corpus(rng, gaps=seed % 2, part=seed > 1)
    widths = np.array([0, 1, 4, 256, 5_000])
    query = Query.of(index, " ".join(a_query(rng, docs)))
    for unit in [word.itself for word in query.words] + query.pairs():
        phrase, anywhere = (
            " ".join(word for (word,) in unit.words),
            MatchOptions(boundary="document"),
        )
        sizes = [kept(index, E(phrase, w), anywhere).size for w in widths.tolist()]
        assert unit.kept(widths).tolist() == sizes


@pytest.mark.parametrize("seed", range(3))
def test_a_required_pattern_is_in_reach_and_in_the_snippet(seed):
    rng = random.Random(seed)
    index, docs = corpus(rng)
    texts, query = list(docs.values()), a_query(rng, docs)

    def allowed(d, x):
        return all(x in keeps(E(phrase, 60), texts[d]) for phrase in ("w2 w0", "w7"))

    expected = naive.passages(query, texts, allowed)
    rows = assert_found(index, docs, query, expected, require=["w2 w0", "w7"], context=2)
    assert rows and all("w2 / w0" in r.snippet and "w7" in r.snippet.split() for r in rows)


def test_a_required_pattern_may_be_kept_from_crossing_punctuation(tt):
    tt.index(["some gold, watch out", "a gold watch"])
    for more in [], ["--passages"]:
        line = "search", "watch", "--require", "gold watch", *more
        assert len(tt.rows(*line)) == 2
        assert [row["doc"] for row in tt.rows(*line, "--boundary", "punctuation")] == ["1.txt"]


def test_why_takes_each_score_apart():
    rng = random.Random(1)
    index, docs = corpus(rng, gaps=True)
    texts, query = list(docs.values()), a_query(rng, docs)
    rows = list(termtool.explain_passages(index, " ".join(query)))
    for rank, (d, x, score, parts) in enumerate(naive.passages(query, texts)[:10], 1):
        expected = {"document": (None, None, parts.pop("document") / score)}
        for unit, added in parts.items():
            starts = naive.hits(unit, texts[d])
            near = {w: sum(p - w <= x < p + len(unit) + w for p in starts) for w in naive.WIDTHS}
            if w := next((w for w in near if near[w]), None):
                eraser = E(" ".join(word for (word,) in unit), w)
                expected[str(eraser)] = near[w], naive.fraction(unit, w, texts), added / score
        own = [row for row in rows if row.rank == rank]
        assert {row.eraser for row in own} == set(expected)
        for row in own:
            assert (row.hits, row.fraction, row.share) == pytest.approx(expected[row.eraser])
        assert own == sorted(own, key=lambda row: -row.share)


def test_an_eraser_of_why_keeps_that_fraction_on_a_stemmed_index_too(tt):
    tt.index([f"{FILLER} they agreed easily {FILLER}"], "--stem", "english")
    rows = tt.rows("search", "Agreed easily", "--passages", "--why", "--document-weight", 0)
    assert {row["eraser"] for row in rows} == {"E(agreed,4)", "E(easily,4)", 'E("agreed easily",4)'}
    for row in rows:
        assert tt.rows("erase", row["eraser"], "--count")[0]["fraction"] == row["fraction"]
    table = tt("search", "Agreed easily", "--passages", "--why", "--format", "table").out
    assert table.count("x599") == 1 and re.search(r"E\(agreed,4\) \d+%,", table)


def test_a_pair_does_not_cross_documents_or_an_unknown_word(tt):
    tt.index([f"{FILLER} gold", f"watch {FILLER} old king"])
    rows = tt.rows("search", "gold watch old unseen king", "--passages", "--why")
    assert {row["forms"] for row in rows} == {"gold", "watch", "old", "king", None}


def test_snippets_have_their_context_and_may_overlap(tt):
    tt.index([f"Gold {FILLER}".replace("x70 ", "gold,\n", 1)])
    rows = tt.rows("search", "gold", "--passages", "--context", 2)
    assert [row["snippet"] for row in rows] == ["Gold x0 x1", "x68 x69 gold, / x71 x72"]
    options = termtool.SearchOptions(passages=True, context=10**30)
    for hit in termtool.search(termtool.Index("termtool-out/index.npz"), "gold", options):
        assert [hit.snippet[a:b] for a, b in hit.snippet.marks] == ["Gold", "gold"]


def test_a_trec_run_has_each_documents_best_passage(tt):
    tt.index([f"gold watch {FILLER} gold watch", f"gold {FILLER} watch"])
    rows = tt.rows("search", "gold watch", "--passages")
    assert [row["doc"] for row in rows] == ["0.txt", "0.txt", "1.txt", "1.txt"]
    run = tt("search", "gold watch", "--passages", "--format", "trec", "--top", 2).out
    _, _, docs, ranks, scores, tags = zip(*map(str.split, run.splitlines()), strict=True)
    assert (docs, ranks, tags[0]) == (("0.txt", "1.txt"), ("1", "2"), "termtool-passages")
    assert list(map(float, scores)) == pytest.approx([rows[0]["score"], rows[2]["score"]])


def test_a_layer_is_searched_by_its_own_terms(tt):
    tt("index", SAMPLES / "tagged")
    (row, *_) = tt.rows("search", "be", "--passages", "--layer", "lemma", "--context", 0)
    assert row["snippet"].lower() in ("is", "was", "are", "were")


def test_edge_cases_get_an_answer_or_a_message(tt):
    tt.index(["a gold watch", ""])
    alone = "--passages", "--document-weight", 0
    (row,) = tt.rows("search", "gold watch", *alone)
    assert (row["line"], row["snippet"], str(row["score"])) == (1, "a gold watch", "0.0")
    assert [r["share"] for r in tt.rows("search", "gold", *alone, "--why")] == [0]
    empty = tt("search", "gold", "--passages", "--where", "doc=1.txt")
    assert "gold is not in the documents with doc=1.txt" in empty.err
    for more in [], ["--why"]:
        result = tt("search", "gold", "--passages", "--require", "watch gold", *more)
        assert "no passage has both" in result.err and result.out.count("\n") == 1


def test_queries_come_one_a_line_from_stdin(tt):
    tt.index(["a gold watch", "the old king"])
    lines = "\ufeffgold watch\r\n\r\nold queen\r\n"
    for more in [], ["--passages"]:
        rows = tt.rows("search", "-", *more, stdin=lines)
        assert [(r["query"], r["doc"]) for r in rows] == [
            ("gold watch", "0.txt"),
            ("old queen", "1.txt"),
        ]
    result = tt("search", "-", "--format", "trec", stdin=lines)
    assert re.findall(r"(?m)^\S+", result.out) == ["1", "2"]


def test_documents_are_long_when_most_of_the_text_is_in_long_ones():
    assert are_long(np.array([50_000, *[100] * 50]))
    assert not are_long(np.array([2_000, *[100] * 50]))
    assert not are_long(np.zeros(3, int))


def test_long_documents_are_searched_by_their_passages_unless_an_option_is_for_documents(tt):
    tt.index({"long/a.txt": f"gold {FILLER} {FILLER} gold", "short/b.txt": "watch"})
    assert tt("search", "gold") == tt("search", "gold", "--passages")
    assert len(tt.rows("search", "gold")) == 2 and tt.rows(
        "search", "gold", "--why", "--context", 3
    )
    assert len(list(termtool.search(termtool.Index("termtool-out/index.npz"), "gold"))) == 2
    (whole,) = tt.rows("search", "gold", "--no-passages")
    for typed in "--model bm25", "--k1 1.2", "--b 0.75":
        assert tt.rows("search", "gold", *typed.split()) == [whole]
    for typed in "--feedback", "--model tfidf", "--model density --gamma 0.5", "--b 0":
        assert len(tt.rows("search", "gold", *typed.split())) == 1
    *_, score, tag = tt("search", "gold", "--format", "trec").out.split()
    assert (float(score), tag) == (pytest.approx(whole["score"]), "termtool-bm25")
    short = "search", "watch", "--where", "folder=short"
    assert tt(*short) == tt(*short, "--no-passages") != tt(*short, "--passages")


@pytest.mark.parametrize("passages", [True, False])
def test_a_row_knows_its_place_in_the_text(passages):
    texts = write_files("texts", ["one two", f"{FILLER}\nthe gold\nwatch"])
    index = termtool.build_index(texts, "index.npz")
    answer = ask(Search(query="gold watch", passages=passages, fields="file"), Corpus.of(index))
    (row,) = answer.rows
    evidence = answer.evidence["snippet"](row)
    assert (evidence.starts.tolist(), evidence.ends.tolist()) == ([603, 604], [604, 605])
    assert evidence.typical() == [603] and row.line == 2


@pytest.mark.parametrize(
    "typed", ["--passages --feedback", "--passages --model tfidf", "--why", "--context 3"]
)
def test_options_for_documents_and_for_passages_do_not_mix(tt, typed):
    tt.index(["gold"])
    assert "--passages" in tt("search", "gold", *typed.split(), code=2).err
