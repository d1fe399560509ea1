"""A compressed member as a read-only array, which unpacks only the blocks that are touched."""

import random
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.base.errors import DataError
from termtool.parallel.runtime import ordered_map, usable_cores
from termtool.store.lazy_array import LazyArray, Side
from termtool.store.packing import DIFFERENCES, FIRST, START, unpack

_CACHE_BYTES = 256 << 20  # of unpacked blocks, for each open file
_STAGE_CACHE_BYTES = 16 << 20  # while a stage reads it, which has a budget and goes in order
_BLOCKS_A_TASK = 32  # about 10 ms of work; fewer do not pay for a thread
_PIECE = 1 << 20  # positions whose blocks are found at a time


class BlockCache:
    """Unpacked blocks of one file's members. Threads may share it, and unpack side by side.

    When it is full, random blocks make room. Look-ups sweep a member again and again, so the
    block that was used longest ago is the very one that they need next.
    """

    def __init__(self) -> None:
        self.blocks: dict[tuple[str, int], Array] = {}  # by member and number
        self.stages = 0
        self._bytes, self._lock, self._random = 0, threading.Lock(), random.Random(0)

    @contextmanager
    def for_a_stage(self) -> Iterator[None]:
        """Work that has its own workers and its own budget gets few blocks, and no threads."""
        with self._lock:
            self.stages += 1
        try:
            yield
        finally:
            with self._lock:
                self.stages -= 1

    @property
    def room(self) -> int:
        return _STAGE_CACHE_BYTES if self.stages else _CACHE_BYTES

    def keep(self, key: tuple[str, int], block: Array) -> None:
        """If a question is stopped between two of these steps, the count is only a block out."""
        with self._lock:
            if self.blocks.setdefault(key, block) is block:
                self._bytes += block.nbytes
            while self.blocks and self._bytes > self.room:
                self._bytes -= self.blocks.pop(self._random.choice([*self.blocks])).nbytes


class PackedArray(LazyArray):
    """A call unpacks each block that it needs once, and holds one block a thread at a time.

    `about` is the member's entry in the file's `meta`, and `damage` is the message for a block that
    fails its check.
    """

    def __init__(
        self,
        name: str,
        about: Mapping[str, Any],
        frames: Array,
        table: Array,
        cache: BlockCache,
        damage: str,
    ) -> None:
        super().__init__(np.dtype(about["dtype"]), about["length"])
        self._name, self._frames, self._table = name, frames, table
        self._cache, self._damage = cache, damage
        self._block_size: int = about["block"]  # in items, for all but the last

    def _fill(self, number: int, block: Array) -> None:
        start, end = self._table[number : number + 2, START]
        try:
            unpack(self._frames[start:end], self._table[number, DIFFERENCES], block)
        except ValueError:
            raise DataError(self._damage) from None

    def _block(self, number: int, keep: bool) -> Array:
        block = self._cache.blocks.get((self._name, number))
        if block is None:
            size = self._block_size
            block = np.empty(min(size, self.size - number * size), self.dtype)
            self._fill(number, block)
            if keep:
                self._cache.keep((self._name, number), block)
        return block

    def _between(self, start: int, end: int) -> Array:
        size, values = self._block_size, np.empty(end - start, self.dtype)
        keep = len(values) < size // 4  # a stage reads long slices, and each of them once

        def copy(number: int) -> None:
            first = number * size
            low, high = max(start, first), min(end, first + size)
            part = values[low - start : high - start]
            if len(part) == size:
                self._fill(number, part)
            else:
                part[:] = self._block(number, keep)[low - first : high - first]

        if start < end:
            self._visit(list(range(start // size, -(-end // size))), copy)
        return values

    def _at(self, positions: Array) -> Array:
        size = self._block_size
        return self._by_block(
            positions,
            self.dtype,
            lambda part: part // size,
            lambda block, number, part: block.take(part - number * size),
        )

    def _search(self, wanted: Array, side: Side) -> Array:
        """The blocks' first items say in which block to search."""
        size, firsts = self._block_size, np.ascontiguousarray(self._table[1:-1, FIRST])
        return self._by_block(
            wanted,
            np.dtype(np.intp),
            lambda part: firsts.searchsorted(part, side),
            lambda block, number, part: number * size + block.searchsorted(part, side),
        )

    def _by_block(
        self,
        keys: Array,
        dtype: np.dtype[Any],
        blocks_of: Callable[[Array], Array],
        answer: Callable[[Array, int, Array], Array],
    ) -> Array:
        """An answer for each key. `answer` is given a block, its number and the keys in it."""
        count = len(self._table) - 1
        numbers = np.empty(len(keys), np.min_scalar_type(count))  # numpy sorts these by radix
        sizes = np.zeros(count, np.int64)
        for start in range(0, len(keys), _PIECE):
            found = blocks_of(keys[start : start + _PIECE])
            numbers[start : start + _PIECE] = found
            sizes += np.bincount(found, minlength=count)
        order = numbers.argsort(kind="stable") if (numbers[1:] < numbers[:-1]).any() else None
        starts, answers = starts_of(sizes), np.empty(len(keys), dtype)
        touched = np.flatnonzero(sizes).tolist()
        # More would push each other out, and fresh memory for them costs as much as unpacking.
        keep = len(touched) * self._block_size * self.itemsize <= self._cache.room // 2

        def answer_from(number: int) -> None:
            run = slice(starts[number], starts[number + 1])
            which = run if order is None else order[run]
            answers[which] = answer(self._block(number, keep), number, keys[which])

        self._visit(touched, answer_from)
        return answers

    def _visit(self, numbers: list[int], work: Callable[[int], None]) -> None:
        """Do the work for each of these blocks. Unpacking frees the interpreter's lock."""

        def task(part: list[int]) -> None:
            for number in part:
                work(number)

        missing = sum((self._name, number) not in self._cache.blocks for number in numbers)
        if missing <= _BLOCKS_A_TASK or self._cache.stages:
            task(numbers)
        else:
            parts = (
                numbers[n : n + _BLOCKS_A_TASK] for n in range(0, len(numbers), _BLOCKS_A_TASK)
            )
            list(ordered_map(task, parts, usable_cores()))
