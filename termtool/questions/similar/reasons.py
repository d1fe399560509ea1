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

    @property
    def word(self) -> str:
        """The context without its side: left:poor gives poor."""
        return self.context.removeprefix("left:").removeprefix("right:")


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

    shown = _Contexts(matrix.columns, question)

    def rows() -> Iterator[WordReason]:
        for pair in neighbours.rows:
            a, b = _number(matrix.terms, pair.query), _number(matrix.terms, pair.term)
            for row in () if question.lines else (a, b):  # the lines speak for themselves
                _warn_if_label(matrix, row)
            products = matrix.words.vector(a) * matrix.words.vector(b)
            contexts = shown.of(pair.query, products)
            if not products.any():
                warn(f"{pair.query} and {pair.term} share no weighted context, so they score 0")
            sides = evidence(matrix, a, contexts), evidence(matrix, b, contexts)
            for context, x, y in zip(contexts, *sides, strict=True):
                share = float(products[context] / products.sum())
                part = pair.query, pair.term, pair.score, matrix.columns[context], share
                cells = *part, x.count, y.count, x.docs, y.docs, _source(x), _source(y)
                yield AdjustedReason(*cells, pair.cosine) if is_adjusted else WordReason(*cells)

    def lines(term: str, context: str) -> Evidence:
        return _spans(_cell(matrix, _number(matrix.terms, term), _number(matrix.columns, context)))

    keys = shown.keys("term", *(["word"] if question.lines else []))
    answer = Answer(AdjustedReason if is_adjusted else WordReason, rows(), keys, ranked_by="share")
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
    shown = _Contexts(matrix.terms, question)

    def rows() -> Iterator[DocumentReason]:
        for a, b, pair in document_pairs(matrix, question):
            queries[pair.query] = a
            products = _vector(matrix, a) * _vector(matrix, b)
            if not products.any():
                warn(f"{pair.query} and {pair.doc} share no weighted term, so they score 0")
            for term in shown.of(pair.query, products):
                x, y = _cell(matrix, term, a), _cell(matrix, term, b)
                share = float(products[term] / products.sum())
                part = pair.query, pair.doc, pair.score, matrix.terms[term], share
                yield DocumentReason(*part, x.count, y.count, _source(x), _source(y))

    def lines(document: "int | OutsideDocument", term: str) -> Evidence:
        return _spans(_cell(matrix, _number(matrix.terms, term), document))

    answer = Answer(DocumentReason, rows(), shown.keys("doc"), ranked_by="share")
    if "index" in matrix.options:
        answer.evidence = {
            "count_a": lambda row: lines(queries[row.query], row.context),
            "count_b": lambda row: lines(_number(matrix.columns, row.doc), row.context),
        }
    return answer


class _Contexts:
    """Which contexts get a row: the weightiest of each pair, or any that --lines names."""

    def __init__(self, labels: Labels, question: Similar) -> None:
        self._labels, self._top = labels, question.reasons_shown
        values = {*question.lines, *map(str.lower, question.lines)}
        numbers = (labels.find(side + each) for each in values for side in ("", "left:", "right:"))
        self._named = sorted({number for number in numbers if number is not None})
        # A context alone opens the query's own count, which is the same with every neighbour.
        self._is_alone = len(question.lines) == 1
        self._seen: set[tuple[str, int]] = set()

    def keys(self, neighbour: str, *others: str) -> tuple[str, ...]:
        return "context", *others, *([] if self._is_alone else [neighbour]), "query"

    def of(self, query: str, products: Array) -> list[int]:
        named = [number for number in self._named if products[number] > 0]
        chosen = list(dict.fromkeys(named + top_k(self._labels, products, self._top)))
        if self._is_alone:
            chosen = [number for number in chosen if (query, number) not in self._seen]
            self._seen.update((query, number) for number in chosen)
        return chosen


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
