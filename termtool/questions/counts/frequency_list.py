"""The frequency list of terms or n-grams, in a whole selection or in what an eraser keeps."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from termtool.base.errors import check_top
from termtool.base.messages import warn
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.linalg.top import highest
from termtool.parallel.runtime import Runtime
from termtool.questions.counts.ngram_counts import NgramCounts, terms_within
from termtool.questions.counts.options import TermListOptions
from termtool.store.scratch import temporary_folder
from termtool.vectors.screening import Screen

if TYPE_CHECKING:
    from termtool.erasers.algebra import Eraser

_PAGE = 1 << 13  # rows that are spelt out together
_FILED_COUNTS = 32  # n-grams with a lower count wait on disk


@dataclass(frozen=True)
class Term:
    term: str
    count: int
    docs: int


def frequent_terms(
    index: Index,
    options: TermListOptions | None = None,
    *,
    top: int = 20,
    no_names: bool = False,
    within: Eraser | str | None = None,
    runtime: Runtime | None = None,
) -> list[Term]:
    """The frequency list, of the whole selection or `within` what an eraser keeps.

    `no_names` drops words that are almost always capitalised.

    >>> frequent_terms(index_text("to be or not to be"), TermListOptions(ngram=2), top=1)
    [Term(term='to be', count=2, docs=1)]
    """
    options, runtime = options or TermListOptions(), runtime or Runtime()
    return list(frequency_list(index, options, top, no_names, within, runtime))


def frequency_list(
    index: Index,
    options: TermListOptions,
    top: int,
    no_names: bool,
    within: Eraser | str | None,
    runtime: Runtime,
) -> Iterator[Term]:
    """The rows one by one, for all the n-grams of a corpus may not fit in memory."""
    check_top(top)
    options.for_list("frequency")
    screen = Screen.of(index, options, no_names=no_names, no_numbers=options.no_numbers)

    spans = None
    if within is not None:
        from termtool.erasers.evaluation import kept

        spans = kept(index, within, options.boundary, options.hits)
    tables: Iterable[NgramCounts]
    if options.ngram > 1:
        tables = _ranked_ngrams(index, spans, options, screen, top, runtime)
    else:
        if spans is None:
            table = NgramCounts.of_terms(index.term_counts[None], index.term_docs[None])
        else:
            table = terms_within(index, spans)
        tables = [_commonest(table.listed(screen, options.min_count or 1, options.min_docs), top)]

    found = False
    for table in tables:
        for first in range(0, table.counts.size, _PAGE):
            page, found = table.take(slice(first, first + _PAGE)), True
            figures = page.counts[0].tolist(), page.docs[0].tolist()
            yield from map(Term, page.labels(index.terms), *figures)
    if not found and options != TermListOptions():
        warn("nothing is left to list; lower --ngram, --min-count or --min-docs, or drop a filter")


def _commonest(table: NgramCounts, top: int) -> NgramCounts:
    return table.take(highest(table.counts[0], top))


def _ranked_ngrams(
    index: Index,
    spans: Spans | None,
    options: TermListOptions,
    screen: Screen,
    top: int,
    runtime: Runtime,
) -> Iterable[NgramCounts]:
    from termtool.questions.counts.ngrams import Ngrams

    if spans is None:
        index.expect_full_scan()
        spans = index.survivors()
    floors = options.min_count or 1, options.min_docs
    ngrams = Ngrams([(index, spans)], options.ngram, options.boundary)
    ngrams.least = max(floors)
    batches = (batch.listed(screen, *floors) for batch in ngrams.counted(runtime))
    if not top:
        return _all_by_count(batches, options.ngram)
    best = _commonest(next(batches), top)
    for batch in batches:
        best = _commonest(NgramCounts.joined([best, batch]), top)
        if best.counts.size == top:  # a rarer n-gram can no longer reach the top
            ngrams.least = int(best.counts[0, -1])
    return [best]


def _all_by_count(batches: Iterable[NgramCounts], n: int) -> Iterator[NgramCounts]:
    """Sort batches that come in term order by falling count, without holding them all.

    Nearly all n-grams are rare. Each low count has a file, in which its n-grams stay in term
    order, so only the few frequent ones need memory and a sort.
    """

    from termtool.store.spool import Spool

    with temporary_folder() as scratch:
        files = {count: Spool(scratch, np.int32) for count in range(1, _FILED_COUNTS)}
        frequent = []
        for batch in batches:
            frequent.append(batch.take(batch.counts[0] >= _FILED_COUNTS))
            for count, file in files.items():
                rare = batch.take(batch.counts[0] == count)
                file.append(np.vstack([rare.terms, rare.counts, rare.docs]).T)
        yield _commonest(NgramCounts.joined(frequent), 0)
        for file in reversed(files.values()):
            for piece in file.drain(_PAGE * (n + 2)):
                yield NgramCounts.of(*np.split(piece.reshape(-1, n + 2).T, [n, n + 1]))
