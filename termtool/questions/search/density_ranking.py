"""BM25 with a density operator in the place of term frequencies.

With K_s the positions that E(s,2) keeps and C[s,t] = |K_s ∩ K_t| / √(|K_s| |K_t|), a document is

    ρ[s,t] = √(tf_s tf_t) ((1 − γ) δ_st + γ C[s,t]) / |D|

M is |D|ρ on the query's terms, and Q the same from the query with qtf · idf for tf.
"""

import numpy as np

from termtool.base.arrays import Array
from termtool.base.limits import MAX_DENSITY_TERMS
from termtool.base.progress import track
from termtool.linalg.top import top_k
from termtool.questions.search.query import ERASED, OTHER, Query, QueryError
from termtool.questions.search.ranking import Bm25

WIDTH = 2
RERANKED = 100
_BLOCK = 1 << 16  # positions
_JUST_BELOW = 1 - 1e-6  # far enough to differ in single precision too


class DensityRanking:
    """Scores BM25's best by (k1 + 1) Tr[Q M (M + K I)⁻¹]. The rest follow in BM25's order."""

    def __init__(self, bm25: Bm25, gamma: float, width: int = WIDTH) -> None:
        self.bm25, self.gamma, self.width = bm25, gamma, width

    def scores(self, query: Query) -> Array:
        scores = self.bm25.scores(query)
        if not self.gamma:  # Q and M are diagonal, and the trace is BM25's sum
            return scores
        if len(query.terms) > MAX_DENSITY_TERMS:
            raise QueryError(
                f"the query has {len(query.terms):,} different words, over --model density's "
                f"limit of {MAX_DENSITY_TERMS:,}; shorten it, or use --model bm25"
            )
        asked = self._operator(query.slots, query.counts * query.bm25_idf)
        best = top_k(query.index.documents, scores, RERANKED)
        reranked = track(best, "Ranking again", len(best))
        traces = np.array([self._trace(asked, query, document) for document in reranked])
        scores[best] = 0
        if scores.max() > (ceiling := traces.min() * _JUST_BELOW):
            scores *= ceiling / scores.max()
        scores[best] = traces
        return scores

    def _trace(self, asked: Array, query: Query, document: int) -> float:
        start, end = query.index.doc_starts[document : document + 2].tolist()
        slots = query.slots_of(query.index.tokens[start:end])
        hits = np.flatnonzero(slots >= 0)
        # M is 0 but on the terms that the document has, so they get slots of their own.
        present, slots[hits], tf = np.unique(slots[hits], return_inverse=True, return_counts=True)
        values, vectors = np.linalg.eigh(self._operator(slots, tf))
        values = np.maximum(values, 0)
        saturated = vectors * (values / (values + self.bm25.saturation[document])) @ vectors.T
        return (self.bm25.k1 + 1) * float(np.vdot(asked[np.ix_(present, present)], saturated))

    def _operator(self, slots: Array, tf: Array) -> Array:
        shared = overlaps(slots, len(tf), self.width)
        scale = np.sqrt(tf / shared.diagonal())
        operator: Array = self.gamma * shared * np.outer(scale, scale)
        np.fill_diagonal(operator, tf)
        return operator


def overlaps(slots: Array, terms: int, width: int) -> Array:
    """|K_s ∩ K_t| for each two slots, where K_s is what E(s, width) keeps of these tokens."""
    offsets = np.arange(2 * width + 1)
    padded = np.full(len(slots) + 2 * width, OTHER, slots.dtype)
    padded[width : width + len(slots)] = slots
    covered = np.zeros(len(padded), bool)
    hits = np.flatnonzero(slots >= 0)
    for offset in offsets:
        covered[hits + offset] = True
    kept = np.flatnonzero(covered[width : width + len(slots)] & (slots != ERASED))
    shared = np.zeros(terms * terms, np.int64)
    for first in range(0, len(kept), _BLOCK):
        near = np.sort(padded[kept[first : first + _BLOCK, None] + offsets])  # positions × offsets
        distinct = near >= 0
        distinct[:, 1:] &= near[:, 1:] != near[:, :-1]
        rows = np.nonzero(distinct)[0]
        pairs = near[distinct][:, None] * terms + near[rows]
        shared += np.bincount(pairs[distinct[rows]], minlength=len(shared))
    return shared.reshape(terms, terms)
