"""Where a pattern matches, found from the postings of its rarest slot.

A pattern is a list of segments, with a gap of varying length between each and the next. A segment
has a fixed length, and a slot for each token that must pass a test. So `not only []{0,3} but * too`
is a segment of two tokens, and then one of three that has slots at the offsets 0 and 2.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from termtool.base.arrays import Array
from termtool.index.layer import Layer
from termtool.index.spans import Spans

_SCANNED_SHARE = 8  # to read every token is quicker than to sort the postings of an eighth of them


@dataclass(eq=False)
class TermSet:
    """Some terms of one layer, by their ascending numbers."""

    layer: Layer
    numbers: Array

    @cached_property
    def count(self) -> int:
        """Their tokens in the whole index."""
        starts = self.layer.term_starts
        return int((starts[self.numbers + 1] - starts[self.numbers]).sum())

    @cached_property
    def _is_member(self) -> Array:
        members = np.zeros(len(self.layer.term_starts), bool)  # the last is for an erased token
        members[self.numbers] = True
        return members

    def holds(self, positions: Array | slice) -> Array:
        """Which of the tokens at these positions are among the terms."""
        tokens = self.layer.tokens[positions]
        return np.asarray(
            tokens == self.numbers[0] if len(self.numbers) == 1 else self._is_member[tokens]
        )

    def positions(self) -> Array:
        """Their tokens' positions, ascending. Some may lie outside the selected documents."""
        if len(self.numbers) == 1:
            return self.layer.postings(int(self.numbers[0])).astype(np.int64)
        if self.count * _SCANNED_SHARE > self.layer.doc_starts[-1]:
            return np.flatnonzero(self.holds(slice(None)))
        return np.sort(self.layer.postings_of(self.numbers)).astype(np.int64)


@dataclass(eq=False)
class Slot:
    """A token that is in every term set of some branch. Most slots have just one set."""

    branches: Sequence[Sequence[TermSet]]

    @property
    def _rarest(self) -> list[TermSet]:
        return [b[0] if len(b) == 1 else min(b, key=lambda t: t.count) for b in self.branches]

    @property
    def count(self) -> int:
        """At most so many tokens fit."""
        return sum(terms.count for terms in self._rarest)

    def holds(self, positions: Array) -> Array:
        passed = [np.all([terms.holds(positions) for terms in b], axis=0) for b in self.branches]
        return np.asarray(np.any(passed, axis=0))

    def positions(self) -> Array:
        parts = [terms.positions() for terms in self._rarest]
        found = parts[0] if len(parts) == 1 else np.unique(np.concatenate(parts))
        return found if max(map(len, self.branches)) == 1 else found[self.holds(found)]


@dataclass(eq=False)
class Segment:
    least: int = 0  # tokens in the gap before it
    most: int = 0
    length: int = 0
    slots: dict[int, Slot] = field(default_factory=dict)  # by offset

    def add(self, slot: Slot) -> None:
        self.slots[self.length] = slot
        self.length += 1

    @property
    def count(self) -> float:
        return min((slot.count for slot in self.slots.values()), default=np.inf)

    def starts(self, alive: Spans, candidates: Array | None = None) -> Array:
        """Where it matches within `alive`: anywhere, or at some of these ascending positions."""
        untested = list(self.slots)
        if len(untested) > 1:
            untested.sort(key=lambda offset: self.slots[offset].count)
        if candidates is None and untested:
            rarest = untested.pop(0)
            candidates = self.slots[rarest].positions() - rarest
        found = alive.positions() if candidates is None else candidates
        found = found[alive.holds(found, self.length)]
        for offset in untested:
            found = found[self.slots[offset].holds(found + offset)]
        return found


def shortest_matches(segments: Sequence[Segment], alive: Spans) -> tuple[Array, Array]:
    """The start and the end of the shortest match from each start. Both ascend."""
    if len(segments) == 1:
        found = segments[0].starts(alive)
        return found, found + segments[0].length
    starts = _starts_in_reach(segments, alive)
    # From the last segment back, each start takes the nearest start of the next segment that
    # leads to a whole match. A later one could not end sooner, so this match is the shortest.
    found = starts[-1]
    ends = found + segments[-1].length
    for n in reversed(range(len(segments) - 1)):
        gap_starts, following = starts[n] + segments[n].length, segments[n + 1]
        nearest = np.searchsorted(found, gap_starts + following.least)
        fits = nearest < np.searchsorted(found, gap_starts + following.most, "right")
        found, ends = starts[n][fits], ends[nearest[fits]]
    whole = alive.holds(found, ends - found)  # no gap may hold an erased token
    return found[whole], ends[whole]


def _starts_in_reach(segments: Sequence[Segment], alive: Spans) -> list[Array]:
    """Each segment's starts: all of the rarest one's, and of the rest those near a neighbour's."""
    rarest = min(range(len(segments)), key=lambda n: segments[n].count)
    starts = {rarest: segments[rarest].starts(alive)}
    for n in range(rarest + 1, len(segments)):
        gap_starts, segment = starts[n - 1] + segments[n - 1].length, segments[n]
        reach = Spans.of(gap_starts + segment.least, gap_starts + segment.most + 1)
        starts[n] = segment.starts(alive, reach.positions())
    for n in reversed(range(rarest)):
        latest, following = starts[n + 1] - segments[n].length, segments[n + 1]
        reach = Spans.of(latest - following.most, latest - following.least + 1)
        starts[n] = segments[n].starts(alive, reach.positions())
    return [starts[n] for n in range(len(segments))]
