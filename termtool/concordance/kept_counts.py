"""How much an eraser keeps: F(E D) = |E D| / |D|, by document, by group or in all, and where."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.erasers.algebra import Eraser
from termtool.erasers.evaluation import kept, share
from termtool.erasers.strips import CELLS, coverage, strips
from termtool.index.index import Index
from termtool.index.spans import Spans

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


def count_kept(
    index: Index, eraser: Eraser | str, *, boundary: str = "document"
) -> Iterator[DocumentCount]:
    """A row for each document."""
    return (DocumentCount(*row) for row in _by_document(index, kept(index, eraser, boundary)))


def count_total(index: Index, eraser: Eraser | str, *, boundary: str = "document") -> TotalCount:
    """The documents' tokens, pooled."""
    return TotalCount(
        *_with_share(*_figures(index, kept(index, eraser, boundary)).sum(axis=1).tolist())
    )


def count_by(
    index: Index, eraser: Eraser | str, field: str, *, boundary: str = "document"
) -> list[GroupCount]:
    """A row for each value of a metadata field, in natural order: 9 comes before 10."""
    from termtool.index.groups import grouped, pooled  # the other counts do not wait for it

    names, places = grouped(index, field)
    sums = pooled(_figures(index, kept(index, eraser, boundary)), places).T.tolist()
    return [GroupCount(name, *_with_share(*row)) for name, row in zip(names, sums, strict=True)]


def dispersion(
    index: Index, eraser: Eraser | str, *, width: int = CELLS, boundary: str = "document"
) -> Iterator[Dispersion]:
    """Each document as a strip of `width` cells. On the bars' one scale, the densest is full."""
    spans, documents = kept(index, eraser, boundary), np.flatnonzero(index.selected)
    pages = np.split(documents, range(_PAGE, len(documents), _PAGE))
    peak = max(coverage(index, spans, page, width).max() for page in pages)
    drawn = (strip for page in pages for strip in strips(coverage(index, spans, page, width), peak))
    rows = zip(_by_document(index, spans), drawn, strict=True)
    return (Dispersion(*row, strip) for row, strip in rows)


def _figures(index: Index, spans: Spans) -> Array:
    """4 × the selected documents: kept, total, 1, and whether anything is kept."""
    counts, lengths = spans.by_document(index.doc_starts), np.diff(index.doc_starts)
    return np.array([counts, lengths, np.ones_like(counts), counts > 0])[:, index.selected]


def _with_share(n: int, total: int, docs: int, hit: int) -> tuple[int, int, float | None, int, int]:
    return n, total, share(n, total), docs, hit


def _by_document(index: Index, spans: Spans) -> Iterator[tuple[str, int, int, float | None]]:
    labels = index.documents.take(np.flatnonzero(index.selected))
    for label, count, total in zip(labels, *_figures(index, spans)[:2].tolist(), strict=True):
        yield label, count, total, share(count, total)
