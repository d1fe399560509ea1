"""Lists of terms: by frequency, by tf-idf in a document, and by PPMI with a word."""

from dataclasses import dataclass

import numpy as np

from termtool.arrays import Array
from termtool.errors import DataError, UsageError, check_top, warn
from termtool.index.index import Index
from termtool.index.lookup import find_document
from termtool.linalg.top import top_k
from termtool.store.labels import Labels
from termtool.vectors.model import Matrix, Model, whole
from termtool.vectors.neighbours.evidence import evidence


@dataclass(frozen=True)
class Term:
    term: str
    count: int
    docs: int


@dataclass(frozen=True)
class WeightedTerm:
    term: str
    weight: float
    count: float | None
    docs: int | None


def frequent_terms(index: Index, *, top: int = 20, no_names: bool = False) -> list[Term]:
    """The frequency list. `no_names` drops words that are almost always capitalised."""
    counts, docs = index.term_counts, index.term_docs
    scores = counts * ~index.is_name() if no_names else counts
    return [
        Term(index.terms[n], int(counts[n]), int(docs[n])) for n in top_k(index.terms, scores, top)
    ]


def distinctive_terms(
    tfidf: Model, document: str, *, top: int = 20, no_names: bool = False
) -> list[WeightedTerm]:
    """A document's terms by tf-idf, with their count in it and their df."""
    matrix = _of_kind(tfidf, "tfidf")
    column = find_document(matrix.columns, document)
    weights = matrix.documents.vector(column)
    counts, rows = matrix.cells("count_"), []
    for row in _best(matrix, matrix.terms, weights, top, no_names):
        documents, values = counts.row(row)
        count = whole(values[np.searchsorted(documents, column)])
        rows.append(WeightedTerm(matrix.terms[row], float(weights[row]), count, len(documents)))
    if not weights.any():
        warn(f"{matrix.columns[column]} is empty, or its words are in every document: idf is 0")
    return rows


def collocates(
    ppmi: Model, word: str, *, top: int = 20, no_names: bool = False
) -> list[WeightedTerm]:
    """A word's contexts by PPMI, with how many such pairs there are, in how many documents."""
    matrix = _of_kind(ppmi, "ppmi")
    row = matrix.find(word)
    weights = matrix.words.vector(row)
    columns = _best(matrix, matrix.columns, weights, top, no_names)
    support: list[tuple[float | None, int | None]]
    try:
        support = [(found.count, found.docs) for found in evidence(matrix, row, columns)]
    except DataError as error:
        warn(f"count and docs are left empty, for they come from the index: {error}")
        support = [(None, None)] * len(columns)
    return [
        WeightedTerm(matrix.columns[column], float(weights[column]), *found)
        for column, found in zip(columns, support, strict=True)
    ]


def _of_kind(model: Model, kind: str) -> Matrix:
    if not isinstance(model, Matrix) or model.kind != kind:
        raise UsageError(f"this needs a file made by `termtool {kind}`, not {model.archive.path}")
    return model


def _best(matrix: Matrix, labels: Labels, weights: Array, top: int, no_names: bool) -> list[int]:
    check_top(top)
    if not no_names:
        return top_k(labels, weights, top)
    terms, names, kept = matrix.index.terms, matrix.index.is_name(), []
    for number in top_k(labels, weights, 0):
        if not names[terms.find(labels[number])]:
            kept.append(number)
            if len(kept) == top:
                break
    return kept
