"""Rocchio's feedback: the best documents are taken to be relevant, and lend the query their terms.

F is the sum, over the 20 best documents, of the unit tf-idf vector / rank. It is cut to its 30
largest terms and scaled to sum to 1. A term then weighs 0.4 qtf / Σqtf + 0.6 F in place of qtf.
"""

import numpy as np

from termtool.base.arrays import Array
from termtool.index.index import Index
from termtool.linalg.top import top_k
from termtool.questions.search.query import Query, Word
from termtool.stats.weights import idf, tf

_DOCUMENTS = 20
_TERMS = 30
_QUERY_SHARE = 0.4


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
