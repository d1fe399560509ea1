"""The table of documents: each one's distinctive words and its nearest document."""

from dataclasses import dataclass

import numpy as np

from termtool.characters import is_number
from termtool.index.index import Index
from termtool.limits import MAX_LISTED_DOCUMENTS, MAX_NEAREST_PRODUCTS
from termtool.linalg.sparse import Sparse
from termtool.linalg.top import top_k
from termtool.report.groups import Groups
from termtool.vectors.model import Matrix
from termtool.vectors.neighbours.ranking import ranked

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
    """Picks a vector's heaviest words. The 000 of 10,000 is none, and neither is 30th."""

    def __init__(self, index: Index, tfidf: Matrix, no_names: bool) -> None:
        self._terms = tfidf.terms
        names = set(index.terms.take(np.flatnonzero(index.is_name()))) if no_names else set()
        self._allowed = np.fromiter((not (is_number(t) or t in names) for t in self._terms), bool)

    def of(self, vectors: Sparse, row: int, count: int) -> list[str]:
        terms, weights = vectors.row(row)
        best = top_k(self._terms, weights * self._allowed[terms], count, terms)
        return [self._terms[terms[n]] for n in best]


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
    lengths, columns = index.doc_lengths[index.selected], tfidf.cells("col_")
    compared = _affordable(tfidf, columns, listed)
    nearest: dict[int, tuple[str | None, float | None]] = dict.fromkeys(compared, (None, None))
    for query, _, row, cosine in ranked(
        tfidf.documents, tfidf.columns, compared, 1, None, None, quiet=True
    ):
        nearest[query] = tfidf.columns[row], cosine
    return [
        ListedDocument(
            n,
            tfidf.columns[n],
            int(lengths[n]),
            int(group_of[n]),
            distinctive.of(columns, n, top),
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
