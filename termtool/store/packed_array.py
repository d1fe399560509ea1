"""A compressed member as a read-only array, which unpacks only the blocks that are touched."""

import operator
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike, DTypeLike

from termtool.base.arrays import Array, changes
from termtool.base.errors import DataError
from termtool.store.packing import DIFFERENCES, FIRST, START, unpack

_CACHE_BYTES = 256 << 20  # of unpacked blocks, for each open file
_STAGE_CACHE_BYTES = 16 << 20  # while a stage reads it, which has a budget and goes in order


@dataclass(frozen=True, eq=False)
class PackedBlocks:
    """One member's compressed bytes, and what is needed to unpack them."""

    packed: Array
    table: Array
    dtype: np.dtype[Any]
    length: int
    size: int  # the items of each block but the last
    damage: str  # the message for a block that fails its check

    def fill(self, number: int, block: Array) -> None:
        start, end = self.table[number : number + 2, START]
        try:
            unpack(self.packed[start:end], self.table[number, DIFFERENCES], block)
        except ValueError:
            raise DataError(self.damage) from None

    def block(self, number: int) -> Array:
        block = np.empty(min(self.size, self.length - number * self.size), self.dtype)
        self.fill(number, block)
        return block


class BlockCache:
    """Unpacked blocks of one file's members. Threads may share it.

    When it is full, random blocks make room. Look-ups sweep a member again and again, so the
    block that was used longest ago is the very one that they need next.
    """

    def __init__(self) -> None:
        self._blocks: dict[tuple[PackedBlocks, int], Array] = {}
        self._bytes, self._lock, self._random = 0, threading.Lock(), random.Random(0)
        self._limit = _CACHE_BYTES

    @contextmanager
    def for_a_stage(self) -> Iterator[None]:
        self._limit = _STAGE_CACHE_BYTES
        try:
            yield
        finally:
            self._limit = _CACHE_BYTES

    def get(self, member: PackedBlocks, number: int) -> Array:
        with self._lock:
            block = self._blocks.get((member, number))
            if block is None:
                block = self._blocks[member, number] = member.block(number)
                self._bytes += block.nbytes
                while self._bytes > self._limit:
                    self._bytes -= self._blocks.pop(self._random.choice([*self._blocks])).nbytes
            return block


class PackedArray(NDArrayOperatorsMixin):
    """Stands in for a one-dimensional numpy array.

    Indexing, `take` and `searchsorted` unpack the blocks that they need. Everything else that an
    array can do works too, by unpacking the whole.
    """

    ndim = 1

    def __init__(self, blocks: PackedBlocks, cache: BlockCache) -> None:
        self._blocks, self._cache = blocks, cache
        self.dtype, self.size, self.shape = blocks.dtype, blocks.length, (blocks.length,)

    def __len__(self) -> int:
        return self.size

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(self[:], dtype)  # a copy, like every slice

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(target, PackedArray) for target in options.get("out", ())):
            raise ValueError("a packed array is read-only")
        whole = (each[:] if isinstance(each, PackedArray) else each for each in inputs)
        return getattr(ufunc, method)(*whole, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # numpy and copy look for their protocols
            raise AttributeError(name)
        return getattr(self[:], name)

    def __iter__(self) -> Any:
        return iter(self[:])

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice) and key.step in (None, 1):
            return self._between(*key.indices(self.size)[:2])
        if isinstance(key, int | np.integer):
            position = range(self.size)[operator.index(key)]
            return self._between(position, position + 1)[0]
        if not isinstance(key, np.ndarray | list | PackedArray):
            return self[:][key]
        if (key := np.asarray(key)).dtype == bool:
            if key.shape != self.shape:
                raise IndexError(f"a mask of shape {key.shape} does not fit {self.shape}")
            key = np.flatnonzero(key)
        return self.take(key)

    def _between(self, start: int, end: int) -> Array:
        size = self._blocks.size
        values = np.empty(max(end - start, 0), self.dtype)
        # A stage reads long slices, each once, and a cache of them would only take its memory.
        block_of = self._cache.get if len(values) < size // 4 else PackedBlocks.block
        for number in range(start // size, -(-end // size) if start < end else 0):
            first = number * size
            low, high = max(start, first), min(end, first + size)
            part = values[low - start : high - start]
            if len(part) == size:
                self._blocks.fill(number, part)
            else:
                part[:] = block_of(self._blocks, number)[low - first : high - first]
        return values

    def take(
        self, indices: ArrayLike, axis: int | None = None, out: None = None, mode: str = "raise"
    ) -> Any:
        if out is not None or axis not in (None, 0, -1):
            return self[:].take(indices, axis, out, mode)
        given = np.asarray(indices)
        positions = given.astype(np.int64, casting="same_kind" if given.size else "unsafe").ravel()
        low, high = (positions.min(), positions.max()) if given.size else (0, -1)
        if low < 0 or high >= self.size:
            if not self.size or (mode == "raise" and (low < -self.size or high >= self.size)):
                raise IndexError(f"an index is out of bounds for {self.size} items")
            last = self.size - 1
            positions = positions.clip(0, last) if mode == "clip" else positions % self.size
        size = self._blocks.size
        values = self._by_block(
            positions // size,
            self.dtype,
            lambda block, number, chosen: block.take(positions[chosen] - number * size),
        )
        return values.reshape(given.shape)[()]

    def searchsorted(
        self, v: ArrayLike, side: Literal["left", "right"] = "left", sorter: None = None
    ) -> Any:
        """For an ascending member. The blocks' first items say in which block to search."""
        if sorter is not None or not self.size:
            return self[:].searchsorted(v, side, sorter)
        wanted, size = np.ravel(v), self._blocks.size
        found = self._by_block(
            np.searchsorted(self._blocks.table[1:-1, FIRST], wanted, side),
            np.intp,
            lambda block, number, chosen: number * size + block.searchsorted(wanted[chosen], side),
        )
        return found.reshape(np.shape(v))[()]

    def _by_block(
        self, numbers: Array, dtype: DTypeLike, answer: Callable[[Array, int, Any], Array]
    ) -> Array:
        """Answer questions that each concern the block with one of these numbers.

        Each block is unpacked once, and `answer` is told which of the questions are about it.
        """
        order = None
        if (numbers[1:] < numbers[:-1]).any():
            narrow = np.min_scalar_type(len(self._blocks.table))  # numpy sorts these by radix
            order = np.argsort(numbers.astype(narrow), kind="stable")
            numbers = numbers[order]
        answers = np.empty(len(numbers), dtype)
        for start, end in pairwise([*np.flatnonzero(changes(numbers)).tolist(), len(numbers)]):
            number, chosen = int(numbers[start]), slice(start, end)
            which = chosen if order is None else order[chosen]
            answers[which] = answer(self._cache.get(self._blocks, number), number, which)
        return answers
