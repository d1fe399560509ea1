import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path

import ir_measures
import naive_search as naive
import pytest
from conftest import SAMPLES, words_of
from naive_erasers import keeps

from termtool import SearchOptions, search
from termtool.base.errors import UsageError
from termtool.erasers.algebra import E
from termtool.index.index import Index
from termtool.questions.compare.keywords import Keywords
from termtool.questions.corpus import Corpus
from termtool.questions.question import ask
from termtool.questions.search import snippets
from termtool.questions.search.search import Hit, Search
from termtool.questions.search.trec import trec_run

WORDS = "a b c d e f g h i j k l".split()
MODELS = {"bm25": naive.bm25, "tfidf": naive.cosine, "density": naive.density}


def words(rng, count):
    return rng.choices(WORDS, [1 / rank for rank in range(1, len(WORDS) + 1)], k=count)


def random_corpus(tt, rng, size=14):
    """Documents 000, 001, ... of which the first is empty, with the field `half`."""
    docs = [[], *(words(rng, rng.randint(1, 25)) for _ in range(size - 1))]
    records = ({"id": f"{n:03}", "text": " ".join(d), "half": n % 2} for n, d in enumerate(docs))
    Path("docs.jsonl").write_text("\n".join(map(json.dumps, records)))
    tt("index", "docs.jsonl")
    return docs


def assert_ranked(rows, scores, numbers):
    expected = {f"{n:03}": s for n, s in zip(numbers, scores, strict=True) if s > 1e-12}
    assert {row["doc"]: row["score"] for row in rows} == pytest.approx(expected, rel=1e-6)
    assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
    assert rows == sorted(rows, key=lambda row: (-round(row["score"], 12), row["doc"]))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("seed", range(3))
def test_scores_follow_the_formula_in_a_corpus_and_in_a_selection(tt, model, seed):
    rng = random.Random(seed)
    docs = random_corpus(tt, rng)
    for _ in range(4):
        query = [*words(rng, rng.randint(1, 5)), "unseen", "a", "d"]
        command = "search", *query, "--model", model, "--top", 0
        assert_ranked(tt.rows(*command), MODELS[model](query, docs), range(14))
        selected = tt.rows(*command, "--where", "half=0")
        assert_ranked(selected, MODELS[model](query, docs[::2]), range(0, 14, 2))


@pytest.mark.parametrize("model", MODELS)
def test_erased_tokens_are_gaps(tt, model):
    docs, eraser = random_corpus(tt, random.Random(5)), ~E("c", 1)
    tt("erase", eraser, "-o", "erased.npz")
    left = [[t if p in keeps(eraser, doc) else None for p, t in enumerate(doc)] for doc in docs]
    rows = tt.rows("search", "a b c d", "--model", model, "--top", 0, "-i", "erased.npz")
    assert_ranked(rows, MODELS[model](list("abcd"), left), range(14))


def test_the_constants_can_be_set(tt):
    docs, query = random_corpus(tt, random.Random(1)), list("badb")
    command = "search", *query, "--top", 0, "--k1", 2, "--b", 0.1
    assert_ranked(tt.rows(*command), naive.bm25(query, docs, 2, 0.1), range(14))
    rows = tt.rows(*command, "--model", "density", "--gamma", 1)
    assert_ranked(rows, naive.density(query, docs, 1, 2, 0.1), range(14))


def test_density_is_bm25_at_gamma_0_and_tends_to_it(tt):
    docs, command = random_corpus(tt, random.Random(2)), ["search", "a b c a", "--top", 0]
    assert tt.rows(*command, "--model", "density", "--gamma", 0) == tt.rows(*command)
    near = tt.rows(*command, "--model", "density", "--gamma", 1e-8)
    assert_ranked(near, naive.bm25(list("abca"), docs), range(14))


def test_density_reranks_the_best_100_and_the_rest_follow(tt):
    docs, command = random_corpus(tt, random.Random(3), 150), ["search", "a b c", "--top", 0]
    plain = [int(row["doc"]) for row in tt.rows(*command)]
    rows, scores = tt.rows(*command, "--model", "density"), naive.density(list("abc"), docs)
    assert_ranked(rows[:100], [scores[n] for n in plain[:100]], plain[:100])
    assert [int(row["doc"]) for row in rows[100:]] == plain[100:]
    assert rows[100]["score"] < rows[99]["score"]


def test_density_prefers_words_that_stand_together(tt):
    tt.index(["old x x x x x king", "x x old king x x x", "y"])
    assert [row["doc"] for row in tt.rows("search", "old king")] == ["0.txt", "1.txt"]
    assert tt.rows("search", "old king", "--model", "density")[0]["doc"] == "1.txt"


def test_the_snippet_is_where_the_words_meet_and_they_are_marked(tt):
    filler = "and so on " * 10
    tt.index([f"a king {filler}\n\n{filler} the Old\nKings, {filler}\nold"], "--stem", "english")
    (hit,) = search(Index("termtool-out/index.npz"), "old king")
    assert hit.line == 3 and "the Old / Kings, and" in hit.snippet
    assert [hit.snippet[start:end] for start, end in hit.snippet.marks] == ["Old", "Kings"]


@pytest.mark.parametrize("page", [1, 100, 10_000])
def test_pages_of_snippets_equal_those_found_one_by_one(tt, monkeypatch, page):
    monkeypatch.setattr(snippets, "_PAGE_TOKENS", page)
    rng, query = random.Random(page), ["c", "éé", "h", "l"]
    docs = [[w.replace("e", "éé") for w in words(rng, rng.randrange(60))] for _ in range(30)]
    gaps = [rng.choices([" ", ", ", "\n", " \n\n", "\t – "], k=len(doc)) for doc in docs]
    parts = [list(map(str.__add__, *pair)) for pair in zip(gaps, docs, strict=True)]
    Path("d.jsonl").write_text("\n".join(json.dumps({"text": "".join(p)}) for p in parts))
    tt("index", "d.jsonl")
    index = Index("termtool-out/index.npz")
    hits = list(search(index, " ".join(query), SearchOptions(top=0)))
    assert len(hits) == sum(bool(set(query) & set(doc)) for doc in docs)
    for hit in hits:
        n = index.documents.find(hit.doc)
        _, shown = naive.snippet(query, docs[n], docs)
        text = "".join([docs[n][shown][0], *parts[n][shown][1:]])
        assert hit.snippet == re.sub(r"\s+", " ", re.sub(r"\s*\n\s*", " / ", text))
        marked = [hit.snippet[start:end] for start, end in hit.snippet.marks]
        assert marked == [word for word in docs[n][shown] if word in query]


def test_no_character_of_the_text_is_taken_for_a_cut():
    assert snippets._on_one_line(b"a\0\1\n\nb\0", [0, 2, 4, 7]) == ["a\0", "\1 / ", " / b\0"]


@pytest.mark.parametrize("seed", range(2))
def test_feedback_follows_the_formula_and_says_what_it_added(tt, monkeypatch, seed):
    monkeypatch.setitem(globals(), "WORDS", [*WORDS, *(f"w{n}" for n in range(60))])
    docs, query = random_corpus(tt, random.Random(seed), 60), ["a", "d", "unseen", "a"]
    command = "search", *query, "--feedback", "--top", 0
    scores, added = naive.feedback(query, docs)
    assert_ranked(tt.rows(*command), scores, range(60))
    assert len(added) >= 28 and f"feedback added: {', '.join(added)}\n" in tt(*command).err
    selected = tt.rows(*command, "--where", "half=0")
    assert_ranked(selected, naive.feedback(query, docs[::2])[0], range(0, 60, 2))
    required = tt.rows(*command, "--require", "b")
    assert_ranked(required, naive.feedback(query, docs, lambda doc: "b" in doc)[0], range(60))


def test_feedback_finds_a_document_with_none_of_the_words_and_may_add_nothing(tt):
    tt.index(["fool jester", "a jester", "king"])
    assert [row["snippet"] for row in tt.rows("search", "fool", "--feedback")][1] == "a jester"
    batch = tt("search", "--queries", "-", "--feedback", stdin="7\tking\n8\tfool\n")
    assert re.findall(r"added to query (.*)", batch.err) == ["7: nothing", "8: jester"]
    tt.index({"0.txt": "fool", "1.txt": "fool", "2.txt": "fool"})  # every idf is 0
    assert len(tt.rows("search", "fool", "--feedback")) == 3


@pytest.mark.parametrize("model", MODELS)
def test_require_drops_documents_and_changes_no_score(tt, model):
    docs, query = random_corpus(tt, random.Random(4), 30), list("bcd")
    holds = [" a b " in f" {' '.join(doc)} " and "c" in doc for doc in docs]
    scores = [score * held for score, held in zip(MODELS[model](query, docs), holds, strict=True)]
    options = "--model", model, "--top", 0, "--require", "a b", "--require", "c"
    assert 0 < sum(holds) < 20
    assert_ranked(tt.rows("search", *query, *options), scores, range(30))


def test_a_required_phrase_keeps_inside_its_boundary(tt):
    tt.index(["We saw nothing new. York was cold.", "New York was warm."])
    command = "search", "york", "--require", "new york"
    assert len(tt.rows(*command, "--boundary", "document")) == 2
    assert [row["doc"] for row in tt.rows(*command)] == ["1.txt"]
    result = tt("search", "cold", "--require", "was warm", "--no-header")
    assert not result.out and "no document has both" in result.err


def test_the_snippet_shows_the_required_match(tt):
    tt.index([f"tax and duty {'so on ' * 20}\nthe income of a tax {'so on ' * 20}", "income tax"])
    options = SearchOptions(require="income []{1,2} ta*")
    (hit,) = search(Index("termtool-out/index.npz"), "tax duty", options)
    assert hit.line == 2
    assert [hit.snippet[start:end] for start, end in hit.snippet.marks] == [
        "income",
        "of",
        "a",
        "tax",
    ]


def test_a_query_passes_through_the_layer(tt):
    lines = "# newdoc id = {0}\n1\t{0}\t{1}\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    pairs = ("went", "go"), ("goes", "go"), ("sang", "sing")
    tt.index({"a.conllu": "".join(lines.format(*pair) for pair in pairs)})
    assert [row["snippet"] for row in tt.rows("search", "went")] == ["went"]
    found = tt.rows("search", "went", "--layer", "lemma")
    assert sorted(row["snippet"] for row in found) == ["goes", "went"]


def test_a_keep_case_index_tells_cases_apart(tt):
    tt.index(["bush", "Bush"], "--keep-case")
    assert [row["doc"] for row in tt.rows("search", "Bush")] == ["1.txt"]


def test_ir_measures_reads_the_run(tt):
    tt.index({"a tale.txt": "fool fool", "b.txt": "fool king", "c.txt": "king king", "d.txt": "x"})
    queries = "q1\tfool\nq2\tking\n"
    tt("search", "--queries", "-", "--format", "trec", "-o", "bm25.run", stdin=queries)
    assert Path("bm25.run").read_text().split()[:4] == ["q1", "Q0", "a%20tale.txt", "1"]
    qrels = {"q1": {"a%20tale.txt": 1}, "q2": {"b.txt": 1, "d.txt": 1}}
    found = ir_measures.iter_calc([ir_measures.AP], qrels, ir_measures.read_trec_run("bm25.run"))
    assert {metric.query_id: metric.value for metric in found} == {"q1": 1, "q2": (1 / 2) / 2}


@pytest.mark.parametrize("size", [1e-7, 1, 40])
def test_evaluators_keep_our_order_where_scores_tie_or_nearly_do(size):
    scores = [2 * size, size + 2e-12, size + 1e-12, size, size, size / 2]
    hits = [Hit(q, n, f"d{n}", s, None, None) for q in "ab" for n, s in enumerate(scores, 1)]
    lines = list(trec_run(hits))
    assert [float(line.split()[4]) for line in lines] == pytest.approx(scores * 2, 1e-6, 3e-12)
    for rank in range(1, 7):
        run = ir_measures.read_trec_run("\n".join(lines))
        qrels = {query: {f"d{rank}": 1} for query in "ab"}
        found = ir_measures.calc_aggregate([ir_measures.AP], qrels, run)
        assert found[ir_measures.AP] == pytest.approx(1 / rank)


def test_ids_that_a_run_would_confuse_are_refused(tt):
    tt.index({"a b.txt": "fool", "a%20b.txt": "fool"})
    assert "rename one" in tt("search", "fool", "--format", "trec", code=1).err


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["?!"], 1, "holds no word"),
        (["good", "--model", "tfidf"], 1, "idf is 0"),
        ([], 2, "either a query or --queries"),
        (["fool", "--queries", "q.tsv"], 2, "either a query or --queries"),
        (["--queries", "q.tsv"], 1, "cannot read q.tsv"),
        (["fool", "--gamma", "0.5"], 2, "choose --model density"),
        (["fool", "--model", "tfidf", "--b", "0"], 2, "choose --model bm25"),
        (["fool", "--k1", "nan"], 2, "--k1"),
        (["fool", "--feedback", "--model", "tfidf"], 2, "choose --model bm25"),
        (["fool", "--boundary", "line"], 2, "nothing without --require"),
        (['"good fool"'], 0, "add --require "),
        (["--require", "fool"], 2, "give words to rank by too"),
        (["fool kng"], 0, "kng is not in the corpus; did you mean king?"),
    ],
)
def test_a_doubtful_query_gets_a_message(tt, arguments, code, message):
    tt.index(["good fool", "good king"])
    result = tt("search", *arguments, code=code)
    assert message in result.err and bool(result.out) == (code == 0)


@pytest.mark.parametrize("way", [[], ["--passages"], ["--passages", "--why"], ["--feedback"]])
def test_no_hits_is_an_answer(tt, way):
    tt.index(["good fool", "good king"])
    header = tt("search", "fool", *way).out.splitlines(keepends=True)[0]
    for arguments, message in (
        (["foole", "--exact"], "foole is not in the corpus; did you mean fool?"),
        (["zzz qqq"], "zzz, qqq are not in the corpus"),
        (["king", "--where", "doc=0.txt"], "not in the documents with doc=0.txt"),
        (["king", "--where", "doc=@-"], ""),
    ):
        result = tt("search", *arguments, *way)
        assert result.out == header and message in result.err


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("king NOT queen", ["1.txt"]),
        ("king -queen", ["1.txt"]),
        ("old AND king AND NOT queen", ["1.txt"]),
        ("king AND queen", ["0.txt"]),
        ("king que*", ["0.txt"]),
    ],
)
def test_an_operator_is_refused_with_a_command_that_does_its_job(tt, query, found):
    tt.index(["king and queen", "old king", "or not"])
    message, piped = tt("search", query, code=2).err, ""
    *first, last = message[message.index("termtool ") :].split(" | ")
    if first:
        piped = tt(*words_of(first[0])[1:]).out
    rows = tt.rows(*words_of(last)[1:], stdin=piped)
    assert [row["doc"] for row in rows] == found


def test_or_is_what_ranking_does_and_capitals_alone_make_no_operator(tt):
    tt.index(["king and queen", "old king", "or not"])
    assert [row["doc"] for row in tt.rows("search", "old OR queen")] == ["1.txt", "0.txt"]
    assert [row["doc"] for row in tt.rows("search", "TO BE OR NOT TO BE")] == ["2.txt"]
    assert tt.rows("search", "king -dash- 3*4 - well-met")


def test_a_batch_goes_on_past_a_query_that_cannot_be_answered(tt):
    tt.index(["fool", "king"])
    result = tt("search", "--queries", "-", "--no-header", stdin="1\tzzz\n2\t?\n3\tking\n")
    assert result.out.startswith("3\t1\t1.txt")
    assert "query 1: zzz is not in" in result.err and "query 2 is skipped" in result.err


def test_a_query_past_its_limit_is_refused(tt):
    words = [f"w{n}" for n in range(1_001)]
    tt.index([" ".join(words)])
    assert "limit of 1,000" in tt("search", *words, code=1).err


def test_a_typed_query_wins_over_the_configs_file(tt):
    tt.index(["fool", "king"])
    Path("q.tsv").write_text("7\tking\n")
    Path("termtool.yaml").write_text("search: {queries: q.tsv}\n")
    assert [row["query"] for row in tt.rows("search") + tt.rows("search", "fool")] == ["7", "fool"]


@pytest.mark.parametrize("options", [{"model": "lsa"}, {"top": -1}, {"k1": 0}, {"gamma": 2}])
def test_the_library_checks_its_options(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        SearchOptions(**options)


def test_threads_that_share_a_corpus_get_their_own_rows_and_messages(tt):
    tt("index", SAMPLES / "tales", "--glob", "*.txt", "--compact")
    words = "watches", "old kings", "the crowne", "dying soldier"
    questions = [
        *(Search(query=f"{word} zzz{n}", passages=n % 2 == 0) for n, word in enumerate(words)),
        *(Keywords(a="folder=war", ngram=n, why=True) for n in (1, 2)),
        Keywords(a="doc=war/the-last-man-counted.txt"),
    ]

    def answered(question, corpus):
        answer = ask(question, corpus)
        return list(answer.rows), answer.messages

    alone = [answered(question, Corpus(Path("termtool-out"))) for question in questions]
    assert all(rows for rows, _ in alone) and "zzz1 is not" in str(alone[1][1])
    with ThreadPoolExecutor(6) as threads:
        together = threads.map(answered, questions * 3, repeat(Corpus(Path("termtool-out"))))
    assert list(together) == alone * 3
