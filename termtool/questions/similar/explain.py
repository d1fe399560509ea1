"""A cosine taken apart: each shared context, its share of the score, and where it was seen."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from termtool.base.errors import UsageError
from termtool.base.messages import warn
from termtool.linalg.top import top_k
from termtool.questions.similar.documents import document_pairs, outside_vector
from termtool.questions.similar.outside import OutsideDocument
from termtool.questions.similar.queries import Names, Paths
from termtool.questions.similar.similar import AdjustedNeighbour, similar_words
from termtool.vectors.cells import citation, evidence, typical_line, warn_if_label
from termtool.vectors.model import Matrix, Model

_CONTEXTS_IN_A_RANKING = 3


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
    """The same from a file made with --adjust, which scales every context's part alike."""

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


def explain_words(
    model: Model, words: str | Iterable[str], *, top: int = 10, other: str | None = None
) -> Iterator[WordReason]:
    """The `top` contexts behind the score with `other`, or three for each of `top` neighbours."""
    matrix = _explicable(model)
    for pair in similar_words(matrix, words, top=top, other=other):
        a, b = (matrix.terms.find(term) or 0 for term in (pair.query, pair.term))
        warn_if_label(matrix, a)
        warn_if_label(matrix, b)
        products = matrix.words.vector(a) * matrix.words.vector(b)
        contexts = top_k(matrix.columns, products, top if other else _CONTEXTS_IN_A_RANKING)
        if not contexts:
            warn(f"{pair.query} and {pair.term} share no weighted context, so they score 0")
        sides = zip(evidence(matrix, a, contexts), evidence(matrix, b, contexts), strict=True)
        for context, (x, y) in zip(contexts, sides, strict=True):
            share = float(products[context] / products.sum())
            cell = pair.query, pair.term, pair.score, matrix.columns[context], share
            sources = citation(matrix, x), citation(matrix, y)
            cells = *cell, x.count, y.count, x.docs, y.docs, *sources
            if isinstance(pair, AdjustedNeighbour):
                yield AdjustedReason(*cells, pair.cosine)
            else:
                yield WordReason(*cells)


def explain_documents(
    model: Model,
    documents: Names = (),
    *,
    top: int = 10,
    other: str | None = None,
    files: Paths = (),
    where: Names = (),
) -> Iterator[DocumentReason]:
    """The same for the tf-idf cosine of documents, whose contexts are terms."""
    matrix = _explicable(model)
    for a, b, pair in document_pairs(matrix, documents, files, where, top, other, "cosine"):
        own = (
            matrix.documents.vector(a)
            if isinstance(a, int)
            else outside_vector(matrix, a, "cosine")
        )
        products = own * matrix.documents.vector(b)
        terms = top_k(matrix.terms, products, top if other else _CONTEXTS_IN_A_RANKING)
        if not terms:
            warn(f"{pair.query} and {pair.doc} share no weighted term, so they score 0")
        for term in terms:
            (count_a, source_a), (count_b, source_b) = (_use(matrix, term, d) for d in (a, b))
            share = float(products[term] / products.sum())
            cell = pair.query, pair.doc, pair.score, matrix.terms[term], share
            yield DocumentReason(*cell, count_a, count_b, source_a, source_b)


def _use(matrix: Matrix, term: int, document: int | OutsideDocument) -> tuple[float, str | None]:
    """How often a document has a term, and a line with it."""
    if isinstance(document, OutsideDocument):
        positions = document.positions(term)
        return len(positions), typical_line(document.index, positions[:, None])
    (found,) = evidence(matrix, term, [document])
    return found.count, citation(matrix, found)


def _explicable(model: Model) -> Matrix:
    if not isinstance(model, Matrix):
        raise UsageError("the dimensions of SVD vectors have no source lines; use --model ppmi")
    if "index" in model.options:
        _ = model.index  # a stale link is refused before any row is printed
    return model
