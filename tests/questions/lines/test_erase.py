import os
import random
import re
import shlex
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, write_files
from naive_erasers import centres, keeps, random_corpus, random_eraser

from termtool import KwicOptions, count_kept, erase, kwic
from termtool.cli.render.text import width_of
from termtool.erasers.algebra import has_centres
from termtool.erasers.evaluation import kept
from termtool.index.spans import Spans
from termtool.indexing.transient import index_text
from termtool.questions.corpus import Corpus
from termtool.questions.lines.erase import Erase
from termtool.questions.question import ask
from termtool.vectors.tfidf import build_tfidf

HAMLET = "to be or not to be, that is the question"
WORDS = ["a", "ab", "b", "c", "é"]

pytestmark = pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return random_corpus(random.Random(1), WORDS, tmp_path_factory.mktemp("random"))


def erasers(seed, count):
    rng = random.Random(seed)
    return [random_eraser(rng, WORDS, 3, prefixes=True, phrases=True) for _ in range(count)]


def blanks(index, eraser):
    return ask(Erase(expression=str(eraser), blanks=True), Corpus.of(index)).rows


def marked(text):
    return [text[start:end] for start, end in text.marks]


def column(rows, name):
    return [row[name] for row in rows]


def test_spans_behave_as_sets():
    rng = random.Random(0)
    for _ in range(200):
        x, y = ({n for n in range(25) if rng.random() < p} for p in (rng.random(), rng.random()))
        a, b = (Spans.of(sorted(s), [n + 1 for n in sorted(s)]) for s in (x, y))
        for found, expected in (a & b, x & y), (a | b, x | y), (a - b, x - y):
            assert found.positions().tolist() == sorted(expected)
            assert (found.starts[1:] > found.ends[:-1]).all()
        assert a.before(np.arange(27)).tolist() == [sum(n < p for n in x) for p in range(27)]
        if x:
            pieces = [piece.take(np.arange(25)).tolist() for piece in a.pieces(4)]
            assert pieces == [sorted(x)[n : n + 4] for n in range(0, len(x), 4)]


def test_nested_expressions_keep_what_the_naive_evaluator_keeps(corpus):
    index, documents = corpus
    chosen = index.where("doc=*odd*")
    for eraser in erasers(2, 250):
        expected = [
            (name, origin + position)
            for (name, tokens), origin in zip(documents.items(), index.doc_starts, strict=False)
            for position in sorted(keeps(eraser, tokens))
        ]
        assert kept(index, str(eraser)).positions().tolist() == [p for _, p in expected], eraser
        odd = [p for name, p in expected if "odd" in name]
        assert kept(chosen, eraser).positions().tolist() == odd, eraser


def test_passages_lines_and_blanks_agree_with_the_naive_evaluator(corpus):
    index, documents = corpus
    for eraser in erasers(3, 60):
        passages, blanked = list(erase(index, eraser)), blanks(index, eraser)
        lines = list(kwic(index, eraser)) if has_centres(eraser) else []
        for (name, tokens), whole in zip(documents.items(), blanked, strict=True):
            alive, hits = keeps(eraser, tokens), centres(eraser, tokens)
            own = [passage for passage in passages if passage.doc == name]
            assert [p for x in own for p in range(x.start, x.end)] == sorted(alive)
            assert all(x.text.split() == tokens[x.start : x.end] for x in own)
            assert not alive & {x.end for x in own}
            lit = [tokens[p] for p in sorted({p for hit in hits for p in range(*hit)})]
            assert [word for x in own for word in marked(x.text)] == lit == marked(whole.text)
            assert [(x.start, x.end) for x in lines if x.doc == name] == sorted(hits)
            assert whole.text.split() == [
                token if p in alive else "_" * len(token) for p, token in enumerate(tokens)
            ]


def test_width_0_counts_are_the_term_document_matrix(corpus):
    index, documents = corpus
    matrix = build_tfidf(index, "tfidf.npz")
    for word in WORDS:
        counts = [row.kept for row in count_kept(index, f"E({word},0)")]
        assert counts == matrix.cells("count_").dense_row(matrix.find(word)).tolist()
        assert counts == [tokens.count(word) for tokens in documents.values()]


def test_sorted_lines_agree_with_sorting_their_words(corpus):
    index, _ = corpus
    lines = list(kwic(index, "E(a*,3)"))

    def words(text):
        return text.replace("é", "e").split()

    common = Counter(word for line in lines for word in words(line.right)[:1])
    for options, key in [
        ({"sort": "right"}, lambda x: words(x.right)),
        ({"sort": "left"}, lambda x: words(x.left)[::-1]),
        ({"sort": "centre, 2L"}, lambda x: (x.centre, words(x.left)[-2:-1])),
        ({"sort": ["R2", "l1"]}, lambda x: (words(x.right)[1:2], words(x.left)[-1:])),
        (
            {"sort": "R1", "frequent_first": True},
            lambda x: (-common["".join(words(x.right)[:1])], words(x.right)[:1]),
        ),
    ]:
        found = kwic(index, "E(a*,3)", KwicOptions(**options))
        assert list(found) == sorted(lines, key=key), options


def test_sorting_ignores_case_and_accents(tt):
    tt.index(["x Zoo x fin x été x apple"], "--keep-case")
    rows = tt.rows("erase", "E(x,1)", "--sort", "right")
    assert column(rows, "right") == ["apple", "été", "fin", "Zoo"]


def test_the_papers_example_prints_bare_text(tt):
    assert tt("erase", "E(is,2)", "--text", HAMLET).out == "be, that is the question\n"
    piped = tt("erase", "E(is,2)", "--text", "-", stdin=HAMLET.replace("is ", "is\r\n"))
    assert piped.out == "be, that is the question\n"
    blanked = tt("erase", "E(is,2)", "--text", HAMLET, "--blanks").out
    assert blanked == "__ __ __ ___ __ be, that is the question\n"
    assert not list(Path().iterdir())


@pytest.mark.parametrize("text", ['{"text": "a b"}', "<html><p>a b</p></html>", "id,text\n1,a b"])
def test_a_text_is_never_taken_for_markup_or_records(text):
    assert [p.text for p in blanks(index_text(text), "E(a,99)")] == [text]


def test_windows_merge_and_are_clipped_to_their_document(tt):
    tt.index(["one two", "Fool meets fool.", "three"])
    passage = {"doc": "1.txt", "file": "1.txt", "line": 1, "start": 0, "end": 3}
    for width in 1, 10**50:
        assert tt.rows("erase", f"E(fool,{width})") == [{**passage, "text": "Fool meets fool"}]


def test_a_hit_across_lines_has_the_first_lines_number(tt):
    tt.index(["title\n\nmy\nlord, go"])
    (row,) = tt.rows("erase", 'E("my lord",0)')
    assert (row["line"], row["text"]) == (3, "my\nlord")
    (row,) = tt.rows("erase", "E(my-lord,1)", "--kwic")
    assert [row[n] for n in ("line", "left", "centre", "right")] == [3, "title", "my lord", ", go"]


def test_a_records_table_names_its_file(tt):
    write_files(".", {"r.jsonl": '{"id": "p", "text": "a"}\n{"id": "q", "text": "b\\nfool"}\n'})
    tt("index", "r.jsonl")
    table = tt("erase", "E(fool,0)", "--format", "table").out
    assert table.split("\n")[1].split() == ["q", "r.jsonl", "2", "1", "2", "fool"]


def test_context_stops_at_an_erased_token_unless_it_is_asked_for(tt):
    def sides(*options):
        (row,) = tt.rows("erase", "E(c,2) & ~E(d,0)", "--text", "z a b c d e f", *options)
        return row["left"], row["right"]

    assert sides("--kwic") == ("a b", "")
    assert sides("--context", 1) == ("b", "d")
    assert sides("--context", 0) == ("", "")
    assert sides("--context", 10**30) == ("z a b", "d e f")


def test_lines_fit_the_terminal(tt, monkeypatch):
    monkeypatch.setenv("COLUMNS", "70")
    text = "猫 " * 40 + "near fool next " + "word " * 40
    _, line = tt(
        "erase", "E(fool,40)", "--kwic", "--text", text, "--format", "table"
    ).out.splitlines()
    assert re.search("  …[猫 ]+near  fool +next word.* word…$", line)  # no word is cut
    assert 60 <= width_of(line) <= 70


def test_a_centre_with_no_window_gets_the_usual_context(tt):
    text = "0 1 2 3 4 5 6 king 8 crown a b c d e f g h"
    (row,) = tt.rows("erase", "E(king,5) >> E(crown,0)", "--kwic", "--text", text)
    assert (row["left"], row["right"]) == ("2 3 4 5 6 king 8", "a b c d e f g")


def test_a_sample_is_seeded_and_in_order(tt):
    tt.index(["a b " * 50])
    first, again, other = (
        column(tt.rows("erase", "E(a,0)", *view, "--sample", 7, "--seed", seed), "start")
        for view, seed in [([], 0), (["--kwic"], 0), ([], 1)]
    )
    assert first == again == sorted(set(first)) != other and len(first) == 7


def test_counts_by_document_group_and_corpus(tt):
    Path("m.csv").write_text("id,act\n0.txt,10\n1.txt,9\n2.txt,10\n3.txt,\n")
    tt.index(["a b c d", "b a", "c c", "..."], "--metadata", "m.csv")

    def counts(*options):
        return [tuple(row.values()) for row in tt.rows("erase", "E(a,1)", *options)]

    assert counts("--count", "--where", "act!=9") == [
        ("0.txt", 2, 4, 0.5),
        ("2.txt", 0, 2, 0.0),
        ("3.txt", 0, 0, None),
    ]
    assert counts("--by", "act") == [
        ("9", 2, 2, 1.0, 1, 1),
        ("10", 2, 6, 2 / 6, 2, 1),
        (None, 0, 0, None, 1, 0),
    ]
    assert counts("--count", "--total") == [(4, 8, 0.5, 4, 2)]


def test_strips_share_one_scale(tt):
    tt.index(["a a " + "x " * 77 + "a", "x a", ""])
    assert column(tt.rows("erase", "E(a,0)", "--plot"), "strip") == [
        "█" + "·" * 38 + "▄",
        "·" * 20 + "█" * 20,
        "·" * 40,
    ]


def test_words_pass_through_the_indexs_stemmer(tt):
    tt.index(["Kings ruled; a kingly ruling"], "--stem", "english")
    assert column(tt.rows("erase", 'E("king rules",0)'), "text") == ["Kings ruled", "kingly ruling"]


def test_a_missing_word_keeps_nothing_and_earns_a_hint(tt):
    tt.index(["a fool"])
    result = tt("erase", "E(foole,1)", "--no-header")
    assert result.out == "" and "did you mean fool" in result.err


def test_names_and_views_come_from_the_config_and_flags_win(tt):
    tt.index(["x king y z queen"])
    Path("termtool.yaml").write_text(
        "erasers: {royal: 'E(king,1) | E(queen,0)'}\nerase: {expression: royal, sort: centre}"
    )
    assert column(tt.rows("erase"), "centre") == ["king", "queen"]
    assert column(tt.rows("erase", "~royal", "--total"), "kept") == [1]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["E(a,-1)"], 2, "column 5"),
        (["(" * 200 + "E(a,1)"], 2, "100 levels"),
        (["E(a,1)", "--kwic", "--plot"], 2, "--kwic and --plot"),
        (["E(a,1)", "--by", "folder", "--total"], 2, "--by and --total"),
        (["E(a,1)", "--count", "--sample", "3"], 2, "--sample"),
        (["~E(a,1)", "--text", "a b c", "--kwic"], 2, "no centre"),
        (["E(a,1)", "--text", "a", "--sort", "up"], 2, "cannot sort by up"),
        (["E(a,1)", "--text", "a", "--frequent-first"], 2, "--sort R1"),
        (["E(a,1)", "--text", "a", "--where", "a=b"], 2, "--text, which replaces"),
        (["E(a,1)", "--text", "a", "-o", "a.npz"], 2, "termtool index"),
        (["E(a,1)", "--text", "..."], 1, "no tokens"),
        (["E(a,1)"], 1, "termtool index"),
    ],
)
def test_refusals(tt, arguments, code, message):
    result = tt("erase", *arguments, code=code)
    assert message in result.err and result.out == ""


@pytest.mark.skipif(os.name != "posix", reason="needs bash")
def test_a_long_listing_piped_into_head_is_quiet(tt):
    tt.index(["a b " * 20_000])
    line = f"set -o pipefail; {shlex.join(PROGRAM)} erase 'E(a,0)' | head -1"
    done = subprocess.run(["bash", "-c", line], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == "doc\tfile\tline\tstart\tend\ttext\n"
