"""Lists of terms from a matrix: by tf-idf in a document, and by PPMI with a word."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError, check_top
from termtool.base.messages import warn
from termtool.index.lookup import find_document
from termtool.linalg.top import top_k
from termtool.questions.counts.options import TermListOptions
from termtool.store.labels import Labels
from termtool.tokens.rule import Tokenizer
from termtool.vectors.cells import evidence
from termtool.vectors.model import Matrix, Model, whole
from termtool.vectors.screening import Screen, has_stop_words, stop_terms

if TYPE_CHECKING:
    pass

T = TypeVar("T")


@dataclass(frozen=True)
class WeightedTerm:
    term: str
    weight: float
    count: float | None
    docs: int | None


def distinctive_terms(
    tfidf: Model,
    document: str,
    options: TermListOptions | None = None,
    *,
    top: int = 20,
    no_names: bool = False,
) -> list[WeightedTerm]:
    """A document's terms by tf-idf, with their count in it and their df."""
    matrix, options = _of_kind(tfidf, "tfidf"), (options or TermListOptions()).for_list("tfidf")
    column = find_document(matrix.columns, document)
    weights, counts = matrix.documents.vector(column), matrix.cells("count_")

    def described(row: int) -> WeightedTerm:
        documents, values = counts.row(row)
        count = whole(values[np.searchsorted(documents, column)])
        return WeightedTerm(matrix.terms[row], float(weights[row]), count, len(documents))

    if not weights.any():
        warn(f"{matrix.columns[column]} is empty, or its words are in every document: idf is 0")
    screen = _screen(matrix, options, no_names)
    rows = (r for r in _ranked(matrix.terms, weights, top) if screen.allows(matrix.terms[r]))
    return _supported(map(described, rows), options, top)


def collocates(
    ppmi: Model,
    word: str,
    options: TermListOptions | None = None,
    *,
    top: int = 20,
    no_names: bool = False,
) -> list[WeightedTerm]:
    """A word's contexts by PPMI, with how many such pairs there are, in how many documents."""
    matrix, options = _of_kind(ppmi, "ppmi"), (options or TermListOptions()).for_list("ppmi")
    try:
        row = matrix.find(word)
    except UsageError as error:  # it is not one word
        raise UsageError(f"{error}; for a phrase or a pattern, add --measure logdice") from None
    if "*" in word and "*" not in matrix.terms[row]:
        warn(f"{word} is read as {matrix.terms[row]}; for a pattern, add --measure logdice")
    weights, screen = matrix.words.vector(row), _screen(matrix, options, no_names)
    ranked = (
        c for c in _ranked(matrix.columns, weights, top) if screen.allows(matrix.context_term(c))
    )
    has_floor = options.min_count or options.min_docs > 1
    columns = list(ranked) if has_floor else _first(ranked, top)
    support: list[tuple[float | None, int | None]]
    try:
        support = [(found.count, found.docs) for found in evidence(matrix, row, columns)]
    except DataError as error:
        warn(f"count and docs are left empty, for they come from the index: {error}")
        support = [(None, None)] * len(columns)
    rows = (
        WeightedTerm(matrix.columns[column], float(weights[column]), *found)
        for column, found in zip(columns, support, strict=True)
    )
    return _supported(rows, options, top)


def _of_kind(model: Model, kind: str) -> Matrix:
    if not isinstance(model, Matrix) or model.kind != kind:
        raise UsageError(f"this needs a file made by `termtool {kind}`, not {model.archive.path}")
    return model


def _ranked(labels: Labels, weights: Array, top: int) -> Iterator[int]:
    """The positive weights from the highest. Those past the top are sorted only if wanted."""
    yield from top_k(labels, weights, top)
    if top:
        yield from top_k(labels, weights, 0)[top:]


def _screen(matrix: Matrix, options: TermListOptions, no_names: bool) -> Screen:
    """The matrix's index is opened only if the screen needs it, for it may be gone."""
    has_layer = "layer" in matrix.options or "contexts" in matrix.options
    if no_names or (has_layer and has_stop_words(options)):
        return Screen.of(
            matrix.context_index, options, no_names=no_names, no_numbers=options.no_numbers
        )
    stops = stop_terms(Tokenizer.from_record(matrix.options.get("index", {})), options)
    return Screen(matrix.terms, stops, no_numbers=options.no_numbers)


def _supported(
    rows: Iterable[WeightedTerm], options: TermListOptions, top: int
) -> list[WeightedTerm]:
    """The first rows that reach --min-count and --min-docs."""

    def reaches(figure: float | None, floor: int | None, name: str) -> bool:
        if figure is None and (floor or 0) > 1:
            raise DataError(f"--min-{name} needs the index that the file was made from; drop it")
        return figure is None or floor is None or figure >= floor

    passing = (
        row
        for row in rows
        if reaches(row.count, options.min_count, "count")
        and (options.min_docs <= 1 or reaches(row.docs, options.min_docs, "docs"))
    )
    return _first(passing, top)


def _first(items: Iterable[T], top: int) -> list[T]:
    check_top(top)
    return [item for _, item in zip(range(top), items, strict=False)] if top else list(items)
