"""The units of a query, which are its terms and its pairs of adjacent terms, and their erasers.

Passage search needs to know how much E(u,w) keeps, and not which tokens. That follows from the
distances between u's hits, which is many times quicker for a word like "the" than to apply it.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from termtool.base.arrays import Array
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.questions.search.query import OTHER, Query


@dataclass(frozen=True, eq=False, repr=False)
class Unit:
    index: Index
    words: tuple[str, ...]  # one or two, as the query has them
    hits: Array  # where each starts, ascending

    def kept(self, widths: Array) -> Array:
        """How many of the selected tokens E(u,w) keeps, for each width."""
        index, hits, length = self.index, self.hits, len(self.words)
        if index.token_count < index.extent().size:  # an eraser has left gaps, which do not count
            windows = (Spans.of(*index.widened(hits, hits + length, w)) for w in widths.tolist())
            return np.array([(spans & index.survivors()).size for spans in windows])
        # The hits of each document that has any are hits[first:end].
        cuts = self._hits_before(index.doc_starts)
        documents = np.flatnonzero(np.diff(cuts))
        firsts, ends = cuts[documents], cuts[documents + 1]
        before = hits[firsts] - index.doc_starts[documents]
        after = index.doc_starts[documents + 1] - hits[ends - 1] - length
        margins, steps = np.append(before, after), np.diff(hits)
        steps[firsts[1:] - 1] = 0  # from one document into the next
        # A document keeps its first hit and both margins. Each further hit adds the step from the
        # last one, or a whole window if that is less.
        return np.array(
            [
                length * len(documents)
                + np.minimum(margins, w).sum()
                + np.minimum(steps, 2 * w + length).sum(dtype=steps.dtype)
                for w in widths.tolist()
            ]
        )

    def count_near(self, positions: Array, width: int, doc_starts: Array, doc_ends: Array) -> Array:
        """How many hits are within `width` tokens of each position, in the document around it."""
        first = np.maximum(positions - (width + len(self.words) - 1), doc_starts)
        end = np.minimum(positions + (width + 1), doc_ends)
        counts: Array = self._hits_before(end) - self._hits_before(first)
        return counts

    def maybe_near(self, positions: Array, width: int) -> Array:
        """The indices of those ascending positions that `count_near` may count a hit for."""
        if len(self.hits) >= len(positions):
            return np.arange(len(positions))
        hits = self.hits.astype(np.int64)
        edges = hits - width, hits + (width + len(self.words))
        return Spans.of(*(np.searchsorted(positions, edge) for edge in edges)).positions()

    def _hits_before(self, positions: Array) -> Array:
        # With keys of a wider type, numpy would first convert every hit.
        return np.searchsorted(self.hits, positions.astype(self.hits.dtype))


def query_units(query: Query) -> list[Unit]:
    """The distinct terms and then the distinct pairs, if the selected documents have them."""
    index, typed = query.index, list(zip(query.slots.tolist(), query.words, strict=True))
    units: dict[tuple[int, ...], Unit] = {}
    for slot, word in typed:
        if slot != OTHER:
            units.setdefault((slot,), Unit(index, (word,), query.postings[slot]))
    for (a, first), (b, second) in pairwise(typed):
        if OTHER not in (a, b) and (a, b) not in units:
            hits = _adjacent(index, query.postings[a], query.postings[b])
            units[a, b] = Unit(index, (first, second), hits)
    return [unit for unit in units.values() if len(unit.hits)]


def _adjacent(index: Index, left: Array, right: Array) -> Array:
    """The positions on the left that one on the right follows, in the same document.

    It reads no tokens: a compact index would have to unpack nearly all of them.
    """
    merged = np.concatenate((left, right - 1))
    merged.sort(kind="stable")  # this kind merges the two sorted runs in one pass
    starts = merged[1:][merged[1:] == merged[:-1]]
    inside: Array = starts[starts + 1 < index.doc_starts[index.document_of(starts) + 1]]
    return inside
