"""BM25 with a density operator in the place of term frequencies.

With K_s the positions that E(s,2) keeps and C[s,t] = |K_s ∩ K_t| / √(|K_s| |K_t|), a document is

    ρ[s,t] = √(tf_s tf_t) ((1 − γ) δ_st + γ C[s,t]) / |D|

M is |D|ρ on the query's words, and Q the same from the query with qtf · idf for tf. The words
themselves give one score and their families another, and the two are weighted as in BM25.
"""

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.base.progress import track
from termtool.linalg.top import top_k
from termtool.questions.search.query import FAMILY, ITSELF, UNKNOWN, Query
from termtool.questions.search.ranking import Bm25
from termtool.questions.search.units import Unit, hits_within

WIDTH = 2
RERANKED = 100
_JUST_BELOW = 1 - 1e-6  # far enough to differ in single precision too


class DensityRanking:
    """Scores BM25's best by (k1 + 1) Tr[Q M (M + K I)⁻¹]. The rest follow in BM25's order."""

    def __init__(self, bm25: Bm25, gamma: float, width: int = WIDTH) -> None:
        self.bm25, self.gamma, self.width = bm25, gamma, width

    def scores(self, query: Query) -> Array:
        scores = self.bm25.scores(query)
        if not self.gamma:  # Q and M are diagonal, and the trace is BM25's sum
            return scores
        best = np.array(top_k(query.index.documents, scores, RERANKED))
        words, families = [w.itself for w in query.words], [w.family for w in query.words]
        traces = self._traces(query, words, best)
        if words != families:
            traces = ITSELF * traces + FAMILY * self._traces(query, families, best)
        scores[best] = 0
        if scores.max() > (ceiling := traces.min() * _JUST_BELOW):
            scores *= ceiling / scores.max()
        scores[best] = traces
        return scores

    def _traces(self, query: Query, units: list[Unit], documents: Array) -> Array:
        index, typed = query.index, np.array(query.slots)
        said = np.flatnonzero(typed != UNKNOWN)
        weights = query.counts * [unit.idf for unit in units]
        asked = self._operator(said, typed[said], np.ones(len(typed), bool), weights)

        starts, ends = index.doc_starts[documents], index.doc_starts[documents + 1]
        hits, rows, slots = hits_within([unit.hits for unit in units], starts, ends)
        traces, cuts = np.zeros(len(documents)), np.searchsorted(rows, range(len(documents) + 1))
        for row in track(np.unique(rows).tolist(), "Ranking again"):
            own = slice(*cuts[row : row + 2])
            # M is 0 but on the words that the document has, so they get slots of their own.
            present, inside, tf = np.unique(slots[own], return_inverse=True, return_counts=True)
            is_kept = index.tokens[starts[row] : ends[row]] >= 0
            operator = self._operator(hits[own] - starts[row], inside, is_kept, tf)
            values, vectors = np.linalg.eigh(operator)
            values, k = np.maximum(values, 0), self.bm25.saturation[documents[row]]
            saturated = vectors * (values / (values + k)) @ vectors.T
            traces[row] = np.vdot(asked[np.ix_(present, present)], saturated)
        return (self.bm25.k1 + 1) * traces

    def _operator(self, hits: Array, slots: Array, is_kept: Array, tf: Array) -> Array:
        shared = _overlaps(hits, slots, is_kept, len(tf), self.width)
        scale = np.sqrt(tf / shared.diagonal())
        operator: Array = self.gamma * shared * np.outer(scale, scale)
        np.fill_diagonal(operator, tf)
        return operator


def _overlaps(hits: Array, slots: Array, is_kept: Array, size: int, width: int) -> Array:
    """|K_s ∩ K_t| for each two of `size` slots, in a text that is_kept[x] unless x is erased."""
    near = hits.astype(np.int64)[:, None] + np.arange(-width, width + 1)  # hits × offsets
    inside = (near >= 0) & (near < len(is_kept)) & is_kept.take(near, mode="clip")
    cells = np.sort((near * size + slots[:, None])[inside])
    positions, slots = np.divmod(cells[changes(cells)], size)
    # The slots that keep one position now stand together, in ascending order.
    shared, step = np.zeros((size, size), np.int64), 1
    while len(both := np.flatnonzero(positions[step:] == positions[:-step])):
        np.add.at(shared, (slots[both], slots[both + step]), 1)
        step += 1
    return np.asarray(shared + shared.T + np.diag(np.bincount(slots, minlength=size)))
