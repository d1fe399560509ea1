import random
import re
from pathlib import Path

import naive_sketch
import pytest
from conftest import words_of
from naive_sketch import Word, conllu
from scipy.stats import chi2_contingency

import termtool
from termtool import CollocateOptions, Index, sketch_difference, word_sketch
from termtool.questions.collocates.sketch import trees

EVERY_ROW = CollocateOptions(min_count=1, top=0)
LABELS = """obj dobj nsubj:pass nsubjpass nsubj nsubj obl:agent amod advmod compound nmod nmod obl
    obl:arg case case cop conj conj conj compound:prt prt prep dative agent pobj pobj pobj acomp
    attr det xcomp""".split()


def parsed(text):
    """'we/PRON/2/nsubj sing/VERB/0/root' is a sentence."""
    cells = (word.split("/") for word in text.split())
    return [Word(lemma, pos, int(head), deprel) for lemma, pos, head, deprel in cells]


def index_of(tt, documents, *options):
    tt.index({"a.conllu": conllu(documents)}, *options)
    return Index("termtool-out/index.npz")


def cells(index, pattern):
    return {(row.relation, row.term) for row in word_sketch(index, pattern, EVERY_ROW)}


def random_sentence(rng):
    """Any tree, with an x after each word, so that no two make one preposition."""
    order = rng.sample(range(1, 20, 2), 10)
    heads = {word: rng.choice(order[: min(n, 3)]) if n else 0 for n, word in enumerate(order)}
    sentence = []
    for _, head in sorted(heads.items()):
        pos = rng.choice("NOUN NOUN PROPN VERB VERB ADJ ADV ADP ADP AUX PRON".split())
        label = rng.choice(LABELS) if head else "root"
        sentence += [Word(rng.choice("abcd"), pos, head, label), Word("x", "X", order[0], "dep")]
    return tuple(sentence)


@pytest.fixture(scope="module")
def documents():
    rng = random.Random(0)
    return [[random_sentence(rng) for _ in range(80)] for _ in range(10)]


def assert_is_naive(index, documents):
    expected = naive_sketch.sketch(documents, "a")
    expected = {cell: each for cell, each in expected.items() if cell[:2] != ("and/or", "a")}
    rows = word_sketch(index, "a", EVERY_ROW)
    found = {(r.relation, r.term, r.pos): (r.count, r.docs, pytest.approx(r.logdice)) for r in rows}
    assert found == expected and len({row.relation for row in rows}) >= 16


@pytest.mark.parametrize("options", [[], ["--compact"]])
def test_a_sketch_is_the_naive_one_in_a_corpus_and_a_selection(tt, documents, options, monkeypatch):
    monkeypatch.setattr(trees, "_BLOCK_TOKENS", 4_000)
    index = index_of(tt, documents, *options)
    assert_is_naive(index, documents)
    assert_is_naive(index.where("doc!=a.conllu#1"), documents[:1] + documents[2:])


def test_rows_come_by_relation_and_score_and_screens_change_no_figure(tt, documents):
    index = index_of(tt, documents)
    every = word_sketch(index, "a", EVERY_ROW)
    relations = list(dict.fromkeys(row.relation for row in every))
    assert relations[:4] == ["object", "object of", "subject", "subject of"]
    options = CollocateOptions(top=2, stop_words=["b"], only="[pos!=VERB]", min_docs=4)
    expected = []
    for relation in relations:
        own = [r for r in every if r.relation == relation and r.term != "b" and r.pos != "VERB"]
        own = [row for row in own if row.count >= 3 and row.docs >= 4]
        expected += sorted(own, key=lambda row: -row.logdice)[:2]
    assert word_sketch(index, "a", options) == expected


def test_a_difference_has_each_side_s_figures_and_g2(tt, documents):
    rows = sketch_difference(index_of(tt, documents), "a", "b", EVERY_ROW)
    a, b = (naive_sketch.sketch(documents, node) for node in "ab")
    sizes = [sum(count for count, _, _ in side.values()) for side in (a, b)]
    assert {row.side for row in rows} == {"a", "b"}
    assert not {(row.relation, row.term) for row in rows} & {("and/or", "a"), ("and/or", "b")}
    for row in rows:
        (x, _, dice_a), (y, _, dice_b) = (
            side.get((row.relation, row.term, row.pos), (0, 0, None)) for side in (a, b)
        )
        g2 = chi2_contingency([[x, sizes[0] - x], [y, sizes[1] - y]], False, "log-likelihood")[0]
        figures = row.count_a, row.count_b, row.logdice_a, row.logdice_b, row.ll
        assert figures == pytest.approx((x, y, dice_a, dice_b, g2), abs=1e-9)
        assert (row.side == "a") == (x / sizes[0] > y / sizes[1])


@pytest.mark.parametrize(
    ("node", "expected", "ud", "spacy"),
    [
        (
            "law",
            {("object of", "pass")},
            "law/NOUN/3/nsubj:pass be/AUX/3/aux:pass pass/VERB/0/root by/ADP/5/case "
            "senate/PROPN/3/obl:agent",
            "law/NOUN/3/nsubjpass be/AUX/3/auxpass pass/VERB/0/ROOT by/ADP/3/agent "
            "senate/PROPN/4/pobj",
        ),
        (
            "peace",
            {("is", "dear")},
            "peace/NOUN/3/nsubj be/AUX/3/cop dear/ADJ/0/root",
            "peace/NOUN/2/nsubj be/AUX/0/ROOT dear/ADJ/2/acomp",
        ),
        (
            "peace",
            {("modifier", "true")},
            "true/ADJ/2/amod peace/NOUN/5/nsubj be/AUX/5/cop in/ADP/5/case danger/NOUN/0/root",
            "true/ADJ/2/amod peace/NOUN/3/nsubj be/AUX/0/ROOT in/ADP/3/prep danger/NOUN/4/pobj",
        ),
        (
            "run",
            {("X out of ...", "time")},
            "run/VERB/0/root out/ADP/4/case of/ADP/4/case time/NOUN/1/obl",
            "run/VERB/0/ROOT out/ADP/1/prep of/ADP/2/prep time/NOUN/3/pobj",
        ),
        (
            "rain",
            {("... because of X", "stop")},
            "stop/VERB/0/root because/SCONJ/4/case of/ADP/2/fixed rain/NOUN/1/obl",
            "stop/VERB/0/ROOT because/SCONJ/1/prep of/ADP/2/pcomp rain/NOUN/2/pobj",
        ),
        (
            "tin",
            {("and/or", "gold"), ("and/or", "lead")},
            "gold/NOUN/0/root lead/NOUN/1/conj tin/NOUN/1/conj tin/NOUN/1/conj",
            "gold/NOUN/0/ROOT lead/NOUN/1/conj tin/NOUN/2/conj tin/NOUN/3/conj",
        ),
        (
            "religion",
            {("... of X", "freedom"), ("and/or", "speech")},
            "freedom/NOUN/0/root of/ADP/3/case speech/NOUN/1/nmod religion/NOUN/3/conj",
            "freedom/NOUN/0/ROOT of/ADP/1/prep speech/NOUN/2/pobj religion/NOUN/3/conj",
        ),
        (
            "cheap",
            {("said of", "food"), ("said of", "wine"), ("and/or", "good")},
            "food/NOUN/4/nsubj wine/NOUN/1/conj be/AUX/4/cop good/ADJ/0/root cheap/ADJ/4/conj",
            "food/NOUN/3/nsubj wine/NOUN/1/conj be/AUX/0/ROOT good/ADJ/3/acomp cheap/ADJ/4/conj",
        ),
        (
            "health care",
            {("object of", "need")},
            "need/VERB/0/root health/NOUN/3/compound care/NOUN/1/obj",
            "need/VERB/0/ROOT health/NOUN/3/compound care/NOUN/1/dobj",
        ),
    ],
)
def test_both_schemes_give_the_same_relations(tt, node, expected, ud, spacy):
    index = index_of(tt, [[parsed(ud)], [parsed(spacy)]])
    for document in "01":
        assert cells(index.where(f"doc=a.conllu#{document}"), node) == expected


def test_a_collocate_may_stand_right_before_its_node_or_right_after_it(tt):
    sentence = parsed("dog/NOUN/2/nsubj chase/VERB/0/root cat/NOUN/2/obj")
    index = index_of(tt, [[sentence]])
    assert cells(index, "chase") == {("subject", "dog"), ("object", "cat")}
    assert cells(index, "dog chase") == {("object", "cat")}
    assert cells(index, "chase cat") == {("subject", "dog")}


@pytest.mark.parametrize(("names", "listed"), [(1, True), (2, True), (3, False)])
def test_only_lists_a_collocate_if_half_of_its_uses_pass(tt, names, listed):
    tags = ["PROPN"] * names + ["NOUN"] * (4 - names)
    index_of(tt, [[parsed(f"see/VERB/0/root rose/{tag}/1/obj") for tag in tags]])
    assert bool(tt.rows("collocates", "see", *SKETCH, "--only", "[pos=NOUN]")) == listed


def test_french_negation_is_no_modifier_and_a_preposition_goes_by_its_lemma(tt):
    rows = """1 ne ne ADV _ Polarity=Neg 2 advmod _ _
    2 manque manquer VERB _ _ 0 root _ _
    3 pas pas ADV _ Polarity=Neg 2 advmod _ _
    4 souvent souvent ADV _ _ 2 advmod _ _
    5 d' de ADP _ _ 6 case _ SpaceAfter=No
    6 idées idée NOUN _ _ 2 obl:arg _ _"""
    tt.index({"a.conllu": "".join("\t".join(row.split()) + "\n" for row in rows.split("\n"))})
    expected = {("modifier", "souvent"), ("X de ...", "idée")}
    assert cells(Index("termtool-out/index.npz"), "manque") == expected


def test_an_erased_preposition_leaves_no_false_modifier(tt):
    sentence = parsed("new/ADJ/2/amod law/NOUN/0/root of/ADP/4/case sea/NOUN/2/nmod")
    index_of(tt, [[sentence]])
    tt("erase", "~E(of,0)", "-o", "erased.npz")
    assert cells(Index("erased.npz"), "law") == {("modifier", "new")}


SKETCH = ["--by", "relation"]
USES = [
    [parsed("good/ADJ/2/amod use/NOUN/0/root")] * 3
    + [parsed("fair/ADJ/2/amod use/NOUN/0/root")] * 4,
    [parsed("use/VERB/0/root the/DET/3/det force/NOUN/1/obj")] * 3,
]


def test_the_table_names_each_relation_once_and_cites_lines(tt):
    index_of(tt, USES)
    out = tt("collocates", "use", *SKETCH, "--why", "--format", "table").out
    assert [line.split()[:2] for line in out.splitlines()] == [
        ["relation", "term"],
        ["object", "force"],
        ["a.conllu#1:24:", "use"],
        ["modifier", "fair"],
        ["a.conllu#0:11:", "fair"],
        ["good", "ADJ"],
        ["a.conllu#0:2:", "good"],
    ]
    columns = "relation term pos count docs logdice".split()
    assert list(tt.rows("collocates", "use", *SKETCH)[0]) == columns


def test_a_word_of_two_classes_gets_a_pattern_for_one(tt):
    index_of(tt, USES)
    told = tt("collocates", "use", *SKETCH).err
    assert "NOUN in 70%" in told
    result = tt("collocates", *words_of(re.search("ask for (.*)", told)[1]), *SKETCH)
    assert "fair" in result.out and "force" not in result.out and not result.err


def test_a_word_that_is_a_lemma_means_that_lemma(tt):
    text = conllu([[parsed("raise/VERB/0/root taxes/NOUN/1/obj")] * 20])
    tt.index({"a.conllu": text.replace("taxes\ttaxes", "taxes\ttax", 19)})
    for lemma, count in ("taxes", 1), ("tax", 19):
        (row,) = tt.rows("collocates", lemma, *SKETCH, "--min-count", 1)
        assert (row["term"], row["count"]) == ("raise", count)


def test_an_empty_sketch_says_why(tt):
    index_of(tt, USES)
    assert "drop --by" in tt("collocates", "the", *SKETCH).err
    assert "--min-count (9)" in tt("collocates", "force", *SKETCH, "--min-count", 9).err
    assert "peace is not in" in tt("collocates", "peace", *SKETCH).err
    assert tt.rows("collocates", "peace", "use", *SKETCH) == []


def test_an_index_that_cannot_give_a_sketch_is_refused(tt):
    tt.index(["good use"])
    assert "--tag MODEL" in tt("collocates", "use", *SKETCH, code=1).err
    Path("texts/0.txt").unlink()
    index_of(tt, [[parsed("hund/NOUN/2/SUBJ bellen/VERB/0/ROOT")]])
    assert "UD parser" in tt("collocates", "hund", *SKETCH, code=1).err


def test_the_api_refuses_a_span_as_the_command_does():
    with pytest.raises(termtool.UsageError, match="--span does not go with --by"):
        termtool.word_sketch(termtool.index_text("a"), "a", termtool.CollocateOptions(span="2,2"))


def test_two_patterns_with_the_same_hits_are_not_told_to_lower_the_count(tt):
    index_of(tt, USES)
    err = tt("collocates", "force", "[lemma=force]", *SKETCH).err
    assert "nothing parts them" in err and "--min-count" not in err
