"""The rows of a search: each query is read, ranked and given its snippets."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import repeat

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError, quoted
from termtool.base.messages import note, warn
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.schema import WORD
from termtool.index.spans import Spans
from termtool.linalg.top import top_k
from termtool.patterns.options import MatchOptions
from termtool.questions.evidence import Evidence
from termtool.questions.search.families import Families
from termtool.questions.search.passage_ranking import PassageRanking
from termtool.questions.search.query import Query, QueryError
from termtool.questions.search.ranking import Bm25, cosines, expanded
from termtool.questions.search.search import K1, B, Hit, PassageShare, Search
from termtool.questions.search.snippets import Snippet, best_snippets, snippets_around

_NO_SNIPPETS: Iterator[tuple[int | None, str | None]] = repeat((None, None))
# The operators of other search engines.
_EXCLUDED = re.compile(r"(?:^|\s+)(?:(?:AND\s+)?NOT\s+|-(?=[^\W\d]))(\w+)(?!\S)")
_AND, _OR = (re.compile(rf"(?<=\S)\s+{word}\s+(?=\S)") for word in ("AND", "OR"))
_PREFIX = re.compile(r"(?<!\S)\w+\*(?!\S)")
_PHRASE = re.compile(r'"(\w+ [\w ]+)"')


class Results:
    """The question has settled whether passages or documents are ranked."""

    def __init__(self, index: Index, question: Search, batch: Mapping[str, str]) -> None:
        self._index, self._question, self._batch = index, question, batch
        self._bm25 = Bm25(index, question.k1 or K1, B if question.b is None else question.b)
        self._required = _required(index, question)
        is_exact = question.exact or question.model == "tfidf"
        is_exact = is_exact or bool(index.tokenizer.stem) or index.layer != WORD
        self._families = None if is_exact else Families(index)
        # To decode every id is quicker than to look up very many.
        self._ids = index.documents if len(batch) == 1 and question.top else list(index.documents)

    def rows(self) -> Iterator[Hit | PassageShare]:
        """Among several queries, one that cannot be ranked gets a warning, and the rest go on."""
        ranked = self._passages if self._question.passages else self._documents
        is_alone = len(self._batch) == 1
        for name, text in track(self._batch.items(), "Searching", len(self._batch)):
            try:
                plain = _without_operators(text) if is_alone else text
                query = Query.of(self._index, plain, self._families)
                if query.unknown and (is_alone or not query.words):
                    warn(query.absence() if is_alone else f"query {name}: {query.absence()}")
                if query.words:
                    yield from ranked(name, query)
            except QueryError as error:
                if is_alone:
                    raise
                warn(f"query {name} is skipped: {error}")

    def evidence(self, row: Hit | PassageShare) -> Evidence:
        """The tokens that a row's snippet marks. The typical one is that whose line it gives."""
        snippet = row.snippet
        assert isinstance(snippet, Snippet)
        matched = np.array(snippet.matched, np.int64)
        return Evidence(self._index, matched, matched + 1, lambda: [snippet.position])

    def _passages(self, name: str, query: Query) -> Iterator[Hit | PassageShare]:
        question, required = self._question, self._required
        ranking = PassageRanking(query, question.document_weight * self._bm25.scores(query))
        positions, scores = ranking.best(question.top, required, question.by_document)
        shown = snippets_around(query, positions, question.context, required)
        hits = self._hits(name, self._index.document_of(positions), scores, shown)
        if not question.why:
            yield from hits
            return
        for hit, shares in zip(hits, ranking.shares(positions), strict=True):
            yield from (PassageShare(**vars(hit), **share._asdict()) for share in shares)

    def _documents(self, name: str, query: Query) -> Iterator[Hit]:
        question = self._question
        scores, worth = self._scores(query) * self._allowed, query.idf
        if question.feedback and scores.any():
            query, added = expanded(query, scores)
            scores, worth = self._scores(query) * self._allowed, query.idf * query.counts
            whose = f" to query {name}" if len(self._batch) > 1 else ""
            note(f"feedback added{whose}: {', '.join(added) or 'nothing'}")
            if question.on_feedback:
                question.on_feedback(name, added)
        best = np.array(top_k(self._index.documents, scores, question.top), np.int64)
        return self._hits(
            name, best, scores[best], best_snippets(query, best, worth, self._required)
        )

    def _scores(self, query: Query) -> Array:
        if self._question.model == "density":
            from termtool.questions.search.density_ranking import DensityRanking

            return DensityRanking(self._bm25, self._question.gamma).scores(query)
        return cosines(query) if self._question.model == "tfidf" else self._bm25.scores(query)

    @cached_property
    def _allowed(self) -> Array:
        """Which documents hold every required pattern."""
        holding = (spans.by_document(self._index.doc_starts) for spans in self._required)
        return np.asarray(np.all([self._index.selected, *holding], axis=0))

    def _hits(
        self, name: str, documents: Array, scores: Array, snippets: Iterator[tuple[int, Snippet]]
    ) -> Iterator[Hit]:
        if self._required and not len(documents):
            noun = "passage" if self._question.passages else "document"
            note(f"no {noun} has both what --require asks for and a word of the query {name}")
        shown = snippets if self._question.snippets else _NO_SNIPPETS
        found = zip(documents.tolist(), scores.tolist(), shown, strict=False)
        for rank, (document, score, snippet) in enumerate(found, 1):
            yield Hit(name, rank, self._ids[document], score, *snippet)


def _required(index: Index, question: Search) -> list[Spans]:
    """The tokens that each pattern of --require matches."""
    if not question.require:
        return []
    from termtool.patterns.query import bind_patterns  # a plain search starts sooner without it

    patterns = bind_patterns(index, question.require, MatchOptions(boundary=question.boundary))
    found = (pattern.matches() for pattern in patterns)
    return [Spans.of(each.starts, np.maximum.accumulate(each.ends)) for each in found]


def _without_operators(text: str) -> str:
    """The words of a query. OR is what ranking does anyway, and other operators are refused."""
    if text.isupper():  # TO BE OR NOT TO BE
        return text
    text = _OR.sub(" ", " ".join(text.split()))
    if phrase := _PHRASE.search(text):
        note(f"to find only the very phrase, add {quoted('--require', phrase[1])}")
    if excluded := _EXCLUDED.findall(text):
        unwanted = quoted("termtool", "kwic", "|".join(excluded))
        rest = quoted(
            "termtool", "search", _AND.sub(" ", _EXCLUDED.sub("", text)).strip() or "WORD"
        )
        raise UsageError(
            "a query is plain words, so NOT and - are no operators; write not for the word itself "
            f"or, to leave out documents: {unwanted} | {rest} {quoted('--where', 'doc!=@-')}"
        )
    parts = _AND.split(text)
    if required := parts if len(parts) > 1 else _PREFIX.findall(text):
        flags = [word for part in required for word in ("--require", part.strip('"'))]
        command = quoted("termtool", "search", " ".join(parts).replace("*", ""), *flags)
        raise UsageError(f"a query is plain words, so AND and * are no operators; use: {command}")
    return text
