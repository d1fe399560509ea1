import itertools
import random

import pytest
from naive_erasers import keeps, random_eraser
from unindexed import bind

from termtool.erasers.algebra import E, Join, Meet, Then
from termtool.erasers.parser import parse
from termtool.erasers.proof import prover
from termtool.erasers.proof.counter_examples import radius
from termtool.erasers.proof.prover import Verdict, commutes, includes, logical_relation


def bound(*erasers):
    return [bind(parse(e) if isinstance(e, str) else e, str.split) for e in erasers]


def breaks(question, a, b, tokens):
    if question is includes:
        return not keeps(a, tokens) >= keeps(b, tokens)
    return keeps(a >> b, tokens) != keeps(b >> a, tokens)


def check(question, a, b, alphabet, longest):
    """Hold a verdict to every document of up to `longest` tokens that could contradict it."""
    verdict = question(*bound(a, b))
    if verdict.holds is False:
        assert breaks(question, a, b, verdict.counter_example), (str(a), str(b))
        length = len(verdict.counter_example) - 1
    else:
        radii = map(radius, bound(a, b))
        length = 2 * (max(radii) if question is includes else sum(radii)) + 1
    # Padding leaves a counter-example one, so shorter documents need no turn of their own.
    for tokens in itertools.product([*alphabet, None], repeat=min(length, longest)):
        assert verdict.holds is None or not breaks(question, a, b, tokens), (str(a), str(b), tokens)
    return verdict


def test_plain_erasers_in_closed_form():
    for term, u, v in itertools.product("ab", range(4), range(4)):
        a, b = E("a", u), E(term, v)
        assert check(includes, a, b, "ab", 5).holds == (term == "a" and u >= v)
        assert check(commutes, a, b, "ab", 5).holds == (term == "a" or u == v == 0)


def test_plain_erasers_at_any_width():
    wide, wider, other = bound(E("a", 10**9), E("a", 10**30), E("b", 10**9))
    assert includes(wider, wide) == commutes(wide, wider) == Verdict(True)
    assert includes(wide, wider) == commutes(wide, other) == Verdict(False, None)
    assert includes(wide, other) == Verdict(False, ("b",))


@pytest.mark.parametrize(
    ("question", "words", "alphabet", "longest", "options"),
    [
        (includes, "abc", "abc", 4, {"max_width": 2, "sequences": False}),
        (includes, "ab", "ab", 5, {"max_width": 1}),
        (includes, "ab", "ab", 5, {"max_width": 1, "phrases": True}),
        (includes, ["a", "ab"], ["a", "ab", "az", "abz"], 3, {"max_width": 1, "prefixes": True}),
        (commutes, "ab", "ab", 5, {"max_width": 1}),
        (commutes, "ab", ["a", "az", "b", "bz"], 3, {"prefixes": True, "phrases": True}),
    ],
)
def test_verdicts_equal_brute_force(question, words, alphabet, longest, options):
    rng = random.Random(1)
    pairs = [[random_eraser(rng, words, 2, **options) for _ in "ab"] for _ in range(80)]
    verdicts = [check(question, a, b, alphabet, longest).holds for a, b in pairs]
    assert verdicts.count(None) <= 4 and True in verdicts and False in verdicts


@pytest.mark.parametrize("question", [includes, commutes])
def test_with_no_boundary_verdicts_hold_for_texts_with_full_stops(question):
    def fails(a, b, text):
        tokens = [token for token in text if token != "."]
        stops = [n - text[:n].count(".") for n, token in enumerate(text) if token == "."]
        first, second = (a, b) if question is includes else (a >> b, b >> a)
        first, second = (keeps(each, tokens, None, stops) for each in (first, second))
        return not first >= second if question is includes else first != second

    rng, with_stops = random.Random(3), 0
    # Only a full stop can tell these two apart.
    phrase, by_words = E("a b", 0), E("a", 0, 1) >> E("b", 0) | E("b", 1, 0) >> E("a", 0)
    for _ in range(40):
        other = random_eraser(rng, "ab", 1, max_width=1, phrases=True)
        chain = rng.choice([Meet, Join, Then])
        a, b = rng.sample([chain((phrase, other)), chain((by_words, other)), ~phrase], 2)
        verdict = question(*(bind(each, str.split, None) for each in (a, b)))
        if verdict.holds:
            texts = itertools.product(["a", "b", ".", None], repeat=4)
            assert not any(fails(a, b, text) for text in texts), (str(a), str(b))
        elif example := verdict.counter_example:
            assert fails(a, b, example), (str(a), str(b))
            with_stops += "." in example
    assert with_stops


def test_distances_and_search_agree_on_boolean_expressions():
    rng = random.Random(2)
    for _ in range(200):
        a, b = (random_eraser(rng, "abcd", 3, max_width=4, sequences=False) for _ in "ab")
        # A step that keeps everything changes nothing but the method.
        by_distances = includes(*bound(a, b))
        searched = includes(*bound(a, b >> (E("a", 0) | ~E("a", 0))))
        assert by_distances.holds is not None and searched.holds in (by_distances.holds, None)
        if searched.holds is False:
            assert len(by_distances.counter_example) == len(searched.counter_example)
            assert breaks(includes, a, b, by_distances.counter_example)


@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        ("E(a,5)", "E(a,2)", "a>=b"),
        ("E(a,5)", "E(b,5)", "incompatible"),
        ("E(a,5)", "E(a,5) | E(b,1)", "a<=b"),
        ("~(E(a,900000) | E(b,7))", "~E(b,7) & ~E(a,900000)", "equal"),
        ("E(a,0) & E(b,0)", "E(c,9) & ~E(c,9)", "equal"),
        ("E(a,1) & E(b,1) & E(c,1) & E(d,1)", "E(e,0)", "a<=b"),
        ("E(a,1) & E(b,1) & E(c,1)", "E(e,0)", "incompatible"),
        ("E(a,900000)", "E(a,900000) >> E(b,900000)", "a>=b"),
        ("E(a,900000)", "E(a,900000) >> E(a,900000)", "equal"),
        ("E(a,10) >> E(b,10)", "E(a,10) & E(b,10)", "a<=b"),
        ("E(a,900) >> E(b,900)", "E(a,900) & E(b,900)", "a<=b"),
        ("E(a,50) >> E(b,50)", "E(b,50) >> E(a,50)", "incompatible"),
        ("E(a,3) >> E(b,0)", "E(a,3) & E(b,0)", "equal"),
        ("E(king*,900000)", "E(kingdom,900000)", "a>=b"),
        ("E(king*,900000)", "E(king,900001)", "incompatible"),
        ('E("my lord",900000)', 'E("my lord",900001)', "a<=b"),
        ('E("my lord",5)', "E(lord,6)", "a<=b"),
        ('E("my lord",5)', "E(lord,5)", "incompatible"),
        ('E("to be or not to be that is the question",90)', "E(king,90)", "incompatible"),
        ("E(a,900000) >> E(b,900000)", "E(a,900000) & E(b,900000)", "undecided"),
    ],
)
def test_relations(a, b, relation):
    assert logical_relation(*bound(a, b)) == relation


def test_a_made_up_word_matches_only_the_prefix():
    verdict = includes(*bound("E(king,0) | E(kings*,0)", "E(king*,0)"))
    assert verdict == Verdict(False, ("kingx",))


def test_positions_are_shared_out_to_keep_the_example_short():
    ring = "E(a,50) & ~E(a,39) & E(b,50) & ~E(b,39)"
    assert len(includes(*bound("E(c,0)", ring)).counter_example) == 42


@pytest.mark.parametrize(
    ("a", "b"),
    [("E(a,90) | E(b,90)", "E(a,5)"), ("~E(a,90)", "E(a,90)"), ("E(a*,90)", 'E("ab c",80)')],
)
def test_commutation_that_needs_no_search(a, b, monkeypatch):
    monkeypatch.setattr(prover, "Search", None)
    assert commutes(*bound(a, b)) == commutes(*bound(b, a)) == Verdict(True)


@pytest.mark.parametrize("pattern", ["w{}", "w{}x*"])
def test_joins_of_hundreds_of_terms(pattern):
    wide, narrow = bound(*(Join.of(E(pattern.format(i), w) for i in range(500)) for w in (10, 5)))
    assert logical_relation(wide, narrow) == "a>=b"
    assert len(includes(narrow, wide).counter_example) == 7
    assert commutes(wide, narrow).holds


def test_a_spent_budget_never_gives_a_wrong_verdict(monkeypatch):
    rng = random.Random(3)
    pairs = [[random_eraser(rng, "ab", 2, phrases=True) for _ in "ab"] for _ in range(60)]
    cases = [(question, *pair) for question in (includes, commutes) for pair in pairs]
    monkeypatch.setattr(prover, "BUDGET", 6_000)
    answers = [question(*bound(a, b)).holds for question, a, b in cases]
    monkeypatch.setattr(prover, "BUDGET", 200)
    for (question, a, b), answer in zip(cases, answers, strict=True):
        verdict = question(*bound(a, b))
        assert None in (verdict.holds, answer) or verdict.holds == answer
        assert verdict.holds is not False or breaks(question, a, b, verdict.counter_example)


def test_the_largest_and_deepest_erasers_get_a_verdict():
    words = [E(f"w{i}", 3) for i in range(10_000)]
    assert commutes(*bound(Then.of(words), Meet.of(words))).holds is None
    a, b = E("a", 1), E("b", 1)
    for level in range(100):
        a, b = (a | E("c", 1), b >> E("c", 1)) if level % 2 else (~a, b & E("a", 1))
    assert includes(*bound(a, b)).holds is not None


@pytest.mark.parametrize("question", [includes, commutes])
def test_verdicts_on_one_sided_windows_equal_brute_force(question):
    rng, options = random.Random(4), {"max_width": 2, "phrases": True, "one_sided": True}
    pairs = [[random_eraser(rng, "ab", n % 3, **options) for _ in "ab"] for n in range(90)]
    verdicts = [check(question, a, b, "ab", 4).holds for a, b in pairs]
    assert verdicts.count(None) <= 4 and True in verdicts and False in verdicts


def test_different_boundaries_are_undecided():
    wide = bind(E("a", 5), str.split, "sentence")
    assert includes(wide, bind(E("a", 2), str.split, "sentence")).holds
    assert includes(wide, bind(E("a", 2), str.split)).holds is None
