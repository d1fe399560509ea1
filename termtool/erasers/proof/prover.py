"""What holds between bound erasers in every possible document, not just in one corpus.

A claim goes to the first method that suits it:

1. shapes.py proves it by rule. This is all that is tried for patterns.
2. For two plain erasers, a counter-example can be written down at once.
3. distances.py decides the erasers that have only single words and no >>.
4. counter_examples.py searches for a text that refutes it.

Within a boundary, each sentence or line is erased as if it were a document. So the same claims
hold, and a counter-example is read as one such unit. With no boundary, the end of a sentence stops
a phrase but no window, so a counter-example may hold a full stop.
"""

import itertools
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from termtool.erasers.algebra import Chain, Complement, Eraser, Join, Then, Window
from termtool.erasers.proof import distances
from termtool.erasers.proof.atoms import atoms, implies, windows
from termtool.erasers.proof.budget import Budget, OutOfBudget
from termtool.erasers.proof.counter_examples import Example, Search
from termtool.erasers.proof.shapes import absorbs, evidently_includes

Ordering = Literal["equal", "a>=b", "a<=b", "incompatible", "undecided"]

RELATIONS: list[list[Ordering]] = [["incompatible", "a<=b"], ["a>=b", "equal"]]  # [A>=B][B>=A]
LONGEST_EXAMPLE = 200  # tokens
BUDGET = 60_000  # units of a few microseconds


@dataclass(frozen=True)
class Verdict:
    """`holds` is None when undecided. In a counter-example, None stands for any other word.

    The counter-example is a shortest one unless the budget ran out before that was proved.
    It is left out when longer than LONGEST_EXAMPLE.
    """

    holds: bool | None
    counter_example: Example | None = None


def includes(a: Eraser, b: Eraser) -> Verdict:
    """Whether A keeps all that B keeps, in every document."""
    if not _can_be_searched(a, b):
        return Verdict(evidently_includes(a, b, Budget(BUDGET)) or None)
    a, b = _without_synonyms(a, b)
    if evidently_includes(a, b, Budget(BUDGET)):
        return Verdict(True)
    if isinstance(a, Window) and isinstance(b, Window) and _same_hits(a, b):
        # B is the wider on some side, so it keeps the first token there that A does not reach.
        left, right = a.widths
        beyond = len(b.terms) + right if b.widths[1] > right else -left - 1
        return _refuted({**dict(enumerate(b.terms)), beyond: None})
    if _only_distances_count(a, b) and not _has_sequence(a) and not _has_sequence(b):
        return _by_distances(a, b)
    return _by_search(Search((a,), (b,)))


def commutes(a: Eraser, b: Eraser) -> Verdict:
    """Whether A >> B keeps the same as B >> A, in every document."""
    if searchable := _can_be_searched(a, b):
        a, b = _without_synonyms(a, b)
    if a == b or absorbs(a, b, Budget(BUDGET)) or absorbs(b, a, Budget(BUDGET)):
        return Verdict(True)
    if not searchable:
        return Verdict(None)
    if isinstance(a, Window) and isinstance(b, Window) and _only_distances_count(a, b):
        narrow, wide = (a, b) if a.width < b.width else (b, a)
        if wide.width == 0:
            return Verdict(True)
        # The narrow eraser just misses the other's word, and so erases it if it goes first.
        example = {0: wide.terms[0], narrow.width + 1: narrow.terms[0]}
        return _refuted(example | ({a.width + 2: wide.terms[0]} if a.width == b.width else {}))
    return _by_search(Search((a, b), (b, a), either=True))


def logical_relation(a: Eraser, b: Eraser) -> Ordering:
    """How A and B are ordered in every document; undecided if either direction is."""
    forward = includes(a, b).holds
    if forward is None or (backward := includes(b, a).holds) is None:
        return "undecided"
    return RELATIONS[forward][backward]


def _refuted(tokens: Mapping[int, str | None]) -> Verdict:
    """The verdict from a counter-example given by position, which must take in position 0."""
    first, last = min([0, *tokens]), max([0, *tokens])
    if last - first >= LONGEST_EXAMPLE:
        return Verdict(False)
    return Verdict(False, tuple(map(tokens.get, range(first, last + 1))))


def _decide(attempt: Callable[[Budget, bool], Verdict]) -> Verdict:
    """Try shortest first; if that runs out, settle for any counter-example."""
    for units, hasty in ((BUDGET, False), (BUDGET // 3, True)):
        with suppress(OutOfBudget):
            return attempt(Budget(units), hasty)
    return Verdict(None)


def _by_search(search: Search) -> Verdict:
    def attempt(budget: Budget, hasty: bool) -> Verdict:
        document = search.run(budget, hasty)
        return Verdict(True) if document is None else _refuted(dict(enumerate(document)))

    return _decide(attempt)


def _by_distances(a: Eraser, b: Eraser) -> Verdict:
    def attempt(budget: Budget, hasty: bool) -> Verdict:
        placement = distances.counter_example(a, b, budget, hasty)
        return Verdict(True) if placement is None else _refuted(placement)

    return _decide(attempt)


def _can_be_searched(a: Eraser, b: Eraser) -> bool:
    """Whether they have only words, prefixes and phrases, all within the same boundary."""
    plain = windows(a) + windows(b)
    return len(plain) == a.size + b.size and len({window.boundary for window in plain}) == 1


def _same_hits(a: Window, b: Window) -> bool:
    """Whether A's terms match wherever B's do, so that only the widths can set B apart."""
    return len(a.terms) == len(b.terms) and all(map(implies, atoms(b), atoms(a)))


def _has_sequence(eraser: Eraser) -> bool:
    if isinstance(eraser, Chain):
        return isinstance(eraser, Then) or any(map(_has_sequence, eraser.operands))
    return isinstance(eraser, Complement) and _has_sequence(eraser.operand)


def _only_distances_count(a: Eraser, b: Eraser) -> bool:
    """Whether there is no phrase, no lopsided window, and no token that matches two terms."""
    found = windows(a) + windows(b)
    # In this order a prefix comes just before something that it matches, if anything does.
    ordered = sorted({atoms(window)[0] for window in found}, key=lambda t: (t[0], not t[1]))
    overlap = any(implies(later, earlier) for earlier, later in itertools.pairwise(ordered))
    return not overlap and all(len(w.terms) == 1 and w.right is None for w in found)


def _without_synonyms(a: Eraser, b: Eraser) -> tuple[Eraser, Eraser]:
    """Keep just one of each set of words that neither eraser can tell apart.

    Those are words that appear only in the same joins, and at the same widths. If A is
    E(king,5) | E(queen,5) and B is E(king,2) | E(queen,2), then to swap the two words in a text
    changes nothing, and it is enough to compare E(king,5) with E(king,2). So a join of 500 words is
    as easy to decide as one word.
    """
    prefixes = {w.terms[-1] for w in windows(a) + windows(b) if w.prefix}
    lengths = set(map(len, prefixes))
    uses: dict[str, set[tuple[int, int, int]]] = {}  # a word's joins, each with its widths
    distinct: set[str] = set()  # words that also appear in some other way
    stack: list[tuple[Eraser, Eraser | None]] = [(b, None), (a, None)]
    while stack:
        node, parent = stack.pop()
        if isinstance(node, Window):
            word, *rest = node.terms
            if rest or not isinstance(parent, Join) or any(word[:n] in prefixes for n in lengths):
                distinct.update(node.terms)
            uses.setdefault(word, set()).add((id(parent), *node.widths))
        elif isinstance(node, Chain):
            stack += [(operand, node) for operand in reversed(node.operands)]
        elif isinstance(node, Complement):
            stack.append((node.operand, node))
    firsts: dict[frozenset[tuple[int, int, int]], str] = {}
    spare = {
        term
        for term, where in uses.items()
        if term not in distinct and firsts.setdefault(frozenset(where), term) != term
    }

    def pruned(node: Eraser) -> Eraser:
        if isinstance(node, Chain):
            rest = [o for o in node.operands if not (isinstance(o, Window) and o.terms[0] in spare)]
            return node.of(map(pruned, rest))
        return Complement(pruned(node.operand)) if isinstance(node, Complement) else node

    return (pruned(a), pruned(b)) if spare else (a, b)
