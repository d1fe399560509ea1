"""Ranked retrieval from the index alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from termtool.analysis.density_ranking import DensityRanking
from termtool.analysis.query import Query, QueryError
from termtool.analysis.ranking import Bm25, Cosine
from termtool.analysis.snippets import best_passage
from termtool.errors import DataError, UsageError, warn
from termtool.index.index import Index
from termtool.index.passages import Passages
from termtool.progress import track


@dataclass(frozen=True)
class Hit:
    query: str
    rank: int
    doc: str
    score: float
    line: int | None
    snippet: str | None = field(metadata={"own_line": True})


def search(
    index: Index,
    queries: str | Mapping[str, str],
    *,
    model: str = "bm25",
    top: int = 10,
    k1: float = 1.2,
    b: float = 0.75,
    gamma: float = 0.3,
    snippets: bool = True,
) -> Iterator[Hit]:
    """The `top` (0 is all) documents for a query, or for each of several queries by their ids.

    The `model` is bm25, tfidf or density. Among several queries, one that cannot be ranked gets
    a warning, and the rest their answers.
    """
    ranking, passages = _ranking(index, model, k1, b, gamma), Passages(index)
    batch = {queries: queries} if isinstance(queries, str) else queries
    label, answered = cache(index.documents.__getitem__), False
    for name, text in track(batch.items(), "Searching", len(batch)):
        try:
            query = Query.of(index, text)
            scores = ranking.scores(query)
        except QueryError as error:
            if len(batch) == 1:
                raise
            warn(f"query {name} is skipped: {error}")
            continue
        if len(batch) == 1:
            query.warn_of_unknown_words()
        answered = True
        for rank, document in enumerate(index.documents.best(scores, top), 1):
            passage = best_passage(passages, query, document) if snippets else (None, None)
            yield Hit(name, rank, label(document), float(scores[document]), *passage)
    if not answered:
        raise DataError("no query could be ranked; check that they are meant for this index")


def _ranking(
    index: Index, model: str, k1: float, b: float, gamma: float
) -> Bm25 | Cosine | DensityRanking:
    if not (0 < k1 <= 1000 and 0 <= b <= 1 and 0 <= gamma <= 1):
        raise UsageError("k1 must be above 0 and at most 1000, and b and gamma from 0 to 1")
    match model:
        case "bm25":
            return Bm25(index, k1, b)
        case "tfidf":
            return Cosine(index)
        case "density":
            return DensityRanking(Bm25(index, k1, b), gamma)
    raise UsageError(f"the model is bm25, tfidf or density, not {model}")
