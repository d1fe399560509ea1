"""BM25 and the tf-idf cosine. N, df and the mean length are those of the selected documents."""

from functools import cached_property

import numpy as np

from termtool.arrays import Array, blocks
from termtool.index.index import Index
from termtool.linalg.sparse import Sparse
from termtool.retrieval.query import Query, QueryError


def bm25_idf(query: Query) -> Array:
    """ln(1 + (N − df + 0.5) / (df + 0.5)), which is above 0 for every term."""
    df = query.matches.row_lengths
    idf: Array = np.log1p((np.count_nonzero(query.index.selected) - df + 0.5) / (df + 0.5))
    return idf


class Bm25:
    """Σ qtf · idf · (k1 + 1) · tf / (tf + K), where K = k1 (1 − b + b |D| / avgdl)."""

    def __init__(self, index: Index, k1: float, b: float) -> None:
        self.index, self.k1, self.b = index, k1, b

    @cached_property
    def saturation(self) -> Array:
        """Each document's K."""
        lengths = self.index.doc_lengths
        relative: Array = lengths / lengths[self.index.selected].mean()
        return self.k1 * (1 - self.b + self.b * relative)

    def scores(self, query: Query) -> Array:
        matches = query.matches
        weights = matches.by_cell((self.k1 + 1) * query.counts * bm25_idf(query))
        tf, saturation = matches.data, self.saturation[matches.indices]
        return query.sum_by_document(weights * tf / (tf + saturation))


class Cosine:
    """The cosine of tf-idf columns, with the query weighted like a document."""

    def __init__(self, index: Index) -> None:
        self.index = index

    def _idf(self, counts: Sparse) -> Array:
        return np.log10(np.count_nonzero(self.index.selected) / np.maximum(counts.row_lengths, 1))

    def _weights(self, counts: Sparse) -> Array:
        weights: Array = np.log10(counts.data + 1.0) * counts.by_cell(self._idf(counts))
        return weights

    @cached_property
    def _norms(self) -> Array:
        if self.index.selected.all():
            return self.index.archive["doc_norms"]
        squares = np.zeros(len(self.index.selected))
        for span in blocks(self.index.archive["term_starts"], 1 << 18):
            counts = self.index.term_documents(*span)
            np.add.at(squares, counts.indices, self._weights(counts) ** 2)
        return np.sqrt(squares)

    def scores(self, query: Query) -> Array:
        matches = query.matches
        vector = np.log10(query.counts + 1.0) * self._idf(matches)
        if not vector.any():
            raise QueryError(
                "each known word of the query is in every document, so its idf is 0; "
                "add a rarer word, or use --model bm25"
            )
        vector /= np.linalg.norm(vector)
        scores = query.sum_by_document(matches.by_cell(vector) * self._weights(matches))
        np.divide(scores, self._norms, out=scores, where=scores > 0)
        return scores
