"""The words, patterns and erasers that have a section each: their hits, spread and lines."""

from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError
from termtool.erasers.evaluation import as_eraser, kept_and_hits
from termtool.erasers.hits import Hits
from termtool.erasers.strips import coverage
from termtool.index.index import Index
from termtool.index.metadata.rates import rates_by_group
from termtool.index.spans import Spans
from termtool.linalg.top import top_k
from termtool.patterns.query import Binder, BoundPattern
from termtool.patterns.reading import parse_pattern
from termtool.patterns.syntax import Pattern, Quotation
from termtool.patterns.words import layer_of_words
from termtool.questions.lines.excerpts import thinned
from termtool.questions.lines.options import KwicOptions
from termtool.report.options import ReportOptions
from termtool.report.quotes import Quote, quotes

_STRIPS = 15
_BINS = 160
_OPENING = 5  # tokens
_LINES = KwicOptions(sample=20)


@dataclass(frozen=True)
class Topic:
    name: str
    query: BoundPattern | None  # None for an eraser
    word: str | None  # as it was typed, if it is a word that stands for one term
    hits: Hits
    spans: Spans  # the first token of each hit, or all that the eraser keeps
    counts: Array  # in every document: of the hits, or of the tokens kept

    @property
    def kind(self) -> str:
        return "Word" if self.word else "Pattern" if self.query else "Eraser"


@dataclass(frozen=True)
class DocumentStrip:
    doc: str
    count: int
    per_million: float
    cells: list[tuple[int, float]]  # the bins that hold any, each with its share of the densest
    quote: Quote


def topics_of(index: Index, options: ReportOptions) -> list[Topic]:
    """Each once, however it was spelt. A mistake is refused before any matrix is built."""
    topics: dict[object, Topic] = {}
    for text in dict.fromkeys(options.word):
        topic = _of_pattern(index, text, options)
        topics.setdefault(index.find_term(topic.word) if topic.word else text, topic)
    for text in options.eraser:
        if (eraser := as_eraser(text, options.names)) not in topics:
            spans, hits = kept_and_hits(index, eraser, options)
            name = f"{text}, or {eraser}" if text.strip() in options.names else text
            topics[eraser] = Topic(
                name, None, None, hits, spans, spans.by_document(index.doc_starts)
            )
    return list(topics.values())


def _of_pattern(index: Index, text: str, options: ReportOptions) -> Topic:
    try:
        pattern = parse_pattern(text)
    except UsageError:
        if len(index.tokenizer.terms(text)) != 1:
            raise
        pattern = Pattern((Quotation(text),))  # under the index's rule, such as :), it is a word
        text = str(pattern)
    binder = Binder(layer_of_words(index, [pattern]), options)
    query = binder.bind(pattern, text)
    hits = Hits.around(query, query.matches(), 0, 0)
    word = _lone_word(binder, pattern) if query.index.layer == index.layer else None
    name = text
    if word:
        term = index.terms[index.find_term(word)]  # a word that is absent is refused
        name = term if term.casefold() == word.strip().casefold() else f"{word} ({term})"
    binder.give_advice()
    starts = np.unique(hits.starts)
    counts = np.bincount(index.document_of(hits.starts), minlength=len(index.selected))
    return Topic(name, query, word, hits, Spans.of(starts, starts + 1), counts)


def _lone_word(binder: Binder, pattern: str | Pattern) -> str | None:
    """The pattern's text, if that means one term and is no prefix."""
    if isinstance(pattern, str):
        pattern = binder.meanings.spelt_out(pattern)
    found = binder.meanings.plain_terms(pattern)
    match pattern.items:
        case (Quotation(text),) if found and len(found[0]) == 1 and not found[1]:
            return text
    return None


def strips_of(index: Index, topic: Topic) -> list[DocumentStrip]:
    """The documents with the highest rates, where in each the tokens lie, and its middle line."""
    rates = rates_by_group(topic.counts, index.doc_lengths, np.arange(len(topic.counts))).per(1e6)
    best = np.array(top_k(index.documents, rates, _STRIPS), np.int64)
    shares = coverage(index, topic.spans, best, _BINS)
    return [
        DocumentStrip(
            index.documents[n],
            int(topic.counts[n]),
            float(rates[n]),
            [(cell, share) for cell, share in enumerate(strip) if share],
            _middle_line(index, topic, n),
        )
        for n, strip in zip(best.tolist(), (shares / shares.max()).tolist(), strict=True)
    ]


def _middle_line(index: Index, topic: Topic, document: int) -> Quote:
    """Not the first, which is often a heading."""
    bounds = index.doc_starts[document : document + 2]
    own = (bounds[0] <= topic.hits.starts) & (topic.hits.starts < bounds[1])
    starts, ends = _quotable(
        index, topic.hits.take(own), topic.spans & Spans.of(bounds[:1], bounds[1:])
    )
    middle = [len(starts) // 2]
    return quotes(index, starts[middle], ends[middle])[0]


def lines_of(index: Index, topic: Topic) -> list[Quote]:
    starts, ends = _quotable(index, topic.hits, topic.spans)
    chosen = thinned(len(starts), _LINES)
    return quotes(index, starts[chosen], ends[chosen])


def _quotable(index: Index, hits: Hits, spans: Spans) -> tuple[Array, Array]:
    """The hits or, where an eraser keeps none, the openings of its passages."""
    if len(hits.starts):
        return hits.starts, hits.ends
    starts, ends = spans.cut(index.doc_starts)
    return starts, np.minimum(ends, starts + _OPENING)
