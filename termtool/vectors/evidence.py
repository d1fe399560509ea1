"""The raw counts and the source lines behind the cells of a matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from termtool.arrays import Array
from termtool.errors import DataError
from termtool.index.passages import Passages
from termtool.vectors.cooccurrence import Window, pairs_with
from termtool.vectors.model import Matrix, whole


@dataclass(frozen=True)
class Evidence:
    count: float  # of pairs before any decay, or of tokens in a document
    docs: int | None  # that hold them
    positions: Sequence[int] = ()  # of one example


def evidence(matrix: Matrix, row: int, columns: Sequence[int]) -> list[Evidence]:
    """What was counted in these cells of one row."""
    if "index" not in matrix.options:
        counts = matrix.cells("count_").dense_row(row)
        return [Evidence(whole(counts[column]), None) for column in columns]
    index = matrix.index
    term = _term(matrix, row)
    if matrix.kind == "tfidf":
        postings = index.postings(term)
        documents = np.flatnonzero(index.selected)[list(columns)]
        spans = np.searchsorted(postings, index.doc_starts[[documents, documents + 1]]).T
        return [Evidence(int(b - a), 1, postings[a : min(a + 1, b)].tolist()) for a, b in spans]
    window = Window(**{field.name: matrix.options[field.name] for field in fields(Window)})
    contexts = [_term(matrix, column) for column in columns]
    centres, others = pairs_with(index, window, term, np.array(contexts, np.int64))
    found = index.tokens[others]
    order = np.lexsort((centres, found))
    centres, others, found = centres[order], others[order], found[order]
    starts, ends = np.searchsorted(found, contexts), np.searchsorted(found, contexts, "right")
    documents = index.document_of(centres)
    return [
        _of_pairs(centres[a:b], others[a:b], documents[a:b])
        for a, b in zip(starts.tolist(), ends.tolist(), strict=True)
    ]


def _term(matrix: Matrix, row: int) -> int:
    term = matrix.index.terms.find(matrix.terms[row])
    if term is None:
        raise DataError(f"{matrix.archive.path} does not match its index; rebuild it")
    return term


def _of_pairs(centres: Array, others: Array, documents: Array) -> Evidence:
    if not len(centres):  # add-k gave the cell its weight
        return Evidence(0, 0)
    closest = np.abs(centres - others).argmin()
    docs = int(np.count_nonzero(np.diff(documents))) + 1
    return Evidence(len(centres), docs, (int(centres[closest]), int(others[closest])))


def citation(matrix: Matrix, found: Evidence) -> str | None:
    return Passages(matrix.index).citation(found.positions) if found.positions else None
