"""How much an eraser keeps: F(E D) = |E D| / |D|, by document, by group or in all, and where."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import starmap

import numpy as np

from termtool.base.arrays import Array
from termtool.erasers.evaluation import share
from termtool.erasers.strips import CELLS, coverage, strips
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.questions.question import Answer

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


def by_document(index: Index, spans: Spans) -> Answer:
    return Answer(DocumentCount, starmap(DocumentCount, _by_document(index, spans)), ("doc",))


def in_total(index: Index, spans: Spans) -> Answer:
    one_group = np.zeros(index.document_count, np.int64)
    return Answer(TotalCount, [TotalCount(*_pooled(index, spans, one_group)[0])])


def by_group(index: Index, spans: Spans, field: str) -> Answer:
    """A row for each value of a metadata field, in natural order: 9 comes before 10."""
    from termtool.index.metadata.groups import grouped  # the other counts do not wait for it

    names, groups = grouped(index, field)
    rows = zip(names, _pooled(index, spans, groups), strict=True)
    return Answer(GroupCount, [GroupCount(name, *row) for name, row in rows], ("group",))


def with_strips(index: Index, spans: Spans) -> Answer:
    """Each document as a strip of cells. On the bars' one scale, the densest is full."""
    documents = np.flatnonzero(index.selected)
    pages = np.split(documents, range(_PAGE, len(documents), _PAGE))
    peak = max(coverage(index, spans, page, CELLS).max(initial=0) for page in pages)
    drawn = (strip for page in pages for strip in strips(coverage(index, spans, page, CELLS), peak))
    rows = zip(_by_document(index, spans), drawn, strict=True)
    return Answer(Dispersion, (Dispersion(*row, strip) for row, strip in rows), ("doc",))


def _figures(index: Index, spans: Spans) -> tuple[Array, Array]:
    """The tokens that are kept of each selected document, and all that it has."""
    counts, lengths = spans.by_document(index.doc_starts), np.diff(index.doc_starts)
    return counts[index.selected], lengths[index.selected]


def _pooled(
    index: Index, spans: Spans, groups: Array
) -> list[tuple[int, int, float | None, int, int]]:
    """For each group: kept, total, fraction, docs and docs_kept."""
    kept, sizes = _figures(index, spans)
    sums = (np.bincount(groups, each) for each in (kept, sizes, None, kept > 0))
    figures = zip(*(each.astype(np.int64).tolist() for each in sums), strict=True)
    return [(n, total, share(n, total), docs, hit) for n, total, docs, hit in figures]


def _by_document(index: Index, spans: Spans) -> Iterator[tuple[str, int, int, float | None]]:
    labels = index.documents.take(np.flatnonzero(index.selected))
    counts, lengths = _figures(index, spans)
    for label, count, total in zip(labels, counts.tolist(), lengths.tolist(), strict=True):
        yield label, count, total, share(count, total)
