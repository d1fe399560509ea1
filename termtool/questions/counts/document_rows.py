"""A row for each document, or for each group of documents, and the matrix of their terms."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.index.index import Index
from termtool.index.metadata.groups import crossed, split_fields
from termtool.index.metadata.rates import defined
from termtool.index.origins import file_paths
from termtool.linalg.sparse import Sparse
from termtool.questions.columns import field_names, widened_type
from termtool.questions.counts.documents import Documents
from termtool.questions.counts.queries import Queries, tokens_of
from termtool.questions.counts.rows import GROUP_COLUMNS
from termtool.questions.evidence import Evidence
from termtool.questions.question import Answer

WINDOW = 100  # tokens


@dataclass(frozen=True)
class DocumentRow:
    doc: str
    file: str  # a path from the working folder
    tokens: int  # without any that are erased
    types: int
    mattr: float | None  # None for a document of under 100 tokens


@dataclass(frozen=True)
class GroupSize:
    group: str | None  # None gathers the documents that have no value
    docs: int
    tokens: int
    share: float | None  # of the selected documents' tokens


@dataclass(frozen=True)
class CrossSize:
    group: str | None
    subgroup: str | None
    docs: int
    tokens: int
    share: float | None


def by_document(question: Documents, index: Index) -> Answer:
    queries, chosen = Queries(index, question.count, question), np.flatnonzero(index.selected)
    shown = field_names(question.fields) if question.fields else tuple(index.fields)
    shown = tuple(name for name in shown if name != "file" or name in index.fields)
    files, *cells = (
        np.array([*values, None], object)[codes[chosen]]
        for codes, values in [file_paths(index.archive), *map(index.field, shown)]
    )
    counts = queries.by_document().transposed() if queries.names else None
    types, mattr = types_and_mattr(index)
    figures = index.doc_lengths[chosen].tolist(), types.tolist(), defined(mattr)
    made = widened_type(widened_type(DocumentRow, shown), tuple(queries.names), int, "hits")
    rows = (
        made(*row, *counts.dense_row(number).astype(int).tolist() if counts else ())
        for number, row in enumerate(
            zip(index.documents.take(chosen), files, *figures, *cells, strict=True)
        )
    )
    evidence = _evidence(made, queries, lambda row: np.array([index.documents.find(row.doc)]))
    return Answer(made, rows, ("doc",), evidence)


def by_group(question: Documents, index: Index) -> Answer:
    queries = Queries(index, question.count, question)
    by = split_fields(index, question.by)
    (keys, groups), columns = crossed(index, by), GROUP_COLUMNS[: len(by)]

    def summed(by_document: Array) -> list[int]:
        return list(map(int, np.bincount(groups, by_document)))

    tokens, total = summed(index.doc_lengths[index.selected]), index.token_count
    shares = [own / total if total else None for own in tokens]
    figures = [np.bincount(groups).tolist(), tokens, shares]
    if queries.names:
        counts = queries.by_document()
        figures += [summed(counts.dense_row(number)) for number in range(counts.height)]
    plain = GroupSize if len(columns) == 1 else CrossSize
    made = widened_type(plain, tuple(queries.names), int, "hits")
    rows = [made(*key, *own) for key, *own in zip(keys, *figures, strict=True)]

    def documents_of(row: Any) -> Array:
        group = keys.index(tuple(getattr(row, column) for column in columns))
        return np.asarray(np.flatnonzero(index.selected)[groups == group])

    return Answer(made, rows, columns, _evidence(made, queries, documents_of))


def _evidence(
    row_type: type, queries: Queries, documents_of: Callable[[Any], Array]
) -> dict[str, Callable[[Any], Evidence]]:
    """For the columns of hits, which are the last, and then for `tokens`."""

    def hits(name: str, row: Any) -> Evidence:
        return queries.evidence(queries.hits_of(name), documents_of(row))

    columns = [column.name for column in fields(row_type)]
    counted = zip(columns[len(columns) - len(queries.names) :], queries.names, strict=True)
    return {
        **{column: partial(hits, name) for column, name in counted},
        "tokens": lambda row: tokens_of(queries.index, documents_of(row)),
    }


def term_matrix(index: Index, terms: Iterable[str] | None) -> tuple[Any, list[str]]:
    """scipy's matrix of the selected documents × these terms, or all their own, and the terms."""
    parts = [index.term_documents(*span) for span in index.term_blocks()]
    counts = Sparse.stacked(parts).to_scipy()
    if terms is None:
        rows = np.flatnonzero(np.diff(counts.indptr))
        labels = list(index.terms.take(rows))
    else:
        labels = [terms] if isinstance(terms, str) else list(terms)
        counts.resize(len(index.terms) + 1, counts.shape[1])  # an empty row, for unknown terms
        rows = np.array([-1 if n is None else n for n in map(index.terms.find, labels)], np.int64)
    return counts[rows].T.tocsr()[index.selected], labels


def types_and_mattr(index: Index) -> tuple[Array, Array]:
    """For each selected document, its types and its moving-average type-token ratio.

    MATTR is the mean, over every run of 100 tokens, of the run's types / 100. It is NaN for a
    shorter document. A run has as many types as tokens, less one for each token whose term last
    occurred inside the run. So it is enough to take each posting with the one before it, and to
    count the runs that hold both. In an erased index, a run is 100 surviving tokens.
    """
    lengths = index.doc_lengths * index.selected
    survivors = index.survivors()
    has_gaps = survivors.size < index.extent().size
    # Where each document's first and last runs start.
    first_runs = starts_of(lengths)[:-1] if has_gaps else index.doc_starts[:-1]
    last_runs = first_runs + lengths - WINDOW
    types, repeats = np.zeros(len(lengths), np.int64), np.zeros(len(lengths))
    for first, end in index.term_blocks():
        positions = index.postings_of(np.arange(first, end))
        term_starts = index.term_starts[first : end + 1] - index.term_starts[first]
        counts = index.document_of.counts(positions, term_starts)
        types += np.bincount(counts.indices, minlength=len(types))
        places = survivors.before(positions) if has_gaps else positions
        close = np.pad(np.diff(places, append=0) < WINDOW, (1, 0))
        close[term_starts] = False
        later = np.flatnonzero(close)
        documents = index.document_of(positions[later])
        earliest = np.maximum(places[later] - (WINDOW - 1), first_runs[documents])
        latest = np.minimum(places[later - 1], last_runs[documents])
        # A token outside the selection has no place of its own, so it may seem to be in the run.
        is_own = positions[later - 1] >= index.doc_starts[documents]
        shared = np.maximum(latest - earliest + 1, 0) * is_own
        repeats += np.bincount(documents, shared, len(repeats))
    runs = np.where(lengths >= WINDOW, lengths - WINDOW + 1, np.nan)
    return types[index.selected], (1 - repeats / (runs * WINDOW))[index.selected]
