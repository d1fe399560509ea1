import random
import re
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, SAMPLES
from naive_erasers import keeps, random_corpus, random_eraser

from termtool import compare_by_document, compare_erasers, explain_erasers
from termtool.base.progress import reporter
from termtool.erasers.compare import comparison
from termtool.indexing.stage import build_index
from termtool.indexing.transient import index_text
from termtool.questions.compare.erasers import CompareErasers
from termtool.questions.corpus import Corpus
from termtool.questions.question import ask

HAMLET = "to be or not to be, that is the question"
WORDS = ["a", "ab", "b", "c"]

pytestmark = pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return random_corpus(random.Random(7), WORDS, tmp_path_factory.mktemp("random"))


@pytest.fixture(scope="module")
def bush(tmp_path_factory):
    return build_index(SAMPLES / "bush", tmp_path_factory.mktemp("bush") / "index.npz")


@pytest.fixture(params=[1000, 40], ids=["one block", "several blocks"])
def blocks(request, monkeypatch):
    monkeypatch.setattr(comparison, "BLOCK", request.param)


def compared(text, a, b):
    (row,) = compare_erasers(index_text(text), [a, b])
    return row


def sets_of(first, second, documents):
    """A, B, A >> B and B >> A, each as a set of (doc, position)."""
    return [
        {(name, p) for name, tokens in documents.items() for p in keeps(eraser, tokens)}
        for eraser in (first, second, first >> second, second >> first)
    ]


def naive_measures(first, second, documents):
    (a, b, ab, ba), total = sets_of(first, second, documents), sum(map(len, documents.values()))
    order = "equal" if a == b else "a>=b" if a > b else "a<=b" if a < b else "incompatible"
    sizes = {"kept_a": a, "kept_b": b, "meet": a & b, "join": a | b, "a_then_b": ab, "b_then_a": ba}
    shares = {"p_a": a, "p_b": b, "p_a_then_b": ab, "p_b_then_a": ba}
    return {
        "relation": order if a and b else "vacuous",
        "commute": ab == ba,
        "eq1_a_ge_b": ab == b,
        "eq1_b_ge_a": ba == a,
        "total": total,
        **{name: len(found) for name, found in sizes.items()},
        **{name: len(found) / total if total else None for name, found in shares.items()},
        "p_a_implies_b": len(ab) / len(a) if a else None,
        "p_b_implies_a": len(ba) / len(b) if b else None,
    }


def random_pairs(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        yield [random_eraser(rng, WORDS, rng.randint(0, 2), phrases=True) for _ in range(2)]


def test_every_measure_agrees_with_sets(corpus, blocks):
    index, documents = corpus
    index, documents = (
        index.where("doc!=05*"),
        {k: v for k, v in documents.items() if k[:2] != "05"},
    )
    for pair in random_pairs(1, 18):
        summary = asdict(*compare_erasers(index, pair))
        assert naive_measures(*pair, documents).items() <= summary.items(), pair
        rows = list(map(asdict, compare_by_document(index, pair)))
        for row, (name, tokens) in zip(rows, documents.items(), strict=True):
            assert {"doc": name, **naive_measures(*pair, {name: tokens})}.items() <= row.items()
            a, b = (keeps(eraser, tokens) for eraser in pair)
            for claim, more, less in ("a_ge_b", a, b), ("b_ge_a", b, a):
                outcome = "vacuous" if not less else "holds" if more >= less else "fails"
                assert row[claim] == outcome
                summary[f"{claim}_{outcome}"] -= 1
        assert not any(v for k, v in summary.items() if k.endswith(("holds", "fails", "vacuous")))


def test_why_shows_exactly_the_tokens_that_break_a_claim_or_a_text_that_would(corpus):
    def broken(pair, documents):
        a, b, ab, ba = sets_of(*pair, documents)
        return {"a>=b": b - a, "a<=b": a - b, "commute": ab ^ ba}

    index, documents = corpus
    index, documents = index.where("doc=04*"), {k: v for k, v in documents.items() if k[:2] == "04"}
    made_up = 0
    for pair in random_pairs(2, 35):
        shown = {"a>=b": set(), "a<=b": set(), "commute": set()}
        for row in explain_erasers(index, pair, top=0, boundary="document"):
            if row.made_up:
                made_up += 1
                assert broken(pair, {"": row.text.split()})[row.claim], (pair, row)
            else:
                shown[row.claim] |= {(row.doc, p) for p in range(row.start, row.end)}
        assert shown == broken(pair, documents)
    assert made_up > 10


@pytest.mark.parametrize("per_doc", [False, True])
def test_the_evidence_for_a_count_is_its_tokens(corpus, blocks, per_doc):
    index, _ = corpus
    question = CompareErasers(expressions=["E(a,1)", "E(b,2)"], per_doc=per_doc)
    answer = ask(question, Corpus.of(index))
    for row in answer.rows:
        assert all(len(find(row)) == getattr(row, name) for name, find in answer.evidence.items())
    assert len(answer.evidence) == 6


def test_the_words_do_not_depend_on_the_size_of_a_block(tt, monkeypatch):
    tt.index(["x x x", "a x x b", "", "x a b a x x x b", "a b"])
    questions = [["E(a,1)", "E(b,0)"], ["E(a,1)", "E(b,0)", "--why", "--top", 2]]
    whole = [in_words(tt, *each) for each in questions]
    monkeypatch.setattr(comparison, "BLOCK", 4)
    assert [in_words(tt, *each) for each in questions] == whole


def test_by_default_a_full_stop_can_part_two_erasers():
    erasers = ['E("cat nap",0) >> E(cat,0)', "E(nap,1,0) >> E(cat,0)"]
    index = index_text("a cat nap")
    assert compare_erasers(index, erasers, boundary="document")[0].logical == "equal"
    assert compare_erasers(index, erasers)[0].logical == "a<=b"
    (example,) = (row.text for row in explain_erasers(index, erasers) if row.claim == "a>=b")
    assert compared(example, *erasers).a_ge_b_fails == 1


def test_equation_1_order():
    row = compared(HAMLET, "E(is,3)", "E(is,2)")
    assert (row.relation, row.logical, row.eq1_a_ge_b, row.eq1_b_ge_a) == ("a>=b",) * 2 + (1, 0)
    assert compared(HAMLET, "E(is,2)", "E(is,2) >> E(is,2)").relation == "equal"


def test_equation_2_incompatible():
    row = compared(HAMLET, "E(not,2)", "E(be,1)")
    assert (row.relation, row.commute) == ("incompatible", False)


def test_equation_3_join_and_meet_hold_by_inclusion_only():
    assert compared("a b", "E(a,0) | E(b,1)", "E(a,0)").logical == "a>=b"
    row = compared("a b", "E(a,0)", "E(a,0) & E(b,1)")
    assert (row.logical, row.a_ge_b_holds, row.eq1_a_ge_b) == ("a>=b", 1, False)


def test_equation_4_complements_reverse_inclusion_only():
    assert compared("a b c", "E(a,0)", "E(a,1)").logical == "a<=b"
    row = compared("a b c", "~E(a,0)", "~E(a,1)")
    assert (row.logical, row.eq1_a_ge_b) == ("a>=b", False)


def test_equation_5_terms_are_orthogonal():
    row = compared(HAMLET, "E(to,0)", "E(be,0)")
    assert (row.a_then_b, row.b_then_a, row.logical_commute) == (0, 0, True)
    assert compared(HAMLET, "E(to,0)", "E(to,0)").a_then_b == 2


@pytest.mark.parametrize("name", ["george", "kate"])
def test_equations_6_and_7_pick_out_classes(bush, name):
    for width in 1, 2, 5:
        rows = compare_by_document(bush, [f"E({name},{width})", f"E(bush,{width - 1})"])
        holding = [row.doc for row in rows if row.a_ge_b == "holds"]
        assert holding == [f"{name}-{n}.txt" for n in (1, 2, 3)]


def test_equations_8_and_9_are_traces(tt):
    tt.index([HAMLET])
    tt("density", "E(is,2)", "E(is,3)")
    file = np.load("termtool-out/density.npz")
    traces = [np.trace(projector @ file["rho"][0]) for projector in file["projectors"]]
    assert traces == pytest.approx([5 / 10, 6 / 10])


def test_equations_10_and_11_joint_and_implication():
    row = compared(HAMLET, "E(is,2)", "E(be,1)")
    assert (row.p_a_then_b, row.p_a_implies_b) == (2 / 10, 2 / 5)
    assert (row.p_b_then_a, row.p_b_implies_a) == (0, 0)
    assert compared(HAMLET, "E(king,1)", "E(be,1)").p_a_implies_b is None


def test_equations_12_and_13_fractions(tt):
    (row,) = tt.rows("erase", "E(is,2)", "--text", HAMLET, "--count")
    assert row["fraction"] == compared(HAMLET, "E(is,2)", "E(be,1)").p_a == 5 / 10


def test_a_sequence_counts_tokens_and_not_pairs():
    assert compared("a b a", "E(a,1)", "E(b,0)").a_then_b == 1
    assert compared("a b a", "E(b,1)", "E(a,0)").a_then_b == 2


def test_order_does_not_bring_commutation_and_a_meet_is_not_idempotent():
    row = compared("a b", "E(a,1)", "E(b,0)")
    assert (row.relation, row.commute) == ("a>=b", False)
    row = compared("a b", "E(a,0) & E(b,1)", "E(a,0) & E(b,1)")
    assert (row.kept_a, row.a_then_b) == (1, 0)


def in_words(tt, *arguments):
    return tt("compare-erasers", *arguments, "--format", "table").out


def test_the_explanation_tells_logical_from_contingent(tt):
    assert "keeps.\n  This is logical" in in_words(tt, "E(a,1)", "E(a,0)", "--text", "a b")
    assert "tokens.\n  This is contingent" in in_words(tt, "E(a,1)", "E(a,2)", "--text", "a b")
    assert "B keeps nothing" in in_words(tt, "E(a,1)", "E(z,0)", "--text", "a b")
    text = in_words(tt, "E(a,1)", "E(bb,0)", "--text", "a bb c")
    assert "A >= B: A keeps all that B keeps.\n  This is contingent" in text
    assert "do not commute" in text
    strips = re.findall("(?m)[█· ]{8}$", text)
    assert [s.strip() for s in strips] == [
        "█ ██ ·",
        "· ██ ·",
        "· ██ ·",
        "█ ██ ·",
        "· ██ ·",
        "· ·· ·",
    ]


def test_strips_cover_only_the_selection_and_the_close_up_finds_the_meet(tt):
    tt.index({"x/0.txt": "a " * 50, "y/1.txt": "x " * 38 + "a b"})
    text = in_words(tt, "E(a,1)", "E(b,0)", "--where", "folder=y")
    assert re.search(r"(?m)^A +3 +0\.0750  ·{37}███$", text)
    assert "Close up, at y/1.txt:1" in text and "x x a b\n" in text


def test_why_in_words(tt):
    text = in_words(tt, "E(a,1)", "E(b,0)", "--why", "--top", 1, "--text", "a b,\nc a b")
    assert "A >= B never fails here, but it does in this made-up text:\n  b\n" in text
    assert "3 tokens that A keeps and B erases:\n  text:1: [a] b, c a b\n  and 1 more" in text


def test_the_hasse_diagram_merges_equals_and_leaves_out_what_is_implied(tt):
    erasers = ["E(a,2)", "E(a,1)", "E(a,0)", 'E("a b",0)', "E(c,0)", "E(z,0)"]
    arguments = [*erasers, "--text", "a b c d"]
    dot = tt("compare-erasers", *arguments, "--format", "dot").out
    names = dict(re.findall(r'(n\d) \[label="(.*)\\n', dot))
    edges = {(names[a], names[b], s) for a, b, s in re.findall(r"(n\d) -> (n\d) .style=(\w+)", dot)}
    both = r"E(\"a b\",0) = E(a,1)"
    assert edges == {
        ("E(a,2)", both, "solid"),
        (both, "E(a,0)", "dashed"),
        ("E(a,2)", "E(c,0)", "dashed"),
    }
    assert len(names) == 5 and len(tt.rows("compare-erasers", *arguments)) == 15
    assert "  >= E(c,0) (contingent)\n" in in_words(tt, *arguments)


def test_the_example_config_writes_both_commands_files(tt):
    shutil.copytree(SAMPLES / "bush", "sample_corpora/bush")
    shutil.copytree(ROOT / "configs", "configs")
    assert "The rose\tbush\tby the shed has" in tt("run", "configs/erasers.yaml").out
    folder = Path("termtool-out/erasers")
    assert len(np.load(folder / "pairs.npz")["meet"]) == 6
    assert len(np.load(folder / "by-document.npz")["p_a"]) == 9
    assert np.load(folder / "near-bush.npz")["doc_kept"][-1] == 0  # weather.txt
    assert "near-bush.npz is up to date" in tt("run", "configs/erasers.yaml").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["E(a,1)"], "give from 2"),
        (["E(a,1)"] * 31, "limit of 30"),
        (["E(a,1)", "E(b"], "column 4"),
        (["E(a,1)", "E(b,1)", "--why", "--per-doc"], "keep one"),
    ],
)
def test_refusals(tt, arguments, message):
    assert message in tt("compare-erasers", *arguments, code=2).err


def test_many_erasers_report_their_progress():
    totals = {}

    def note(steps, label, total):
        totals[label] = total
        return iter(steps)

    token = reporter.set(note)
    try:
        compare_erasers(index_text("a b"), [f"E(a,{width})" for width in range(5)])
    finally:
        reporter.reset(token)
    assert totals["Comparing"] == 10
