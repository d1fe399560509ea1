"""The words, patterns and erasers that have a section each: their hits, spread and lines."""

from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError
from termtool.base.messages import listener
from termtool.erasers.algebra import has_centres
from termtool.erasers.evaluation import as_eraser, kept
from termtool.erasers.strips import coverage
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.linalg.top import top_k
from termtool.patterns.reading import parse_pattern
from termtool.patterns.syntax import Pattern, Quotation, Target
from termtool.questions.corpus import Corpus
from termtool.questions.lines.concordance import Concordance, thinned
from termtool.questions.lines.erase import Erase
from termtool.questions.lines.hit_set import HitSet
from termtool.questions.lines.kwic import Kwic
from termtool.questions.lines.options import KwicOptions
from termtool.questions.question import ask
from termtool.report.options import ReportOptions
from termtool.report.quotes import Quote, quotes
from termtool.stats.intervals import wilson_interval

_STRIPS = 15
_BINS = 160
_OPENING = 5  # tokens
_LINES = KwicOptions(sample=20)


@dataclass(frozen=True)
class Topic:
    kind: str  # Word, Pattern or Eraser
    name: str
    text: str  # as a question takes it
    hits: HitSet
    spans: Spans  # the first token of each hit, or all that the eraser keeps
    counts: Array  # in every document: of the hits, or of the tokens kept
    word: str | None = None  # as it was typed, if it stands for one term
    is_marked: bool = False  # whether the pattern has a slot with @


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
            spans, hits = kept(index, eraser, options), HitSet(index, *np.zeros((2, 0), np.int64))
            if has_centres(eraser):
                hits = _hits(index, Erase(expression=text, kwic=True, **options.matching), options)
            name = f"{text}, or {eraser}" if text.strip() in options.names else text
            counts = spans.by_document(index.doc_starts)
            topics[eraser] = Topic("Eraser", name, text, hits, spans, counts)
    return list(topics.values())


def _hits(index: Index, question: Kwic | Erase, options: ReportOptions) -> HitSet:
    lines = ask(question, Corpus.of(index, options.names), listener.get()).rows
    assert isinstance(lines, Concordance)
    return lines.hits


def _of_pattern(index: Index, text: str, options: ReportOptions) -> Topic:
    try:
        pattern = parse_pattern(text)
    except UsageError:
        if len(index.tokenizer.terms(text)) != 1:
            raise
        pattern = Pattern((Quotation(text),))  # under the index's rule, such as :), it is a word
        text = str(pattern)
    word = _lone_word(index, pattern)
    term = index.find_term(word) if word else None  # a word that is absent is refused
    hits = _hits(index, Kwic(pattern=text, **options.matching), options)
    starts, counts = np.unique(hits.starts), np.bincount(hits.documents, None, len(index.selected))
    spans = Spans.of(starts, starts + 1)
    # C++ is spelt with one term, but is not all of that term's uses.
    if word and term is not None and len(hits) == index.term_counts[term]:
        label = index.terms[term]
        name = label if label.casefold() == word.strip().casefold() else f"{word} ({label})"
        return Topic("Word", name, text, hits, spans, counts, word)
    is_marked = isinstance(pattern, Pattern) and Target in map(type, pattern.items)
    return Topic("Pattern", text, text, hits, spans, counts, is_marked=is_marked)


def _lone_word(index: Index, pattern: str | Pattern) -> str | None:
    """The pattern's text, if that is one token with no wildcard."""
    match pattern:
        case str(word) | Pattern(items=(Quotation(word),)):
            return word if "*" not in word and len(index.tokenizer.terms(word)) == 1 else None
    return None


def strips_of(index: Index, topic: Topic) -> list[DocumentStrip]:
    """The documents whose rates are surely the highest, where the tokens lie, and a line of each.

    They are ranked by the lower end of the rate's interval, or a tiny text with one hit would lead.
    """
    lengths = np.maximum(index.doc_lengths, 1)
    rates = topic.counts / lengths
    surely = wilson_interval(rates, lengths, 1.96)[0]
    best = np.array(top_k(index.documents, surely, _STRIPS), np.int64)
    shares = coverage(index, topic.spans, best, _BINS)
    return [
        DocumentStrip(
            index.documents[n],
            int(topic.counts[n]),
            float(rates[n] * 1e6),
            [(cell, share) for cell, share in enumerate(strip) if share],
            _middle_line(index, topic, n),
        )
        for n, strip in zip(best.tolist(), (shares / shares.max()).tolist(), strict=True)
    ]


def _middle_line(index: Index, topic: Topic, document: int) -> Quote:
    """Not the first, which is often a heading."""
    bounds = index.doc_starts[document : document + 2]
    own = topic.hits.take(topic.hits.documents == document)
    starts, ends = _quotable(own, topic.spans & Spans.of(bounds[:1], bounds[1:]))
    middle = [len(starts) // 2]
    return quotes(index, starts[middle], ends[middle])[0]


def lines_of(index: Index, topic: Topic) -> list[Quote]:
    starts, ends = _quotable(topic.hits, topic.spans)
    chosen = thinned(len(starts), _LINES)
    return quotes(index, starts[chosen], ends[chosen])


def _quotable(hits: HitSet, spans: Spans) -> tuple[Array, Array]:
    """The hits or, where an eraser keeps none, the openings of its passages."""
    if len(hits):
        return hits.starts, hits.ends
    starts, ends = spans.cut(hits.index.doc_starts)
    return starts, np.minimum(ends, starts + _OPENING)
