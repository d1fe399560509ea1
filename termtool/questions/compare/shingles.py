"""Word shingles: every run of so many tokens, numbered exactly, with no hashing."""

from itertools import pairwise

import numpy as np

from termtool.base.arrays import Array, blocks, changes, ranges, starts_of
from termtool.base.errors import DataError
from termtool.base.limits import MAX_SHINGLED_TOKENS
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.linalg.sparse import Sparse

_BLOCK_TOKENS = 1 << 18
_STARTS_TRIED = 32  # positions in b for each passage of a, so that a refrain stays cheap


class Shingles:
    """The shingles of the selected documents. None spans a gap or a document's end."""

    def __init__(self, index: Index, width: int) -> None:
        lengths = np.diff(index.doc_starts)
        self.width = width
        self._starts = starts_of(lengths * index.selected)  # by document, into _numbers
        if self._starts[-1] > MAX_SHINGLED_TOKENS:
            raise DataError(
                f"these documents hold {self._starts[-1]:,} tokens, over the limit of "
                f"{MAX_SHINGLED_TOKENS:,} for duplicates; choose fewer with --where"
            )
        tokens = index.tokens[np.repeat(index.selected, lengths)] if index.filters else index.tokens
        # The shingle that starts at each token, or -1.
        self._numbers, self._kinds = _numbered(tokens, len(index.terms), self._starts, width)

    def sets(self, documents: Array) -> Sparse:
        """A row for each of these documents, with its distinct shingles as ascending columns."""
        lengths = np.diff(self._starts)[documents]
        spans, sizes, columns = blocks(starts_of(lengths), _BLOCK_TOKENS), [], []
        for first, end in track(spans, "Collecting shingles", len(spans)):
            numbers = self._numbers[ranges(self._starts[documents[first:end]], lengths[first:end])]
            rows = np.repeat(np.arange(end - first, dtype=np.int64), lengths[first:end])
            cells = np.sort((rows * self._kinds + numbers)[numbers >= 0])
            rows, numbers = np.divmod(cells[changes(cells)], self._kinds)
            sizes.append(np.bincount(rows, minlength=end - first))
            columns.append(numbers.astype(np.int32))
        indptr = starts_of(np.concatenate(sizes))
        return Sparse(indptr, np.concatenate(columns), np.ones(indptr[-1], bool), self._kinds)

    def common_runs(self, a: int, b: int) -> list[tuple[int, int, int]]:
        """(token in a, token in b, length) of the passages that two documents share.

        Reading through a, each passage is followed in b for as long as it goes on.
        """
        ours, theirs = (self._numbers[self._starts[n] : self._starts[n + 1]] for n in (a, b))
        order = np.argsort(theirs, kind="stable")
        low, high = (np.searchsorted(theirs[order], ours, side) for side in ("left", "right"))
        high = np.minimum(high, low + _STARTS_TRIED)
        runs, done = [], 0
        for start in np.flatnonzero((high > low) & (ours >= 0)).tolist():
            if start >= done:
                others = order[low[start] : high[start]].tolist()
                lengths = [_agreement(ours[start:], theirs[other:]) for other in others]
                done = start + max(lengths)
                runs.append((start, others[np.argmax(lengths)], max(lengths) + self.width - 1))
        return runs


def _agreement(ours: Array, theirs: Array) -> int:
    """For how many shingles two texts agree, at a cost in proportion to the answer."""
    most, size = min(len(ours), len(theirs)), 16
    while True:
        size = min(size * 4, most)
        differs = (ours[:size] != theirs[:size]) | (ours[:size] < 0)
        if differs.any() or size == most:
            return int(differs.argmax()) if differs.any() else size


def _numbered(tokens: Array, kinds: int, starts: Array, width: int) -> tuple[Array, int]:
    """A run is a pair of shorter runs that overlap, so its length nearly doubles at each step."""
    numbers, lengths = tokens, [1]
    while lengths[-1] < width:
        lengths.append(min(max(2 * lengths[-1] - 1, 2), width))
    for length, longer in track(pairwise(lengths), "Numbering shingles"):
        step = longer - length
        keys = np.full(len(numbers), -1, np.int64)
        np.multiply(numbers[:-step], kinds, out=keys[:-step], dtype=np.int64)
        keys[:-step] += numbers[step:]
        keys[:-step][(numbers[:-step] < 0) | (numbers[step:] < 0)] = -1
        if length == 1:  # every longer run that spans two documents holds such a pair
            keys[starts[starts > 0] - 1] = -1
        numbers, kinds = keys, kinds**2
        if longer == width or kinds**2 >= 2**63:  # at the end, or before the keys overflow
            numbers, kinds = _ranked(numbers)
    return numbers, kinds


def _ranked(keys: Array) -> tuple[Array, int]:
    """The keys renumbered from 0, and how many there are; -1 stays."""
    order = np.argsort(keys)[np.count_nonzero(keys < 0) :]
    ranks = np.cumsum(changes(keys[order]), dtype=np.int32)
    numbers = np.full(len(keys), -1, np.int32)
    numbers[order] = ranks - 1
    return numbers, int(ranks.max(initial=1))
