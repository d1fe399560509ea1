"""What `ppmi --adjust` stores, so that two kinds of poor neighbour rank lower.

    score(q, y) = cos(q, y) / sqrt(r(q) r(y)) × min(1, g(y) / g(q))

r is a word's hubness, which is high if it is close to everything, as "a" is. g is its spread,
which is low if it belongs to one document, as a character's name does.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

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
_DENSE_SHARE = 1 / 16  # of the anchors; a context that more of them have is multiplied densely
_GROUP = 16  # anchors that are multiplied together
_BLOCK_CELLS = 1 << 21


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
    spans = blocks(starts_of(np.diff(weights.indptr) + len(anchors)), _BLOCK_CELLS)
    runtime = replace(runtime, jobs=affordable_jobs(runtime, 40 * _BLOCK_CELLS))
    parts = map_spans(_Nearness(weights, norms, anchors), spans, weights.scratch, runtime)
    means = np.concatenate(list(track(parts, "Adjusting", len(spans))))
    return np.asarray(np.maximum(means, _LEAST_HUBNESS))


class _Nearness:
    """Gives those means for a block of words."""

    def __init__(self, weights: "SpooledRows", norms: Array, anchors: Array) -> None:
        self._weights, self._norms, self._anchors = weights, np.where(norms > 0, norms, 1), anchors
        rows = Sparse.stacked([weights.block(n, n + 1) for n in anchors])
        # A few common contexts cause most of the multiplications, and dense rows do those faster.
        holders = np.bincount(rows.indices, minlength=rows.width)
        is_common = holders > _DENSE_SHARE * len(anchors)
        self._common = np.flatnonzero(is_common)
        self._dense = rows.to_scipy()[:, self._common].T.toarray(order="C")
        rest, numbers = rows.keeping(~is_common[rows.indices]), np.arange(len(anchors))
        self._groups = [rest.take(numbers[n : n + _GROUP]) for n in numbers[::_GROUP]]

    def __call__(self, span: "Span") -> Array:
        block, anchors = self._weights.block(*span).to_scipy(), self._anchors
        by_context = block.T.tocsr()
        products = block[:, self._common] @ self._dense
        products += np.vstack([_product(group, by_context) for group in self._groups]).T
        cosines = products / self._norms[anchors]  # words × anchors
        inside = np.flatnonzero((span[0] <= anchors) & (anchors < span[1]))
        cosines[anchors[inside] - span[0], inside] = 0
        cosines.sort(axis=1)
        return np.asarray(cosines[:, -_NEAREST:].sum(axis=1) / _NEAREST / self._norms[slice(*span)])


def _product(left: Sparse, right: Any) -> Array:
    """left @ right, dense, for a few rows on the left. scipy's own product takes thrice as long.

    Each cell of `left` picks a row of `right`, which is moved to its own row's place in one long
    vector. The product is the sum of those picked rows, each times its cell.
    """
    picked, width = Sparse.from_scipy(right[left.indices]), right.shape[1]
    places = np.arange(left.height, dtype=picked.indices.dtype) * width
    columns = picked.indices + np.repeat(places, np.diff(picked.indptr[left.indptr]))
    moved = Sparse(picked.indptr, columns, picked.data, left.height * width)
    return np.asarray(moved.to_scipy().T @ left.data).reshape(left.height, width)
