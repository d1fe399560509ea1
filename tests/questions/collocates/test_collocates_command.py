import math
import shlex
from collections import Counter

import pytest
from naive_lexicon import as_text, naive_collocates, random_documents
from pytest import approx
from scipy.stats import chi2_contingency

MEASURES = "logdice", "mi", "t", "ll"
EVERY = "--top", 0, "--min-count", 1


def tagged(tt, *sentences):
    tt.index([" ./. ".join(sentences)], "--tagged")


@pytest.mark.parametrize(("span", "left", "right"), [(None, 5, 5), ("2, 0", 2, 0), ("1", 1, 1)])
def test_all_four_measures_equal_their_naive_twin_inside_sentences(tt, span, left, right):
    documents = random_documents(left, kinds=9)
    tt.index(list(map(as_text, documents)))
    naive = {m: naive_collocates(documents, ["w1"], left, right, m) for m in MEASURES}
    expected = {
        term: approx([*row[1:], *(naive[m][term][0] for m in MEASURES)], abs=1e-9)
        for term, row in naive["mi"].items()
    }
    for measure in MEASURES:
        rows = tt.rows(
            "collocates", "w1", *["--span", span] * bool(span), "--measure", measure, *EVERY
        )
        assert list(rows[0]) == ["term", "count", "docs", "expected", "total", *MEASURES]
        assert {row["term"]: list(row.values())[1:] for row in rows} == expected
        order = [(-round(row[measure], 9), row["term"]) for row in rows]
        assert order == sorted(order)


def test_only_chooses_rows_by_most_of_their_tokens_and_changes_no_figure(tt):
    old = "the/DT old/JJ woman/NN"
    tagged(
        tt, old, old, "the/JJ old/NN woman/NN", "a/DT kind/JJ woman/NN", *["this/DT kind/NN"] * 3
    )
    rows = tt.rows("collocates", "woman", *EVERY)
    adjectives = [row for row in rows if row["term"] in ("old", "kind")]
    assert tt.rows("collocates", "woman", "--only", "[pos=JJ]", *EVERY) == adjectives
    assert adjectives[0]["mi"] == approx(math.log2(3 / (8 * 3 / 18)))
    assert "one token" in tt("collocates", "woman", "--only", "[pos=JJ] [pos=NN]", code=2).err


@pytest.mark.parametrize(("nouns", "listed"), [(1, True), (2, True), (3, False)])
def test_only_lists_a_term_if_half_of_its_tokens_pass(tt, nouns, listed):
    tagged(tt, *(f"old/{tag} woman/NN" for tag in ["NN"] * nouns + ["JJ"] * (4 - nouns)))
    assert bool(tt.rows("collocates", "woman", "--only", "[pos=JJ]", *EVERY)) == listed


@pytest.mark.parametrize("measure", MEASURES)
def test_in_an_eraser_the_measures_equal_their_naive_twin(tt, measure):
    documents = random_documents(len(measure), kinds=9)
    tt.index(list(map(as_text, documents)))

    def figures(*options):
        rows = tt.rows("collocates", "--measure", measure, "--top", 0, "--in", *options)
        columns = measure, "count", "docs", "expected", "total"
        return {row["term"]: approx([row[c] for c in columns], abs=1e-9) for row in rows}

    whole = [[[token for sentence in document for token in sentence]] for document in documents]
    expected = naive_collocates(whole, ["w2"], 5, 5, measure)
    assert figures("E(W2,5)") == {term: row for term, row in expected.items() if row[1] >= 5}
    narrowed = "--boundary", "sentence", "--where", "doc!=0.txt", "--min-count", 1
    expected = naive_collocates(documents[1:], ["w0", "w0"], 2, 1, measure)
    assert figures('E("w0 w0",2,1)', *narrowed) == expected


def test_filters_drop_rows_and_change_no_score(tt):
    tt.index(["Ann saw the king and the queen", "the king saw a dog by the sea"])
    options = "collocates", "king", *EVERY
    rows = {row["term"]: row for row in tt.rows(*options)}
    assert tt.rows(*options, "--min-docs", 2, "--stop-words", "the") == [rows["saw"]]
    assert tt.rows(*options, "--no-names") == [row for t, row in rows.items() if t != "ann"]


def test_why_cites_the_commonest_arrangement(tt):
    tt.index(["press freedom\nx x x\nfreedom of the press\nx x x\nfreedom for the press"])
    rows = tt.rows("collocates", "freedom", "--span", 3, "--min-count", 3, "--why")
    assert {row["term"]: row["source"] for row in rows}["press"] == "0.txt:3: freedom of the press"


def test_a_complement_has_collocates_but_no_hits(tt):
    tt.index({"0.txt": "a b\nc c", "../termtool.yaml": "erasers: {far: '~E(a,1)'}"})
    (row,) = tt.rows("collocates", "--in", "far", "--why", *EVERY)
    assert (row["term"], row["logdice"], row["source"]) == ("c", 15, "0.txt:2: c c")


def test_a_marked_slot_is_the_span(tt):
    passives = (
        "it/PRP was/VBD made/VBN here/RB",
        "it/PRP was/VBD not/RB made/VBN",
        "was/VBD seen/VBN",
    )
    tagged(tt, *passives, "he/PRP made/VBD it/PRP", "he/PRP got/VBD seen/VBN")
    pattern = "was [pos=RB]? @[pos=VBN]"
    made, seen = tt.rows("collocates", pattern, "--why", *EVERY)
    # The span has 3 of the 16 tokens, and there are 3 hits.
    assert [made["term"], made["count"], made["total"], seen["count"]] == ["made", 2, 3, 1]
    assert [made["expected"], made["logdice"]] == approx([3 * 3 / 16, 14 + math.log2(4 / 6)])
    assert "made" in made["source"]
    rows = tt.rows("collocates", pattern, "got @[pos=VBN]", *EVERY)
    assert {row["term"]: row["side"] for row in rows} == {"made": "a", "seen": "b"}
    assert "marked slot is the span" in tt("collocates", pattern, "--span", 2, code=2).err


def test_a_hit_inside_another_counts_only_if_asked_for(tt):
    tagged(tt, "a/DT big/JJ old/JJ dog/NN")
    pattern = "[pos=JJ]+ dog"
    one, two = (14 + math.log2(2 / (hits + 1)) for hits in (1, 2))
    assert tt.rows("collocates", pattern, *EVERY)[0]["logdice"] == approx(one)
    assert tt.rows("collocates", pattern, "--hits", "all", *EVERY)[0]["logdice"] == approx(two)
    assert len(tt.rows("terms", "--in", "E(big []?,0)", "--hits", "longest")) == 2


def test_on_a_layer_of_tags_a_bare_word_is_still_a_word(tt):
    tagged(tt, "the/DT old/JJ woman/NN", "a/DT woman/NN")
    rows = tt.rows("collocates", "woman", "--layer", "pos", *EVERY)
    assert {row["term"]: row["count"] for row in rows} == {"DT": 2, "JJ": 1}


def naive_difference(documents, a, b):
    sentences = [sentence for document in documents for sentence in document]
    totals = Counter(token for sentence in sentences for token in sentence)
    near = {
        node: Counter(
            token
            for sentence in sentences
            for i, token in enumerate(sentence)
            if token not in (a, b) and node in sentence[max(i - 2, 0) : i + 3]
        )
        for node in (a, b)
    }
    sizes, rows = [near[a].total(), near[b].total()], []
    for term in near[a] | near[b]:
        counts = [near[a][term], near[b][term]]
        rate = sum(counts) / sum(sizes)
        table = [counts, [sizes[0] - counts[0], sizes[1] - counts[1]]]
        ll = chi2_contingency(table, correction=False, lambda_="log-likelihood")[0]
        dice = [
            14 + math.log2(2 * o / (totals[node] + totals[term])) if o else None
            for o, node in zip(counts, (a, b), strict=True)
        ]
        rows.append([term, "ab"[counts[0] / sizes[0] < rate], ll, *counts, *dice])
    return sorted((row for row in rows if row[2] > 1e-9), key=lambda r: (-round(r[2], 9), r[0]))


@pytest.mark.parametrize("seed", range(3))
def test_two_patterns_equal_their_naive_twin(tt, seed):
    documents = random_documents(seed, 9, kinds=14)
    tt.index(list(map(as_text, documents)))
    expected, line = (
        naive_difference(documents, "w1", "w2"),
        ("collocates", "w1", "w2", "--span", 2),
    )
    rows = tt.rows(*line, *EVERY)
    assert " ".join(rows[0]) == "term side ll count_a count_b logdice_a logdice_b"
    assert [list(row.values()) for row in rows] == list(map(approx, expected))
    supported = [row[0] for row in expected if row[3 + (row[1] == "b")] >= 5]
    assert [row["term"] for row in tt.rows(*line, "--top", 2)] == supported[:2] != []


def test_why_cites_a_line_of_the_side_that_has_the_term(tt):
    tt.index(["strong tea.\npowerful tea.\nstrong tea.\npowerful car.\n"])
    rows = tt.rows("collocates", "strong", "powerful", "--why", *EVERY)
    cited = {row["term"]: row["source"] for row in rows}
    assert cited == {"tea": "0.txt:1: strong tea.", "car": "0.txt:4: powerful car."}
    assert tt.rows("collocates", "car", "--why", *EVERY)[0]["source"] == "0.txt:4: powerful car."


def test_punctuation_ends_a_window_and_a_config_for_terms_hides_no_word(tt):
    tt.index(
        {
            "0.txt": "Well, the king sleeps; go home.",
            "../termtool.yaml": "terms: {stop-list: english}",
        }
    )
    rows = tt.rows("collocates", "king", "--boundary", "punctuation", *EVERY)
    assert [row["term"] for row in rows] == ["sleeps", "the"]


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("a --span 0,0", 2, "as in 5,5"),
        ("a --span 5:5", 2, "as in 5,5"),
        ("a b --measure mi", 2, "two are compared by ll"),
        ("a zebra", 1, "zebra has no hits"),
        ("a a", 0, "the same collocates"),
        ("", 2, "give a word"),
        ("a --in E(a,1)", 2, "does not go with --in"),
        ("--in E(a,0)", 0, "no token lies in the span"),
        ("a", 0, "lower --min-count (5)"),
        ("a --span 1,0", 0, "no token lies in the span of the 2 hits"),
    ],
)
def test_what_cannot_be_answered_gets_a_remedy(tt, line, code, message):
    tt.index(["a b c", "a d"])
    assert message in tt("collocates", *shlex.split(line), code=code).err


def test_by_relation_gives_the_sketch_and_refuses_what_it_would_ignore(tt):
    words = "old old ADJ _ _ 2 amod", "men man NOUN _ _ 3 nsubj", "sing sing VERB _ _ 0 root"
    rows = ("\t".join([str(n), *word.split(), "_", "_"]) for n, word in enumerate(words, 1))
    tt.index({"0.conllu": "\n".join(rows)})
    line = "collocates", "man", "--by", "relation", *EVERY
    found = [(row["relation"], row["term"]) for row in tt.rows(*line)]
    assert sorted(found) == [("modifier", "old"), ("subject of", "sing")]
    for option in "--span 1", "--measure mi", "--layer pos":
        assert "does not go with --by" in tt(*line, *option.split(), code=2).err


@pytest.mark.parametrize(
    "line", ["king --why", "king captain --why", "king --lines the", "@[] king"]
)
def test_batches_of_documents_change_nothing(tt, tales, monkeypatch, line):
    words = [line] if "@" in line else line.split()
    command = "collocates", *words, "--min-count", 2, "--only", "*e*", "-d", tales
    whole = tt.rows(*command)
    monkeypatch.setattr("termtool.questions.collocates.span.BATCH", 1_500)
    monkeypatch.setattr("termtool.questions.collocates.span.HELD", 10)
    assert whole and tt.rows(*command) == whole
