"""Where a pattern matches, found from the postings of its rarest slot.

Those postings say where a match could end. From there the automaton is walked backwards, for all
of these places at once. Each state gets the matches of the rest of the pattern that start with it,
and keeps only the best from each start, which is the shortest or the longest. So no position is
visited twice in one state, however many ways lead to it, and the time cannot grow exponentially.
"""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.base.errors import UsageError
from termtool.base.limits import MAX_GAP
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.units import (
    PUNCTUATION,
    edges_near,
    opens_unit,
    unit_starts,
    units_of,
)
from termtool.patterns.matching.automaton import END, START, Automaton, State, tokens_of
from termtool.patterns.matching.slots import Slot, any_of, united

BLOCK = 1 << 19  # positions whose matches are sought together
_MOST_BLOCKS = 64  # that are taken as one, where the rarest slot is rare enough
_UNSET = -1  # the marked slot's start and end, until the walk has come to it
_MERGED_TOGETHER = 16  # rounds of a loop whose matches may wait for a state outside it


class Matches(NamedTuple):
    """Hits in the order of the corpus, at most one from each start. Ends are exclusive."""

    starts: Array
    ends: Array
    marks: Array | None = None  # 2 x hits: where the marked slot starts and ends

    @classmethod
    def joined(cls, parts: Sequence["Matches"]) -> "Matches":
        if len(parts) == 1:
            return parts[0]
        columns = zip(*parts, strict=True)
        return cls(*(np.concatenate(column, -1) for column in columns if column[0] is not None))

    @property
    def marked(self) -> tuple[Array, Array]:
        """The starts and ends of the marked slot, or with none of the whole hits.

        Where a slot that may be absent is so, its start and its end are the same.
        """
        return (self.starts, self.ends) if self.marks is None else (self.marks[0], self.marks[1])

    def take(self, chosen: Array | slice) -> "Matches":
        if isinstance(chosen, np.ndarray) and chosen.dtype == bool:
            chosen = slice(None) if chosen.all() else np.flatnonzero(chosen)
        marks = None if self.marks is None else self.marks[:, chosen]
        return Matches(self.starts[chosen], self.ends[chosen], marks)


class PatternMatcher:
    """The best match from each start that is wholly `alive` and crosses none of the boundaries.

    With no boundaries, a match crosses the end of a sentence only where the pattern spells it.
    """

    def __init__(
        self, index: Index, automaton: Automaton, alive: Spans, boundaries: set[str], longest: bool
    ) -> None:
        self.index, self.automaton, self.alive, self.longest = index, automaton, alive, longest
        self.total = int(index.doc_starts[-1])
        # A soft boundary is one that the pattern may spell, so it is tested from token to token.
        self.soft: str | None = None
        if PUNCTUATION in boundaries:
            self.soft = PUNCTUATION
        elif not boundaries and automaton.between and not automaton.loops:
            self.soft = "sentence"
        self.boundaries = boundaries - {PUNCTUATION}
        if self.soft != "sentence" and (automaton.most == inf or not boundaries):
            self.boundaries.add("sentence")
        self.boundaries = self.boundaries - {"document"} or {"document"}

    def blocks(self) -> Iterator[Matches]:
        """The matches in order, from a stretch of starts at a time unless they are few."""
        automaton, alive = self.automaton, self.alive
        in_play = self.total if automaton.loops else tokens_of(automaton.anchors) * self._spread
        if in_play <= BLOCK or not alive.size:
            yield self.ending_at(self._possible_ends(alive))
            return
        step = BLOCK * int(min(max(self.total / in_play, 1), _MOST_BLOCKS))
        for first in range(alive.starts[0], alive.ends[-1], step):
            end = min(first + step, self.total)
            furthest = self._furthest(np.array([end - 1]), automaton.most)
            found = self.ending_at(self._possible_ends(alive & Spans.of([first], furthest)))
            yield found.take(slice(*np.searchsorted(found.starts, [first, end])))

    @property
    def _spread(self) -> float:
        """How many positions one token of an anchor can bring into play; a guess for a sentence."""
        return min(self.automaton.most - self.automaton.least + 1, MAX_GAP)

    def _furthest(self, positions: Array, most: float) -> Array:
        """Where `most` tokens from each position end, at the latest."""
        if most < inf:
            return np.asarray(np.minimum(positions + int(most), self.total))
        # An open repeat stays inside a sentence, but each mark or edge may lead into another.
        crossings = len(self.automaton.between) if self.soft == "sentence" else 0
        edges = unit_starts(self.index, "sentence")
        return edges.take(np.searchsorted(edges, positions, "right") + crossings, mode="clip")

    def _possible_ends(self, region: Spans) -> Array:
        parts = []
        for slot, least, most in self.automaton.anchors:
            found = slot.within(region)
            if least == most:
                ends = found + (least + 1)
                parts.append(ends[: np.searchsorted(ends, self.total, "right")])
            else:
                lasts = Spans.of(found + least, self._furthest(found, most + 1))
                parts.append(self._before(END).within(lasts) + 1)
        return self._with_fixed_tail(united(parts))

    def _with_fixed_tail(self, ends: Array) -> Array:
        """The ends before which the pattern's last tokens stand. The rarest are tested first."""
        states, tail = self.automaton.states, self.automaton.fixed_tail
        ends = ends[np.searchsorted(ends, max(tail.values(), default=0)) :]
        for number in sorted(tail, key=lambda number: states[number].slot.count):
            slot, distance = states[number].slot, tail[number]
            if self.automaton.anchors != [(slot, distance - 1, distance - 1)]:  # it gave the ends
                ends = ends[slot.holds(ends - distance)]
        return ends

    def _before(self, target: int) -> Slot:
        """A test that the token before a state must pass. It may let too many through."""
        sources = self.automaton.precedes[target]
        if START in sources:
            return Slot(self.index)
        return any_of([self.automaton.states[source].slot for source in sources])

    def ending_at(self, ends: Array) -> Matches:
        """The best matches among those with these ascending ends, which the anchors allow."""
        automaton = self.automaton
        marks = np.full((2, len(ends)), _UNSET) if automaton.is_marked else None
        nothing = Matches(ends, ends, marks).take(slice(0))
        waiting: dict[int, list[Matches]] = {START: [nothing]}
        loops = {number: _Loop() for number in automaton.loops}
        number, found = END, Matches(ends, ends, marks)
        while number != START:
            for source in automaton.precedes[number] if len(found.starts) else ():
                if len((stepped := self._step(source, number, found)).starts):
                    parts = waiting.setdefault(source, [])
                    parts.append(stepped)
                    parts[:] = parts if len(parts) < _MERGED_TOGETHER else [self._best(parts)]
            # Every state leads to later ones, but for the way back of a loop.
            found = self._best(waiting.pop(number := max(waiting)))
            if number in loops:
                found = self._within_limits(found)  # or else it would go round into other sentences
                found = found.take(loops[number].improves(found.starts, self._scores(found)))
            if number != START and automaton.states[number].most > 1 and len(found.starts):
                found = self._run(number, found)
        if automaton.most > 1:
            found = self._within_limits(found)
        if found.marks is None:
            return found
        return found._replace(marks=np.where(found.marks == _UNSET, found.starts, found.marks))

    def _step(self, source: int, target: int, found: Matches) -> Matches:
        """The matches that start with the target, each with a token of the source before it."""
        if source == START:
            return self._linked(source, target, found)
        state = self.automaton.states[source]
        found = found.take(slice(int(found.starts[0] == 0), None))
        if not state.slot.is_any and source not in self.automaton.fixed_tail:
            found = found.take(state.slot.holds(found.starts - 1))
        starts, ends, marks = self._linked(source, target, found)
        if state.is_marked and marks is not None:
            marks = np.where(marks == _UNSET, starts, marks)
        return self._legal(_started_at(starts - 1, Matches(starts, ends, marks), state))

    def _legal(self, found: Matches) -> Matches:
        """A match that goes too far would win over a shorter one. Otherwise the test can wait."""
        return self._within_limits(found) if self.longest else found

    def _within_limits(self, found: Matches) -> Matches:
        return found.take(found.ends <= self._limits(found.starts))

    def _linked(self, source: int, target: int, found: Matches) -> Matches:
        """The matches before which there stands what the pattern allows between two states."""
        automaton, positions = self.automaton, found.starts
        if target not in automaton.follows[source]:
            passed = np.zeros(len(positions), bool)
        elif self.soft and source != START and target != END:
            passed = ~opens_unit(self.index, self.soft, positions.clip(max=self.total - 1))
        else:
            return found
        if automaton.between and target in automaton.past_marks(source):
            from termtool.patterns.matching.marks import Crossing

            crossing = Crossing(automaton, source, target, self.boundaries, self.soft)
            passed[~passed] = crossing.passes(self.index, positions[~passed])
        return found.take(passed)

    def _run(self, number: int, lasts: Matches) -> Matches:
        """From the matches that start at the last token of a state's run, those of whole runs."""
        state, ends = self.automaton.states[number], lasts.starts + 1
        is_gap = state.slot.is_any and not self.soft
        if is_gap and state.least == state.most:
            lasts = lasts.take(slice(np.searchsorted(ends, state.least), None))
            return self._legal(_started_at(lasts.starts - (state.least - 1), lasts, state))
        if state.most == inf:
            earliest = units_of(self.index, lasts.starts, "sentence")[0]
        else:
            earliest = np.maximum(ends - int(state.most), 0)
        if is_gap:
            starts = self._openings(number, Spans.of(earliest, ends - state.least + 1))
            limits = self._furthest(starts, state.most)
        else:
            starts = state.slot.within(Spans.of(earliest, ends))
            opens = changes(starts - np.arange(len(starts)))  # a run of tokens that pass
            if self.soft:
                opens[~opens] = opens_unit(self.index, self.soft, starts[~opens])
            limits = starts[np.roll(opens, -1)][np.cumsum(opens) - 1] + 1
            if state.most < inf:
                limits = np.minimum(limits, starts + int(state.most))
        if self.longest:
            limits = np.minimum(limits, self._limits(starts))
        lows = np.searchsorted(ends, starts + state.least)
        highs = np.searchsorted(ends, limits, "right")
        fits = np.flatnonzero(lows < highs)
        chosen = _least_in(self._scores(lasts), lows[fits], highs[fits], state.is_marked)
        return _started_at(starts[fits], lasts.take(chosen), state)

    def _openings(self, number: int, spans: Spans) -> Array:
        """The positions among these at which a gap could start, by the token before it."""
        before = self._before(number)
        if before.is_any:
            return spans.positions()
        return before.within(Spans.of(np.maximum(spans.starts - 1, 0), spans.ends - 1)) + 1

    def _limits(self, starts: Array) -> Array:
        """How far a match from each start may go: to the next boundary or erased token."""
        limits = _by_range(self.alive.starts, self.alive.ends, starts)
        most = self.automaton.most
        for boundary in self.boundaries:
            if most < inf:
                edges = edges_near(self.index, boundary, starts + 1, starts + int(most))
            else:
                edges = unit_starts(self.index, boundary)
            limits = np.minimum(limits, _by_range(edges[:-1], edges[1:], starts))
        return limits

    def _scores(self, found: Matches) -> Array:
        """The better a match, the lower. Of two that end alike, the one that marks more is."""
        scores = -found.ends if self.longest else found.ends
        if found.marks is None:
            return scores
        return np.asarray(
            scores * MAX_GAP - np.minimum(found.marks[1] - found.marks[0], MAX_GAP - 1)
        )

    def _best(self, parts: list[Matches]) -> Matches:
        """The best of these matches from each start."""
        parts = [part for part in parts if len(part.starts)] or parts[:1]
        if len(parts) == 1:
            return parts[0]
        found = Matches.joined(parts)
        order = np.argsort(found.starts, kind="stable")
        firsts = np.flatnonzero(changes(found.starts[order]))
        ends = np.append(firsts[1:], len(order))
        return found.take(order[_least_in(self._scores(found)[order], firsts, ends)])


class _Loop:
    """What a state inside an open repeat has been given so far, so that the repeat ends."""

    def __init__(self) -> None:
        self._rounds, self._first, self._scores = 0, 0, np.zeros(0, np.int64)

    def improves(self, starts: Array, scores: Array) -> Array:
        """Which of these matches are the first from their starts, or better than the earlier."""
        if not len(starts):
            return np.zeros(0, bool)
        self._rounds += 1
        if self._rounds > MAX_GAP:
            raise UsageError(
                f"a group repeats over {MAX_GAP:,} times in one sentence; "
                "give it a bound, as in (of *){1,10}"
            )
        before = max(self._first - int(starts[0]), 0) if len(self._scores) else 0
        self._first = self._first - before if len(self._scores) else int(starts[0])
        after = max(int(starts[-1]) + 1 - self._first - before - len(self._scores), 0)
        if before or after:
            worst = np.iinfo(np.int64).max
            self._scores = np.pad(self._scores, (before, after), constant_values=worst)
        better: Array = scores < self._scores[starts - self._first]
        self._scores[starts[better] - self._first] = scores[better]
        return better


def _by_range(firsts: Array, values: Array, positions: Array) -> Array:
    """For ascending positions, the value of the last range that starts at or before each, or 0."""
    if not len(positions) or not len(firsts):
        return np.zeros(len(positions), np.int64)
    low, high = np.searchsorted(firsts, positions[[0, -1]], "right")
    if high - low > len(positions):
        places = np.searchsorted(firsts, positions, "right")
        return np.where(places, values[places - 1], 0)
    counts = np.diff(np.searchsorted(positions, firsts[low:high]), prepend=0, append=len(positions))
    return np.repeat(np.insert(values[low:high], 0, values[low - 1] if low else 0), counts)


def _started_at(starts: Array, found: Matches, state: State) -> Matches:
    """The same matches with more tokens of a state before them."""
    marks = found.marks
    if state.is_marked and marks is not None:
        marks = np.array([np.where(marks[0] == found.starts, starts, marks[0]), marks[1]])
    return Matches(starts, found.ends, marks)


def _least_in(values: Array, lows: Array, highs: Array, last: bool = False) -> Array:
    """For each range [low, high), the place of its least value: the first such, or the `last`.

    Values mostly ascend. If not, each round finds the least of twice as many values from every
    place, and answers the ranges that two such stretches cover.
    """
    if not last and (values[1:] >= values[:-1]).all():
        return lows
    is_better = np.less_equal if last else np.less

    def better(first: Array, second: Array) -> Array:
        return np.where(is_better(values[second], values[first]), second, first)

    chosen, places, width = lows.copy(), np.arange(len(values)), 1
    unanswered = np.flatnonzero(highs - lows > 1)
    while len(unanswered):
        is_covered = highs[unanswered] - lows[unanswered] <= 2 * width
        now, unanswered = unanswered[is_covered], unanswered[~is_covered]
        chosen[now] = better(places[lows[now]], places[highs[now] - width])
        if len(unanswered):
            places, width = better(places[:-width], places[width:]), 2 * width
    return chosen
