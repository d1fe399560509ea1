"""Nearest words and nearest documents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from termtool.errors import DataError, UsageError, warn
from termtool.index.lookup import find_document
from termtool.linalg.top import top_k
from termtool.progress import track
from termtool.store.labels import Labels
from termtool.vectors.adjustment import Adjustment
from termtool.vectors.model import Matrix, Model
from termtool.vectors.spaces import Space, cosine

_COMMONEST = 50  # words


@dataclass(frozen=True)
class WordNeighbour:
    query: str
    rank: int
    term: str
    score: float
    count: float
    docs: int | None


@dataclass(frozen=True)
class AdjustedNeighbour(WordNeighbour):
    """From a file made with --adjust, where the score is not the plain cosine."""

    cosine: float


@dataclass(frozen=True)
class DocumentNeighbour:
    query: str
    rank: int
    doc: str
    score: float


def similar_words(
    model: Model, words: str | Iterable[str], *, top: int = 10, other: str | None = None
) -> Iterator[WordNeighbour]:
    """The `top` (0 is all) words nearest to each word by cosine, or its cosine with `other`.

    A file made with `adjust` ranks by its adjusted score, and its rows have a `cosine` too.
    Among several words, one that has no vector gets a warning, and the rest their answers.
    """
    queries = usable_rows(model, [words] if isinstance(words, str) else list(words))
    target = None if other is None else usable_rows(model, [other])[0]
    adjustment = model.adjustment
    for query, rank, row, score in ranked(
        model.words, model.terms, queries, top, target, adjustment
    ):
        cells = model.terms[query], rank, model.terms[row], score, *model.frequency(row)
        if adjustment:
            yield AdjustedNeighbour(*cells, score / float(adjustment.factors(query, row)))
        else:
            yield WordNeighbour(*cells)


def is_crowded(model: Model, rows: Sequence[WordNeighbour]) -> bool:
    """Whether the corpus's commonest words take up these lists, as --adjust would prevent."""
    counts = model.archive["row_counts"]
    if model.kind != "ppmi" or model.adjustment or len(counts) < 10 * _COMMONEST:
        return False
    common = np.partition(counts, -_COMMONEST)[-_COMMONEST]
    # The commonest words are rightly each other's neighbours.
    found = [row.count >= common for row in rows if counts[model.terms.find(row.query)] < common]
    return sum(found) >= max(2, len(found) / 5)


def usable_rows(model: Model, words: Sequence[str]) -> list[int]:
    rows, norms = [], model.words.norms
    for word in words:
        try:
            row = model.find(word)
            if not norms[row]:
                raise DataError(_zero_vector(model, word))
            rows.append(row)
        except (DataError, UsageError) as error:
            if len(words) == 1:
                raise
            warn(str(error))
    if not rows:
        raise DataError("none of the words has a vector" if words else "no words were given")
    return rows


def _zero_vector(model: Model, word: str) -> str:
    if model.kind == "tfidf":
        return (
            f"{word} is in every document, so its idf is 0 and so is its tf-idf vector; "
            "use PPMI, with --model ppmi"
        )
    if model.kind == "svd":
        return f"{word} has no weight in the dimensions kept; raise --dims, or use --model ppmi"
    return f"{word} has no context with a weight above 0; widen --window, or lower --shift"


def similar_documents(
    model: Model,
    documents: str | Iterable[str],
    *,
    top: int = 10,
    other: str | None = None,
    method: str = "cosine",
) -> Iterator[DocumentNeighbour]:
    """The documents nearest to each document ('*' is every one), or its cosine with `other`.

    The `method` is the cosine of tf-idf columns, or the centroid of the words' vectors.
    """
    labels, space = document_space(model, method)
    names = [documents] if isinstance(documents, str) else list(documents)
    queries = range(len(labels)) if "*" in names else [find_document(labels, n) for n in names]
    target = None if other is None else find_document(labels, other)
    if len(queries) == 1 and target is None and not space.vector(queries[0]).any():
        raise DataError(
            f"{labels[queries[0]]} has no term with a weight above 0: it is empty, or its words "
            "are in every document; try --method centroid --model ppmi"
        )
    for query, rank, row, score in ranked(space, labels, queries, top, target):
        yield DocumentNeighbour(labels[query], rank, labels[row], score)


def document_space(model: Model, method: str) -> tuple[Labels, Space]:
    if method == "centroid":
        from termtool.vectors.neighbours.centroids import centroids

        return centroids(model)
    if method != "cosine":
        raise UsageError(f"the method is cosine or centroid, not {method}")
    if not isinstance(model, Matrix) or model.kind != "tfidf":
        raise UsageError(
            f"a {model.kind} model has no document columns; "
            "pass --method centroid, or use --model tfidf"
        )
    return model.columns, model.documents


def ranked(
    space: Space,
    labels: Labels,
    queries: Sequence[int],
    top: int,
    target: int | None,
    adjustment: Adjustment | None = None,
) -> Iterator[tuple[int, int, int, float]]:
    """(query, rank, row, score) for the nearest rows to each query, or for the `target` alone."""
    rankings = track(space.cosines(queries), "Comparing", len(queries))
    for query, (rows, scores) in zip(queries, rankings, strict=True):
        scores[rows == query] = 0
        if adjustment:
            scores *= adjustment.factors(query, rows)
        if target is not None:
            score = cosine(space, query, target)
            score *= float(adjustment.factors(query, target)) if adjustment else 1
            yield query, int(np.count_nonzero(scores > max(score, 0) + 1e-12)) + 1, target, score
            continue
        best = top_k(labels, scores, top, rows)
        if not best and len(queries) == 1:
            warn(f"nothing scores above 0 with {labels[query]}: it shares no weighted context")
        yield from ((query, rank, int(rows[n]), float(scores[n])) for rank, n in enumerate(best, 1))
