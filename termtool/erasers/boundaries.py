"""The units that no match or window crosses: documents, paragraphs, lines or sentences."""

from weakref import WeakKeyDictionary

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError
from termtool.index.index import Index
from termtool.tokens.breaks import FLAGS

# Finding the units reads a byte for every token, so it is done once for each index.
_UNIT_STARTS: WeakKeyDictionary[Index, dict[str, Array]] = WeakKeyDictionary()


def check_boundary(boundary: str) -> None:
    if boundary not in FLAGS:
        raise UsageError(f"--boundary is one of {', '.join(FLAGS)}, not {boundary}")


def units_of(index: Index, positions: Array, boundary: str) -> tuple[Array, Array]:
    """Where the unit that holds each position starts and ends."""
    if boundary == "document":
        starts, units = index.doc_starts, index.document_of(positions)
    else:
        starts = _unit_starts(index, boundary)
        units = np.searchsorted(starts, positions, "right") - 1
    return starts[units], starts[units + 1]


def _unit_starts(index: Index, boundary: str) -> Array:
    known = _UNIT_STARTS.setdefault(index, {})
    if boundary not in known:
        opens = index.breaks[:] & FLAGS[boundary] != 0  # a document opens every unit
        known[boundary] = np.append(np.flatnonzero(opens), len(opens))
    return known[boundary]
