import functools
import itertools
import operator
import pickle
import random
import re

import pytest
from naive_erasers import keeps, random_eraser
from unindexed import bind

from termtool.base.errors import UsageError
from termtool.base.limits import MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_SIZE
from termtool.erasers.algebra import (
    Complement,
    E,
    Join,
    Meet,
    Then,
    Window,
    is_idempotent,
    is_monotone,
    leaves,
)
from termtool.erasers.binding import bound_to
from termtool.erasers.proof.counter_examples import radius
from termtool.index.index import Index
from termtool.patterns.words import phrase_terms

A, B, C = E("a", 1), E("b", 0), E("c", 2)


def words(text):
    return re.findall(r"[\w']+", text.lower())


def random_cases(seed, erasers, documents):
    rng = random.Random(seed)
    for _ in range(erasers):
        eraser = random_eraser(rng, ["a", "ab", "b"], 3, max_width=2, prefixes=True, phrases=True)
        for _ in range(documents):
            yield rng, eraser, rng.choices(["a", "ab", "b", None], k=rng.randint(1, 12))


def test_operators_build_flat_nodes():
    assert Complement(A) == ~A
    assert (A & B) & C == A & (B & C) == Meet((A, B, C))
    assert (A | B) | C == A | (B | C) == Join((A, B, C))
    assert (A >> B) >> C == A >> (B >> C) == Then((A, B, C))
    assert len({A & B, A | B, A >> B, B >> A, A & B}) == 4
    with pytest.raises(TypeError):
        A & "b"


def test_nodes_are_frozen_and_can_be_sent_to_workers():
    eraser = ~(A & B) >> C
    with pytest.raises(AttributeError):
        eraser.operands = ()
    copy = pickle.loads(pickle.dumps(eraser))
    assert (copy, copy.size, copy.depth) == (eraser, 3, 3)


@pytest.mark.parametrize(
    ("eraser", "text"),
    [
        (E("king*", 5), "E(king*,5)"),
        (E("o'er", 0), "E(o'er,0)"),
        (E("my good lord", 2), 'E("my good lord",2)'),
        (E('say "ay"', 2), r'E("say \"ay\"",2)'),
        ((A & B) | ~C, "E(a,1) & E(b,0) | ~E(c,2)"),
        (A & (B | C), "E(a,1) & (E(b,0) | E(c,2))"),
        ((A | B) >> C, "E(a,1) | E(b,0) >> E(c,2)"),
        (~~(A >> B), "~~(E(a,1) >> E(b,0))"),
        (Window(("my", "lo"), True, 3), 'E("my lo*",3)'),
    ],
)
def test_str_has_no_spare_brackets_or_quotes(eraser, text):
    assert str(eraser) == text


@pytest.mark.parametrize(("term", "width"), [("a", -1), ("a", 1.5), ("a", "2"), (" ", 1), (7, 1)])
def test_bad_leaves_are_refused(term, width):
    with pytest.raises(UsageError):
        E(term, width)


def test_a_width_too_long_to_print_is_refused():
    with pytest.raises(UsageError, match="digits"):
        E("a", 10**5000)


@pytest.mark.parametrize("combine", [operator.or_, operator.and_, operator.rshift])
def test_long_chains_stay_shallow(combine):
    chain = functools.reduce(combine, (E(f"w{i}", 1) for i in range(2000)))
    assert (chain.size, chain.depth) == (2000, 1)
    assert len(list(leaves(bind(chain, words)))) == 2000


def test_trees_past_the_limits_cannot_be_built():
    deep = functools.reduce(lambda eraser, _: ~eraser, range(MAX_EXPRESSION_DEPTH), A)
    with pytest.raises(UsageError, match="deep"):
        deep & A
    with pytest.raises(UsageError, match="plain erasers"):
        Join((A,) * MAX_EXPRESSION_SIZE) >> A


def test_binding_tokenises_each_leaf_once(tt):
    tt.index(["well met, my lords"], "--stem", "english")
    index = Index("termtool-out/index.npz")
    bound = bound_to(index, E("Well met", 1) >> ~E("my Lords*", 0))
    assert list(leaves(bound)) == [
        Window(("well", "met"), False, 1),
        Window(("my", "lord"), True, 0),
    ]


@pytest.mark.parametrize("term", ["...", "-*", "my *", "my* lord"])
def test_literal_text_that_would_silently_mean_something_else_is_refused(term):
    with pytest.raises(UsageError, match=r"no word|out of place"):
        phrase_terms(term, words)


def test_a_star_is_a_letter_if_the_tokenizer_says_so(tt):
    tt.index(["d*mn damn *"], "--tokenizer", "whitespace")
    index = Index("termtool-out/index.npz")
    assert bound_to(index, E("d*mn", 1)) == Window(("d*mn",), False, 1)
    assert bound_to(index, E("*", 1)) == Window(("*",), False, 1)


def test_radius():
    assert radius(bind(E("my good lord", 2) >> (~A | C), words)) == 4 + 2


def test_a_fate_depends_only_on_the_radius():
    for rng, eraser, tokens in random_cases(1, 150, 10):
        p, r = rng.randrange(len(tokens)), radius(bind(eraser, words))
        near = [token if abs(i - p) <= r else "a" for i, token in enumerate(tokens)]
        assert (p in keeps(eraser, tokens)) == (p in keeps(eraser, near))


def test_claims_of_idempotence_and_monotonicity_are_true():
    for rng, eraser, tokens in random_cases(2, 300, 15):
        kept = keeps(eraser, tokens)
        if is_idempotent(bind(eraser, words)):
            assert keeps(eraser, tokens, kept) == kept, (eraser, tokens)
        if is_monotone(eraser):
            assert (
                keeps(eraser, tokens, {p for p in range(len(tokens)) if rng.random() < 0.8}) <= kept
            )


def test_plain_erasers_their_complements_and_joins_are_idempotent():
    for eraser in (A, E("a b*", 2), ~A, A | B, ~(A | B), A | ~C):
        assert is_idempotent(bind(eraser, words))


@pytest.mark.parametrize("eraser", [A & B, A >> B, (A & B) | C])
def test_meets_and_sequences_are_not_idempotent(eraser):
    assert not is_idempotent(bind(eraser, words))
    assert keeps(eraser >> eraser, ["a", "b"]) != keeps(eraser, ["a", "b"])


def test_erased_tokens_leave_gaps_and_are_no_centres():
    assert keeps(A, ["a", "x", "y"], {0, 2}) == {0}
    assert keeps(A, ["a", "x", "y"], {1, 2}) == set()
    assert keeps(E("a b", 0), ["a", "x", "b"], {0, 2}) == set()
    assert keeps(E("a b", 1), list("xxabxx")) == {1, 2, 3, 4}


def test_a_sequence_is_not_the_meet():
    assert keeps(A & E("b", 1), list("axb")) == {1}
    assert keeps(A >> E("b", 1), list("axb")) == set()


def test_counts_are_of_tokens_not_pairs():
    assert len(keeps(E("a", 0), list("aba"))) == 2
    assert len(keeps(E("a", 1) >> E("b", 0), list("aba"))) == 1
    assert len(keeps(E("b", 1) >> E("a", 0), list("aba"))) == 2


def test_the_papers_test_is_inclusion_for_joins_of_plain_erasers():
    for (_, a, tokens), b in itertools.product(random_cases(3, 100, 5), [A, E("a b", 0) | B]):
        assert (keeps(a >> b, tokens) == keeps(b, tokens)) == (keeps(a, tokens) >= keeps(b, tokens))


def test_the_papers_test_is_not_inclusion_for_a_meet():
    a, meet = E("a", 0), E("a", 0) & E("b", 1)
    assert keeps(a, ["a", "b"]) >= keeps(meet, ["a", "b"])
    assert keeps(a >> meet, ["a", "b"]) != keeps(meet, ["a", "b"])


def test_erasers_ordered_in_a_document_need_not_commute_there():
    assert keeps(A, ["a", "b"]) >= keeps(B, ["a", "b"])
    assert keeps(A >> B, ["a", "b"]) != keeps(B >> A, ["a", "b"])
