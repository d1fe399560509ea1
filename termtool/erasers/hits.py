"""Hits: the matches of an eraser's words or patterns, each with the window that it keeps."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.index.spans import Spans
from termtool.index.text.units import windows

if TYPE_CHECKING:
    from termtool.patterns.query import BoundPattern, Matches


class Hits(NamedTuple):
    """Positions, in the order of the corpus. Ends are exclusive, and hits may overlap."""

    starts: Array
    ends: Array
    window_starts: Array
    window_ends: Array

    @classmethod
    def around(cls, query: "BoundPattern", found: "Matches", left: int, right: int) -> "Hits":
        """A query's matches with their windows. A marked slot, if it is there, is the centre."""
        around = windows(query.index, found.starts, found.ends, left, right, query.boundary)
        if found.marks is None:
            return cls(found.starts, found.ends, *around)
        starts, ends = found.marks
        return cls(starts, np.where(starts < ends, ends, found.ends), *around)

    @classmethod
    def merged(cls, parts: Sequence["Hits"]) -> "Hits":
        if len(parts) < 2:
            return parts[0] if parts else cls(*np.zeros((4, 0), np.int64))
        return cls(*map(np.concatenate, zip(*parts, strict=True))).in_order()

    def in_order(self) -> "Hits":
        """A centre that several hits share counts once, with all that their windows cover."""
        hits = self.take(np.lexsort((self.ends, self.starts)))
        firsts = np.flatnonzero(changes(hits.starts) | changes(hits.ends))
        return Hits(
            hits.starts[firsts],
            hits.ends[firsts],
            np.minimum.reduceat(hits.window_starts, firsts),
            np.maximum.reduceat(hits.window_ends, firsts),
        )

    def take(self, chosen: Array | slice) -> "Hits":
        return Hits(*(column[chosen] for column in self))

    def within(self, spans: Spans) -> "Hits":
        """The hits whose own tokens are all among these."""
        return self.take(spans.holds(self.starts, self.ends - self.starts))

    @property
    def spans(self) -> Spans:
        """The hits' own tokens, without their windows."""
        return Spans.of(self.starts, np.maximum.accumulate(self.ends))
