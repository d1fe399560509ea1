"""The units that no match, window or n-gram crosses.

They are documents, paragraphs, lines or sentences, which the index has flagged, or with the
boundary `punctuation` the parts of a sentence that have only white space between their tokens.
"""

from weakref import WeakKeyDictionary

import numpy as np

from termtool.base.arrays import Array
from termtool.index.index import Index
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
        total = len(index.breaks)
        parts = [
            first + np.flatnonzero(opens_unit(index, boundary, slice(first, first + _BLOCK)))
            for first in range(0, total, _BLOCK)
        ]
        known[boundary] = np.concatenate([*parts, [total]])
    return known[boundary]


def are_few(index: Index, count: int, width: float) -> bool:
    """Whether it is quicker to test the tokens of so many runs than to list every unit."""
    return bool(count * width * _JUMP_COST <= index.doc_starts[-1])


def windows(
    index: Index, starts: Array, ends: Array, left: int, right: int, boundary: str
) -> tuple[Array, Array]:
    """These runs with so many more tokens on the left and on the right, as far as their units go.

    For a few narrow windows only their own tokens are tested, which spares listing every unit.
    """
    total = int(index.doc_starts[-1])
    left, right = min(left, total), min(right, total)  # a width may be too large for an int64
    if not left + right:
        return starts, ends
    if boundary == "document" or not are_few(index, len(starts), left + right):
        earliest, latest = units_of(index, starts, boundary)
        if boundary != "document":  # a run may hold the marks that its pattern spells
            latest = units_of(index, ends - 1, boundary)[1]
        return np.maximum(starts - left, earliest), np.minimum(ends + right, latest)
    earliest, latest = np.empty((2, len(starts)), np.int64)
    step = max(_BLOCK // (left + right), 1)
    for rows in (slice(first, first + step) for first in range(0, len(starts), step)):
        # Runs × tokens, outwards on each side. A window stops at the first that opens a unit.
        places = np.hstack(
            [starts[rows, None] - np.arange(left), ends[rows, None] + np.arange(right)]
        )
        opens = opens_unit(index, boundary, places.clip(0, total - 1).ravel())
        stops = opens.reshape(places.shape) | (places >= total)
        earliest[rows] = starts[rows] - _before_first(stops[:, :left])
        latest[rows] = ends[rows] + _before_first(stops[:, left:])
    return earliest, latest


def _before_first(stops: Array) -> Array:
    """How many cells of each row come before its first stop."""
    return np.asarray(np.column_stack([stops, np.ones(len(stops), bool)]).argmax(axis=1))


def units_of(index: Index, positions: Array, boundary: str) -> tuple[Array, Array]:
    """Where the unit that holds each position starts and ends."""
    if boundary == "document":
        starts, units = index.doc_starts, index.document_of(positions)
    else:
        starts = unit_starts(index, boundary)
        units = np.searchsorted(starts, positions, "right") - 1
    return starts[units], starts[units + 1]
