"""The raw counts and the positions behind the cells of a matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.base.errors import DataError
from termtool.index.index import Index
from termtool.vectors.counting.window import Window, pairs_with
from termtool.vectors.model import Matrix, whole


@dataclass(frozen=True)
class Cell:
    count: float  # of pairs before any decay, or of tokens in a document
    docs: int | None  # that hold them
    examples: Array | None = None  # one a row: a token's position, or a pair's positions
    index: Index | None = None  # of those positions; a table of counts has neither


def evidence(matrix: Matrix, row: int, columns: Sequence[int]) -> list[Cell]:
    """What was counted in these cells of one row."""
    if "index" not in matrix.options:
        counts = matrix.cells("count_").dense_row(row)
        return [Cell(whole(counts[column]), None) for column in columns]
    index = matrix.index
    term = term_in(index, matrix, matrix.terms[row])
    if matrix.kind == "tfidf":
        postings = index.postings(term)
        documents = np.flatnonzero(index.selected)[list(columns)]
        spans = np.searchsorted(postings, index.doc_starts[[documents, documents + 1]]).T
        return [Cell(int(b - a), 1, postings[a:b, None], index) for a, b in spans]
    window = Window.from_record(matrix.options)
    layer = matrix.context_index
    sides = np.array(columns, np.int64) // (len(matrix.columns) // window.sides)
    contexts = np.array([term_in(layer, matrix, matrix.context_term(c)) for c in columns], np.int64)
    centres, others = pairs_with(index, window, term, contexts, layer)
    # A context goes by twice its term's number, plus 1 if it is on the right and that counts.
    wanted = 2 * contexts + sides
    found = 2 * layer.tokens[others].astype(np.int64) + ((others > centres) & matrix.is_split)
    order = np.lexsort((centres, found))
    centres, others, found = centres[order], others[order], found[order]
    starts, ends = np.searchsorted(found, wanted), np.searchsorted(found, wanted, "right")
    return [_of_pairs(index, centres[a:b], others[a:b]) for a, b in zip(starts, ends, strict=True)]


def term_in(layer: Index, matrix: Matrix, label: str) -> int:
    """The index's number for one of the matrix's terms."""
    term = layer.terms.find(label)
    if term is None:
        raise DataError(f"{matrix.archive.path} does not match its index; rebuild it")
    return term


def _of_pairs(index: Index, centres: Array, others: Array) -> Cell:
    docs = int(np.count_nonzero(changes(index.document_of(centres))))
    return Cell(len(centres), docs, np.stack([centres, others], axis=1), index)
