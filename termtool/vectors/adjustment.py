"""What `ppmi --adjust` stores, so that two kinds of poor neighbour rank lower.

    score(q, y) = cos(q, y) / sqrt(r(q) r(y)) × min(1, g(y) / g(q))

r is a word's hubness, which is high if it is close to everything, as "a" is. g is its spread,
which is low if it belongs to one document, as a character's name does.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from termtool.base.arrays import Array, blocks, starts_of
from termtool.base.progress import track
from termtool.linalg.sparse import Sparse
from termtool.linalg.top import highest
from termtool.parallel.runtime import Runtime, affordable_jobs
from termtool.store.archive import Archive

if TYPE_CHECKING:
    from termtool.linalg.spooled import Span, SpooledRows
    from termtool.store.writer import Writer
    from termtool.vectors.counting.counts import Counts

_ANCHORS = 400  # words that stand for the whole vocabulary
_ANCHOR_COUNT = 20  # the tokens that an anchor needs
_NEAREST = 10  # anchors, whose mean cosine with a word is its hubness
_LEAST_HUBNESS = 0.01
_HALF_SPREAD = 5  # documents
_FEW_DOCUMENTS = 5  # under this, df says too little, and the count stands in for it
_GROUP = 32  # anchors that are multiplied together
_BLOCK_CELLS = 1 << 20


class Adjustment(NamedTuple):
    """r and g, for each word."""

    hubness: Array
    spread: Array

    @classmethod
    def stored_in(cls, archive: Archive) -> "Adjustment | None":
        if "row_hubness" not in archive:
            return None
        return cls(archive["row_hubness"], archive["row_spread"])

    def mutual(self, query: int, rows: Array | int) -> Array:
        """The factor that is the same whichever of two words is the query."""
        return np.asarray(1 / np.sqrt(self.hubness[query] * self.hubness[rows]))

    def factors(self, query: int, rows: Array | int) -> Array:
        """What the query's cosines with these words are multiplied by."""
        held_back = np.minimum(1, self.spread[rows] / self.spread[query])
        return np.asarray(self.mutual(query, rows) * held_back)


def write_adjustment(
    writer: "Writer", counts: "Counts", weights: "SpooledRows", norms: Array, runtime: Runtime
) -> None:
    writer.add("row_hubness", _hubness(weights, norms, _anchors(counts.row_counts), runtime))
    writer.add("row_spread", _spread(counts.row_counts, counts.row_docs))


def _spread(counts: Array, docs: Array) -> Array:
    """g = df / (df + 5). A table's row of zeros counts as seen once."""
    seen = np.maximum(docs if docs.max() >= _FEW_DOCUMENTS else counts, 1)
    return np.asarray(seen / (seen + _HALF_SPREAD))


def _anchors(counts: Array) -> Array:
    """Some 400 words, taken at even steps from the commonest to the fairly rare."""
    frequent = np.flatnonzero(counts >= _ANCHOR_COUNT)
    by_count = frequent[highest(counts[frequent], 0)]
    return by_count[:: max(1, len(by_count) // _ANCHORS)]


def _hubness(weights: "SpooledRows", norms: Array, anchors: Array, runtime: Runtime) -> Array:
    """r: the mean of each word's ten highest cosines with the anchors other than itself."""
    from termtool.linalg.spooled import map_spans  # a look-up needs only Adjustment

    if not len(anchors):
        return np.full(len(norms), _LEAST_HUBNESS)
    size = max(_BLOCK_CELLS, 2 * weights.width)  # every block pays for every context
    spans = blocks(starts_of(np.diff(weights.indptr) + len(anchors)), size)
    runtime = replace(runtime, jobs=affordable_jobs(runtime, 40 * size))
    parts = map_spans(_Nearness(weights, norms, anchors), spans, weights.scratch, runtime)
    means = np.concatenate(list(track(parts, "Adjusting", len(spans))))
    return np.asarray(np.maximum(means, _LEAST_HUBNESS))


class _Nearness:
    """Gives those means for a block of words.

    A few anchors at a time are held densely, with only the contexts that one of them has. That is
    several times as fast as a product of two sparse matrices.
    """

    def __init__(self, weights: "SpooledRows", norms: Array, anchors: Array) -> None:
        self._weights, self._norms, self._anchors = weights, np.where(norms > 0, norms, 1), anchors
        self._groups = []
        for first in range(0, len(anchors), _GROUP):
            group = anchors[first : first + _GROUP]
            rows = Sparse.stacked([weights.block(n, n + 1) for n in group])
            contexts = np.unique(rows.indices)
            units = rows.to_scipy()[:, contexts].T.toarray(order="C")
            units /= self._norms[group]
            self._groups.append((contexts, units))

    def __call__(self, span: "Span") -> Array:
        by_context, anchors = self._weights.block(*span).to_scipy().T.tocsr(), self._anchors
        # Words × anchors: the cosines, each still times its word's norm.
        products = np.hstack([by_context[contexts].T @ units for contexts, units in self._groups])
        inside = np.flatnonzero((span[0] <= anchors) & (anchors < span[1]))
        products[anchors[inside] - span[0], inside] = 0
        products.sort(axis=1)
        sums = products[:, -_NEAREST:].sum(axis=1, dtype=np.float64)
        return np.asarray(sums / _NEAREST / self._norms[slice(*span)])
