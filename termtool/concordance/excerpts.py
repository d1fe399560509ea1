"""What an eraser keeps, as the source has it: passage by passage, or with blanks for the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from termtool.arrays import Array, ranges
from termtool.concordance.options import KwicOptions
from termtool.erasers.algebra import Eraser
from termtool.erasers.evaluation import kept_and_hits
from termtool.index.index import Index
from termtool.index.passages import PAGE, Passages
from termtool.index.spans import Spans
from termtool.marked import Marked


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


def erase(
    index: Index, eraser: Eraser | str, *, sample: int | None = None, seed: int = 0
) -> Iterator[Passage]:
    """Each run of tokens that the eraser keeps, or a random `sample` of them. Centres are marked.

    >>> [p.text for p in erase(index_text("to be or not to be, that is it"), "E(is,2)")]
    ['be, that is it']
    """
    spans, hits = kept_and_hits(index, eraser)
    starts, ends = spans.cut(index.doc_starts)
    chosen = thinned(len(starts), KwicOptions(sample=sample, seed=seed))
    return _passages(index, starts[chosen], ends[chosen], hits.spans.positions())


def thinned(count: int, options: KwicOptions) -> Array | slice:
    """Which of `count` rows a random sample takes, in their order."""
    sample, seed = options.sample, options.seed
    if sample is None or sample >= count:
        return slice(None)
    return np.sort(np.random.default_rng(seed).choice(count, sample, replace=False))


def _passages(index: Index, starts: Array, ends: Array, centres: Array) -> Iterator[Passage]:
    passages = Passages(index)
    for page in range(0, len(starts), PAGE):
        firsts, lasts = starts[page : page + PAGE], ends[page : page + PAGE] - 1
        before = np.searchsorted(centres, firsts)
        counts = np.searchsorted(centres, lasts, "right") - before
        marks = iter(np.column_stack(passages.byte_spans(centres[ranges(before, counts)])).tolist())
        for place, start, end, count in zip(
            passages.locations(firsts, lasts + 1),
            passages.byte_spans(firsts)[0].tolist(),
            passages.byte_spans(lasts)[1].tolist(),
            counts.tolist(),
            strict=True,
        ):
            inside = [
                (a - start, b - start) for _, (a, b) in zip(range(count), marks, strict=False)
            ]
            yield Passage(*place, _decoded(passages.raw(start, end), inside))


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


def blanks(index: Index, eraser: Eraser | str) -> Iterator[Blanked]:
    """Each document whole, with _ for every character of an erased token."""
    spans, hits = kept_and_hits(index, eraser)
    passages, centres = Passages(index), hits.spans

    def blanked(document: int) -> Blanked:
        whole = Spans.of(index.doc_starts[[document]], index.doc_starts[[document + 1]])
        origin, end = passages.document_span(document)
        data = np.frombuffer(passages.raw(origin, end), np.uint8)
        continuations = np.flatnonzero(data & 0xC0 == 0x80)

        def characters(tokens: Spans) -> Array:
            """2 × tokens: where each starts and ends."""
            offsets = np.array(passages.byte_spans(tokens.positions())) - origin
            return np.asarray(offsets - np.searchsorted(continuations, offsets))

        codes = np.array([passages.between(origin, end)]).view("<u4")
        starts, ends = characters(whole - (whole & spans))
        codes[ranges(starts, ends - starts)] = ord("_")
        text = codes.tobytes().decode("utf-32-le").rstrip()
        marks = list(map(tuple, characters(whole & centres).T.tolist()))
        return Blanked(index.documents[document], Marked(text, marks))

    return map(blanked, np.flatnonzero(index.selected).tolist())
