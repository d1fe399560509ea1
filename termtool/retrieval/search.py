"""Ranked retrieval from the index alone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from termtool.errors import DataError, warn
from termtool.index.index import Index
from termtool.index.passages import Passages
from termtool.linalg.top import top_k
from termtool.progress import track
from termtool.retrieval.density_ranking import DensityRanking
from termtool.retrieval.options import SearchOptions
from termtool.retrieval.query import Query, QueryError
from termtool.retrieval.ranking import Bm25, Cosine
from termtool.retrieval.snippets import best_passage

_OPERATOR = re.compile(r'\b(?:AND|OR|NOT)\b|\b\w+\*|"\w+ [\w ]+"|(?<= )-[^\W\d]\w*')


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
    options: SearchOptions | None = None,
    *,
    snippets: bool = True,
) -> Iterator[Hit]:
    """The best documents for a query, or for each of several queries by their ids.

    Among several queries, one that cannot be ranked gets a warning, and the rest their answers.
    """
    options = options or SearchOptions()
    ranking, passages = _ranking(index, options), Passages(index)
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
            if operator := _OPERATOR.search(text):
                warn(
                    f"a query is plain words, so {operator[0]} is no operator here; "
                    "`termtool erase` finds phrases, prefixes and combinations"
                )
        answered = True
        for rank, document in enumerate(top_k(index.documents, scores, options.top), 1):
            passage = best_passage(passages, query, document) if snippets else (None, None)
            yield Hit(name, rank, label(document), float(scores[document]), *passage)
    if not answered:
        raise DataError("no query could be ranked; check that they are meant for this index")


def _ranking(index: Index, options: SearchOptions) -> Bm25 | Cosine | DensityRanking:
    if options.model == "tfidf":
        return Cosine(index)
    bm25 = Bm25(index, options.k1, options.b)
    return DensityRanking(bm25, options.gamma) if options.model == "density" else bm25
