"""The span: the tokens among which collocates are counted.

It is the hits' windows, less the hits' own tokens, or else the marked slot of each hit. A token
counts once, even if it lies in the windows of two hits. No window leaves its document, so a large
corpus is counted some documents at a time.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, blocks
from termtool.base.errors import UsageError
from termtool.erasers.hits import Hits
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.units import windows
from termtool.patterns.options import MatchOptions
from termtool.patterns.query import BoundPattern, bind_pattern
from termtool.questions.collocates.collocates import Collocates
from termtool.questions.corpus import Corpus
from termtool.questions.counts.ngram_counts import ngram_evidence, terms_within
from termtool.questions.evidence import Evidence

BATCH = 1 << 26  # tokens of the documents that are searched together; fewer are slower if compact
HELD = 1 << 20  # hits that are kept for the evidence; any others are found again
_PIECE = 1 << 18  # tokens that --only tests together
_FURTHEST_SHOWN = 50  # tokens by which a collocate's line reaches towards its hit


class _Part(NamedTuple):
    """A span in one batch of documents."""

    tokens: Spans
    hits: Hits  # each with the window in which its collocates stand


_Batch = Callable[[], list[_Part]]  # finds a part for each side


class SpanCounts:
    """What one span holds, or each of two. Every array has a row for each such *side*."""

    def __init__(self, question: Collocates, corpus: Corpus) -> None:
        index, self._batches = _batches(question, corpus)
        self.index, sides = index, max(len(question.patterns), 1)
        self.counts, self.docs = np.zeros((2, sides, len(index.terms)), np.int64)
        self.hits = np.zeros(sides, np.int64)
        # For each term: its tokens in the spans that pass --only, less those that fail.
        self.lead = np.zeros(len(index.terms), np.int64)
        self._reach = 0
        test = None if question.only is None else bind_pattern(index, question.only)
        for number, batch in enumerate(self._batches):
            parts = batch()
            for side, part in enumerate(parts):
                self._count(side, part)
            if test:
                tokens = Spans.union(part.tokens for part in parts)
                for piece in tokens.pieces(_PIECE) if tokens.size else [tokens]:
                    places = piece.positions()
                    np.add.at(self.lead, index.tokens[places], np.where(test.passes(places), 1, -1))
            if self.hits.sum() <= HELD:
                self._batches[number] = parts.copy
        self.sizes: list[int] = self.counts.sum(axis=1).tolist()

    def _count(self, side: int, part: _Part) -> None:
        table, hits = terms_within(self.index, part.tokens), part.hits
        self.counts[side, table.terms[0]] += table.counts[0]
        self.docs[side, table.terms[0]] += table.docs[0]
        self.hits[side] += len(hits.starts)
        for widths in hits.starts - hits.window_starts, hits.window_ends - hits.ends:
            self._reach = max(self._reach, min(int(widths.max(initial=0)), _FURTHEST_SHOWN))

    def evidence(self, side: int, term: str) -> Evidence:
        """A term's tokens in the span."""
        everywhere = ngram_evidence(self.index, term)
        uses, found, pairs = Spans.of(everywhere.starts, everywhere.ends), [], []
        for batch in self._batches:
            part = batch()[side]
            found.append((uses & part.tokens).positions())
            pairs.append(_pairs(found[-1], part.hits))
        tokens = np.concatenate(found)

        def typical() -> list[int]:
            """A token that is in no hit's window is cited alone."""
            paired = np.hstack(pairs)
            return typical_use(*paired) if paired.size else [int(tokens[0])]

        return Evidence(self.index, tokens, tokens + 1, typical, self._reach)


def typical_use(tokens: Array, starts: Array, ends: Array) -> list[int]:
    """The positions of a collocate and its hit, where they first stand as they most often do.

    If "of" comes straight after "freedom" more often than at any other distance, this is the
    first "freedom of".
    """
    offsets = np.where(tokens < starts, tokens - starts, tokens - ends + 1)
    distinct, firsts, counts = np.unique(offsets, return_index=True, return_counts=True)
    pair = firsts[np.lexsort((np.abs(distinct), -counts))[0]]
    return [int(tokens[pair]), *range(starts[pair], ends[pair])]


def _pairs(tokens: Array, hits: Hits) -> Array:
    """Each token with the start and end of the hit before it, and after, if its window holds it."""
    following = np.searchsorted(hits.starts, tokens, "right")
    near, tokens = np.append(following - 1, following), np.tile(tokens, 2)
    real = (near >= 0) & (near < len(hits.starts))
    hits, tokens = hits.take(near[real]), tokens[real]
    held = (hits.window_starts <= tokens) & (tokens < hits.window_ends)
    return np.stack([tokens, hits.starts, hits.ends])[:, held]


def _batches(question: Collocates, corpus: Corpus) -> tuple[Index, list[_Batch]]:
    if question.from_file is not None:
        coded = question.hit_set(corpus)
        index, boundary = coded.index, question.boundary or question.window_boundary
        around = windows(index, coded.starts, coded.ends, *question.widths, boundary)
        hits = Hits(coded.starts, coded.ends, *around)
        return index, [lambda: [_in_windows(hits, index.survivors())]]
    index = question.selection(corpus)
    if question.within is not None:
        from termtool.erasers.evaluation import kept_and_hits  # a pattern needs neither
        from termtool.erasers.parser import parse

        # The eraser keeps what it does in `erase`, so its windows may cross sentences.
        rules = MatchOptions(boundary=question.boundary, hits=question.hits)
        kept, hits = kept_and_hits(index, parse(question.within, corpus.erasers), rules)
        return index, [lambda: [_Part(kept - hits.spans, hits)]]
    queries = [bind_pattern(index, pattern, question) for pattern in question.patterns]
    edges, alive = index.doc_starts, index.survivors()
    extents = (Spans.of(edges[[first]], edges[[end]]) for first, end in blocks(edges, BATCH))
    return index, [partial(_of_patterns, question, queries, alive & each) for each in extents]


def _of_patterns(question: Collocates, queries: list[BoundPattern], alive: Spans) -> list[_Part]:
    parts = []
    for query in queries:
        if query.is_marked and question.span is not None:
            raise UsageError(
                f"--span does not go with {query.text}, whose marked slot is the span; "
                "drop the option or the @"
            )
        found = query.matches(alive)
        if query.is_marked:
            hits = Hits(found.starts, found.ends, *found.marked)
            parts.append(_Part(Spans.covering(*found.marked), hits))
        else:
            parts.append(_in_windows(Hits.around(query, found, *question.widths), alive))
    if len(parts) == 1:
        return parts
    # Neither span holds a token of either node, or "liberty" would lead the words that set
    # "freedom" apart from it. A marked slot is no part of a node.
    nodes = Spans.union(part.hits.spans - part.tokens for part in parts)
    return [_Part(part.tokens - nodes, part.hits) for part in parts]


def _in_windows(hits: Hits, alive: Spans) -> _Part:
    around = Spans.covering(hits.window_starts, hits.window_ends)
    return _Part((around & alive) - hits.spans, hits)
