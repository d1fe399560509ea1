"""A bounded search for a document in which B keeps a token and A does not.

The search watches the middle token of a draft, which at first has only words that neither eraser
knows. If the draft is no counter-example, then A keeps that token or B erases it. So the search
works back through that eraser, to find each term that could change this and the positions where it
would have to stand. Each of those *moves* gives a longer draft.

Take A = E(a,1) and B = E(a,2). In the empty draft B erases the middle token, and only an "a" at
most 2 away can change that. An "a" at distance 0 or 1 makes A keep the token too, which no further
term can undo. An "a" at distance 2 is the counter-example: "x x a".

Every counter-example that extends a draft holds one of its moves, so to run out of drafts proves
that there is none. Drafts are tried shortest first. A set of positions is the bits of an int.
"""

from __future__ import annotations

import heapq
import itertools
import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from termtool.erasers.algebra import Chain, Complement, Eraser, Join, Then, Window
from termtool.erasers.proof.atoms import Atom, atoms, implies, windows
from termtool.erasers.proof.budget import Budget, OutOfBudget

Example = tuple[str | None, ...]  # None is any other word
Steps = tuple[Eraser, ...]  # applied in turn; unlike a Then, free of the limits on size
# Atoms by their positions; the rest are other words. A full stop before position p has the key ~p.
Draft = dict[int, Atom]
# A window's terms, or None for a full stop, and the positions where they might start.
Move = tuple[Window | None, int]

STOP: Atom = (".", False)
HORIZON = 2_500  # positions tried on each side of the middle


def radius(bound: Eraser) -> int:
    """A token's fate depends on nothing further away than this."""
    if isinstance(bound, Complement):
        return radius(bound.operand)
    if isinstance(bound, Chain):
        radii = map(radius, bound.operands)
        return sum(radii) if isinstance(bound, Then) else max(radii)
    assert isinstance(bound, Window)
    return max(bound.widths) + len(bound.terms) - 1


class _Trace(NamedTuple):
    """What one node of an eraser was given of a draft and what it kept, with its operands'."""

    eraser: Eraser
    alive: int
    kept: int
    parts: Sequence[_Trace] = ()
    written: int = 0  # for a window: where its terms start, erased or not


class Search:
    """Looks for a token that `b` keeps and `a` does not; with `either`, the reverse will do too."""

    def __init__(self, a: Steps, b: Steps, either: bool = False) -> None:
        self.goals = [(a, b), (b, a)] if either else [(a, b)]
        found = [window for step in a + b for window in windows(step)]
        self.phrases = {id(window): atoms(window) for window in found}
        self.atoms = {atom for phrase in self.phrases.values() for atom in phrase}
        self.prefixes = {text for text, prefix in self.atoms if prefix}
        # If so, a draft and its mirror image fare alike, and only one need be tried.
        self.symmetric = all(len(w.terms) == 1 and w.right is None for w in found)
        reach = max(sum(map(radius, a)), sum(map(radius, b)))
        self.middle = min(reach, HORIZON)
        self.clipped = reach > HORIZON
        self.length = 2 * self.middle + 1
        nodes = sum(map(_weight, a + b))
        self.cost = (nodes + 2) * (1 + self.middle // 300)  # of a draft; long ints are slower
        self.matches: dict[Atom, int] = {}  # where each atom matches in the draft being judged
        self.stops = 0  # and the positions that come after a full stop

    def run(self, budget: Budget, hasty: bool) -> Example | None:
        """A shortest counter-example, or None if there is none; OutOfBudget if it cannot tell.

        A hasty run tries only the nearest and furthest places for each term. It reaches wide
        windows, but what it finds may not be shortest, and finding nothing proves nothing.
        """
        # An entry is a draft's length, a tie-break, its goal, the draft, and its longer siblings.
        heap: list[tuple[int, int, int, Draft, Iterator[Draft]]] = []
        order = itertools.count()
        seen: set[tuple[int, frozenset[tuple[int, Atom]]]] = set()

        def push(goal: int, drafts: Iterator[Draft]) -> None:
            if (draft := next(drafts, None)) is not None:
                budget.spend(1 + len(draft) // 8)
                heapq.heappush(heap, (len(self.span(draft)), next(order), goal, draft, drafts))

        for goal in range(len(self.goals)):
            push(goal, iter([{}]))
        while heap:
            _, _, goal, draft, siblings = heapq.heappop(heap)
            push(goal, siblings)
            if (key := (goal, frozenset(draft.items()))) in seen:
                continue
            seen.add(key)
            if self.symmetric:
                seen.add((goal, frozenset((self.length - 1 - p, draft[p]) for p in draft)))
            budget.spend(self.cost + len(draft))
            moves = self.moves(draft, *self.goals[goal])
            if moves is None:
                return tuple(self.text_of(draft))
            span = self.span(draft)
            for window, starts in moves:
                if window is None:
                    push(goal, iter([draft | {~p: STOP} for p in _bits(starts, True, hasty)]))
                    continue
                left, right = starts & (1 << span.start) - 1, starts >> span.stop << span.stop
                # Each part runs outwards, so that its drafts come shortest first.
                for part, rising in ((starts ^ left ^ right, True), (right, True), (left, False)):
                    if part:
                        places = _bits(part, rising, hasty)
                        push(goal, self.extended(draft, self.phrases[id(window)], places, budget))
        if hasty or self.clipped:
            raise OutOfBudget
        return None

    def span(self, draft: Draft) -> range:
        """From the first to the last position that matters."""
        positions = [self.middle, *(position for position in draft if position >= 0)]
        return range(min(positions), max(positions) + 1)

    def extended(
        self, draft: Draft, phrase: list[Atom], starts: Iterable[int], budget: Budget
    ) -> Iterator[Draft]:
        """The draft with the phrase written at each start where it agrees with what is there."""
        for start in starts:
            if start + len(phrase) > self.length:
                continue
            longer = draft.copy()
            for position, atom in enumerate(phrase, start):
                present = draft.get(position)
                if present is None or implies(atom, present):
                    longer[position] = atom
                elif not implies(present, atom):
                    budget.spend(1)
                    break
            else:
                yield longer

    def text_of(self, draft: Draft) -> Iterator[str | None]:
        for position in self.span(draft):
            if ~position in draft:
                yield STOP[0]
            yield self.spell(draft[position]) if position in draft else None

    def spell(self, atom: Atom) -> str:
        """A token that matches the atom and nothing narrower."""
        text, prefix = atom
        if not prefix or (text, False) not in self.atoms:
            return text
        taken = {other[len(text) :][:1] for other, _ in self.atoms if other.startswith(text)}
        letters = itertools.chain("sxyz", filter(str.islower, map(chr, itertools.count(97))))
        return text + next(letter for letter in letters if letter not in taken)

    def moves(self, draft: Draft, a: Steps, b: Steps) -> list[Move] | None:
        """Additions of which a counter-example needs at least one; None if the draft is one."""
        self.matches, self.stops = {}, 0
        for position, atom in draft.items():
            if position < 0:
                self.stops |= 1 << ~position
                continue
            text = atom[0]
            heads = (text[:n] for n in range(1, len(text) + 1)) if self.prefixes else ()
            for matched in [atom, *((head, True) for head in heads if head in self.prefixes)]:
                self.matches[matched] = self.matches.get(matched, 0) | 1 << position
        middle, everything = 1 << self.middle, (1 << self.length) - 1
        options = []
        for steps, wanted in ((a, 0), (b, middle)):
            traces = self.trace_steps(steps, everything)
            if traces[-1].kept & middle != wanted:
                moves: list[Move] = []
                self.causes_in_steps(traces, wanted, middle ^ wanted, moves)
                if not moves:
                    return []
                options.append(moves)
        return min(options, key=lambda moves: sum(s.bit_count() for _, s in moves), default=None)

    def trace_steps(self, steps: Steps, alive: int) -> list[_Trace]:
        traces = []
        for step in steps:
            traces.append(self.trace(step, alive))
            alive = traces[-1].kept
        return traces

    def trace(self, eraser: Eraser, alive: int) -> _Trace:
        if isinstance(eraser, Window):
            written = whole = -1
            for offset, atom in enumerate(self.phrases[id(eraser)]):
                written &= self.matches.get(atom, 0) >> offset
                whole &= alive >> offset
                if offset:
                    written &= ~self.stops >> offset
            kept = self.widen(_spread(written & whole, eraser), *eraser.widths) & alive
            return _Trace(eraser, alive, kept, (), written)
        if isinstance(eraser, Complement):
            part = self.trace(eraser.operand, alive)
            return _Trace(eraser, alive, alive & ~part.kept, (part,))
        assert isinstance(eraser, Chain)
        if isinstance(eraser, Then):
            parts = self.trace_steps(eraser.operands, alive)
            return _Trace(eraser, alive, parts[-1].kept, parts)
        parts = [self.trace(operand, alive) for operand in eraser.operands]
        kept = parts[0].kept
        for part in parts:
            kept = kept | part.kept if isinstance(eraser, Join) else kept & part.kept
        return _Trace(eraser, alive, kept, parts)

    def causes_in_steps(
        self, traces: Sequence[_Trace], gain: int, lose: int, moves: list[Move]
    ) -> tuple[int, int]:
        for trace in reversed(traces):
            gain, lose = self.causes(trace, gain, lose, moves)
        return gain, lose

    def causes(self, trace: _Trace, gain: int, lose: int, moves: list[Move]) -> tuple[int, int]:
        """What could make a node keep one of the positions `gain`, or erase one of `lose`.

        There are two kinds of cause. A term may be written into the draft: those are added to
        `moves`. Or an earlier step may hand the node other tokens: this returns the positions that
        it would have to revive, and those that it would have to erase.
        """
        eraser, alive, _, parts, written = trace
        revive, erase = gain & ~alive, lose
        gain &= alive
        if not gain | lose:
            return revive, erase
        if isinstance(eraser, Window):
            # A window gains from a new hit nearby or a revived one, and loses if a hit is erased,
            # or is cut by a full stop.
            if starts := self.starts_near(gain, eraser) & ~written:
                moves.append((eraser, starts))
            if eraser.boundary is None and (hits := self.starts_near(lose, eraser) & written):
                moves += [(None, hits << offset) for offset in range(1, len(eraser.terms))]
            if written:
                revive |= _spread(self.starts_near(gain, eraser) & written, eraser) & ~alive
                erase |= _spread(self.starts_near(lose, eraser) & written, eraser) & alive
            return revive, erase
        if isinstance(eraser, Then):
            needs = [self.causes_in_steps(parts, gain, lose, moves)]
        elif isinstance(eraser, Complement):
            needs = [self.causes(parts[0], lose, gain, moves)]
        else:
            needs = []
            for part in parts:
                needs.append(self.causes(part, gain & ~part.kept, lose & part.kept, moves))
                # Where every operand has to change, it is enough to pursue one.
                if isinstance(eraser, Join):
                    lose &= ~part.kept
                else:
                    gain &= part.kept
        for gained, lost in needs:
            revive, erase = revive | gained, erase | lost
        return revive, erase

    def widen(self, positions: int, left: int, right: int) -> int:
        """The positions, with so many more on each side. The steps double: 1, 2, 4 and so on."""
        for width, shift in (left, operator.rshift), (right, operator.lshift):
            width, reached = min(width, self.length), 0
            while positions and reached < width:
                step = min(reached + 1, width - reached)
                positions |= shift(positions, step)
                reached += step
        return positions & (1 << self.length) - 1

    def starts_near(self, positions: int, window: Window) -> int:
        """Where the window's terms would have to start for it to reach one of the positions."""
        left, right = window.widths  # a hit on the left reaches them with its right side
        return _spread(self.widen(positions, right, left), window) >> len(window.terms) - 1


def _spread(starts: int, window: Window) -> int:
    """The positions of all the window's terms, given those of the first."""
    for _ in window.terms[1:]:
        starts |= starts << 1
    return starts


def _bits(positions: int, rising: bool, only_ends: bool) -> Iterator[int]:
    """The positions one by one, from the lowest if `rising`, or only the first and the last."""
    while positions:
        position = (positions & -positions if rising else positions).bit_length() - 1
        yield position
        positions ^= 1 << position
        if only_ends and positions:
            yield (positions if rising else positions & -positions).bit_length() - 1
            return


def _weight(eraser: Eraser) -> int:
    """The work of judging a draft: the nodes of the tree, with a phrase counted by its terms."""
    if isinstance(eraser, Chain):
        return 1 + sum(map(_weight, eraser.operands))
    if isinstance(eraser, Complement):
        return 1 + _weight(eraser.operand)
    return len(eraser.terms) if isinstance(eraser, Window) else 1
