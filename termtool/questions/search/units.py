"""A unit of a query is a word, a word's family, or a pair of adjacent families.

Passage search needs to know how much E(u,w) keeps, and not which tokens. That follows from the
distances between u's hits, which is many times quicker for a word like "the" than to apply it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from termtool.base.arrays import Array, ranges
from termtool.index.index import Index
from termtool.index.spans import Spans, are_among
from termtool.stats.weights import bm25_idf


@dataclass(frozen=True, eq=False, repr=False)
class Unit:
    index: Index
    words: tuple[tuple[str, ...], ...]  # for each of its one or two tokens, the words that fit
    hits: Array  # where each starts in the selected documents, ascending

    @cached_property
    def by_document(self) -> tuple[Array, Array]:
        """The documents that have it, and how many hits each has."""
        return self.index.document_of.counts(self.hits, np.array([0, len(self.hits)])).row(0)

    @cached_property
    def idf(self) -> float:
        return float(bm25_idf(np.array(len(self.by_document[0])), self.index.document_count))

    def followed_by(self, other: "Unit") -> "Unit":
        """The pair. It reads no tokens: a compact index would have to unpack nearly all of them."""
        index = self.index
        few, many, step = self.hits, other.hits, 1
        if len(few) > len(many):
            few, many, step = many, few, -1
        starts = few[are_among(few + step, many)] + min(step, 0)
        inside = starts + 1 < index.doc_starts[index.document_of(starts) + 1]
        return Unit(index, self.words + other.words, starts[inside])

    def kept(self, widths: Array) -> Array:
        """How many of the selected tokens E(u,w) keeps, for each width."""
        index, hits, length = self.index, self.hits, len(self.words)
        if index.token_count < index.extent().size:  # an eraser has left gaps, which do not count
            windows = (Spans.of(*index.widened(hits, hits + length, w)) for w in widths.tolist())
            return np.array([(spans & index.survivors()).size for spans in windows])
        documents, counts = self.by_document
        ends = np.cumsum(counts)
        firsts = ends - counts  # a document's hits are hits[first:end]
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

    def near(self, positions: Array, width: int, bounds: Array) -> tuple[Array, Array]:
        """For each position, hits[first:end] are within `width` tokens of it, in its document.

        `bounds` is 2 × positions: where each one's document starts and ends.
        """
        first = np.maximum(positions - (width + len(self.words) - 1), bounds[0])
        end = np.minimum(positions + (width + 1), bounds[1])
        return _before(self.hits, first), _before(self.hits, end)

    def maybe_near(self, positions: Array, width: int) -> Array:
        """The indices of those ascending positions that `near` may find a hit for."""
        if len(self.hits) >= len(positions):
            return np.arange(len(positions))
        hits = self.hits.astype(np.int64)
        edges = hits - width, hits + (width + len(self.words))
        return Spans.of(*(np.searchsorted(positions, edge) for edge in edges)).positions()


def hits_within(lists: Sequence[Array], starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    """The hits of these ascending lists that lie in some runs, with the run and the list of each.

    They are in the order of their runs, then of their positions, and then of their lists.
    """
    parts = []
    for number, hits in enumerate(lists):
        firsts = _before(hits, starts)
        counts = _before(hits, ends) - firsts
        runs = np.repeat(np.arange(len(starts)), counts)
        parts.append([hits[ranges(firsts, counts)], runs, np.full(len(runs), number)])
    found = np.concatenate(parts, axis=1)
    positions, runs, numbers = found[:, np.lexsort(found[:2])]
    return positions, runs, numbers


def _before(hits: Array, positions: Array) -> Array:
    # With keys of a wider type, numpy would first convert every hit.
    return np.searchsorted(hits, positions.astype(hits.dtype))
