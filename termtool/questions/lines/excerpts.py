"""What an eraser keeps, as the source has it: passage by passage, or with blanks for the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from termtool.base.arrays import Array, blocks, ranges
from termtool.base.marked import Marked
from termtool.erasers.algebra import Eraser
from termtool.erasers.evaluation import kept_and_hits
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.passages import PAGE, Passages
from termtool.questions.lines.concordance import thinned
from termtool.questions.lines.options import KwicOptions
from termtool.questions.question import Answer

_BLOCK_TOKENS = 1 << 16  # of the documents that are blanked together


@dataclass(frozen=True)
class Passage:
    doc: str
    file: str
    line: int
    start: int  # in tokens from the start of the document
    end: int  # exclusive
    text: str


@dataclass(frozen=True)
class Blanked:
    doc: str
    text: str


def passages(index: Index, bound: Eraser, options: KwicOptions) -> Answer:
    """Each run of tokens that the eraser keeps, or a random sample of them. Centres are marked."""
    spans, found = kept_and_hits(index, bound)
    starts, ends = spans.cut(index.doc_starts)
    chosen = thinned(len(starts), options)
    rows = _passages(index, starts[chosen], ends[chosen], found.spans.positions())
    return Answer(Passage, rows, ("doc", "start", "end"))


def _passages(index: Index, starts: Array, ends: Array, centres: Array) -> Iterator[Passage]:
    stored = Passages(index)
    for page in range(0, len(starts), PAGE):
        firsts, lasts = starts[page : page + PAGE], ends[page : page + PAGE] - 1
        before = np.searchsorted(centres, firsts)
        counts = np.searchsorted(centres, lasts, "right") - before
        marks = iter(np.column_stack(stored.byte_spans(centres[ranges(before, counts)])).tolist())
        opens, places = stored.byte_spans(firsts)[0], stored.locations(firsts, lasts + 1)
        texts = stored.raws(opens, stored.byte_spans(lasts)[1])
        for place, data, start, count in zip(places, texts, opens.tolist(), counts, strict=True):
            inside = [(a - start, b - start) for a, b in islice(marks, count)]
            yield Passage(*place, _decoded(data, _once(inside)))


def _once(marks: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Two tokens can share their letters, as de and le do in the French du."""
    return list(dict.fromkeys(marks))


def _decoded(data: bytes, marks: list[tuple[int, int]]) -> Marked:
    """The text, with its marks turned from bytes into characters."""
    if data.isascii() or not marks:
        return Marked(data.decode(errors="replace"), marks)
    found, read, length = [], 0, 0
    for start, end in marks:
        first = length + len(data[read:start].decode(errors="replace"))
        read, length = end, first + len(data[start:end].decode(errors="replace"))
        found.append((first, length))
    return Marked(data.decode(errors="replace"), found)


def blanked(index: Index, bound: Eraser) -> Answer:
    """Each document whole, with _ for every character of an erased token."""
    spans, found = kept_and_hits(index, bound)
    erased, centres = index.extent() - spans, found.spans
    texts = (
        text
        for first, end in blocks(index.doc_starts, _BLOCK_TOKENS)
        if index.selected[first:end].any()
        for text in _blanked(index, first, end, erased, centres)
    )
    labels = index.documents.take(np.flatnonzero(index.selected))
    return Answer(Blanked, map(Blanked, labels, texts), ("doc",))


def _blanked(index: Index, first: int, end: int, erased: Spans, centres: Spans) -> Iterator[Marked]:
    """The selected documents from `first` up to `end`, which are blanked as one text."""
    stored, documents = Passages(index), first + np.flatnonzero(index.selected[first:end])
    edges = np.array(list(map(stored.document_span, documents.tolist())))
    whole = Spans.of(index.doc_starts[[first]], index.doc_starts[[end]])
    text, in_characters = stored.decoded(int(edges[0, 0]), int(edges[-1, 1]))
    codes = np.array([text]).view("<u4")
    starts, ends = in_characters(stored.byte_spans((whole & erased).positions()))
    codes[ranges(starts, ends - starts)] = ord("_")
    text, edges = codes.tobytes().decode("utf-32-le"), in_characters(edges)

    marked = (whole & centres).positions()
    owners = np.searchsorted(documents, index.document_of(marked))
    offsets = in_characters(stored.byte_spans(marked)) - edges[owners, 0]
    marks = list(zip(*offsets.tolist(), strict=True))
    firsts = np.searchsorted(owners, np.arange(len(documents) + 1)).tolist()
    for (start, stop), (a, b) in zip(edges.tolist(), pairwise(firsts), strict=True):
        yield Marked(text[start:stop].rstrip(), _once(marks[a:b]))
