"""Hits: the matches of an eraser's words or patterns, each with the window that it keeps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.index.spans import Spans


class Hits(NamedTuple):
    """Positions, in the order of the corpus. Ends are exclusive, and hits may overlap."""

    starts: Array
    ends: Array
    window_starts: Array
    window_ends: Array

    @classmethod
    def merged(cls, parts: Sequence["Hits"]) -> "Hits":
        """A hit that several parts share counts once, with all that its windows cover."""
        if len(parts) < 2:
            return parts[0] if parts else cls(*np.zeros((4, 0), np.int64))
        hits = cls(*map(np.concatenate, zip(*parts, strict=True)))
        hits = hits.take(np.lexsort((hits.ends, hits.starts)))
        firsts = np.flatnonzero(changes(hits.starts) | changes(hits.ends))
        return cls(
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
