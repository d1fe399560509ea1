"""The words and erasers that have a section each: their spread, collocates and lines."""

from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.concordance.excerpts import thinned
from termtool.concordance.kwic import KwicLine, kwic
from termtool.concordance.options import KwicOptions
from termtool.erasers.algebra import E, Eraser, has_centres
from termtool.erasers.evaluation import as_eraser, kept
from termtool.erasers.strips import coverage
from termtool.index.index import Index
from termtool.index.passages import Passages
from termtool.index.spans import Spans
from termtool.lexicon.collocation import Collocate, collocates_in
from termtool.lexicon.options import TermListOptions
from termtool.linalg.top import top_k
from termtool.patterns.syntax import Pattern, Quotation
from termtool.report.options import ReportOptions

WINDOW = 5  # tokens on each side of a word, in which its collocates stand
LEAST_TOGETHER = 3  # times that a collocate must stand there
_COLLOCATES = 15
_STRIPS = 15
_BINS = 160
_LINES = KwicOptions(context=8, sample=20)
_OPENING_TOKENS = 16  # of a run that has no centre


@dataclass(frozen=True)
class Topic:
    name: str
    word: str | None  # as it was typed; None for an eraser
    eraser: Eraser  # for a word, its windows
    spans: Spans  # the word's own tokens, or what the eraser keeps


@dataclass(frozen=True)
class DocumentStrip:
    doc: str
    count: int
    per_million: float
    cells: list[tuple[int, float]]  # the bins that hold any, each with its share of the densest


def topics_of(index: Index, options: ReportOptions) -> list[Topic]:
    """Each once, however it was spelt. A mistake is refused before any matrix is built."""
    topics: dict[int | Eraser, Topic] = {}
    for word in options.word:
        number = index.find_term(word)
        term, found = index.terms[number], index.postings(number)
        name = term if term.casefold() == word.strip().casefold() else f"{word} ({term})"
        windows = E(Pattern((Quotation(word),)), WINDOW)
        topics.setdefault(number, Topic(name, word, windows, Spans.of(found, found + 1)))
    for text in options.eraser:
        if (eraser := as_eraser(text, options.names)) not in topics:
            topics[eraser] = Topic(text, None, eraser, kept(index, eraser))
    return list(topics.values())


def strips_of(index: Index, spans: Spans) -> list[DocumentStrip]:
    """The documents with the highest rates, and where in each the tokens lie."""
    counts = spans.by_document(index.doc_starts)
    rates: Array = counts * 1e6 / np.maximum(index.doc_lengths, 1)
    best = top_k(index.documents, rates, _STRIPS)
    shares = coverage(index, spans, np.array(best, np.int64), _BINS)
    return [
        DocumentStrip(
            index.documents[n],
            int(counts[n]),
            float(rates[n]),
            [(cell, share) for cell, share in enumerate(strip) if share],
        )
        for n, strip in zip(best, (shares / shares.max()).tolist(), strict=True)
    ]


def collocates_of(index: Index, topic: Topic, language: str | None) -> list[Collocate]:
    """By logDice, without the function words of the language."""
    if not has_centres(topic.eraser):
        return []
    options = TermListOptions(min_count=LEAST_TOGETHER, stop_list=[language] if language else [])
    return collocates_in(index, topic.eraser, options, top=_COLLOCATES)


def lines_of(index: Index, topic: Topic) -> list[KwicLine]:
    """A sample of the hits or, if the eraser keeps none, of the openings of its runs."""
    if has_centres(topic.eraser) and (lines := list(kwic(index, topic.eraser, _LINES))):
        return lines
    starts, ends = topic.spans.cut(index.doc_starts)
    chosen = thinned(len(starts), _LINES)
    starts, ends = starts[chosen], np.minimum(ends[chosen], starts[chosen] + _OPENING_TOKENS)
    openings = Passages(index).in_context(starts, ends, starts, ends)
    return [KwicLine(*location, "", "", str(text)) for location, _, text, _ in openings]
