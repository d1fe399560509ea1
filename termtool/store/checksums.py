"""A checksum for each page of a file, tested when that page is first read.

A page is 4,096 bytes, which are 512 words of 64 bits. Its checksum is 1 + Σ word[i] × K^(i+1),
modulo 2^64. K is odd, so a change to any one word always shows, and the 1 keeps a page of zeros
from matching a checksum that has been zeroed too. numpy sums pages five times as fast as zlib
takes their CRC, and many at a call. The sum is linear, so a page may be written in parts.
"""

import numpy as np

from termtool.base.arrays import Array, ranges
from termtool.base.errors import DataError
from termtool.store.lazy_array import LazyArray, Side

PAGE = 4096
_WORDS = PAGE // 8
_POWERS = np.full(_WORDS, 0x9E3779B97F4A7C15, np.uint64).cumprod()
_STRETCH = 16  # pages that a slice has tested at least; a call costs as much as summing so many
_BATCH = 128  # scattered pages that are copied together, and stay in the processor's cache


def _words(data: bytes | memoryview) -> Array:
    return np.frombuffer(data, "<u8").reshape(-1, _WORDS)


def _sums(pages: Array) -> Array:
    return np.asarray(np.einsum("ij,j->i", pages, _POWERS))


def _partial_sums(offset: int, data: memoryview) -> Array:
    """What these bytes, at this place in a file, add to the sum of each page that they touch."""
    head = min(-offset % PAGE, len(data))
    end = len(data) - (len(data) - head) % PAGE
    parts = [data[head:end]]
    if head:
        parts.insert(0, memoryview((bytes(offset % PAGE) + data[:head]).ljust(PAGE, b"\0")))
    if end < len(data):
        parts.append(memoryview(bytes(data[end:]).ljust(PAGE, b"\0")))
    return np.concatenate([_sums(_words(part)) for part in parts])


def page_count(size: int) -> int:
    return -(-size // PAGE)


class PageSums:
    """The checksums of a file whose bytes are each written once, in any order and by any thread."""

    def __init__(self) -> None:
        self._parts: list[tuple[int, Array]] = []

    def add(self, offset: int, data: memoryview) -> None:
        self._parts.append((offset // PAGE, _partial_sums(offset, data)))

    def table(self, size: int) -> Array:
        table = np.ones(page_count(size), "<u8")
        for first, sums in self._parts:
            table[first : first + len(sums)] += sums
        return table


class Pages:
    """The pages of a mapped file, and which of them have passed their test. Threads may share it.

    The table needs no test of its own, since a damaged checksum fails its page.
    """

    def __init__(self, content: memoryview, table: Array, damage: str) -> None:
        whole = len(content) // PAGE
        self._words, self._table, self._damage = _words(content[: whole * PAGE]), table, damage
        # A bytearray finds a zero in less time than numpy takes to start.
        self._passed = bytearray(len(table))
        self._is_passed = np.frombuffer(self._passed, bool)
        self._judge(slice(whole, None), _partial_sums(0, content[whole * PAGE :]))  # a short one

    def _judge(self, pages: slice | Array, sums: Array) -> None:
        if (sums + np.uint64(1) != self._table[pages]).any():
            raise DataError(self._damage)
        self._is_passed[pages] = True

    def check_range(self, start: int, end: int) -> None:
        """Test the pages that hold the bytes from `start` up to `end`."""
        last = page_count(end)
        first = self._passed.find(0, start // PAGE, last)
        if first >= 0:
            last = self._passed.rfind(0, first, last) + 1
            pages = slice(first - first % _STRETCH, min(last + -last % _STRETCH, len(self._words)))
            self._judge(pages, _sums(self._words[pages]))

    def check(self, numbers: Array) -> None:
        """Test the pages with these numbers, which may repeat."""
        passed = self._is_passed.take(numbers)
        if passed.all():
            return
        first = numbers.min()
        wanted = np.zeros(numbers.max() + 1 - first, bool)
        wanted[numbers - first] = ~passed
        numbers = first + np.flatnonzero(wanted)
        for start in range(0, len(numbers), _BATCH):
            pages = numbers[start : start + _BATCH]
            self._judge(pages, _sums(self._words.take(pages, axis=0)))


class CheckedArray(LazyArray):
    """A mapped member that starts at `offset` in its file. It gives out no item untested."""

    def __init__(self, values: Array, offset: int, pages: Pages) -> None:
        super().__init__(values.dtype, len(values))
        self._values, self._offset, self._pages = values, offset, pages

    def _between(self, start: int, end: int) -> Array:
        offset, size = self._offset, self.itemsize
        self._pages.check_range(offset + start * size, offset + end * size)
        return self._values[start:end]

    def sliceable(self, starts: Array, ends: Array) -> Array:
        bounds = self._offset + self.itemsize * np.array([starts, ends], np.int64)
        firsts, lasts = bounds[0] // PAGE, (bounds[1] - 1) // PAGE
        self._pages.check(ranges(firsts, lasts + 1 - firsts))
        return self._values

    def _check(self, positions: Array) -> None:
        first = self._offset // self.itemsize  # members are aligned
        numbers = np.add(positions, first, dtype=np.int64)
        numbers >>= (PAGE // self.itemsize).bit_length() - 1
        self._pages.check(numbers)

    def _at(self, positions: Array) -> Array:
        self._check(positions)
        return self._values.take(positions)

    def _search(self, wanted: Array, side: Side) -> Array:
        """A binary search ends between two items that it has compared with the value.

        If those two are sound, the answer is right, whatever it met on the way.
        """
        found = self._values.searchsorted(wanted, side)
        self._check(np.maximum(found - 1, 0))
        self._check(np.minimum(found, self.size - 1))
        return found
