"""A row for each document, and the matrix of its terms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from termtool.index.index import Index
from termtool.index.metadata.rates import defined
from termtool.index.origins import file_paths
from termtool.questions.columns import field_names, widened_type
from termtool.questions.counts.diversity import types_and_mattr
from termtool.questions.counts.queries import Lexicon, Queries, stacked


@dataclass(frozen=True)
class DocumentRow:
    doc: str
    file: str  # a path from the working folder
    tokens: int  # without any that are erased
    types: int
    mattr: float | None  # None for a document of under 100 tokens


class DocumentMatrix(NamedTuple):
    matrix: Any  # a scipy.sparse.csr_matrix of counts: documents × terms
    terms: list[str]
    documents: list[Any]  # the rows of `list_documents`


def list_documents(
    index: Index,
    *,
    count: str | Iterable[str] = (),
    lexicon: Lexicon = (),
    fields: str | Sequence[str] | None = None,
    boundary: str = "document",
    hits: str = "outer",
) -> Iterator[Any]:
    """A row for each selected document: its size, its lexical diversity and its fields.

    `fields` chooses among the fields. Each pattern of `count`, and each category of the lexicon,
    adds a column of hits; one that is named like another column gets `hits.` before its name.
    """
    return document_rows(Queries(index, count, lexicon, boundary, hits), fields)[1]


def document_rows(
    queries: Queries, fields: str | Sequence[str] | None
) -> tuple[type, Iterator[Any]]:
    """The type of the rows of `documents`, and the rows."""
    index = queries.index
    shown = tuple(index.fields) if fields is None else field_names(fields)
    shown = tuple(name for name in shown if name != "file" or name in index.fields)
    chosen = np.flatnonzero(index.selected)
    files, *cells = (
        np.array([*values, None], object)[codes[chosen]]
        for codes, values in [file_paths(index.archive), *map(index.field, shown)]
    )
    counts = queries.by_document().transposed() if queries.names else None
    types, mattr = types_and_mattr(index)
    figures = index.doc_lengths[chosen].tolist(), types.tolist(), defined(mattr)
    made = widened_type(widened_type(DocumentRow, shown), tuple(queries.names), int, "hits")
    return made, (
        made(*row, *counts.dense_row(number).astype(int).tolist() if counts else ())
        for number, row in enumerate(
            zip(index.documents.take(chosen), files, *figures, *cells, strict=True)
        )
    )


def document_matrix(index: Index, *, terms: Iterable[str] | None = None) -> DocumentMatrix:
    """The counts of the selected documents × the terms that they have, with both sets of labels.

    `terms` chooses the columns instead, so that a test set can have those of a training set.
    """
    index.expect_full_scan()
    counts = stacked([index.term_documents(*span) for span in index.term_blocks()]).to_scipy()
    if terms is None:
        rows = np.flatnonzero(np.diff(counts.indptr))
        labels = list(index.terms.take(rows))
    else:
        labels = [terms] if isinstance(terms, str) else list(terms)
        counts.resize(len(index.terms) + 1, counts.shape[1])  # an empty row, for unknown terms
        rows = np.array([-1 if n is None else n for n in map(index.terms.find, labels)], np.int64)
    matrix = counts[rows].T.tocsr()[index.selected]
    return DocumentMatrix(matrix, labels, list(list_documents(index)))
