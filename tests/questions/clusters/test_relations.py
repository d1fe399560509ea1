import math
import os
import random
import shlex

import naive_covering as naive
import pytest
from conftest import SAMPLES

from termtool import find_relations
from termtool.questions.clusters import covering

pytestmark = pytest.mark.filterwarnings("ignore::termtool.TermtoolWarning")


def corpus(seed):
    return naive.random_corpus(random.Random(seed), gaps=seed % 2, part=seed % 3 == 0)


@pytest.mark.parametrize("seed", range(6))
def test_covering_widths_equal_their_definition(seed, monkeypatch):
    monkeypatch.setattr(covering, "_BLOCK_TOKENS", 70)
    index, documents = corpus(seed)
    for word, most in ("a", None), ("b*", None), ("b", 2), ("b*", 5), ("c", 16):
        centres = covering.find_centres(index, word)
        rows = [
            {index.terms[term]: width for term, width in zip(*block.row(row), strict=True)}
            for block in covering.covering_widths(index, centres, most)
            for row in range(block.height)
        ]
        found = dict(zip(index.documents.take(centres.documents), rows, strict=True))
        assert found == {
            name: {t: c for t, c in naive.covering(tokens, word).items() if c <= (most or c)}
            for name, tokens in documents.items()
            if any(naive.matches(word, token) for token in tokens)
        }


@pytest.mark.parametrize("seed", range(6))
def test_relations_equal_the_formula(seed):
    index, documents = corpus(seed)
    compared = 0
    for word in "a", "b", "b*", "c":
        expected = naive.relations(documents.values(), word)
        found = find_relations(index, word, top=0)
        assert [r.term for r in found] == sorted(expected, key=lambda t: (-expected[t][0], t))
        for r in found:
            assert (r.score, r.width, r.support, r.expected) == pytest.approx(expected[r.term])
        assert find_relations(index, word, top=1) == found[:1]
        compared += len(found)
    assert compared


def test_the_papers_example(tt):
    tt("index", SAMPLES / "bush")
    rows = tt.rows("relations", "Bush", "--top", 2)
    assert [(r["term"], r["width"], r["support"]) for r in rows] == [
        ("george", 1, 3),
        ("kate", 1, 3),
    ]
    assert rows[0]["relation"] == "'E(george,1) >= E(Bush,0)'"


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--stem", "english"],
        ["--stem", "english", "--keep-case"],
        ["--tokenizer", "whitespace"],
        ["--token-pattern", r"\w+|[^\w\s]"],
    ],
    ids=" ".join,
)
def test_every_relation_means_the_same_in_compare_erasers(tt, options):
    # agreed stems to agre, which stems again; the rest mean something to a parser or a shell.
    line = "O'er \"so\" (and) $x Agreed kings universities not, İyi a|b 'tis star* back\\slash"
    filler = " ".join(f"w{n}" for n in range(300))
    tt.index([line, line, line, f"kings {filler} {line}", filler], *options)
    rows = tt.rows("relations", "kings", "--no-passages", "--top", 0)
    assert {"agreed", "universities"} <= {row["term"].lower() for row in rows}
    for row in rows:
        (pasted,) = tt.rows("compare-erasers", *shlex.split(row["relation"]))
        assert pasted["a_ge_b_holds"] == row["support"] == 3, row
        classes = tt.rows("cluster", "--summary", "--relation", *shlex.split(row["relation"]))
        assert (classes[0]["size"], classes[0]["relations"]) == (3, row["relation"])


def test_a_prefix_is_not_covered_by_its_own_words(tt):
    tt.index(["old king kings"] * 3 + ["x y z " * 9])
    assert [r["relation"] for r in tt.rows("relations", "king*")] == ["'E(old,2) >= E(king*,0)'"]


def test_the_marks_of_a_word_are_tested(tt):
    tt.index(["in C++"] * 3 + ["vitamin C"] * 4 + ["x y z " * 9])
    assert [(r["term"], r["support"]) for r in tt.rows("relations", "C++")] == [("in", 3)]


def test_a_chance_too_small_for_a_float_keeps_a_finite_score(tt):
    tt.index(["my lord " * 2000] * 3 + ["x " * 50_000])
    (row,) = tt.rows("relations", "lord", "--no-passages")
    near = 1 - (1 - 6000 / 62_000) ** 2
    assert row["score"] == pytest.approx(-3 * 2000 * math.log(near) - 3)


def test_an_empty_answer_says_what_to_do(tt):
    tt.index(["king " + "x y " * 300])
    result = tt("relations", "king")
    assert result.out == "term\twidth\tsupport\texpected\tscore\trelation\n"
    assert "no relation holds" in result.err


@pytest.mark.parametrize("command", ["relations", "cluster"])
@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["kinng"], 1, "did you mean king"),
        (["kinng*"], 1, "kinng* is not in the corpus"),
        (["king", "--where", "doc=1.txt"], 1, "not in the documents with doc=1.txt"),
        (["old king"], 2, "give one word"),
        (["..."], 2, "holds no word"),
        ([""], 2, "holds no word"),
        (["*"], 2, "holds no word"),
        (["old-king"], 2, "several tokens (old king)"),
    ],
)
def test_a_bad_word_gets_a_remedy(tt, command, arguments, code, message):
    tt.index(["the old king", "a fool"])
    result = tt(command, *arguments, code=code)
    assert message in result.err and not result.out


def test_relations_loads_no_scipy(tt, tales):
    loaded = tt.spawn(
        "relations", "king", "-d", tales, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    ).err
    assert "numpy" in loaded and "scipy" not in loaded
