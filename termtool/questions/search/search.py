"""Ranked retrieval from the index alone."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import TypeVar

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, listing, quoted
from termtool.base.messages import note, warn
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.lengths import are_long
from termtool.index.schema import LEMMA, WORD
from termtool.index.spans import Spans
from termtool.linalg.top import top_k
from termtool.questions.search.density_ranking import DensityRanking
from termtool.questions.search.feedback import expanded
from termtool.questions.search.options import SearchOptions
from termtool.questions.search.passage_ranking import PassageRanking
from termtool.questions.search.query import Query, QueryError
from termtool.questions.search.ranking import Bm25, Cosine
from termtool.questions.search.snippets import best_snippets, snippets_around

Row = TypeVar("Row")
_NO_SNIPPETS: Iterator[tuple[int | None, str | None]] = repeat((None, None))
_OPERATOR = re.compile(r'\b(?:AND|OR|NOT)\b|\b\w+\*|"\w+ [\w ]+"|(?<= )-[^\W\d]\w*')


@dataclass(frozen=True)
class Hit:
    query: str
    rank: int
    doc: str
    score: float
    line: int | None
    snippet: str | None = field(metadata={"own_line": True})


@dataclass(frozen=True)
class PassageShare:
    query: str
    rank: int
    doc: str
    score: float
    line: int
    eraser: str  # the narrowest of a unit's erasers that keeps the passage's position
    hits: int  # n, at that width
    fraction: float  # F, at that width
    share: float  # of the score, from this eraser and the unit's wider ones
    snippet: str


def search(
    index: Index,
    queries: str | Mapping[str, str],
    options: SearchOptions | None = None,
    *,
    snippets: bool = True,
    on_feedback: Callable[[str, list[str]], None] | None = None,
    by_document: bool = False,
) -> Iterator[Hit]:
    """The best documents or passages for a query, or for each of several queries by their ids.

    Among several queries, one that cannot be ranked gets a warning, and the rest their answers.
    `on_feedback` is called with each query's id and the terms that feedback has added to it.
    With `by_document`, only the best passage of each document is given.
    """
    options = options or SearchOptions()
    ranking, required = _ranking(index, options), _required(index, options)
    allowed = np.all([index.selected, *(s.by_document(index.doc_starts) for s in required)], axis=0)
    # To decode every id is quicker than to look up very many.
    is_single = isinstance(queries, str) or len(queries) == 1
    ids = index.documents if is_single and options.top else list(index.documents)
    if options.feedback and are_long(index.doc_lengths[index.selected]):
        warn(
            "these documents are long, so feedback may follow their other subjects; "
            "cut them up with `termtool index --split paragraph`"
        )

    def rows(
        name: str, documents: Array, scores: Array, shown: Iterator[tuple[int, str]]
    ) -> Iterator[Hit]:
        if not len(documents):
            _warn_of_none(name, "passage" if options.passages else "document")
        found = zip(
            documents.tolist(), scores.tolist(), shown if snippets else _NO_SNIPPETS, strict=False
        )
        for rank, (document, score, snippet) in enumerate(found, 1):
            yield Hit(name, rank, ids[document], score, *snippet)

    def passages(name: str, query: Query) -> Iterator[Hit]:
        positions, scores = PassageRanking(query).best(options.top, required, by_document)
        shown = snippets_around(query, positions, options.context, required)
        return rows(name, index.document_of(positions), scores, shown)

    def documents(name: str, query: Query) -> Iterator[Hit]:
        scores, worth = ranking.scores(query) * allowed, query.bm25_idf
        if options.feedback and scores.any():
            query, added = expanded(query, scores)
            scores, worth = ranking.scores(query) * allowed, query.bm25_idf * query.counts
            if on_feedback:
                on_feedback(name, added)
        best = np.array(top_k(index.documents, scores, options.top), np.int64)
        return rows(name, best, scores[best], best_snippets(query, best, worth, required))

    yield from _answers(index, queries, passages if options.passages else documents)


def explain_passages(
    index: Index, queries: str | Mapping[str, str], options: SearchOptions | None = None
) -> Iterator[PassageShare]:
    """The best passages, with a row for each term or pair that adds to one, the largest first."""
    options = replace(options or SearchOptions(), passages=True)
    required = _required(index, options)

    def shares(name: str, query: Query) -> Iterator[PassageShare]:
        ranking = PassageRanking(query)
        positions, scores = ranking.best(options.top, required, by_document=False)
        if not len(positions):
            _warn_of_none(name, "passage")
        docs = (index.documents[number] for number in index.document_of(positions).tolist())
        shown = snippets_around(query, positions, options.context, required)
        found = zip(docs, scores.tolist(), shown, ranking.shares(positions), strict=True)
        for rank, (doc, score, (line, snippet), parts) in enumerate(found, 1):
            for part in parts:
                yield PassageShare(name, rank, doc, score, line, *part, snippet)

    yield from _answers(index, queries, shares)


def _answers(
    index: Index, queries: str | Mapping[str, str], answer: Callable[[str, Query], Iterator[Row]]
) -> Iterator[Row]:
    """Each query's rows, and a message about whatever in the queries could not be used."""
    batch = {queries: queries} if isinstance(queries, str) else queries
    unknown: dict[str, list[str]] = {}  # the words, for each query that was answered
    for name, text in track(batch.items(), "Searching", len(batch)):
        try:
            rows = answer(name, query := Query.of(index, text))
        except QueryError as error:
            if len(batch) == 1:
                raise
            warn(f"query {name} is skipped: {error}")
            continue
        if len(batch) == 1:
            query.warn_of_unknown_words()
            _warn_of_operators(text)
            _warn_of_stray_lemmas(index, text)
        unknown[name] = query.unknown
        yield from rows
    if not unknown:
        raise DataError("no query could be ranked; check that they are meant for this index")
    if len(batch) > 1 and (words := list(dict.fromkeys(chain(*unknown.values())))):
        note(
            f"{sum(map(bool, unknown.values())):,} of the {len(batch):,} queries were ranked "
            f"without words that are not in the {index.scope} ({listing(words, 5)}); "
            "ask one alone for close spellings"
        )


def _warn_of_none(name: str, noun: str) -> None:
    warn(f"no {noun} has both what --require asks for and a word of the query {name}")


def _required(index: Index, options: SearchOptions) -> list[Spans]:
    """The tokens that each pattern of --require matches."""
    if not options.require:
        return []
    from termtool.patterns.query import bind_patterns  # a plain search starts sooner without it

    unchosen = ["boundary"] * (options.boundary == "document")
    patterns = bind_patterns(index, options.require, options.boundary, unchosen=unchosen)
    if any(pattern.is_marked for pattern in patterns):
        warn("--require asks for a whole match, so @ marks nothing here; drop it")
    found = (pattern.matches() for pattern in patterns)
    return [Spans.of(each.starts, np.maximum.accumulate(each.ends)) for each in found]


def _warn_of_stray_lemmas(index: Index, text: str) -> None:
    if index.layer == LEMMA:
        from termtool.patterns.advice import Remarks

        for word in dict.fromkeys(replace(index.on_layer(WORD).tokenizer, stem=None).terms(text)):
            Remarks(index).check_lemma(word, index.tokenizer.terms_of([word])[0])


def _warn_of_operators(text: str) -> None:
    if not (found := _OPERATOR.search(text)):
        return
    operator = found[0]
    if operator == "NOT" or operator.startswith("-"):
        remedy = "--require asks for words, and `termtool erase` can leave some out"
    else:
        pattern = {"AND": "WORD", "OR": "WORD|WORD"}.get(operator, operator.strip('"'))
        remedy = f"for only what matches, add {quoted('--require', pattern)}"
    warn(f"a query is plain words, so {operator} is no operator here; {remedy}")


def _ranking(index: Index, options: SearchOptions) -> Bm25 | Cosine | DensityRanking:
    if options.model == "tfidf":
        return Cosine(index)
    bm25 = Bm25(index, options.k1, options.b)
    return DensityRanking(bm25, options.gamma) if options.model == "density" else bm25
