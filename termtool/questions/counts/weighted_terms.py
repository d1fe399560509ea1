"""Lists of terms from a matrix: by tf-idf in a document, and by PPMI with a word."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError, quoted
from termtool.base.messages import warn
from termtool.index.lookup import find_document
from termtool.index.schema import LEMMA, WORD
from termtool.linalg.top import top_k
from termtool.questions.counts.terms import Terms
from termtool.questions.evidence import Evidence
from termtool.questions.question import Answer
from termtool.store.labels import Labels
from termtool.tokens.rule import Tokenizer
from termtool.vectors.cells import evidence
from termtool.vectors.model import Matrix, Model, whole
from termtool.vectors.screening import Screen, has_stop_words, stop_terms


@dataclass(frozen=True)
class WeightedTerm:
    term: str
    weight: float
    count: float | None
    docs: int | None


@dataclass(frozen=True)
class SidedTerm:
    term: str
    side: str  # of the word: left or right
    weight: float
    count: float | None
    docs: int | None


def terms_of_document(question: Terms, tfidf: Model, document: str) -> Answer:
    """A document's terms by tf-idf, with their count in it and their df."""
    matrix = _as_asked(question, tfidf, "tfidf")
    column = find_document(matrix.columns, document)
    weights, counts = matrix.documents.vector(column), matrix.cells("count_")

    def described(row: int) -> WeightedTerm:
        documents, values = counts.row(row)
        count = whole(values[np.searchsorted(documents, column)])
        return WeightedTerm(matrix.terms[row], float(weights[row]), count, len(documents))

    if not weights.any():
        warn(f"{matrix.columns[column]} is empty, or its words are in every document: idf is 0")
    # Years and sums would lead the list. A table's labels, and tags, are not such numbers.
    are_words = "index" in matrix.options and matrix.options.get("layer", WORD) in (WORD, LEMMA)
    no_numbers = question.no_numbers or (are_words and not question.numbers)
    screen = _screen(replace(question, no_numbers=no_numbers), matrix)
    ranked = _ranked(matrix.terms, weights, question.top)
    rows = _supported(question, (described(r) for r in ranked if screen.allows(matrix.terms[r])))

    def counted(row: WeightedTerm) -> Evidence:
        return _in_cell(matrix, matrix.terms.find(row.term), column)

    return Answer(WeightedTerm, rows, ("term",), {"count": counted}, "weight")


def contexts_of_word(question: Terms, ppmi: Model, word: str) -> Answer:
    """A word's contexts by PPMI, with how many such pairs there are, in how many documents."""
    matrix, top = _as_asked(question, ppmi, "ppmi"), question.top
    remedy = f"for a phrase or a pattern, use `termtool collocates {quoted(word)}`"
    try:
        row = matrix.find(word)
    except UsageError as error:  # it is not one word
        raise UsageError(f"{error}; {remedy}") from None
    if "*" in word and "*" not in matrix.terms[row]:
        raise UsageError(f"--near takes one word, and {word} is a pattern; {remedy}")
    weights, screen = matrix.words.vector(row), _screen(question, matrix)
    ranked = _ranked(matrix.columns, weights, top)
    passing = (column for column in ranked if screen.allows(matrix.context_term(column)))
    has_floor = question.min_count or question.min_docs > 1
    columns = list(islice(passing, None if has_floor else top or None))
    support: list[tuple[float | None, int | None]]
    try:
        support = [(found.count, found.docs) for found in evidence(matrix, row, columns)]
    except DataError as error:
        warn(f"count and docs are left empty, for they come from the index: {error}")
        support = [(None, None)] * len(columns)

    made: type = SidedTerm if matrix.is_split else WeightedTerm
    keys = ("term", "side") if matrix.is_split else ("term",)

    def described(column: int, count: float | None, docs: int | None) -> Any:
        side = [matrix.columns[column].partition(":")[0]] if matrix.is_split else []
        return made(matrix.context_term(column), *side, float(weights[column]), count, docs)

    def counted(context: Any) -> Evidence:
        label = f"{context.side}:{context.term}" if matrix.is_split else context.term
        return _in_cell(matrix, row, matrix.columns.find(label))

    rows = (described(column, *own) for column, own in zip(columns, support, strict=True))
    return Answer(made, _supported(question, rows), keys, {"count": counted}, "weight")


def _as_asked(question: Terms, model: Model, kind: str) -> Matrix:
    """The model, if it is a matrix of this kind, and of the layer that is asked for."""
    if not isinstance(model, Matrix) or model.kind != kind:
        raise UsageError(f"this needs a file made by `termtool {kind}`, not {model.archive.path}")
    layer = question.layer
    if layer and layer.strip().lower() != (model.options.get("layer") or WORD):
        raise UsageError(
            f"these weights come from {kind}.npz; give {quoted('--layer', layer)} to "
            f"`termtool {kind}`"
        )
    return model


def _in_cell(matrix: Matrix, row: int | None, column: int | None) -> Evidence:
    """A term's tokens in a document, or the context's token in each of its pairs with a word."""
    assert row is not None and column is not None
    (found,) = evidence(matrix, row, [column])
    if found.examples is None:
        raise DataError(f"{matrix.archive.path} was made from a table of counts, and has no lines")
    positions = np.sort(found.examples[:, -1]).astype(np.int64)
    return Evidence(matrix.context_index, positions, positions + 1)


def _ranked(labels: Labels, weights: Array, top: int) -> Iterator[int]:
    """The positive weights from the highest. Those past the top are sorted only if wanted."""
    yield from top_k(labels, weights, top)
    if top:
        yield from top_k(labels, weights, 0)[top:]


def _screen(question: Terms, matrix: Matrix) -> Screen:
    """The matrix's index is opened only if the screen needs it, for it may be gone."""
    no_names, no_numbers = question.no_names, question.no_numbers
    has_layer = "layer" in matrix.options or "contexts" in matrix.options
    if no_names or (has_layer and has_stop_words(question)):
        return Screen.of(matrix.context_index, question, no_names=no_names, no_numbers=no_numbers)
    tokenizer = Tokenizer.from_record(matrix.options.get("index", {}))
    return Screen(matrix.terms, stop_terms(tokenizer, question), no_numbers=no_numbers)


def _supported(question: Terms, rows: Iterable[Any]) -> list[Any]:
    """The first rows that reach --min-count and --min-docs."""

    def reaches(figure: float | None, floor: int | None, name: str) -> bool:
        if figure is None and (floor or 0) > 1:
            raise DataError(f"--min-{name} needs the index that the file was made from; drop it")
        return figure is None or floor is None or figure >= floor

    passing = (
        row
        for row in rows
        if reaches(row.count, question.min_count, "count")
        and (question.min_docs <= 1 or reaches(row.docs, question.min_docs, "docs"))
    )
    return list(islice(passing, question.top or None))
