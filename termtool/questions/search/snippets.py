"""Snippets: the few words that best show why a document or a passage matches a query.

The work is done on a page of documents at a time, since a call to numpy for each short document
would cost far more than the document does.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from termtool.base.arrays import Array, blocks, changes, starts_of
from termtool.base.marked import Marked
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.passages import Passages, one_line
from termtool.questions.search.query import FAMILY, Query
from termtool.questions.search.units import hits_within

_WINDOW = 12  # tokens within which query terms count together
_SHOWN = 16  # tokens
_FARTHEST = 120  # tokens from a position, at which even a required match is cut off
_PAGE_TOKENS = 1 << 18


class Snippet(Marked):
    """A row's text, which knows where in the corpus it stands."""

    position: int  # of the token whose line the row gives
    matched: list[int]  # the positions of the marked tokens


def best_snippets(
    query: Query, documents: Array, worth: Array, required: Sequence[Spans]
) -> Iterator[tuple[int, Snippet]]:
    """For each document, the line on which its best window starts, and the text around that.

    Every document must match the query, and `worth` is what each word adds to a window; a relative
    adds less. The matches of each `required` pattern count as one more word, worth more than all.
    """
    lists, words = _hit_lists(query, required), np.arange(len(worth))
    slots = np.concatenate([words, words, len(worth) + np.arange(len(required))])
    worth = np.concatenate([FAMILY * worth, worth, np.full(len(required), worth.sum() + 1)])
    lengths = np.diff(query.index.doc_starts)[documents]
    pages = blocks(starts_of(lengths), _PAGE_TOKENS)
    for first, end in track(pages, "Finding snippets", len(pages)):
        page = np.sort(documents[first:end])  # the file is then read from front to back
        best = _page(query.index, page, lists, slots, worth)
        found = dict(zip(page.tolist(), best, strict=True))
        yield from map(found.__getitem__, documents[first:end].tolist())


def snippets_around(
    query: Query, positions: Array, context: int, required: Sequence[Spans]
) -> Iterator[tuple[int, Snippet]]:
    """The line of each position, and its text with `context` tokens on each side.

    The text goes further where it must, to show the nearest match of each `required` pattern.
    """
    index, lists = query.index, _hit_lists(query, required)
    starts, ends = index.widened(positions, positions + 1, context)
    for matches in required:
        match_starts, match_ends = _nearest(index, matches, positions)
        starts, ends = np.minimum(starts, match_starts), np.maximum(ends, match_ends)
    for first, end in blocks(starts_of(ends - starts), _PAGE_TOKENS):
        page = slice(first, end)
        marks, runs, _ = _distinct_hits(lists, starts[page], ends[page])
        yield from _snippets(index, positions[page], starts[page], ends[page], marks, runs)


def _nearest(index: Index, spans: Spans, positions: Array) -> tuple[Array, Array]:
    """The run that is nearest to each position in its document, which must hold one."""
    starts, ends = spans.cut(index.doc_starts)
    following = np.searchsorted(starts, positions)
    sides = np.array([following - 1, following]).clip(0, len(starts) - 1)  # 2 × positions
    distances = np.maximum(starts[sides] - positions, positions + 1 - ends[sides])
    elsewhere = index.document_of(starts)[sides] != index.document_of(positions)
    runs = np.choose(np.where(elsewhere, np.inf, distances).argmin(axis=0), sides)
    return np.maximum(starts[runs], positions - _FARTHEST), np.minimum(
        ends[runs], positions + _FARTHEST
    )


def _hit_lists(query: Query, required: Sequence[Spans]) -> list[Array]:
    """The hits of each family, then of each word itself, and then of each required pattern."""
    units = [word.family for word in query.words] + [word.itself for word in query.words]
    return [unit.hits for unit in units] + [matches.positions() for matches in required]


def _distinct_hits(lists: list[Array], starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    """As `hits_within`, but a token that is in several lists goes by the last of them."""
    hits, runs, numbers = hits_within(lists, starts, ends)
    is_last = np.roll(changes(hits) | changes(runs), -1)
    return hits[is_last], runs[is_last], numbers[is_last]


def _page(
    index: Index, documents: Array, lists: list[Array], slots: Array, worth: Array
) -> Iterator[tuple[int, Snippet]]:
    """`slots` and `worth` have, for each list of hits, the word it stands for and its worth."""
    doc_starts, doc_ends = index.doc_starts[documents], index.doc_starts[documents + 1]
    hits, rows, numbers = _distinct_hits(lists, doc_starts, doc_ends)
    apart = hits + rows * _WINDOW  # so that no window reaches into the next document

    scores = _window_scores(apart, slots[numbers], worth[numbers])
    highest = np.maximum.reduceat(scores, np.flatnonzero(changes(rows)))
    best = np.flatnonzero(scores == highest[rows])
    best = best[changes(rows[best])]  # the earliest in each document
    first, last = hits[best], hits[np.searchsorted(apart, apart[best] + _WINDOW) - 1]

    starts = np.minimum((first + last + 1 - _SHOWN) // 2, doc_ends - _SHOWN).clip(min=doc_starts)
    ends = np.minimum(starts + _SHOWN, doc_ends)
    shown = (hits >= starts[rows]) & (hits < ends[rows])
    return _snippets(index, first, starts, ends, hits[shown], rows[shown])


def _window_scores(hits: Array, slots: Array, worth: Array) -> Array:
    """For the window that starts at each hit: its distinct terms' worth, then their closeness."""
    weights = np.ceil(worth * 1e6).astype(np.int64)  # whole numbers, so equal sums tie
    order = np.argsort(slots, kind="stable")
    again = slots[order[1:]] == slots[order[:-1]]
    previous = np.full(len(hits), -1)  # the last hit of the same term
    previous[order[1:][again]] = order[:-1][again]
    totals, extents = weights.copy(), np.zeros(len(hits), np.int64)
    for step in range(1, min(_WINDOW, len(hits))):
        distances = hits[step:] - hits[:-step]
        new = np.flatnonzero((distances < _WINDOW) & (previous[step:] < np.arange(len(distances))))
        totals[new] += weights[new + step]
        extents[new] = distances[new]
    return totals * _WINDOW - extents


def _snippets(
    index: Index, positions: Array, starts: Array, ends: Array, marks: Array, runs: Array
) -> Iterator[tuple[int, Snippet]]:
    """The line of each position, and the text of the run of tokens around it."""
    passages = Passages(index)
    texts = _texts(passages, starts, ends, marks, runs)
    matched = np.split(marks, np.searchsorted(runs, np.arange(1, len(starts))))
    for text, position, own in zip(texts, positions.tolist(), matched, strict=True):
        text.position, text.matched = position, own.tolist()
    return zip(passages.lines(positions).tolist(), texts, strict=True)


def _texts(
    passages: Passages, starts: Array, ends: Array, marks: Array, runs: Array
) -> list[Snippet]:
    """Each run of tokens on one line, with the tokens at `marks` marked.

    `runs` says which run each mark is in. The marks go run by run, and ascend in each.
    """
    opens, closes = passages.byte_spans(starts)[0], passages.byte_spans(ends - 1)[1]
    edges = np.column_stack(passages.byte_spans(marks)).astype(np.int64)
    # Two tokens may share their letters, as de and le do in a treebank's du.
    distinct = changes(edges[:, 0]) | changes(runs)
    edges, runs = edges[distinct], runs[distinct]

    # Lay the runs end to end, and cut them into parts wherever a run or a mark starts or ends.
    stored = b"".join(map(passages.raw, opens.tolist(), closes.tolist()))
    run_edges = starts_of(closes - opens)
    edges += (run_edges[:-1] - opens)[runs, None]
    cuts = np.sort(np.append(run_edges, edges))
    parts = _on_one_line(stored, cuts.tolist())

    # The same edges in characters of the tidied text.
    text, offsets = "".join(parts), starts_of(np.array(list(map(len, parts))))
    run_edges, edges = (offsets[np.searchsorted(cuts, each)] for each in (run_edges, edges))
    marked = list(zip(*(edges - run_edges[runs, None]).T.tolist(), strict=True))
    firsts = np.searchsorted(runs, np.arange(len(opens) + 1)).tolist()
    spans = zip(pairwise(run_edges.tolist()), pairwise(firsts), strict=True)
    return [Snippet(text[start:end], marked[low:high]) for (start, end), (low, high) in spans]


def _on_one_line(stored: bytes, cuts: list[int]) -> list[str]:
    """`one_line` of the text between each two cuts, from a single call on all of it."""
    separator = b"\0"
    while separator in stored:
        separator += b"\1"
    joined = separator.join([stored[start:end] for start, end in pairwise(cuts)])
    return one_line(joined.decode("utf-8", "replace")).split(separator.decode())
