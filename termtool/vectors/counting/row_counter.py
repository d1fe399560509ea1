"""Counting pairs, a block of rows at a time.

A row is the windows around one term's postings, so rows come out in order and memory stays small.
The windows are read from a *stream*, which holds each position's column, and in higher bits the
number of its sentence or other unit. One column past the last, the *spare* one, takes whatever
must not count, and is cut off at the end.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from termtool.base.arrays import Array, blocks, changes, index_dtype, starts_of
from termtool.linalg.sparse import Sparse
from termtool.vectors.counting.window import Window


@dataclass(frozen=True)
class RowCounter:
    window: Window
    width: int  # the columns, and so the number of the spare one
    dtype: np.dtype[Any]  # of the counts
    block_size: int  # pairs

    @classmethod
    def fitting(cls, counts: Array, contexts: int, window: Window, block_size: int) -> "RowCounter":
        """The counter for rows that have these numbers of tokens, with so many contexts."""
        whole = index_dtype(int(counts.max()) * len(window.offsets))
        dtype = whole if window.decay == "flat" else np.dtype("<f8")
        width = contexts * window.sides
        # A row that is counted densely pays for every column, so no block is smaller than that.
        return cls(window, width, dtype, max(block_size, width))

    @property
    def stream_dtype(self) -> np.dtype[Any]:
        """It has a bit to spare, for the sum in `_contexts`."""
        return index_dtype(1 << (self.width.bit_length() + self.window.width.bit_length()))

    def streamed(self, columns: Array, units: Array, lengths: Array) -> Array:
        """These columns as a stream, in units with these numbers and lengths."""
        # A unit need only differ from the others in one window, so its number may wrap round.
        high = (units % (1 << self.window.width.bit_length())) << self.width.bit_length()
        return np.asarray(np.repeat(high.astype(self.stream_dtype), lengths) | columns)

    @property
    def padding(self) -> tuple[Array, Array]:
        """What a stream needs before and after the text, so that every window is whole."""
        spare = np.full(self.window.width, self.width, self.stream_dtype)
        return spare[: -self.window.offsets[0]], spare

    def cuts(self, counts: Array) -> list[int]:
        """The first row of each block, and then the end."""
        spans = blocks(starts_of(counts), self.block_size // len(self.window.offsets))
        return [0, *(end for _, end in spans)]

    def rows(
        self, stream: Array, postings: Array, counts: Array, cuts: list[int]
    ) -> Iterator[Sparse]:
        """The blocks of rows for these postings, which list `counts` positions for each row."""
        span, starts = len(self.window.offsets), starts_of(counts)
        # Item p is the whole window around position p, so one gather copies it.
        size = stream.itemsize
        windows: Array = np.ndarray(len(stream) - span + 1, f"V{size * span}", stream, 0, (size,))
        for first, end in pairwise(cuts):
            positions = postings[starts[first] : starts[end]]
            if end - first > 1:
                block = self._by_sorting(self._contexts(windows, positions), counts[first:end])
            else:
                block = self._by_tally(windows, positions)
            yield block.with_data(block.data.astype(self.dtype))

    def _contexts(self, windows: Array, positions: Array) -> Array:
        """The columns in each of these windows, end to end.

        The word itself and all that lies past a boundary get the spare column.
        """
        span, centre = len(self.window.offsets), -self.window.offsets[0]
        cells: Array = windows[positions].view(self.stream_dtype)
        # This clears the high bits in the word's own unit, and leaves the others over the width.
        cells ^= np.repeat(cells[centre::span] & (-1 << self.width.bit_length()), span)
        if self.window.sides == 2:
            cells += self._shifts[: len(cells)]
        cells[centre::span] = self.width
        return np.minimum(cells, self.width, out=cells)

    @cached_property
    def _places(self) -> Array:
        """Each pair's place in its window, for a whole block: 0, 1, 2, 0, 1, 2 and so on."""
        return np.arange(self.block_size, dtype=np.int32) % len(self.window.offsets)

    @cached_property
    def _shifts(self) -> Array:
        """What moves the contexts on the right into the second half of the columns."""
        is_right = self._places > -self.window.offsets[0]
        return np.where(is_right, self.width // 2, 0).astype(self.stream_dtype)

    @cached_property
    def _decays(self) -> Array:
        """The weight of each of those pairs, if the decay is not flat."""
        distances: Array = np.maximum(np.abs(self._places + self.window.offsets[0]), 1)
        if self.window.decay == "linear":
            return np.asarray((self.window.width - distances + 1) / self.window.width)
        return 1 / distances

    def _by_tally(self, windows: Array, positions: Array) -> Sparse:
        """The row of a frequent term, which has a block to itself."""
        step = self.block_size // len(self.window.offsets)
        weights = None if self.window.decay == "flat" else self._decays
        row = np.zeros(self.width + 1)
        for start in range(0, len(positions), step):
            cells = self._contexts(windows, positions[start : start + step])
            row += np.bincount(cells, None if weights is None else weights[: len(cells)], len(row))
        columns = np.flatnonzero(row[:-1] > 0)
        return Sparse(np.array([0, len(columns)]), columns, row[columns], self.width)

    def _by_sorting(self, contexts: Array, counts: Array) -> Sparse:
        """Several rows. Each pair becomes one number, and sorting brings a cell's pairs together.

        The number is row × (width + 1) + column. With a decay, low bits are added to it, which
        hold the pair's place in its window.
        """
        span, decays = len(self.window.offsets), self.window.decay != "flat"
        bits = span.bit_length() if decays else 0
        dtype = index_dtype(len(counts) * (self.width + 1) << bits)
        row_keys = np.arange(len(counts) + 1, dtype=dtype) * (self.width + 1)
        keys = np.repeat(row_keys[:-1], counts * span)
        keys += contexts
        if decays:
            keys <<= bits
            keys |= self._places[: len(keys)]
        keys.sort()
        cells = keys >> bits if decays else keys
        firsts = np.flatnonzero(changes(cells))
        if decays:
            sums = np.add.reduceat(self._decays.take(keys & (1 << bits) - 1), firsts)
        else:
            sums = np.diff(firsts, append=len(keys))
        cells = cells.take(firsts)
        indptr = np.searchsorted(cells, row_keys)
        cells -= np.repeat(row_keys[:-1], np.diff(indptr))
        # A row with any postings ends with the spare column, which holds at least the word itself.
        real = cells < self.width
        return Sparse(indptr - starts_of(counts > 0), cells[real], sums[real], self.width)
