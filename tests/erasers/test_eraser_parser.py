import random
from contextlib import suppress

import pytest
from naive_erasers import random_eraser
from unindexed import bind

from termtool.base.errors import UsageError
from termtool.base.limits import MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_SIZE
from termtool.erasers.algebra import E
from termtool.erasers.parser import parse, parse_relation

A, B, C = E("a", 1), E("b", 2), E("c", 3)
NAMES = {"a": "E(a,1)", "b": "E(b,2)", "c": "E(c,3)", "either": "a or b"}


def refusal(text, names=None):
    with pytest.raises(UsageError) as caught:
        parse(text, names)
    return str(caught.value)


def test_trees_survive_a_round_trip():
    rng = random.Random(1)
    for _ in range(300):
        eraser = random_eraser(rng, ["and", "o'er", "王", "e"], 4, prefixes=True, phrases=True)
        assert parse(str(eraser)) == eraser


def test_any_term_survives_a_round_trip():
    rng = random.Random(2)
    for _ in range(3000):
        term = "".join(rng.choices("ab1 \n\"'‘’“”„\\*,()&|~>=¬-é\0", k=rng.randint(1, 5)))
        if term.strip():
            eraser = E(term, 1) | E(term[::-1], 2)
            assert parse(str(eraser)) == eraser


@pytest.mark.parametrize(
    ("text", "eraser"),
    [
        ("~a & b | c >> a", (((~A) & B) | C) >> A),
        ("a >> b | c & ~a", A >> (B | (C & ~A))),
        ("NOT a And b oR c Then a", (((~A) & B) | C) >> A),
        ("¬a∧b∨c", ((~A) & B) | C),
        ("not(a|b)&((c))", ~(A | B) & C),
        ("a >> (b >> c)", A >> B >> C),
        ("either & c", (A | B) & C),
        ("\te ( a ,\n1 ) ", A),
    ],
)
def test_spellings_and_precedence(text, eraser):
    assert parse(text, NAMES) == eraser


@pytest.mark.parametrize("term", ["and", "E", "o'er", "'tis", "1984", "well-met", "हिन्दी", "king*"])
def test_bare_terms(term):
    assert parse(f"E({term},2)") == E(term, 2)


@pytest.mark.parametrize("quotes", ['""', "“”", "„“", '“"', "''", "‘’"])
def test_quoted_terms(quotes):
    left, right = quotes
    assert parse(f"E({left}o'er, my lord{right} ,2)") == E("o'er, my lord", 2)
    assert parse(f"E({left}my lo{right}*,2)") == E("my lo*", 2)


def test_apostrophes_in_two_erasers_are_not_a_pair_of_quotes():
    assert parse("E('tis,1) | E(lovers',2)") == E("'tis", 1) | E("lovers'", 2)


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("", 1, "expected an eraser"),
        ("E(a,1) &", 9, "found the end"),
        ("E(a,1) and or", 12, "expected an eraser"),
        ("E(a,1) E(b,1)", 8, "expected '&', '|', '>>' or the end"),
        ("E(a,1) > E(b,1)", 8, "found '>'"),
        ("~(E(a,1)", 9, "close the '(' at column 2"),
        ("E[a,1]", 1, "no eraser is named"),
        ("E a", 3, "expected '(' after E"),
        ("E(,1)", 3, "expected a word"),
        ('E("",1)', 3, "expected a word"),
        ('E("a b,1)', 3, "closing quote"),
        ("E(a)", 4, "expected ',' and a width"),
        ("E(to be, or,1)", 10, "goes in quotes"),
        ("E(a | ,1)", 7, "expected a word"),
        ("E(a,-1)", 5, "0 or more, found '-1'"),
        ("E(a,1.5)", 5, "whole number"),
        ("E(a,²)", 5, "whole number"),
        ("E(a,1", 6, "expected ')'"),
        ("~king", 2, "E(king,5)"),
    ],
)
def test_errors_point_at_their_column(text, column, message):
    first, shown, caret = refusal(text).split("\n")
    assert first.startswith(f"column {column} ") and message in first
    assert (shown, caret) == (f"  {text}", " " * (column + 1) + "^")


def test_the_caret_allows_for_clipping_and_wide_characters():
    _, shown, caret = refusal("E(a,1) |\n" * 50 + "? " + "\x1b[0m" * 500).split("\n")
    assert len(shown) < 100 and shown.isprintable() and shown[caret.index("^")] == "?"
    assert refusal("E(王,x)").endswith("\n" + " " * 7 + "^")


def test_huge_widths():
    assert parse(f"E(a,{10**30})").width == 10**30
    assert "digits" in refusal(f"E(a,{'9' * 5000})")


def test_long_chains_are_not_deep():
    assert parse(" | ".join(["E(a,1)"] * MAX_EXPRESSION_SIZE)).size == MAX_EXPRESSION_SIZE
    assert "plain erasers" in refusal(" | ".join(["E(a,1)"] * 100 * MAX_EXPRESSION_SIZE))


def test_the_deepest_tree_can_be_printed_parsed_and_bound():
    eraser = A
    for level in range(MAX_EXPRESSION_DEPTH):
        eraser = eraser & B if level % 2 else eraser >> C
    assert parse(str(eraser)) == eraser
    assert bind(eraser, str.split).depth == MAX_EXPRESSION_DEPTH
    assert "deep" in refusal(f"~({eraser})")
    assert "column 1 " in refusal(f"{eraser} | E(a,1)")


@pytest.mark.parametrize("opening", ["(", "~", "not (", "E(a,1) & ("])
def test_deep_nesting_is_refused(opening):
    assert "deep" in refusal(opening * 100_000 + "E(a,1)")


def test_a_name_may_be_e():
    assert parse("e & e (b,2)", {"e": "E(a,1)"}) == A & B


def test_mistakes_in_names():
    assert "did you mean either?" in refusal("eithr", NAMES)
    assert "x -> y -> x" in refusal("z", {"z": "x", "x": "~y", "y": "E(a,1) | x"})
    assert refusal("x", {"x": "E(a,)"}).startswith("column 5 of the eraser x:")
    assert parse("a", {**NAMES, "unused": "("}) == A


def test_names_cannot_blow_up():
    doubling = {f"n{i}": f"n{i + 1} & ~n{i + 1}" for i in range(60)} | {"n60": "E(a,1)"}
    assert "plain erasers" in refusal("n0", doubling)
    assert "deep" in refusal("n0", {f"n{i}": f"n{i + 1}" for i in range(5000)})


@pytest.mark.parametrize("text", ["a>>b>=c", "a >> b ≥ c", "c <= a then b", "c≤a>>b"])
def test_relations(text):
    assert parse_relation(text, NAMES) == (A >> B, C)


@pytest.mark.parametrize("text", ["a", "a > b", "a >=", ">= a", "a >= b >= c", "(a >= b)"])
def test_bad_relations(text):
    with pytest.raises(UsageError, match="expected"):
        parse_relation(text, NAMES)


def test_nothing_but_usage_errors_from_damaged_expressions():
    rng = random.Random(3)
    pieces = [*"E(),\"'“\\*~&|><=≥ -.9٣\n\0\ud800İ", "not", "either", ""]
    for _ in range(3000):
        text = list(str(random_eraser(rng, ["a", "b"], 2, phrases=True)))
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(len(text))] = rng.choice(pieces)
        with suppress(UsageError):
            eraser = parse("".join(text), NAMES)
            assert parse(str(eraser)) == eraser
        with suppress(UsageError):
            parse_relation("".join(text), NAMES)
