"""Nearest documents, by the cosine of their tf-idf columns or of their centroids."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError
from termtool.base.messages import warn
from termtool.index.lookup import find_document
from termtool.questions.question import Answer
from termtool.questions.similar.ranking import best_of, ranked
from termtool.questions.similar.similar import Similar
from termtool.stats.weights import idf, tf
from termtool.store.labels import Labels
from termtool.vectors.model import Matrix, Model
from termtool.vectors.spaces import Space

if TYPE_CHECKING:
    from termtool.questions.similar.outside import OutsideDocument


@dataclass(frozen=True)
class DocumentNeighbour:
    query: str
    rank: int
    doc: str
    score: float


def nearest_documents(model: Model, question: Similar) -> Answer:
    rows = (row for _, _, row in document_pairs(model, question))
    return Answer(DocumentNeighbour, rows, ("doc", "query"), ranked_by="score")


def document_pairs(
    model: Model, question: Similar
) -> Iterator[tuple["int | OutsideDocument", int, DocumentNeighbour]]:
    """Those rows, each with its query and the number of its candidate."""
    method, top = question.method, question.top
    labels, space = _document_space(model, method)
    queries = named_documents(labels, question.doc, lambda name: _passing(model, name))
    target = None if question.other is None else find_document(labels, question.other)
    allowed = _passing(model, *question.where) if question.where else np.ones(len(labels), bool)
    if target is not None and not allowed[target]:
        raise UsageError(f"--where leaves out {labels[target]}; drop it, or change --with")
    if queries and len(labels) == 2 and method == "cosine":
        raise DataError(
            "two documents are too few for idf, since every word that they share weighs 0; "
            "use --method centroid --model ppmi, or index more, perhaps with --split paragraph"
        )
    if len(queries) == 1 and target is None and not space.vector(queries[0]).any():
        raise DataError(
            f"{labels[queries[0]]} has no term with a weight above 0: it is empty, or its words "
            "are in every document; try --method centroid --model ppmi"
        )
    found = ranked(space, labels, queries, top, target, lambda _, rows: allowed[rows])
    for query, rank, row, score in found:
        yield query, row, DocumentNeighbour(labels[query], rank, labels[row], score)
    if not question.file:
        return
    from termtool.questions.similar.outside import outside_documents  # a look-up seldom needs it

    for text in outside_documents(model.index, question.file, model.terms):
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


def named_documents(
    documents: Labels, names: Sequence[str], passing: Callable[[str], Array]
) -> list[int]:
    """What --doc names: a document, all for '*', or those that are `passing` a filter."""
    if "*" in names:
        return list(range(len(documents)))
    numbers = []
    for name in names:
        try:
            numbers.append(find_document(documents, name))
        except DataError:
            if not re.search("[=<>]", name):
                raise
            numbers += np.flatnonzero(passing(name)).tolist()
    return numbers


def _passing(model: Model, *filters: str) -> Array:
    """Which of the model's own documents pass these filters."""
    return np.asarray(model.index.where(*filters).selected[model.index.selected])


def _document_space(model: Model, method: str) -> tuple[Labels, Space]:
    if method == "centroid":
        from termtool.questions.similar.centroids import centroids

        return centroids(model)
    if not isinstance(model, Matrix) or model.kind != "tfidf":
        raise UsageError(
            f"a {model.kind} model has no document columns; "
            "pass --method centroid, or use --model tfidf"
        )
    return model.columns, model.documents
