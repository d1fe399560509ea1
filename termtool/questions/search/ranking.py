"""BM25 and the tf-idf cosine. N, df and the mean length are those of the selected documents."""

from functools import cached_property

import numpy as np

from termtool.base.arrays import Array
from termtool.index.index import Index
from termtool.questions.search.query import Query, QueryError
from termtool.stats.weights import bm25_saturation, idf, tf


class Bm25:
    """Σ over units of a(u) · qtf · idf · (k1 + 1) · tf / (tf + K), with K as in stats/weights."""

    def __init__(self, index: Index, k1: float, b: float) -> None:
        self.index, self.k1, self.b = index, k1, b

    @cached_property
    def saturation(self) -> Array:
        """Each document's K."""
        lengths = self.index.doc_lengths
        return bm25_saturation(lengths / lengths[self.index.selected].mean(), self.k1, self.b)

    def scores(self, query: Query) -> Array:
        scores = np.zeros(len(self.index.selected))
        for word, qtf in zip(query.words, query.counts.tolist(), strict=True):
            for unit, a in word.units:
                documents, counts = unit.by_document
                saturated = (self.k1 + 1) * counts / (counts + self.saturation[documents])
                scores[documents] += a * qtf * unit.idf * saturated
        return scores


def cosines(query: Query) -> Array:
    """The cosine of each document's tf-idf vector with the query's, which is weighted alike."""
    index, found = query.index, [word.itself.by_document for word in query.words]
    idfs = idf(np.array([len(documents) for documents, _ in found]), index.document_count)
    vector = tf(query.counts) * idfs
    if not vector.any():
        raise QueryError(
            "each known word of the query is in every document, so its idf is 0; "
            "add a rarer word, or use --model bm25"
        )
    scores = np.zeros(len(index.selected))
    weights = vector / np.linalg.norm(vector) * idfs
    for (documents, counts), weight in zip(found, weights, strict=True):
        scores[documents] += weight * tf(counts)
    return np.asarray(np.divide(scores, index.doc_norms, out=scores, where=scores > 0))
