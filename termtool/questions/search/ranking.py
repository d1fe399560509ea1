"""BM25 and the tf-idf cosine. N, df and the mean length are those of the selected documents."""

from functools import cached_property

import numpy as np

from termtool.base.arrays import Array
from termtool.index.index import Index
from termtool.questions.search.query import Query, QueryError
from termtool.stats.weights import bm25_saturation, idf, tf, tfidf


class Bm25:
    """Σ qtf · idf · (k1 + 1) · tf / (tf + K), where K = k1 (1 − b + b |D| / avgdl)."""

    def __init__(self, index: Index, k1: float, b: float) -> None:
        self.index, self.k1, self.b = index, k1, b

    @cached_property
    def saturation(self) -> Array:
        """Each document's K."""
        lengths = self.index.doc_lengths
        return bm25_saturation(lengths / lengths[self.index.selected].mean(), self.k1, self.b)

    def scores(self, query: Query) -> Array:
        matches = query.matches
        weights = matches.by_cell((self.k1 + 1) * query.counts * query.bm25_idf)
        counts, saturation = matches.data, self.saturation[matches.indices]
        return query.sum_by_document(weights * counts / (counts + saturation))


class Cosine:
    """The cosine of tf-idf columns, with the query weighted like a document."""

    def __init__(self, index: Index) -> None:
        self.index = index

    def scores(self, query: Query) -> Array:
        matches, documents = query.matches, self.index.document_count
        vector = tf(query.counts) * idf(matches.row_lengths, documents)
        if not vector.any():
            raise QueryError(
                "each known word of the query is in every document, so its idf is 0; "
                "add a rarer word, or use --model bm25"
            )
        vector /= np.linalg.norm(vector)
        weights = tfidf(matches.data, matches.row_lengths, documents)
        scores = query.sum_by_document(matches.by_cell(vector) * weights)
        np.divide(scores, self.index.doc_norms, out=scores, where=scores > 0)
        return scores
