"""Sets of positions, held as runs so that their cost follows the hits and not the corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from termtool.base.arrays import Array, ranges, starts_of

_BEYOND = np.iinfo(np.int64).max


@dataclass(frozen=True, eq=False)
class Spans:
    """Sorted half-open runs of positions (int64), none empty and no two touching.

    A run may go on from one document into the next; `cut` parts it there.

    >>> Spans.of([0, 2, 7], [3, 5, 9]) - Spans.of([1], [2])
    Spans(starts=array([0, 2, 7]), ends=array([1, 5, 9]))
    """

    starts: Array
    ends: Array

    @classmethod
    def of(cls, starts: Array | list[int], ends: Array | list[int]) -> "Spans":
        """The union of runs that may overlap or be empty. Starts ascend, and so do ends."""
        starts, ends = np.asarray(starts, np.int64), np.asarray(ends, np.int64)
        apart = np.flatnonzero(starts[1:] > ends[:-1])
        starts = np.concatenate((starts[:1], starts[apart + 1]))
        ends = np.concatenate((ends[apart], ends[-1:]))
        filled = starts < ends
        return cls(starts, ends) if filled.all() else cls(starts[filled], ends[filled])

    @classmethod
    def covering(cls, starts: Array, ends: Array) -> "Spans":
        """The same for runs in any order."""
        # A union is the same whichever end goes with which start. Stable sorts merge sorted runs.
        return cls.of(np.sort(starts, kind="stable"), np.sort(ends, kind="stable"))

    @classmethod
    def union(cls, parts: Iterable["Spans"]) -> "Spans":
        starts, ends = zip(*((part.starts, part.ends) for part in parts), strict=True)
        return cls.covering(np.concatenate(starts), np.concatenate(ends))

    @property
    def size(self) -> int:
        """How many positions there are."""
        return int((self.ends - self.starts).sum())

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Spans)
            and np.array_equal(self.starts, other.starts)
            and np.array_equal(self.ends, other.ends)
        )

    def __or__(self, other: "Spans") -> "Spans":
        return Spans.union([self, other])

    def __and__(self, other: "Spans") -> "Spans":
        few, many = (self, other) if len(self.starts) < len(other.starts) else (other, self)
        return Spans(*many._within(few.starts, few.ends))

    def __sub__(self, other: "Spans") -> "Spans":
        return self & Spans(np.append(-1, other.ends), np.append(other.starts, _BEYOND))

    def _within(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """The parts of the runs that lie in each of these sorted, disjoint intervals."""
        firsts = np.searchsorted(self.ends, starts, "right")
        counts = np.searchsorted(self.starts, ends) - firsts
        runs = ranges(firsts, counts)
        return (
            np.maximum(self.starts[runs], np.repeat(starts, counts)),
            np.minimum(self.ends[runs], np.repeat(ends, counts)),
        )

    def cut(self, doc_starts: Array) -> tuple[Array, Array]:
        """The starts and ends of the runs, parted where a document ends."""
        filled = np.flatnonzero(np.diff(doc_starts))
        return self._within(doc_starts[filled], doc_starts[filled + 1])

    def holds(self, starts: Array, length: Array | int = 1) -> Array:
        """For each start, whether `length` positions from there are all in the set."""
        if not len(self.starts):
            return np.zeros(len(starts), bool)
        runs = np.searchsorted(self.starts, starts, "right") - 1
        inside: Array = (runs >= 0) & (starts + length <= self.ends[runs])
        return inside

    def positions(self) -> Array:
        return ranges(self.starts, self.ends - self.starts)

    def before(self, positions: Array) -> Array:
        """How many of the set's positions come before each of these, in the same shape."""
        begun = np.searchsorted(self.starts, positions)
        overhang = np.maximum(np.append(0, self.ends)[begun] - positions, 0)
        counts: Array = starts_of(self.ends - self.starts)[begun] - overhang
        return counts

    def at(self, ranks: Array) -> Array:
        """The set's positions with these ranks from 0; the rank `size` gives the end."""
        firsts = starts_of(self.ends - self.starts)[:-1]
        runs = np.searchsorted(firsts, ranks, "right") - 1
        positions: Array = self.starts[runs] + ranks - firsts[runs]
        return positions

    def pieces(self, size: int) -> Iterator["Spans"]:
        """The set in order, `size` positions at a time."""
        if not self.size:
            return iter(())
        cuts = self.at(np.append(np.arange(0, self.size, size), self.size))
        return (self & Spans.of([start], [end]) for start, end in pairwise(cuts.tolist()))

    def take(self, values: Array) -> Array:
        """The values at the set's positions."""
        one_run = len(self.starts) == 1
        return values[self.starts[0] : self.ends[0]] if one_run else values[self.positions()]

    def by_document(self, doc_starts: Array) -> Array:
        """How many positions each document holds."""
        return np.diff(self.before(doc_starts))


def are_among(positions: Array, ascending: Array) -> Array:
    """Which of these positions are in the other array."""
    if not len(ascending):
        return np.zeros(len(positions), bool)
    # With keys of a wider type, numpy would first convert the whole of the other array.
    places = np.searchsorted(ascending, positions.astype(ascending.dtype))
    return np.asarray(ascending.take(places, mode="clip") == positions)
