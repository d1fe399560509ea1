"""BM25 and the tf-idf cosine. N, df and the mean length are those of the selected documents.

In Rocchio's feedback, the best documents are taken to be relevant, and lend the query their terms.
F is the sum, over the 20 best documents, of the unit tf-idf vector / rank. It is cut to its 30
largest terms and scaled to sum to 1. A term then weighs 0.4 qtf / Σqtf + 0.6 F in place of qtf.
"""

from functools import cached_property

import numpy as np

from termtool.base.arrays import Array
from termtool.index.index import Index
from termtool.linalg.top import top_k
from termtool.questions.search.query import Query, QueryError, Word
from termtool.stats.weights import bm25_saturation, idf, tf

_DOCUMENTS, _TERMS, _QUERY_SHARE = 20, 30, 0.4  # of feedback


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


def expanded(query: Query, scores: Array) -> tuple[Query, list[str]]:
    """The query after feedback from these scores, and the terms that it gained, heaviest first."""
    index = query.index
    words = {word.term: word for word in query.words}
    own = dict(zip(words, (query.counts / query.counts.sum()).tolist(), strict=True))
    lent = _heaviest_terms(index, top_k(index.documents, scores, _DOCUMENTS))
    added = [term for term in lent if term not in own]
    words |= {term: Word.of(index, term, term, families=None) for term in added}
    weights = [_QUERY_SHARE * own.get(t, 0) + (1 - _QUERY_SHARE) * lent.get(t, 0) for t in words]
    return Query(index, list(words.values()), np.array(weights)), added


def _heaviest_terms(index: Index, documents: list[int]) -> dict[str, float]:
    """F by term, heaviest first, from these documents in the order of their ranks."""
    total, count = np.zeros(len(index.terms)), index.document_count
    for rank, document in enumerate(documents, 1):
        tokens = index.tokens[slice(*index.doc_starts[document : document + 2].tolist())]
        terms, counts = np.unique(tokens[tokens >= 0], return_counts=True)
        vector = tf(counts) * idf(index.term_docs[terms], count)
        total[terms] += vector / (np.linalg.norm(vector) or 1) / rank
    best = top_k(index.terms, total, _TERMS)
    return {index.terms[term]: float(total[term] / total[best].sum()) for term in best}
