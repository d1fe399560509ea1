"""The passage of a document that best shows why it matches a query."""

import numpy as np

from termtool.arrays import Array
from termtool.index.passages import Passages
from termtool.marked import Marked
from termtool.retrieval.query import Query

_WINDOW = 12  # tokens within which query terms count together
_SHOWN = 16  # tokens


def best_passage(passages: Passages, query: Query, document: int) -> tuple[int, Marked]:
    """The line on which the best window starts, and its text with the query's words marked."""
    slots, origin = query.slots_in(document), int(query.index.doc_starts[document])
    hits = np.flatnonzero(slots >= 0)
    first = int(hits[np.argmax(_window_weights(hits, slots[hits], query.bm25_idf))])
    last = int(hits[np.searchsorted(hits, first + _WINDOW) - 1])
    start = max(min((first + last + 1 - _SHOWN) // 2, len(slots) - _SHOWN), 0)
    end = min(start + _SHOWN, len(slots))
    marks = origin + start + np.flatnonzero(slots[start:end] >= 0)
    text = passages.text(origin + start, origin + end, marks.tolist(), flat=True)
    return passages.line(origin + first), text


def _window_weights(hits: Array, slots: Array, idf: Array) -> Array:
    """For the window that starts at each hit: its distinct terms' idf, then their closeness."""
    weights = np.ceil(idf * 1e6).astype(np.int64)[slots]  # whole numbers, so equal sums tie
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
