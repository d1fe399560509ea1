"""How much an eraser keeps: F(E D) = |E D| / |D|, by document, by group or in all, and where."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from termtool.arrays import Array
from termtool.erasers.algebra import Eraser
from termtool.erasers.measure import kept, share
from termtool.erasers.spans import Spans
from termtool.index.index import Index

CELLS = 40  # in a strip
_BARS = np.array(list("·▁▂▃▄▅▆▇█"))
_PAGE = 10_000  # documents whose strips are drawn together


@dataclass(frozen=True)
class DocumentCount:
    doc: str
    kept: int  # tokens
    total: int  # as the source has them, even in an erased index
    fraction: float | None


@dataclass(frozen=True)
class TotalCount:
    kept: int
    total: int
    fraction: float | None
    docs: int
    docs_kept: int  # those in which anything is kept


@dataclass(frozen=True)
class GroupCount:
    group: str | None  # the field's value; None gathers the documents that have none
    kept: int
    total: int
    fraction: float | None
    docs: int
    docs_kept: int


@dataclass(frozen=True)
class Dispersion(DocumentCount):
    strip: str


def count_kept(index: Index, eraser: Eraser | str) -> Iterator[DocumentCount]:
    """A row for each document."""
    return (DocumentCount(*row) for row in _by_document(index, kept(index, eraser)))


def count_total(index: Index, eraser: Eraser | str) -> TotalCount:
    """The documents' tokens, pooled."""
    return TotalCount(*_pooled(*_figures(index, kept(index, eraser)).sum(axis=1).tolist()))


def count_by(index: Index, eraser: Eraser | str, field: str) -> list[GroupCount]:
    """A row for each value of a metadata field, in natural order: 9 comes before 10."""
    codes, values = index.field(field)
    sums = np.zeros((len(values) + 1, 4), np.int64)  # the last is for code -1
    np.add.at(sums, codes[index.selected], _figures(index, kept(index, eraser)).T)
    order = sorted(range(len(values)), key=lambda code: (_natural(values[code]), values[code]))
    names = [*values, None]
    return [GroupCount(names[n], *_pooled(*sums[n].tolist())) for n in [*order, -1] if sums[n, 2]]


def dispersion(index: Index, eraser: Eraser | str, *, width: int = CELLS) -> Iterator[Dispersion]:
    """Each document as a strip of `width` cells. On the bars' one scale, the densest is full."""
    spans, documents = kept(index, eraser), np.flatnonzero(index.selected)
    pages = np.split(documents, range(_PAGE, len(documents), _PAGE))

    def of_page(page: Array) -> Array:
        origins = index.doc_starts[page, None]
        starts, ends = cells(index.doc_starts[page + 1, None] - origins, width)
        counts = spans.before(origins + ends) - spans.before(origins + starts)
        return np.asarray(counts / np.maximum(ends - starts, 1))

    peak = max(of_page(page).max() for page in pages)
    drawn = (strip for page in pages for strip in strips(of_page(page), peak))
    rows = zip(_by_document(index, spans), drawn, strict=True)
    return (Dispersion(*row, strip) for row, strip in rows)


def cells(length: Array | int, width: int = CELLS) -> tuple[Array, Array]:
    """Where a strip's cells start and end. In a short text, a token takes several cells."""
    edges = np.arange(width + 1) * length // width
    return edges[..., :-1], np.minimum(np.maximum(edges[..., 1:], edges[..., :-1] + 1), length)


def strips(densities: Array, peak: float) -> list[str]:
    """Rows × cells as bars. Only a cell with nothing kept gets the dot."""
    heights = np.ceil(densities / (peak or 1) * (len(_BARS) - 1)).astype(int)
    drawn: list[str] = _BARS[heights].view(f"U{heights.shape[-1]}").ravel().tolist()
    return drawn


def _figures(index: Index, spans: Spans) -> Array:
    """4 × the selected documents: kept, total, 1, and whether anything is kept."""
    counts, lengths = spans.by_document(index.doc_starts), np.diff(index.doc_starts)
    return np.array([counts, lengths, np.ones_like(counts), counts > 0])[:, index.selected]


def _pooled(count: int, total: int, docs: int, hit: int) -> tuple[int, int, float | None, int, int]:
    return count, total, share(count, total), docs, hit


def _by_document(index: Index, spans: Spans) -> Iterator[tuple[str, int, int, float | None]]:
    labels = index.documents.take(np.flatnonzero(index.selected))
    for label, count, total in zip(labels, *_figures(index, spans)[:2].tolist(), strict=True):
        yield label, count, total, share(count, total)


def _natural(value: str) -> Sequence[str | tuple[int, str]]:
    parts = re.split(r"0*([0-9]+)", value.casefold())
    return [(len(part), part) if place % 2 else part for place, part in enumerate(parts)]
