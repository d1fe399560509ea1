"""Merging the shards' sorted vocabularies, a page at a time."""

from bisect import bisect_right
from itertools import chain
from pathlib import Path

import numpy as np

from termtool.errors import DataError
from termtool.limits import MAX_LABELS, MAX_TOKEN_BYTES
from termtool.store.spool import Spool

_HEAP_PER_BYTE = 40  # what a byte of a short term costs as a Python object in a list and a dict


def check_label_count(count: int, what: str) -> None:
    if count > MAX_LABELS:
        raise DataError(f"an index holds at most {MAX_LABELS:,} {what}; index the corpus in parts")


class _Cursor:
    """The next terms of one shard."""

    def __init__(self, spool: Spool, page: int) -> None:
        self.terms: list[bytes] = []
        self._spool, self._page, self._offset, self._rest = spool, page, 0, b""

    @property
    def more(self) -> bool:
        return self._offset < self._spool.length

    def fill(self) -> None:
        while self.more and len(self.terms) <= self._page // 16:
            data = self._spool.read(self._offset, self._offset + self._page).tobytes()
            *whole, self._rest = (self._rest + data).split(b"\n")
            self.terms += whole
            self._offset += len(data)

    def pop(self, last: bytes | None) -> list[bytes]:
        cut = len(self.terms) if last is None else bisect_right(self.terms, last)
        taken, self.terms = self.terms[:cut], self.terms[cut:]
        return taken


def merge_vocabularies(
    shards: list[Spool], scratch: Path, memory: int
) -> tuple[Spool, int, list[Spool]]:
    """All terms as packed labels, their number, and each shard's terms as numbers among them."""
    page = min(max(memory // (4 * _HEAP_PER_BYTE * len(shards)), 256), 4 * MAX_TOKEN_BYTES)
    cursors = [_Cursor(spool, page) for spool in shards]
    packed, count = Spool(scratch, "u1"), 0
    renumbered = [Spool(scratch, "<i4") for _ in shards]
    while any(cursor.more or cursor.terms for cursor in cursors):
        for cursor in cursors:
            cursor.fill()
        # No term up to this one is still on disk.
        last = min((cursor.terms[-1] for cursor in cursors if cursor.more), default=None)
        parts = [cursor.pop(last) for cursor in cursors]
        terms = dict.fromkeys(sorted(chain.from_iterable(parts)))
        check_label_count(count + len(terms), "terms")
        numbers = dict(zip(terms, range(count, count + len(terms)), strict=True))
        for spool, part in zip(renumbered, parts, strict=True):
            spool.append(np.fromiter(map(numbers.__getitem__, part), np.int32, len(part)))
        packed.append(np.frombuffer(b"\n" * (count > 0) + b"\n".join(terms), np.uint8))
        count += len(terms)
    return packed, count, renumbered
