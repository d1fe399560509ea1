"""The table of documents: each one's distinctive words and its nearest document."""

from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.base.limits import MAX_LISTED_DOCUMENTS, MAX_NEAREST_PRODUCTS
from termtool.index.index import Index
from termtool.linalg.sparse import Sparse
from termtool.linalg.top import highest
from termtool.questions.counts.language import content_words
from termtool.questions.similar.ranking import ranked
from termtool.report.groups import Groups
from termtool.vectors.model import Matrix

_RANKING_PRODUCTS = 20  # ranking a candidate is counted as this many
_NAMING_TERMS = 3


@dataclass(frozen=True)
class ListedDocument:
    number: int  # among the selected documents
    id: str
    tokens: int
    group: int  # its row of the heat map, from 1
    terms: list[str]
    compared: bool  # whether its nearest document was looked for
    nearest: str | None
    cosine: float | None


class Distinctive:
    """Picks a vector's heaviest words, but for function words and numbers, such as 000 and 30th.

    In a short document, a word that occurs once in the corpus outweighs nearly every other, and
    says little. Such words therefore come last.
    """

    def __init__(self, index: Index, tfidf: Matrix, language: str | None, no_names: bool) -> None:
        self._index, self._terms = index, tfidf.terms
        # The matrix has some of the index's terms, in the same order. These are their numbers.
        held = set(self._terms)
        self._numbers = np.flatnonzero([term in held for term in index.terms])
        self._allowed = content_words(index, language, no_names).passes(self._numbers)
        self._is_single = index.term_counts[self._numbers] == 1

    def of(self, vectors: Sparse, row: int, count: int, document: int | None = None) -> list[str]:
        """Words of equal weight come as the `document` first uses them, or else by the alphabet."""
        terms, weights = vectors.row(row)
        ties = terms if document is None else self._first_uses(terms, document)
        allowed, best = self._allowed[terms] & (weights > 0), []
        for part in allowed & ~self._is_single[terms], allowed & self._is_single[terms]:
            best += terms[part][highest(weights[part], count, ties[part].take)].tolist()
        return [self._terms[n] for n in best[:count]]

    def _first_uses(self, terms: Array, document: int) -> Array:
        start, end = self._index.doc_starts[document : document + 2]
        used, firsts = np.unique(self._index.tokens[start:end], return_index=True)
        return np.asarray(firsts[np.searchsorted(used, self._numbers[terms])])


def group_names(tfidf: Matrix, groups: Groups, distinctive: Distinctive) -> list[str]:
    """A lone document's id, or else a group's heaviest words and its size."""
    names = []
    for number, members in enumerate(groups.members):
        words = ", ".join(distinctive.of(groups.sums, number, _NAMING_TERMS))
        many = f"{words or 'no distinctive words'} ({len(members):,})"
        names.append(tfidf.columns[members[0]] if len(members) == 1 else many)
    return names


def listed_documents(
    index: Index, tfidf: Matrix, groups: Groups, distinctive: Distinctive, top: int
) -> list[ListedDocument]:
    """In the order of the corpus. Past a limit, the most typical of each group come first."""
    members = np.concatenate(groups.members)
    ranks = np.concatenate([np.arange(len(each)) for each in groups.members])
    listed = members[np.argsort(ranks, kind="stable")[:MAX_LISTED_DOCUMENTS]].tolist()
    group_of = np.empty(len(members), np.int64)
    group_of[members] = np.cumsum(ranks == 0)
    numbers, columns = np.flatnonzero(index.selected), tfidf.cells("col_")
    lengths = index.doc_lengths[numbers]
    compared = _affordable(tfidf, columns, listed)
    nearest: dict[int, tuple[str | None, float | None]] = dict.fromkeys(compared, (None, None))
    for query, _, row, cosine in ranked(tfidf.documents, tfidf.columns, compared, 1):
        nearest[query] = tfidf.columns[row], cosine
    return [
        ListedDocument(
            n,
            tfidf.columns[n],
            int(lengths[n]),
            int(group_of[n]),
            distinctive.of(columns, n, top, numbers[n]),
            n in nearest,
            *nearest.get(n, (None, None)),
        )
        for n in sorted(listed)
    ]


def _affordable(tfidf: Matrix, columns: Sparse, documents: list[int]) -> list[int]:
    """The first of these that fit the limit.

    Each term of a document costs a product for every document that holds it, and then each of
    those candidates is ranked.
    """
    docs = tfidf.cells().row_lengths
    products = np.array([docs[columns.row(n)[0]].sum(dtype=np.int64) for n in documents])
    costs = np.cumsum(products + _RANKING_PRODUCTS * np.minimum(products, columns.height))
    return documents[: np.searchsorted(costs, MAX_NEAREST_PRODUCTS, "right")]
