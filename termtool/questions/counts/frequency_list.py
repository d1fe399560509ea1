"""The frequency list of terms or n-grams, in a whole selection or in what an eraser keeps."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from termtool.base.messages import note
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.linalg.top import highest
from termtool.parallel.runtime import Runtime
from termtool.questions.corpus import Corpus
from termtool.questions.counts.ngram_counts import NgramCounts, ngram_evidence, terms_within
from termtool.questions.counts.terms import Terms
from termtool.questions.evidence import Evidence
from termtool.questions.question import Answer
from termtool.store.scratch import temporary_folder
from termtool.vectors.screening import Screen

_PAGE = 1 << 13  # rows that are labelled together
_FILED_COUNTS = 32  # n-grams with a lower count wait on disk


@dataclass(frozen=True)
class Term:
    term: str
    count: int
    docs: int


def frequency_list(question: Terms, corpus: Corpus) -> Answer:
    index, spans = question.selection(corpus), None
    screen = Screen.of(index, question, no_names=question.no_names, no_numbers=question.no_numbers)
    if question.within is not None:
        from termtool.erasers.evaluation import as_eraser, kept

        spans = kept(index, as_eraser(question.within, corpus.erasers), question)
    tables: Iterable[NgramCounts]
    if question.ngram > 1 and question.lines:
        tables = [_named_ngrams(question, index, spans, screen)]
    elif question.ngram > 1:
        tables = _ranked_ngrams(question, index, spans, screen, corpus.runtime or Runtime())
    else:
        if spans is None:
            table = NgramCounts.of_terms(index.term_counts[None], index.term_docs[None])
        else:
            table = terms_within(index, spans)
        named = question.chosen_terms(index)
        if named is not None:
            table = table.take(np.isin(table.terms[0], named))
        table = table.listed(screen, question.min_count or 1, question.min_docs)
        tables = [_commonest(table, question.top)]

    def counted(row: Term) -> Evidence:
        return ngram_evidence(index, row.term, question.ngram, question.boundary, spans)

    return Answer(Term, _rows(question, index, tables), ("term",), {"count": counted}, "count")


def _rows(question: Terms, index: Index, tables: Iterable[NgramCounts]) -> Iterator[Term]:
    """One by one, for all the n-grams of a corpus may not fit in memory."""
    found = False
    for table in tables:
        for first in range(0, table.counts.size, _PAGE):
            page, found = table.take(slice(first, first + _PAGE)), True
            figures = page.counts[0].tolist(), page.docs[0].tolist()
            yield from map(Term, page.labels(index.terms), *figures)
    if index.token_count and not found and not question.lines:
        note("nothing is left to list; lower --ngram, --min-count or --min-docs, or drop a filter")


def _commonest(table: NgramCounts, top: int) -> NgramCounts:
    return table.take(highest(table.counts[0], top))


def _named_ngrams(
    question: Terms, index: Index, spans: Spans | None, screen: Screen
) -> NgramCounts:
    """For --lines, which need not wait for all the others to be counted."""
    label, n = question.lines[0], question.ngram
    for written in label, " ".join(index.tokenizer.terms(label)):
        starts = ngram_evidence(index, written, n, question.boundary, spans).starts
        if len(starts):
            break
    terms = index.tokens[np.add.outer(np.arange(n), starts[:1]).ravel()].reshape(n, -1)
    figures = [len(starts)], [len(np.unique(index.document_of(starts)))]
    table = NgramCounts.of(terms, *np.array(figures)[:, None, : terms.shape[1]])
    return table.listed(screen, question.min_count or 1, question.min_docs)


def _ranked_ngrams(
    question: Terms, index: Index, spans: Spans | None, screen: Screen, runtime: Runtime
) -> Iterable[NgramCounts]:
    from termtool.questions.counts.ngrams import Ngrams

    if spans is None:
        spans = index.survivors()
    floors, top = (question.min_count or 1, question.min_docs), question.top
    ngrams = Ngrams([(index, spans)], question.ngram, question.boundary)
    ngrams.least = max(floors)
    batches = (batch.listed(screen, *floors) for batch in ngrams.counted(runtime))
    if not top:
        return _all_by_count(batches, question.ngram)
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
