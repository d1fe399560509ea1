"""Nearest documents, by the cosine of their tf-idf columns or of their centroids."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError
from termtool.base.messages import warn
from termtool.index.lookup import find_document
from termtool.questions.similar.queries import Names, Paths, listed, named_documents
from termtool.questions.similar.ranking import best_of, ranked
from termtool.stats.weights import idf, tf
from termtool.store.labels import Labels
from termtool.vectors.model import Matrix, Model
from termtool.vectors.spaces import Space

if TYPE_CHECKING:
    from termtool.questions.similar.outside import OutsideDocument

_TOO_FEW = (
    "two documents are too few for idf, since every word that they share weighs 0; "
    "use --method centroid --model ppmi, or index more, perhaps with --split paragraph"
)


@dataclass(frozen=True)
class DocumentNeighbour:
    query: str
    rank: int
    doc: str
    score: float


def similar_documents(
    model: Model,
    documents: Names = (),
    *,
    top: int = 10,
    other: str | None = None,
    method: str = "cosine",
    files: Paths = (),
    where: Names = (),
) -> Iterator[DocumentNeighbour]:
    """The documents nearest to each document, or its cosine with `other`.

    A document is named by its id; '*' is every one, and a filter is all that pass it. `files` are
    queries from outside the index, and `where` narrows the candidates. The `method` is the cosine
    of tf-idf columns, or the centroid of the words' vectors.
    """
    for _, _, row in document_pairs(model, documents, files, where, top, other, method):
        yield row


def document_pairs(
    model: Model,
    documents: Names,
    files: Paths,
    where: Names,
    top: int,
    other: str | None,
    method: str,
) -> Iterator[tuple["int | OutsideDocument", int, DocumentNeighbour]]:
    """The same rows, each with its query and the number of its candidate."""
    labels, space = _document_space(model, method)
    names = ["*"] if "*" in (names := listed(documents)) else names
    queries = [n for name in names for n in named_documents(labels, name) or _passing(model, name)]
    if not queries and not files:
        raise UsageError("name a document or a file to compare")
    target = None if other is None else find_document(labels, other)
    allowed = np.ones(len(labels), bool)
    if where:
        allowed = np.isin(np.arange(len(labels)), _passing(model, *listed(where)))
    if target is not None and not allowed[target]:
        raise UsageError(f"--where leaves out {labels[target]}; drop it, or change --with")
    too_few = len(labels) == 2 and (model.kind, method) == ("tfidf", "cosine")
    if len(queries) == 1 and target is None and not space.vector(queries[0]).any():
        raise DataError(_TOO_FEW if too_few else _weightless(labels[queries[0]]))
    if queries and too_few:
        warn(_TOO_FEW)
    for query, rank, row, score in ranked(
        space, labels, queries, top, target, lambda _, rows: allowed[rows], quiet=too_few
    ):
        yield query, row, DocumentNeighbour(labels[query], rank, labels[row], score)
    if not files:
        return
    from termtool.questions.similar.outside import outside_documents  # a look-up seldom needs it

    for text in outside_documents(model.index, files, model.terms):
        scores = space.cosines_with(outside_vector(model, text, method)) * allowed
        if not scores.any():
            warn(f"{text.name} shares no weighted term with the documents, so they all score 0")
        pair = None if target is None else (target, float(scores[target]))
        for rank, row, score in best_of(labels, np.arange(len(labels)), scores, top, pair):
            yield text, row, DocumentNeighbour(text.name, rank, labels[row], score)


def outside_vector(model: Model, text: "OutsideDocument", method: str) -> Array:
    """The vector that the text would have, if adding it to the corpus changed no weight."""
    counts = text.counts(len(model.terms))
    if method == "centroid":
        from termtool.questions.similar.centroids import centroid_of

        return centroid_of(model, counts)
    assert isinstance(model, Matrix)
    weights = tf(counts) * idf(model.archive["row_docs"], len(model.columns))
    return np.asarray(weights.astype(np.float32), np.float64)  # rounded as stored weights are


def _passing(model: Model, *filters: str) -> list[int]:
    """The model's own numbers for the documents that pass these filters."""
    index = model.index
    numbers: list[int] = np.flatnonzero(index.where(*filters).selected[index.selected]).tolist()
    return numbers


def _weightless(name: str) -> str:
    return (
        f"{name} has no term with a weight above 0: it is empty, or its words are in every "
        "document; try --method centroid --model ppmi"
    )


def _document_space(model: Model, method: str) -> tuple[Labels, Space]:
    if method == "centroid":
        from termtool.questions.similar.centroids import centroids

        return centroids(model)
    if method != "cosine":
        raise UsageError(
            f"the method is cosine or centroid, not {method}; "
            "for Delta, call similar_styles(index, documents)"
        )
    if not isinstance(model, Matrix) or model.kind != "tfidf":
        raise UsageError(
            f"a {model.kind} model has no document columns; "
            "pass --method centroid, or use --model tfidf"
        )
    return model.columns, model.documents
