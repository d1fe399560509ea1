"""A cosine taken apart: each shared context, its share of the score, and where it was seen."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError
from termtool.base.messages import warn
from termtool.index.text.passages import Passages
from termtool.linalg.top import top_k
from termtool.questions.evidence import Evidence
from termtool.questions.question import Answer
from termtool.questions.similar.documents import document_pairs, outside_vector
from termtool.questions.similar.similar import Similar
from termtool.questions.similar.words import nearest_words
from termtool.store.labels import Labels
from termtool.vectors.cells import Cell, evidence, term_in
from termtool.vectors.model import Matrix, Model

if TYPE_CHECKING:
    from termtool.questions.similar.outside import OutsideDocument

_SAMPLE = 500  # tokens whose lines are compared
_LABEL_TOKENS = 10  # fewer than this on one line may well be a refrain


@dataclass(frozen=True)
class WordReason:
    """One context behind the score of `query` (a) with `term` (b)."""

    query: str
    term: str
    score: float
    context: str
    share: float
    count_a: float
    count_b: float
    docs_a: int | None
    docs_b: int | None
    source_a: str | None = field(metadata={"own_line": True})
    source_b: str | None = field(metadata={"own_line": True})


@dataclass(frozen=True)
class AdjustedReason(WordReason):
    """The same from an adjusted file, which scales every context's part alike."""

    cosine: float


@dataclass(frozen=True)
class DocumentReason:
    """One term behind the score of `query` (a) with `doc` (b)."""

    query: str
    doc: str
    score: float
    context: str
    share: float
    count_a: float
    count_b: float
    source_a: str | None = field(metadata={"own_line": True})
    source_b: str | None = field(metadata={"own_line": True})


def word_reasons(model: Model, question: Similar) -> Answer:
    matrix = _explicable(model)
    neighbours, is_adjusted = nearest_words(matrix, question), matrix.adjustment is not None

    def rows() -> Iterator[WordReason]:
        for pair in neighbours.rows:
            a, b = _number(matrix.terms, pair.query), _number(matrix.terms, pair.term)
            _warn_if_label(matrix, a)
            _warn_if_label(matrix, b)
            products = matrix.words.vector(a) * matrix.words.vector(b)
            contexts = _shown(matrix.columns, products, question)
            if not contexts:
                warn(f"{pair.query} and {pair.term} share no weighted context, so they score 0")
            sides = evidence(matrix, a, contexts), evidence(matrix, b, contexts)
            for context, x, y in zip(contexts, *sides, strict=True):
                share = float(products[context] / products.sum())
                part = pair.query, pair.term, pair.score, matrix.columns[context], share
                cells = *part, x.count, y.count, x.docs, y.docs, _source(x), _source(y)
                yield AdjustedReason(*cells, pair.cosine) if is_adjusted else WordReason(*cells)

    def lines(term: str, context: str) -> Evidence:
        return _spans(_cell(matrix, _number(matrix.terms, term), _number(matrix.columns, context)))

    answer = Answer(
        AdjustedReason if is_adjusted else WordReason, rows(), ("context", "term", "query")
    )
    if "index" in matrix.options:
        answer.evidence = {
            "count_a": lambda row: lines(row.query, row.context),
            "count_b": lambda row: lines(row.term, row.context),
        }
    return answer


def document_reasons(model: Model, question: Similar) -> Answer:
    """The same for the tf-idf cosine of documents, whose contexts are terms."""
    matrix = _explicable(model)
    queries: dict[str, int | OutsideDocument] = {}

    def rows() -> Iterator[DocumentReason]:
        for a, b, pair in document_pairs(matrix, question):
            queries[pair.query] = a
            products = _vector(matrix, a) * _vector(matrix, b)
            terms = _shown(matrix.terms, products, question)
            if not terms:
                warn(f"{pair.query} and {pair.doc} share no weighted term, so they score 0")
            for term in terms:
                x, y = _cell(matrix, term, a), _cell(matrix, term, b)
                share = float(products[term] / products.sum())
                part = pair.query, pair.doc, pair.score, matrix.terms[term], share
                yield DocumentReason(*part, x.count, y.count, _source(x), _source(y))

    def lines(document: "int | OutsideDocument", term: str) -> Evidence:
        return _spans(_cell(matrix, _number(matrix.terms, term), document))

    answer = Answer(DocumentReason, rows(), ("context", "doc", "query"))
    if "index" in matrix.options:
        answer.evidence = {
            "count_a": lambda row: lines(queries[row.query], row.context),
            "count_b": lambda row: lines(_number(matrix.columns, row.doc), row.context),
        }
    return answer


def _shown(contexts: Labels, products: Array, question: Similar) -> list[int]:
    """The contexts that get a row. --lines may name any that the pair of --with shares."""
    if question.lines and question.other:
        numbers = {contexts.find(form) for each in question.lines for form in (each, each.lower())}
        if named := [n for n in numbers if n is not None and products[n] > 0]:
            return named
    return top_k(contexts, products, question.reasons_shown)


def _number(labels: Labels, label: str) -> int:
    number = labels.find(label)
    assert number is not None
    return number


def _vector(matrix: Matrix, document: "int | OutsideDocument") -> Array:
    if isinstance(document, int):
        return matrix.documents.vector(document)
    return outside_vector(matrix, document, "cosine")


def _cell(matrix: Matrix, row: int, column: "int | OutsideDocument") -> Cell:
    if isinstance(column, int):
        return evidence(matrix, row, [column])[0]
    positions = column.positions(row)
    return Cell(len(positions), 1, positions[:, None], column.index)


def _spans(cell: Cell) -> Evidence:
    """A span for each token, or from one word of each pair to the other."""
    assert cell.index is not None and cell.examples is not None
    starts, ends = cell.examples.min(axis=1), cell.examples.max(axis=1) + 1
    order = np.lexsort((ends, starts))
    return Evidence(cell.index, starts[order], ends[order])


def _sample(values: Array) -> Array:
    return values[:: len(values) // _SAMPLE + 1]


def _source(cell: Cell) -> str | None:
    """One of the examples: on a recurring line if there is one, and then the closest pair."""
    if cell.index is None or cell.examples is None or not cell.count:  # add-k weighs unseen pairs
        return None
    passages, examples = Passages(cell.index), _sample(cell.examples)
    best = np.lexsort((np.ptp(examples, axis=1), ~passages.on_repeated_line(examples[:, 0])))[0]
    return passages.citation(examples[best].tolist())


def _warn_if_label(matrix: Matrix, row: int) -> None:
    """A word that mostly stands on one recurring line is a label or a heading, not usage."""
    if "index" not in matrix.options:
        return
    index, term = matrix.index, matrix.terms[row]
    passages, postings = Passages(index), index.postings(term_in(index, matrix, term))
    if passages.on_repeated_line(_sample(postings)).mean() > 0.5:
        labels = postings[passages.on_repeated_line(postings)]
        if len(labels) >= _LABEL_TOKENS:
            warn(
                f"{len(labels):,} of the {len(postings):,} tokens of {term} are one "
                f"recurring line, {passages.citation([int(labels[0])])}; "
                "if that is a label, leave it out with `index --exclude`"
            )


def _explicable(model: Model) -> Matrix:
    if not isinstance(model, Matrix):
        raise UsageError("the dimensions of SVD vectors have no source lines; use --model ppmi")
    if "index" in model.options:
        _ = model.index  # a stale link is refused before any row is printed
    return model
