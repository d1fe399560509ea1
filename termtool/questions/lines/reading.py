"""A document's text, line by line and in paragraphs, with what is marked or erased in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from termtool.base.characters import PARAGRAPH_SEPARATOR
from termtool.base.errors import DataError, plural
from termtool.base.marked import Marked, Ranges
from termtool.index.index import Index
from termtool.index.lookup import find_document
from termtool.index.spans import Spans
from termtool.index.text.passages import Passages
from termtool.questions.columns import field_names, widened_type
from termtool.questions.corpus import Corpus
from termtool.questions.lines.hit_set import Column, HitSet
from termtool.questions.lines.show import Show, is_expression
from termtool.questions.question import Answer
from termtool.tokens.breaks import LINE, PARAGRAPH

_LINE = re.compile(f"[^\n{PARAGRAPH_SEPARATOR}]+")
_NOTHING = Spans.of([], [])


@dataclass(frozen=True)
class TextLine:
    doc: str
    paragraph: int  # from 1
    line: int | None  # in the file; None for a line with no token
    start: int  # in tokens from the start of the document
    end: int
    text: str  # a Marked


@dataclass(frozen=True)
class MarkedLine(TextLine):
    marked: str  # ranges of characters, as in "4-8 20-25"
    erased: str


@dataclass(frozen=True)
class Excerpt:
    """Some paragraphs of one document."""

    doc: str
    fields: Mapping[str, str | None]  # those of --fields, or else the document's or the hit's own
    paragraphs: int  # in the whole document
    lines: Iterable[TextLine]
    hit: str | None = None  # the words of the one hit that it is about


@dataclass(eq=False, repr=False)
class Reading(Answer):
    """Its rows are the lines of its `excerpts`. Read either of the two."""

    excerpts: Iterable[Excerpt] = field(default=(), kw_only=True)


def of_document(question: Show, corpus: Corpus, hits: HitSet | None) -> Reading:
    index = corpus.index.on_layer(question.layer or corpus.index.layer)
    number = find_document(index.documents, question.doc or "")
    text = _Text(index, number)
    marks, erased = _marks(question, corpus, index, text.extent)
    first, end = 0, text.paragraphs
    if question.paragraphs:
        numbers = question.paragraphs.split("-")
        first, end = int(numbers[0]) - 1, int(numbers[-1])
        if first >= text.paragraphs:
            raise DataError(f"{text.doc} has only {plural(text.paragraphs, 'paragraph')}")
    elif question.line is not None:
        first, end = text.paragraphs_of(*text.tokens_on(question.line))
    elif question.at is not None:
        start, stop = text.tokens_at(question.at, question.end or question.at + 1)
        first, end = text.paragraphs_of(start, stop)
        marks |= Spans.of([start], [stop])
    if hits is not None:
        marks |= Spans.covering(hits.starts, hits.ends)
    stretch = _Stretch(text, first - question.context, end + question.context, marks, erased)
    columns = {name: index.field(name) for name in field_names(question.fields) or index.fields}
    fields = _cells(columns, number, every=bool(question.fields))
    return _reading(question, [Excerpt(text.doc, fields, text.paragraphs, stretch.lines())])


def of_hits(question: Show, corpus: Corpus, hits: HitSet) -> Reading:
    """Each hit in its paragraph."""
    index, context = hits.index, question.context
    marks, erased = _marks(question, corpus, index, index.extent())
    marks |= Spans.covering(hits.starts, hits.ends)
    columns = {name: hits.field(name) for name in field_names(question.fields) or hits.columns}

    def excerpts() -> Iterator[Excerpt]:
        places = enumerate(zip(hits.starts.tolist(), hits.ends.tolist(), strict=True))
        for document, own in groupby(places, lambda pair: hits.documents[pair[0]]):
            text, spans = _Text(index, int(document)), dict(own)
            around = [text.paragraphs_of(*span) for span in spans.values()]
            last = max(end for _, end in around)
            stretch = _Stretch(text, around[0][0] - context, last + context, marks, erased)
            for (number, span), (first, end) in zip(spans.items(), around, strict=True):
                fields = _cells(columns, number, every=bool(question.fields))
                lines = stretch.lines(first - context, end + context)
                yield Excerpt(text.doc, fields, text.paragraphs, lines, stretch.words(*span))

    return _reading(question, excerpts())


def _reading(question: Show, excerpts: Iterable[Excerpt]) -> Reading:
    has_marks, names = bool(question.mark or question.from_file), field_names(question.fields)
    row_type = widened_type(MarkedLine if has_marks else TextLine, names)

    def row(excerpt: Excerpt, line: TextLine) -> TextLine:
        text = Marked.joined([line.text])
        ranges = (text.marks, text.erased) if has_marks else ()
        written = (" ".join(f"{start}-{end}" for start, end in each) for each in ranges)
        made: TextLine = row_type(*vars(line).values(), *written, *map(excerpt.fields.get, names))
        return made

    rows = (row(excerpt, line) for excerpt in excerpts for line in excerpt.lines)
    return Reading(row_type, rows, ("doc", "start"), excerpts=excerpts)


def _cells(columns: Mapping[str, Column], number: int, every: bool) -> dict[str, str | None]:
    return {
        name: values[codes[number]] if codes[number] >= 0 else None
        for name, (codes, values) in columns.items()
        if every or codes[number] >= 0
    }


def _marks(question: Show, corpus: Corpus, index: Index, extent: Spans) -> tuple[Spans, Spans]:
    """What --mark highlights, and what it or the eraser that made the index has erased."""
    alive = index.survivors() & extent
    if question.mark is None:
        return _NOTHING, extent - alive
    if is_expression(question.mark, corpus.erasers):
        from termtool.erasers.binding import with_queries
        from termtool.erasers.evaluation import apply, as_eraser

        eraser = with_queries(index, as_eraser(question.mark, corpus.erasers), question)
        return _NOTHING, extent - apply(index, eraser, alive)
    from termtool.patterns.query import bind_pattern

    found = bind_pattern(index, question.mark, question).matches(alive)
    return Spans.covering(found.starts, found.ends), extent - alive


class _Text:
    """Where the paragraphs of one document start. In a text that marks none, each line is one."""

    def __init__(self, index: Index, number: int) -> None:
        self.number, self.doc, self.passages = number, index.documents[number], Passages(index)
        self.origin, self.end = index.doc_starts[number : number + 2].tolist()
        self.extent = Spans.of([self.origin], [self.end])
        flags = index.breaks[self.origin + 1 : self.end]
        later = np.flatnonzero(flags & (PARAGRAPH if (flags & PARAGRAPH).any() else LINE))
        self.starts: list[int] = [self.origin, *(later + self.origin + 1).tolist(), self.end]
        self.paragraphs = len(self.starts) - 1

    def paragraphs_of(self, start: int, end: int) -> tuple[int, int]:
        """The paragraphs that hold these tokens, as a range from 0."""
        return bisect_right(self.starts, start) - 1, bisect_left(self.starts, end)

    def tokens_at(self, start: int, end: int) -> tuple[int, int]:
        if end > self.end - self.origin:
            size = plural(self.end - self.origin, "token")
            raise DataError(f"{self.doc} has only {size}; for a line's number, use --line")
        return self.origin + start, self.origin + end

    def tokens_on(self, line: int) -> tuple[int, int]:
        """The tokens of a line or, if it has none, the one that is next or last."""
        tokens, line_of = range(self.origin, self.end), self.passages.line
        start, end = self.passages.document_span(self.number)
        edges = np.array([start, start + len(self.passages.raw(start, end).rstrip())])
        first, last = self.passages.lines_at(np.full(2, self.number), edges).tolist()
        if tokens:
            first, last = min(first, line_of(tokens[0])), max(last, line_of(tokens[-1]))
        if not tokens or not first <= line <= last:
            raise DataError(
                f"{self.doc} has no text on line {line}; it runs from {first} to {last}"
            )
        start = min(bisect_left(tokens, line, key=line_of), len(tokens) - 1)
        end = max(bisect_right(tokens, line, key=line_of), start + 1)
        return self.origin + start, self.origin + end

    def byte_of(self, paragraph: int) -> int:
        """Where a paragraph's first line starts in the stored text."""
        if not 0 < paragraph < self.paragraphs:
            return self.passages.document_span(self.number)[paragraph > 0]
        starts, ends = self.passages.byte_spans(np.arange(-1, 1) + self.starts[paragraph])
        gap = self.passages.between(int(ends[0]), int(starts[1]))
        return int(starts[1]) - len(re.split(f"[\n{PARAGRAPH_SEPARATOR}]", gap)[-1].encode())


class _Stretch:
    """The paragraphs from `first` up to `end`, which are read together."""

    def __init__(self, text: _Text, first: int, end: int, marks: Spans, erased: Spans) -> None:
        first, end, passages = max(first, 0), min(end, text.paragraphs), text.passages
        self._text, self._first = text, text.starts[first]
        positions, begins = np.arange(self._first, text.starts[end]), text.byte_of(first)
        decoded, in_characters = passages.decoded(begins, text.byte_of(end))
        self._starts, self._ends = in_characters(passages.byte_spans(positions))
        within = Spans.of([self._first], [text.starts[end]])
        ranges = (self._ranges(spans & within) for spans in (marks, erased))
        self._marked = Marked(decoded, *ranges)

        lengths = ((line.start(), len(line[0].rstrip())) for line in _LINE.finditer(decoded))
        self._spans = [(start, start + length) for start, length in lengths if length]
        edges = np.array(self._spans, np.int64).reshape(-1, 2).T
        starts, ends = np.searchsorted(self._starts, edges) + self._first
        # A line that has no token belongs to the paragraph before it.
        paragraphs = np.searchsorted(text.starts[first + 1 : end], ends - 1, "right") + first
        self._paragraphs: list[int] = paragraphs.tolist()
        self._tokens = np.column_stack((starts, ends)) - text.origin
        filled = np.flatnonzero(starts < ends)
        numbers = passages.lines(starts[filled]).tolist()
        self._numbers = dict(zip(filled.tolist(), numbers, strict=True))

    def _ranges(self, spans: Spans) -> Ranges:
        starts = self._starts[spans.starts - self._first]
        ends = self._ends[spans.ends - 1 - self._first]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def words(self, start: int, end: int) -> str:
        text = self._marked[self._starts[start - self._first] : self._ends[end - 1 - self._first]]
        return " ".join(text.split())

    def lines(self, first: int = 0, end: float = np.inf) -> Iterator[TextLine]:
        """The lines of those paragraphs, but for the empty ones."""
        for n in range(bisect_left(self._paragraphs, first), bisect_left(self._paragraphs, end)):
            start, stop = self._tokens[n].tolist()
            text = self._marked.part(*self._spans[n])
            paragraph, line = self._paragraphs[n] + 1, self._numbers.get(n)
            yield TextLine(self._text.doc, paragraph, line, start, stop, text)
