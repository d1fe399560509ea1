"""Sorting terms, and merging the shards' sorted vocabularies a page at a time.

Terms travel as lines: bytes in which each ends with a newline.
"""

from bisect import bisect_right
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array, changes, ranges
from termtool.base.errors import DataError
from termtool.base.limits import MAX_LABELS
from termtool.store.spool import Spool

_HEAP_PER_BYTE = 20  # what a byte of a short term costs while it is sorted
_HIGH_BYTES = np.array([2**64 - (1 << 64 - 8 * n) for n in range(9)], np.uint64)


def check_label_count(count: int, what: str) -> None:
    if count > MAX_LABELS:
        raise DataError(f"an index holds at most {MAX_LABELS:,} {what}; index the corpus in parts")


def _line_starts(lines: bytes) -> Array:
    return np.append(0, np.flatnonzero(np.frombuffer(lines, np.uint8) == 10) + 1)


def sorted_unique(lines: bytes) -> tuple[Array, Array]:
    """The distinct lines in byte order, and the place of each given line among them.

    A radix sort, eight bytes a round: only lines that tie so far go on to the next.
    """
    bounds = _line_starts(lines)
    starts, lengths = bounds[:-1], np.diff(bounds) - 1
    words = np.ndarray(len(lines) + 1, ">u8", lines + bytes(8), strides=(1,))
    order, opens_run = np.arange(len(starts)), np.zeros(len(starts) + 1, bool)
    opens_run[[0, -1]] = True
    tied, depth = order.copy(), 0  # places in `order`
    while len(tied):
        members = order[tied]
        masks = _HIGH_BYTES.take(lengths[members] - depth, mode="clip")
        keys = words[starts[members] + depth] & masks
        by_key = np.argsort(keys)
        if depth:  # within each run of ties
            by_key = by_key[np.argsort(np.cumsum(opens_run[tied])[by_key], kind="stable")]
        order[tied], keys = members[by_key], keys[by_key]
        opens_run[tied] |= changes(keys)
        # No term holds a NUL, so a key that ends in one has reached the end of its line.
        tied = tied[~(opens_run[tied] & opens_run[tied + 1]) & (keys & np.uint64(255) > 0)]
        depth += 8
    places = np.empty(len(order), np.int32)
    places[order] = np.cumsum(opens_run[:-1]) - 1
    distinct = order[opens_run[:-1]]
    kept = ranges(starts[distinct], lengths[distinct] + 1)
    return np.frombuffer(lines, np.uint8).take(kept), places


class _Cursor:
    """The next terms of one shard."""

    def __init__(self, spool: Spool, page: int) -> None:
        self.lines = b""  # the last may be unfinished
        self._spool, self._page, self._offset = spool, page, 0

    @property
    def more(self) -> bool:
        return self._offset < self._spool.length

    def fill(self) -> None:
        while self.more and self.lines.rfind(b"\n") < self._page // 2:
            self.lines += self._spool.read(self._offset, self._offset + self._page).tobytes()
            self._offset += self._page

    @property
    def last(self) -> bytes:
        return self.lines.rsplit(b"\n", 2)[-2]

    def pop(self, last: bytes | None) -> bytes:
        starts = _line_starts(self.lines)
        count = len(starts) - 1
        if last is not None:
            count = bisect_right(
                range(count), last, key=lambda n: self.lines[starts[n] : starts[n + 1] - 1]
            )
        taken, self.lines = self.lines[: starts[count]], self.lines[starts[count] :]
        return taken


def merge_vocabularies(
    shards: list[Spool], scratch: Path, memory: int
) -> tuple[Spool, int, list[Spool]]:
    """All terms as packed labels, their number, and each shard's terms as numbers among them."""
    page = min(max(memory // (4 * _HEAP_PER_BYTE * len(shards)), 256), 1 << 18)
    cursors = [_Cursor(spool, page) for spool in shards]
    packed, count = Spool(scratch, "u1"), 0
    renumbered = [Spool(scratch, "<i4") for _ in shards]
    while any(cursor.more or cursor.lines for cursor in cursors):
        for cursor in cursors:
            cursor.fill()
        # No term up to this one is still on disk.
        last = min((cursor.last for cursor in cursors if cursor.more), default=None)
        parts = [cursor.pop(last) for cursor in cursors]
        terms, places = sorted_unique(b"".join(parts))
        added = int(places.max()) + 1
        check_label_count(count + added, "terms")
        cuts = np.cumsum([part.count(b"\n") for part in parts])
        for spool, part in zip(renumbered, np.split(places + count, cuts[:-1]), strict=True):
            spool.append(part)
        packed.append(np.roll(terms, 1)[int(count == 0) :])  # labels have newlines only between
        count += added
    return packed, count, renumbered
