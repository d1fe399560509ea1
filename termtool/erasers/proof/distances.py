"""Inclusion between erasers that are made of different single words with ~, & and | alone.

Whether such an eraser keeps a token depends only on how far that token is from the nearest
occurrence of each word. And the exact distance does not matter, only which widths it exceeds: with
E(a,2) and E(a,5) in play, "a" is 0 to 2 away, 3 to 5 away, or as good as absent. Call each such
range a band. So we watch the token at position 0, start with every word absent, and try bands for
the words that could make B keep that token while A erases it.

For E(a,2) >= E(a,5) & E(b,0), the bands {a: 3 to 5, b: 0 to 0} are such a case. Two words cannot
share a position, so the bands must also be laid out as a text: here "b x x a". The work does not
grow with the widths.
"""

import heapq
import itertools

from termtool.erasers.algebra import Chain, Complement, Eraser, Meet, Window
from termtool.erasers.proof.atoms import windows
from termtool.erasers.proof.budget import Budget

Bands = dict[str, tuple[int, int]]  # the least and greatest distance to a term; others are absent
Placement = dict[int, str]  # terms by their positions, counted from the watched token


def counter_example(a: Eraser, b: Eraser, budget: Budget, hasty: bool) -> Placement | None:
    """A text in which B keeps the token at 0 and A does not, or None if there is no such text.

    It is a shortest one, unless the search is `hasty`: that tries the texts with most words first.
    """
    widths: dict[str, set[int]] = {}
    for window in windows(a) + windows(b):
        widths.setdefault(window.terms[0], {-1}).add(window.width)
    order = itertools.count()
    heap: list[tuple[int, int, Bands, Placement]] = [(0, 0, {}, {})]
    seen = set()
    while heap:
        _, _, bands, placement = heapq.heappop(heap)
        budget.spend(1 + (a.size + b.size + a.depth + b.depth) // 3)
        unmet = [w for w in (_wanted(a, False, bands), _wanted(b, True, bands)) if w is not None]
        if not unmet:
            return placement
        for window in min(unmet, key=len):
            term = window.terms[0]
            for below, top in itertools.pairwise(sorted(widths[term])):
                budget.spend(1)
                more = bands | {term: (below + 1, top)}
                if top > window.width or (key := frozenset(more.items())) in seen:
                    continue
                seen.add(key)
                if placed := _shortest_placement(more, budget):
                    rank = -len(more) if hasty else _length(placed)
                    heapq.heappush(heap, (rank, next(order), more, placed))
    return None


def _wanted(eraser: Eraser, keep: bool, bands: Bands) -> list[Window] | None:
    """What it takes for the eraser to keep the watched token or, if not `keep`, to erase it.

    None says that it does so already. Otherwise one of these windows' terms, which are absent so
    far, has to come within its width. An empty list says that nothing can help.
    """
    if isinstance(eraser, Window):
        band = bands.get(eraser.terms[0])
        if (band is not None and band[1] <= eraser.width) == keep:
            return None
        return [] if band else [eraser]
    if isinstance(eraser, Complement):
        return _wanted(eraser.operand, not keep, bands)
    assert isinstance(eraser, Chain)
    unmet = [w for each in eraser.operands if (w := _wanted(each, keep, bands)) is not None]
    if isinstance(eraser, Meet) == keep:  # every operand has to agree, so pursue the hardest
        return min(unmet, key=len, default=None)
    # One operand is enough.
    return [w for each in unmet for w in each] if len(unmet) == len(eraser.operands) else None


def _shortest_placement(bands: Bands, budget: Budget) -> Placement | None:
    """Place the terms freely, and then try again with less and less room on the left."""
    roomy = _placement(bands, max(top for _, top in bands.values()), budget)
    if roomy is None:
        return None
    tighter = [_placement(bands, -position - 1, budget) for position in roomy if position < 0]
    return min([roomy, *filter(None, tighter)], key=_length)


def _placement(bands: Bands, room_on_left: int, budget: Budget) -> Placement | None:
    """A position for each term within its band, or None if they do not all fit.

    The term whose band ends soonest has the least choice, so it goes first. Each takes the free
    position nearest to 0, on the right if it can: three terms that must be 1 or 2 away go to
    1, -1 and 2.
    """
    placed: Placement = {}
    budget.spend(1 + len(bands) ** 2 // 40)
    for term, (distance, top) in sorted(bands.items(), key=lambda item: item[1][1]):
        while distance in placed and (distance > room_on_left or -distance in placed):
            distance += 1
        if distance > top:
            return None
        placed[-distance if distance in placed else distance] = term
    return placed


def _length(placed: Placement) -> int:
    return max(0, *placed) - min(0, *placed)
