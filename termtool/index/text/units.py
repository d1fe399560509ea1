"""The units that no match, window or n-gram crosses.

They are documents, paragraphs, lines or sentences, which the index has flagged, or with the
boundary `punctuation` the parts of a sentence that have only white space between their tokens.
"""

from weakref import WeakKeyDictionary

import numpy as np

from termtool.base.arrays import Array
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.spellings import texts_before
from termtool.store.archive import Archive
from termtool.tokens.breaks import FLAGS

PUNCTUATION = "punctuation"
_BLOCK = 1 << 18  # positions that are tested together
_JUMP_COST = 16  # to test a position far from the last takes as long as to test so many in a row

# To list the units reads something for every token, so it is done once for each open file.
_UNIT_STARTS: WeakKeyDictionary[Archive, dict[str, Array]] = WeakKeyDictionary()


def opens_unit(index: Index, boundary: str, positions: Array | slice = slice(None)) -> Array:
    """Which of these positions are the first of a unit. A document's first always is."""
    flag = FLAGS["sentence" if boundary == PUNCTUATION else boundary]
    opens: Array = index.breaks[positions] & flag != 0
    if boundary == PUNCTUATION:
        first = positions.indices(len(index.breaks))[0] if isinstance(positions, slice) else 0
        for start in range(0, len(opens), _BLOCK):
            block = slice(start, min(start + _BLOCK, len(opens)))
            if isinstance(positions, slice):
                opens[block] |= _follows_mark(index, first + np.arange(block.start, block.stop))
            else:
                opens[block] |= _follows_mark(index, positions[block].astype(np.int64))
    return opens


def _follows_mark(index: Index, positions: Array) -> Array:
    """Which of these tokens have anything but white space between them and the token before."""
    texts, which = texts_before(index, positions)
    return np.array([bool(text.strip()) for text in texts])[which]


def unit_starts(index: Index, boundary: str) -> Array:
    """Where each unit of the whole corpus starts, and then where the last one ends."""
    if boundary == "document":
        return index.doc_starts
    known = _UNIT_STARTS.setdefault(index.archive, {})
    if boundary not in known:
        everything = Spans.of([0], index.doc_starts[-1:])
        known[boundary] = np.append(_starts_among(index, boundary, everything), everything.size)
    return known[boundary]


def _starts_among(index: Index, boundary: str, spans: Spans) -> Array:
    """The starts of units among these positions, and perhaps some between them."""
    parts = [np.zeros(0, np.int64)]
    for piece in spans.pieces(_BLOCK):
        first, end = int(piece.starts[0]), int(piece.ends[-1])
        if piece.size * _JUMP_COST > end - first:
            parts.append(first + np.flatnonzero(opens_unit(index, boundary, slice(first, end))))
        else:
            positions = piece.positions()
            parts.append(positions[opens_unit(index, boundary, positions)])
    return np.concatenate(parts)


def edges_near(index: Index, boundary: str, starts: Array, ends: Array) -> Array:
    """As much of `unit_starts` as lies in these runs, with its first and its last.

    This spares a look-up the listing of every unit. The runs may overlap, and come in any order.
    """
    total = int(index.doc_starts[-1])
    if boundary != "document":
        if len(starts) and len(starts) * _JUMP_COST > np.ptp(starts):  # they are quicker as one
            starts, ends = starts.min(keepdims=True), ends.max(keepdims=True)
        near = Spans.covering(starts.clip(0, total), ends.clip(0, total))
        if 2 * near.size <= total:
            return np.concatenate([[0], _starts_among(index, boundary, near), [total]])
    return unit_starts(index, boundary)


def windows(
    index: Index, starts: Array, ends: Array, left: int, right: int, boundary: str
) -> tuple[Array, Array]:
    """These runs with so many more tokens on the left and the right, as far as their units go."""
    if not left + right:
        return starts, ends
    total = int(index.doc_starts[-1])  # a width may be too large for an int64
    earliest, latest = starts - min(left, total), ends + min(right, total)
    edges = edges_near(index, boundary, earliest, latest)
    if boundary == "document":
        firsts = lasts = index.document_of(starts)
    else:  # a run may hold the marks that its pattern spells, and so several units
        firsts, lasts = (np.searchsorted(edges, side, "right") - 1 for side in (starts, ends - 1))
    return np.maximum(earliest, edges[firsts]), np.minimum(latest, edges[lasts + 1])


def units_of(index: Index, positions: Array, boundary: str) -> tuple[Array, Array]:
    """Where the unit that holds each position starts and ends."""
    if boundary == "document":
        starts, units = index.doc_starts, index.document_of(positions)
    else:
        starts = unit_starts(index, boundary)
        units = np.searchsorted(starts, positions, "right") - 1
    return starts[units], starts[units + 1]
