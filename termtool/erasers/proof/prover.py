"""What holds between bound erasers in every possible document, not just in one corpus."""

import heapq
import itertools
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from termtool.erasers.algebra import (
    Chain,
    Complement,
    Eraser,
    Join,
    Meet,
    Then,
    Window,
    is_idempotent,
    is_monotone,
    windows,
)
from termtool.erasers.proof.counter_examples import (
    Budget,
    Example,
    OutOfBudget,
    Search,
    atoms,
    implies,
)

Ordering = Literal["equal", "a>=b", "a<=b", "incompatible", "undecided"]
Bands = dict[str, tuple[int, int]]  # the least and greatest distance to a term; others are absent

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


@lru_cache(1024)
def includes(a: Eraser, b: Eraser) -> Verdict:
    """Whether A keeps all that B keeps, in every document."""
    a, b = _without_synonyms(a, b)
    if _evidently_includes(a, b):
        return Verdict(True)
    if isinstance(a, Window) and isinstance(b, Window) and _same_centres(a, b):
        return _refuted({**dict(enumerate(b.terms)), len(b.terms) + a.width: None})
    if _independent(a, b) and not _has_sequence(a) and not _has_sequence(b):
        return _decide(lambda budget, hasty: _by_bands(a, b, budget, hasty))
    return _by_search(Search((a,), (b,)))


@lru_cache(1024)
def commutes(a: Eraser, b: Eraser) -> Verdict:
    """Whether A >> B keeps the same as B >> A, in every document."""
    a, b = _without_synonyms(a, b)
    if a == b or _absorbs(a, b) or _absorbs(b, a):
        return Verdict(True)
    if isinstance(a, Window) and isinstance(b, Window) and _independent(a, b):
        narrow, wide = (a, b) if a.width < b.width else (b, a)
        if wide.width == 0:
            return Verdict(True)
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


def _same_centres(a: Window, b: Window) -> bool:
    """Whether A's terms match wherever B's do, so that only the widths can set B apart."""
    return len(a.terms) == len(b.terms) and all(map(implies, atoms(b), atoms(a)))


def _has_sequence(eraser: Eraser) -> bool:
    if isinstance(eraser, Chain):
        return isinstance(eraser, Then) or any(map(_has_sequence, eraser.operands))
    return isinstance(eraser, Complement) and _has_sequence(eraser.operand)


def _independent(a: Eraser, b: Eraser) -> bool:
    """Whether there is no phrase, and no token can match two different terms."""
    found = windows(a) + windows(b)
    # In this order a prefix comes just before something that it matches, if anything does.
    ordered = sorted({atoms(window)[0] for window in found}, key=lambda t: (t[0], not t[1]))
    overlap = any(implies(later, earlier) for earlier, later in itertools.pairwise(ordered))
    return not overlap and all(len(window.terms) == 1 for window in found)


def _without_synonyms(a: Eraser, b: Eraser) -> tuple[Eraser, Eraser]:
    """Keep one of each set of words that only appear side by side in joins, at equal widths.

    Neither eraser can tell such words apart, so a join of 500 is as easy to decide as one word.
    """
    prefixes = {w.terms[-1] for w in windows(a) + windows(b) if w.prefix}
    lengths = set(map(len, prefixes))
    uses: dict[str, set[tuple[int, int]]] = {}  # a word's joins, each with its width there
    distinct: set[str] = set()
    stack: list[tuple[Eraser, Eraser | None]] = [(b, None), (a, None)]
    while stack:
        node, parent = stack.pop()
        if isinstance(node, Window):
            word, *rest = node.terms
            if rest or not isinstance(parent, Join) or any(word[:n] in prefixes for n in lengths):
                distinct.update(node.terms)
            uses.setdefault(word, set()).add((id(parent), node.width))
        elif isinstance(node, Chain):
            stack += [(operand, node) for operand in reversed(node.operands)]
        elif isinstance(node, Complement):
            stack.append((node.operand, node))
    firsts: dict[frozenset[tuple[int, int]], str] = {}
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


def _absorbs(a: Eraser, b: Eraser) -> bool:
    """Whether both orders evidently keep just what B does, or both keep nothing."""
    whole = a.operand if isinstance(a, Complement) and is_monotone(a.operand) else a
    return is_monotone(b) and is_idempotent(b) and _evidently_includes(whole, b)


def _evidently_includes(a: Eraser, b: Eraser) -> bool:
    """Whether A >= B follows from their shapes, at any width. False says nothing."""
    budget = Budget(BUDGET)

    def covers(a: Eraser, b: Eraser) -> bool:
        if isinstance(a, Window) and isinstance(b, Window):
            budget.spend(len(a.terms) * len(b.terms))
            return _window_covers(a, b)
        budget.spend(1 + (a.size + b.size) // 16)
        if a == b:
            return True
        # Long lists tend to be written in the same order, which saves trying every pair.
        if (
            isinstance(a, Meet | Join)
            and isinstance(b, type(a))
            and len(a.operands) == len(b.operands)
            and all(map(covers, a.operands, b.operands))
        ):
            return True
        if isinstance(b, Join):
            return all(covers(a, operand) for operand in b.operands)
        if isinstance(a, Meet):
            return all(covers(operand, b) for operand in a.operands)
        if isinstance(a, Complement) and isinstance(b, Complement):
            return covers(b.operand, a.operand)
        if isinstance(a, Join) and any(covers(operand, b) for operand in a.operands):
            return True
        if isinstance(b, Meet):
            return any(covers(a, operand) for operand in b.operands)
        if isinstance(b, Then):
            return covers_steps(a.operands if isinstance(a, Then) else (a,), b.operands)
        # Steps that each spare all that an idempotent B keeps leave it all there for the next.
        return isinstance(a, Then) and is_idempotent(b) and all(covers(s, b) for s in a.operands)

    def covers_steps(a: tuple[Eraser, ...], b: tuple[Eraser, ...]) -> bool:
        """Match A's steps in order with steps of B; B's other steps only erase more."""
        done, same_input = 0, True
        for step in b:
            budget.spend(1 + (a[done].size + step.size) // 16)
            comparable = same_input or is_monotone(a[done]) or is_monotone(step)
            same_input = same_input and a[done] == step
            done += comparable and covers(a[done], step)
            if done == len(a):
                return True
        return False

    with suppress(OutOfBudget):
        return covers(a, b)
    return False


def _window_covers(a: Window, b: Window) -> bool:
    """Whether A's terms lie within B's, with the width to reach past both of B's ends."""
    inner, outer, slack = atoms(a), atoms(b), len(b.terms) - len(a.terms)
    return any(
        a.width >= b.width + max(offset, slack - offset)
        and all(map(implies, outer[offset:], inner))
        for offset in range(slack + 1)
    )


def _by_bands(a: Eraser, b: Eraser, budget: Budget, hasty: bool) -> Verdict:
    """Decide Boolean expressions, where only the distance to each term's nearest token counts.

    Terms start absent and get a band of distances only when that could help a counter-example.
    """
    cuts: dict[str, set[int]] = {}
    for window in windows(a) + windows(b):
        cuts.setdefault(window.terms[0], {-1}).add(window.width)
    order = itertools.count()
    heap: list[tuple[int, int, Bands, dict[int, str]]] = [(0, 0, {}, {})]
    seen = set()
    while heap:
        _, _, bands, seats = heapq.heappop(heap)
        budget.spend(1 + (a.size + b.size + a.depth + b.depth) // 3)
        unmet = [m for m in (_missing(a, False, bands), _missing(b, True, bands)) if m is not None]
        if not unmet:
            return _refuted(seats)
        for window in min(unmet, key=len):
            term = window.terms[0]
            for below, top in itertools.pairwise(sorted(cuts[term])):
                budget.spend(1)
                more = bands | {term: (below + 1, top)}
                if top > window.width or (key := frozenset(more.items())) in seen:
                    continue
                seen.add(key)
                if seating := _tightest_seating(more, budget):
                    rank = -len(more) if hasty else _extent(seating)
                    heapq.heappush(heap, (rank, next(order), more, seating))
    return Verdict(True)


def _missing(eraser: Eraser, keep: bool, bands: Bands) -> list[Window] | None:
    """Absent terms of which one must come near for the middle's fate to be `keep`, or None."""
    if isinstance(eraser, Window):
        band = bands.get(eraser.terms[0])
        if (band is not None and band[1] <= eraser.width) == keep:
            return None
        return [] if band else [eraser]
    if isinstance(eraser, Complement):
        return _missing(eraser.operand, not keep, bands)
    assert isinstance(eraser, Chain)
    unmet = [m for o in eraser.operands if (m := _missing(o, keep, bands)) is not None]
    if isinstance(eraser, Meet) == keep:
        return min(unmet, key=len, default=None)
    return [w for m in unmet for w in m] if len(unmet) == len(eraser.operands) else None


def _tightest_seating(bands: Bands, budget: Budget) -> dict[int, str] | None:
    """Each term at an offset within its band, over as few tokens as can be."""
    roomy = _seating(bands, max(top for _, top in bands.values()), budget)
    if roomy is None:
        return None
    tighter = [_seating(bands, -seat - 1, budget) for seat in roomy if seat < 0]
    return min([roomy, *filter(None, tighter)], key=_extent)


def _seating(bands: Bands, left: int, budget: Budget) -> dict[int, str] | None:
    """Lowest upper bound first, nearest free seat, going no more than `left` to the left."""
    seats: dict[int, str] = {}
    budget.spend(1 + len(bands) ** 2 // 40)
    for term, (distance, top) in sorted(bands.items(), key=lambda item: item[1][1]):
        while distance in seats and (distance > left or -distance in seats):
            distance += 1
        if distance > top:
            return None
        seats[-distance if distance in seats else distance] = term
    return seats


def _extent(seats: dict[int, str]) -> int:
    return max(0, *seats) - min(0, *seats)
