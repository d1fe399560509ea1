"""Every count is held to its lines, and every command to one count for one pattern."""

import random
import shlex
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO

import numpy as np
import pytest
from naive_sketch import Word, conllu

from termtool.cli.main import execute
from termtool.cli.session import Session
from termtool.questions.question import ask

WORDS = "a a a b b b c c d e f g".split()
TAGS = {"a": "NOUN", "b": "VERB", "c": "ADJ", "d": "NOUN"}
LABELS = "obj nsubj amod conj compound".split()
# What changes the counts: nothing, a selection, a layer, and both. Each is tried on a whole index,
# and on one with gaps.
SCOPES = ["", "--where side=left", "--layer lemma", "--layer pos --where year!=1900"]
QUESTIONS = [
    "freq [lemma=a] '[lemma=a] []{0,2} [lemma=b]' '@[]? [lemma=c]' absent",
    "freq '[lemma=a] []+' --by year:20 --hits all --boundary document",
    "freq '[lemma=a] []' [lemma=b] --by match --top 3",
    "freq '[lemma=a] @[]' --by folder,match",
    "freq '[lemma=a] []' --by match,folder --top 2",
    "freq --lexicon lexicon.csv --by folder,year --share",
    "freq --from coded.csv --by match",
    "documents",
    "documents --count [lemma=a] --lexicon lexicon.csv",
    "documents --by year:20,folder --count '[lemma=a] []'",
    "terms",
    "terms --in 'E([lemma=d],2) & ~E([lemma=e],1)'",
    "terms --ngram 2",
    "terms --ngram 3 --boundary document --in 'E([lemma=c],3)'",
    "collocates [lemma=a] --min-count 1",
    "collocates '[lemma=a] [lemma=b]' --min-count 1 --span 0,9 --boundary document",
    "collocates '[lemma=a] @[]{1,2}' --min-count 1",
    "collocates [lemma=c] [lemma=d] --min-count 1",
    "collocates --in 'E([lemma=d],2)' --min-count 1",
    "collocates --from coded.csv --where code=x --min-count 1",
    "keywords --a folder=one --min-docs 1",
    "keywords --a folder=one --ngram 2 --min-docs 1",
]
WITHOUT_LAYER = [
    "freq --from coded.csv --by code",
    "freq --from coded.csv --by folder,code --share",
    "collocates a --by relation --min-count 1",
    "collocates a d --by relation --min-count 1",
    "collocates --from coded.csv --by relation --min-count 1",
]
# Each with the stage that it reads, which takes the scope in its place.
MODELS = [
    ("tfidf --min-count 1", "terms --doc one/3"),
    ("tfidf --min-count 1", "similar --doc one/3 --why"),
    ("ppmi --textbook", "terms --near a"),
    ("ppmi --min-count 1", "terms --near a"),
    ("ppmi --min-count 1", "similar a --why"),
]


def run(line):
    with redirect_stdout(StringIO()) as out:
        assert execute([*shlex.split(line), "-q"]) == 0, line
    return out.getvalue()


def random_document(rng, words):
    def sentence():
        lemmas = rng.choices(words, k=rng.randint(1, 9))
        return [
            Word(lemma, TAGS.get(lemma, "ADV"), rng.randint(min(n, 1), n), rng.choice(LABELS))
            for n, lemma in enumerate(lemmas)
        ]

    text = conllu([[sentence() for _ in range(rng.randint(4, 12))]])
    return text.replace("\ta\ta\t", "\tas\ta\t", 5)  # so that a lemma has two forms


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The folders whole/ and erased/, each with its index, a lexicon, and some coded hits."""
    rng, root = random.Random(0), tmp_path_factory.mktemp("evidence")
    table = ["id,side,year"]
    for n in range(12):
        part, words = ("one", [*WORDS, *"dddg"]) if n % 2 else ("two", [*WORDS, *"hic"])
        (root / "texts" / part).mkdir(parents=True, exist_ok=True)
        (root / "texts" / part / f"{n}.conllu").write_text(random_document(rng, words))
        table.append(f"{part}/{n}.conllu,{'left' if n % 4 else 'right'},{1900 + n % 5 * 10}")
    (root / "meta.csv").write_text("\n".join(table))
    (root / "lexicon.csv").write_text(
        "category,pattern\nab,[lemma=a]\nab,[lemma=a] [lemma=b]\ncd,[lemma=c|d]\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        run("index texts --metadata meta.csv --split file -d whole")
        run("erase '~E(f,1)' -d whole -o erased/index.npz")
        header, *rows = run("kwic 'a|as|d' --sample 80 --format csv -d whole").splitlines()
    coded = [f"{header},code", *(f"{row},{rng.choice(['x', 'y', ''])}" for row in rows)]
    (root / "coded.csv").write_text("\n".join(coded))
    return root


@pytest.fixture
def asked(folder, monkeypatch):
    """Gives a command line's question, corpus and answer."""
    monkeypatch.chdir(folder)

    def asking(line):
        heard, session_ask = [], Session.ask

        def overheard(session, question):
            heard.append((question, session.corpus))
            return session_ask(session, question)

        with monkeypatch.context() as patch:
            patch.setattr(Session, "ask", overheard)
            run(line)
        return *heard[0], ask(*heard[0])

    return asking


def assert_counts_have_their_lines(question, corpus, answer):
    rows, rng = list(answer.rows), random.Random(0)
    assert rows and answer.evidence, question
    for column, evidence_of in answer.evidence.items():
        for row in rows:
            found = evidence_of(row)
            index, documents = found.index, found.index.document_of(found.starts)
            assert len(found) == getattr(row, column), (question, row, column)
            assert index.survivors().holds(np.append(found.starts, found.ends - 1)).all()
            assert (documents[:-1] <= documents[1:]).all()
            if column in ("hits", "count") and not getattr(question, "doc", None):
                assert len(set(documents)) == row.docs, (question, row)
            if question.command != "similar" and hasattr(row, "term"):
                spans = zip(found.starts, found.ends, strict=True)
                terms = {" ".join(index.terms[n] for n in index.tokens[a:b]) for a, b in spans}
                assert terms <= {row.term}, (question, row, column)
        for row in rng.sample(rows, min(len(rows), 2)):
            lines = ask(replace(question, lines=answer.lines_for(row, column)), corpus).rows
            found = evidence_of(row)
            offsets = found.starts - found.index.doc_starts[found.index.document_of(found.starts)]
            assert [line.start for line in lines] == offsets.tolist(), (question, row, column)


@pytest.mark.parametrize("line", QUESTIONS + WITHOUT_LAYER)
@pytest.mark.parametrize("name", ["whole", "erased"])
def test_a_count_is_the_number_of_its_lines(asked, name, line):
    for scope in SCOPES[:2] if line in WITHOUT_LAYER else SCOPES:
        assert_counts_have_their_lines(*asked(f"{line} {scope} -d {name}"))


@pytest.mark.parametrize(("stage", "line"), MODELS)
@pytest.mark.parametrize("name", ["whole", "erased"])
def test_a_count_in_a_matrix_is_the_number_of_its_lines(asked, name, stage, line):
    for scope in SCOPES[:3]:
        run(f"{stage} {scope} -d {name}")
        assert_counts_have_their_lines(*asked(f"{line} -d {name}"))


@pytest.mark.parametrize("seed", range(6))
def test_every_command_has_one_count_for_one_pattern(tt, seed):
    rng = random.Random(seed)
    marks = [" "] * 8 + [", ", ". ", ".\n\n"]
    texts = [[rng.choice("ABC") + "x" + rng.choice(marks) for _ in range(90)] for _ in range(3)]
    tt.index(list(map("".join, texts)))
    boundary = ["", "document", "paragraph", "sentence", "punctuation", ""][seed]
    rules = ["--boundary", boundary] if boundary else []
    slots = ["ax", "bx", "cx", "ax|bx", "[]", "[]{0,3}", "(bx)+", "(ax cx)?"]
    phrases = [" ".join(rng.choices(slots[:3], k=rng.randint(2, 3))) for _ in range(2)]
    patterns = [" ".join(["ax", *rng.choices(slots, k=rng.randint(1, 3))]) for _ in range(4)]
    for pattern in phrases + patterns:
        hits = [] if pattern in phrases else rng.choice([[], ["--hits=all"], ["--hits=longest"]])
        options = [*rules, *hits]
        (row,), lines = tt.rows("freq", pattern, *options), tt.rows("kwic", pattern, *options)
        documents = tt.rows("documents", "--count", pattern, *options)
        assert row["hits"] == len(lines)
        assert +Counter({d["doc"]: d[pattern] for d in documents}) == Counter(
            line["doc"] for line in lines
        )
        # logDice = 14 + log2(2 O / (H + f)) tells H, the hits that `collocates` has found.
        for near in tt.rows("collocates", pattern, "--min-count", 1, *options):
            found = 2 * near["count"] / 2 ** (near["logdice"] - 14) - near["total"]
            assert round(found) == row["hits"], pattern
        if pattern in phrases:
            ngrams = tt.rows("terms", "--ngram", len(pattern.split()), "--top", 0, *rules)
            assert {r["term"]: r["count"] for r in ngrams}.get(pattern, 0) == row["hits"]
            ngram = "--ngram", len(pattern.split()), "--top", 0, "--min-docs", 1, *rules
            (own,) = tt.rows("freq", pattern, "--where", "doc=0.txt", *rules)
            rates = {
                r["term"]: r["per_million_a"] for r in tt.rows("keywords", "--a=doc=0", *ngram)
            }
            assert rates.get(pattern, own["per_million"]) == pytest.approx(own["per_million"])
