"""Ranked retrieval from the index alone."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from termtool.base.errors import DataError, quoted, warn
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.linalg.top import top_k
from termtool.retrieval.density_ranking import DensityRanking
from termtool.retrieval.feedback import expanded
from termtool.retrieval.options import SearchOptions
from termtool.retrieval.query import Query, QueryError
from termtool.retrieval.ranking import Bm25, Cosine
from termtool.retrieval.snippets import best_passages

_LONG_DOCUMENT = 1_000  # tokens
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
    on_feedback: Callable[[str, list[str]], None] | None = None,
) -> Iterator[Hit]:
    """The best documents for a query, or for each of several queries by their ids.

    Among several queries, one that cannot be ranked gets a warning, and the rest their answers.
    `on_feedback` is called with each query's id and the terms that feedback has added to it.
    """
    options = options or SearchOptions()
    ranking, required = _ranking(index, options), _required(index, options)
    allowed = np.all([index.selected, *(s.by_document(index.doc_starts) for s in required)], axis=0)
    batch = {queries: queries} if isinstance(queries, str) else queries
    # To decode every id is quicker than to look up very many.
    ids = index.documents if len(batch) == 1 and options.top else list(index.documents)
    answered = False
    if options.feedback and np.median(index.doc_lengths[index.selected]) > _LONG_DOCUMENT:
        warn(
            "these documents are long, so feedback may follow their other subjects; "
            "cut them up with `termtool index --split paragraph`"
        )
    for name, text in track(batch.items(), "Searching", len(batch)):
        try:
            query = Query.of(index, text)
            scores = ranking.scores(query) * allowed
        except QueryError as error:
            if len(batch) == 1:
                raise
            warn(f"query {name} is skipped: {error}")
            continue
        answered, worth = True, query.bm25_idf
        if len(batch) == 1:
            query.warn_of_unknown_words()
            _warn_of_operators(text)
        if not scores.any():
            warn(f"no document has both what --require asks for and a word of the query {name}")
            continue
        if options.feedback:
            query, added = expanded(query, scores)
            scores, worth = ranking.scores(query) * allowed, query.bm25_idf * query.counts
            if on_feedback:
                on_feedback(name, added)
        best = top_k(index.documents, scores, options.top)
        passages: Iterator[tuple[int | None, str | None]] = (
            best_passages(query, np.array(best), worth, required)
            if snippets
            else repeat((None, None))
        )
        rows = zip(best, scores[best].tolist(), passages, strict=False)
        for rank, (document, score, passage) in enumerate(rows, 1):
            yield Hit(name, rank, ids[document], score, *passage)
    if not answered:
        raise DataError("no query could be ranked; check that they are meant for this index")


def _required(index: Index, options: SearchOptions) -> list[Spans]:
    """The tokens that each pattern of --require matches."""
    if not options.require:
        return []
    from termtool.erasers.evaluation import find_hits  # a plain search starts sooner without it

    return [find_hits(index, pattern, options.boundary).spans for pattern in options.require]


def _warn_of_operators(text: str) -> None:
    if not (found := _OPERATOR.search(text)):
        return
    operator = found[0]
    if operator == "NOT" or operator.startswith("-"):
        remedy = "--require asks for words, and `termtool erase` can leave some out"
    else:
        pattern = {"AND": "WORD", "OR": "WORD|WORD"}.get(operator, operator.strip('"'))
        remedy = f"for only the documents that match, add {quoted('--require', pattern)}"
    warn(f"a query is plain words, so {operator} is no operator here; {remedy}")


def _ranking(index: Index, options: SearchOptions) -> Bm25 | Cosine | DensityRanking:
    if options.model == "tfidf":
        return Cosine(index)
    bm25 = Bm25(index, options.k1, options.b)
    return DensityRanking(bm25, options.gamma) if options.model == "density" else bm25
