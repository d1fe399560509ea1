"""What the page shows of one word or eraser: its company, its spread and a few of its lines."""

from dataclasses import dataclass

import numpy as np

from termtool.arrays import Array
from termtool.erasers.strips import coverage
from termtool.errors import DataError, warn
from termtool.index.index import Index
from termtool.index.passages import Passages
from termtool.index.spans import Spans
from termtool.linalg.top import top_k
from termtool.marked import Marked
from termtool.vectors.model import Matrix
from termtool.vectors.neighbours.similar import similar_words
from termtool.weights import log_likelihoods

_MAPPED = 20  # words
_STRIPS = 25
_BINS = 160
_QUOTES = 3
_QUOTED_TOKENS = 30


@dataclass(frozen=True)
class Company:
    """Words with a score each, and the cosines between their PPMI vectors."""

    terms: list[str]
    scores: list[float]
    cosines: Array


@dataclass(frozen=True)
class Spread:
    """Where some positions lie, in the documents that hold most of them."""

    tokens: int
    docs: int
    labels: list[str]
    counts: list[int]
    strips: Array  # documents × bins: the fraction of each bin that is kept
    quotes: list[Marked]


def neighbours(ppmi: Matrix, word: str) -> Company | None:
    """The word itself, then the nearest."""
    try:
        rows = list(similar_words(ppmi, word, top=_MAPPED))
    except DataError as error:
        warn(f"there is no map of {word}: {error}")
        return None
    scores = {row.term: row.score for row in rows}
    return _company(ppmi, {rows[0].query: 1.0, **scores}) if rows else None


def kept_keywords(index: Index, ppmi: Matrix, spans: Spans) -> Company | None:
    """The words that are more frequent in these spans than outside, by log-likelihood."""
    inside = np.bincount(index.tokens[spans.positions()], minlength=len(index.terms))
    terms = np.flatnonzero(index.term_counts)
    observed = np.stack([inside, index.term_counts - inside])[:, terms]
    if not observed.any(axis=1).all():
        return None
    scores, side = log_likelihoods(observed)
    chosen: dict[str, float] = {}
    for n in top_k(index.terms, scores * (side == 0), 0, terms):
        row = ppmi.terms.find(term := index.terms[terms[n]])
        if row is not None and ppmi.words.norms[row]:
            chosen[term] = float(scores[n])
            if len(chosen) == _MAPPED:
                break
    return _company(ppmi, chosen) if chosen else None


def _company(ppmi: Matrix, scores: dict[str, float]) -> Company:
    rows = np.array([ppmi.terms.find(term) for term in scores])
    vectors, norms = ppmi.cells().take(rows).to_scipy(), ppmi.words.norms[rows]
    cosines = (vectors @ vectors.T).toarray() / np.outer(norms, norms)
    return Company(list(scores), list(scores.values()), cosines)


def spread_of(index: Index, spans: Spans) -> Spread:
    counts = spans.by_document(index.doc_starts)
    best = np.array(top_k(index.documents, counts, _STRIPS), np.int64)
    return Spread(
        spans.size,
        int(np.count_nonzero(counts)),
        [index.documents[n] for n in best.tolist()],
        counts[best].tolist(),
        coverage(index, spans, best, _BINS),
        [_quote(index, spans, document) for document in best[:_QUOTES].tolist()],
    )


def _quote(index: Index, spans: Spans, document: int) -> Marked:
    """The middle run of a document, which is less likely than the first to be its title."""
    starts, ends = spans.cut(index.doc_starts[document : document + 2])
    start, end = int(starts[len(starts) // 2]), int(ends[len(ends) // 2])
    source, marks = Passages(index), range(start, min(end, start + _QUOTED_TOKENS))
    place = f"{index.documents[document]}:{source.line(start)}: "
    return Marked.joined([place, source.snippet(marks)])
