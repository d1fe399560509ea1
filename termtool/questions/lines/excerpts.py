"""What an eraser keeps, as the source has it: passage by passage, or with blanks for the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from termtool.base.arrays import Array, blocks, ranges
from termtool.base.marked import Marked
from termtool.erasers.algebra import Eraser
from termtool.erasers.evaluation import kept_and_hits
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.passages import PAGE, Passages
from termtool.questions.columns import with_fields
from termtool.questions.lines.options import KwicOptions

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


def erase(
    index: Index,
    eraser: Eraser | str,
    *,
    sample: int | None = None,
    seed: int = 0,
    boundary: str = "document",
    fields: str | Sequence[str] = (),
    hits: str = "all",
) -> Iterator[Passage]:
    """Each run of tokens that the eraser keeps, or a random `sample` of them. Centres are marked.

    >>> [p.text for p in erase(index_text("to be or not to be, that is it"), "E(is,2)")]
    ['be, that is it']
    """
    spans, found = kept_and_hits(index, eraser, boundary, hits)
    starts, ends = spans.cut(index.doc_starts)
    chosen = thinned(len(starts), KwicOptions(sample=sample, seed=seed))
    rows = _passages(index, starts[chosen], ends[chosen], found.spans.positions())
    return with_fields(index, rows, fields)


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
            yield Passage(*place, _decoded(passages.raw(start, end), _once(inside)))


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


def blanks(
    index: Index, eraser: Eraser | str, *, boundary: str = "document", hits: str = "all"
) -> Iterator[Blanked]:
    """Each document whole, with _ for every character of an erased token."""
    spans, found = kept_and_hits(index, eraser, boundary, hits)
    erased, centres = index.extent() - spans, found.spans
    texts = (
        text
        for first, end in blocks(index.doc_starts, _BLOCK_TOKENS)
        if index.selected[first:end].any()
        for text in _blanked(index, first, end, erased, centres)
    )
    return map(Blanked, index.documents.take(np.flatnonzero(index.selected)), texts)


def _blanked(index: Index, first: int, end: int, erased: Spans, centres: Spans) -> Iterator[Marked]:
    """The selected documents from `first` up to `end`, which are blanked as one text."""
    passages, documents = Passages(index), first + np.flatnonzero(index.selected[first:end])
    edges = np.array(list(map(passages.document_span, documents.tolist())))
    origin, whole = int(edges[0, 0]), Spans.of(index.doc_starts[[first]], index.doc_starts[[end]])
    data = passages.raw(origin, int(edges[-1, 1]))
    continuations = np.flatnonzero(np.frombuffer(data, np.uint8) & 0xC0 == 0x80)

    def in_characters(offsets: Array | tuple[Array, Array]) -> Array:
        within = np.asarray(offsets) - origin
        return np.asarray(within - np.searchsorted(continuations, within))

    codes = np.array([data.decode(errors="replace")]).view("<u4")
    starts, ends = in_characters(passages.byte_spans((whole & erased).positions()))
    codes[ranges(starts, ends - starts)] = ord("_")
    text, edges = codes.tobytes().decode("utf-32-le"), in_characters(edges)

    marked = (whole & centres).positions()
    owners = np.searchsorted(documents, index.document_of(marked))
    offsets = in_characters(passages.byte_spans(marked)) - edges[owners, 0]
    marks = list(zip(*offsets.tolist(), strict=True))
    firsts = np.searchsorted(owners, np.arange(len(documents) + 1)).tolist()
    for (start, stop), (a, b) in zip(edges.tolist(), pairwise(firsts), strict=True):
        yield Marked(text[start:stop].rstrip(), _once(marks[a:b]))
