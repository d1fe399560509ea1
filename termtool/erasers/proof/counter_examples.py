"""A bounded search for a document in which one eraser keeps a token and another does not.

Start from a document of other words and watch its middle token. While that is no counter-example,
work out which terms and phrases, written where, could change its fate, and try each. Every
counter-example that extends the draft holds one of them, so running out of drafts is a proof.
Drafts are tried shortest first. A set of positions is the bits of an int.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from termtool.erasers.algebra import Chain, Complement, Eraser, Join, Then, Window, radius, windows

Example = tuple[str | None, ...]  # None is any other word
Steps = tuple[Eraser, ...]  # applied in turn; unlike a Then, free of the limits on size
Atom = tuple[str, bool]  # a term, and whether it is a prefix
Draft = dict[int, Atom]  # by position; the rest are other words
Move = tuple[Window, int]  # a window's terms, and the positions where they might start

HORIZON = 2_500  # positions tried on each side of the middle


class OutOfBudget(Exception):
    """The work allowed is used up."""


class Budget:
    """A count of work rather than a clock, so that verdicts are the same on every machine."""

    def __init__(self, units: int) -> None:
        self.units = units

    def spend(self, units: int) -> None:
        self.units -= units
        if self.units < 0:
            raise OutOfBudget


def atoms(window: Window) -> list[Atom]:
    *words, last = window.terms
    return [*((word, False) for word in words), (last, window.prefix)]


def implies(narrow: Atom, broad: Atom) -> bool:
    """Whether every token that matches `narrow` matches `broad`."""
    return narrow[0].startswith(broad[0]) if broad[1] else narrow == broad


class _Trace(NamedTuple):
    """One node's part in erasing a draft."""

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
        self.patterns = {id(window): atoms(window) for window in found}
        self.atoms = {atom for pattern in self.patterns.values() for atom in pattern}
        self.prefixes = {text for text, prefix in self.atoms if prefix}
        self.symmetric = all(len(window.terms) == 1 for window in found)
        reach = max(sum(map(radius, a)), sum(map(radius, b)))
        self.middle = min(reach, HORIZON)
        self.clipped = reach > HORIZON
        self.length = 2 * self.middle + 1
        nodes = sum(map(_weight, a + b))
        self.cost = (nodes + 2) * (1 + self.middle // 300)  # of a draft; long ints are slower
        self.matches: dict[Atom, int] = {}  # where each atom matches in the draft being judged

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
                return tuple(self.spell(draft[p]) if p in draft else None for p in self.span(draft))
            span = self.span(draft)
            for window, starts in moves:
                left, right = starts & (1 << span.start) - 1, starts >> span.stop << span.stop
                # Each part runs outwards, so that its drafts come shortest first.
                for part, rising in ((starts ^ left ^ right, True), (right, True), (left, False)):
                    if part:
                        places = _bits(part, rising, hasty)
                        push(goal, self.extended(draft, self.patterns[id(window)], places, budget))
        if hasty or self.clipped:
            raise OutOfBudget
        return None

    def span(self, draft: Draft) -> range:
        positions = [self.middle, *draft]
        return range(min(positions), max(positions) + 1)

    def extended(
        self, draft: Draft, pattern: list[Atom], starts: Iterable[int], budget: Budget
    ) -> Iterator[Draft]:
        """The draft with the pattern written at each start where it agrees with what is there."""
        for start in starts:
            if start + len(pattern) > self.length:
                continue
            longer = draft.copy()
            for position, atom in enumerate(pattern, start):
                present = draft.get(position)
                if present is None or implies(atom, present):
                    longer[position] = atom
                elif not implies(present, atom):
                    budget.spend(1)
                    break
            else:
                yield longer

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
        self.matches = {}
        for position, atom in draft.items():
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
                self.blame_steps(traces, wanted, middle ^ wanted, moves)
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
            for offset, atom in enumerate(self.patterns[id(eraser)]):
                written &= self.matches.get(atom, 0) >> offset
                whole &= alive >> offset
            kept = self.widen(_spread(written & whole, eraser), eraser) & alive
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

    def blame_steps(
        self, traces: Sequence[_Trace], gain: int, lose: int, moves: list[Move]
    ) -> tuple[int, int]:
        for trace in reversed(traces):
            gain, lose = self.blame(trace, gain, lose, moves)
        return gain, lose

    def blame(self, trace: _Trace, gain: int, lose: int, moves: list[Move]) -> tuple[int, int]:
        """What it takes for a node to keep one of `gain` or to erase one of `lose`.

        Either one of the moves added to `moves`, or a gain or loss in its input, as returned.
        """
        eraser, alive, _, parts, written = trace
        revive, erase = gain & ~alive, lose
        gain &= alive
        if not gain | lose:
            return revive, erase
        if isinstance(eraser, Window):
            if starts := self.starts_near(gain, eraser) & ~written:
                moves.append((eraser, starts))
            if written:
                revive |= _spread(self.starts_near(gain, eraser) & written, eraser) & ~alive
                erase |= _spread(self.starts_near(lose, eraser) & written, eraser) & alive
            return revive, erase
        if isinstance(eraser, Then):
            needs = [self.blame_steps(parts, gain, lose, moves)]
        elif isinstance(eraser, Complement):
            needs = [self.blame(parts[0], lose, gain, moves)]
        else:
            needs = []
            for part in parts:
                needs.append(self.blame(part, gain & ~part.kept, lose & part.kept, moves))
                # Where every operand has to change, it is enough to pursue one.
                if isinstance(eraser, Join):
                    lose &= ~part.kept
                else:
                    gain &= part.kept
        for gained, lost in needs:
            revive, erase = revive | gained, erase | lost
        return revive, erase

    def widen(self, positions: int, window: Window) -> int:
        width, reached = min(window.width, self.length), 0
        while positions and reached < width:
            step = min(reached + 1, width - reached)
            positions |= positions << step | positions >> step
            reached += step
        return positions & (1 << self.length) - 1

    def starts_near(self, positions: int, window: Window) -> int:
        """Where the window's terms would have to start for it to reach one of the positions."""
        return _spread(self.widen(positions, window), window) >> len(window.terms) - 1


def _spread(starts: int, window: Window) -> int:
    """The positions of all the window's terms, given those of the first."""
    for _ in window.terms[1:]:
        starts |= starts << 1
    return starts


def _bits(positions: int, rising: bool, only_ends: bool) -> Iterator[int]:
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
