"""A compressed member as a read-only array, which unpacks only the blocks that are touched."""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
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
_PIECE = 1 << 20  # positions that are grouped by block at a time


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
    """Unpacked blocks of one file's members. Threads may share it, and unpack side by side.

    When it is full, random blocks make room. Look-ups sweep a member again and again, so the
    block that was used longest ago is the very one that they need next.
    """

    def __init__(self) -> None:
        self._blocks: dict[tuple[PackedBlocks, int], Array] = {}
        self._bytes, self._lock, self._random = 0, threading.Lock(), random.Random(0)
        self._stages = 0

    @contextmanager
    def for_a_stage(self) -> Iterator[None]:
        """Work that has its own workers and its own budget gets few blocks, and no threads."""
        with self._lock:
            self._stages += 1
        try:
            yield
        finally:
            with self._lock:
                self._stages -= 1

    def jobs(self, member: PackedBlocks, numbers: list[int]) -> int:
        """How many threads should share the work of getting these blocks."""
        missing = sum((member, number) not in self._blocks for number in numbers)
        return 1 if self._stages or missing <= _BLOCKS_A_TASK else usable_cores()

    def get(self, member: PackedBlocks, number: int) -> Array:
        block = self._blocks.get((member, number))
        if block is None:
            block = member.block(number)
            with self._lock:
                if self._blocks.setdefault((member, number), block) is block:
                    self._bytes += block.nbytes
                while self._bytes > (_STAGE_CACHE_BYTES if self._stages else _CACHE_BYTES):
                    self._bytes -= self._blocks.pop(self._random.choice([*self._blocks])).nbytes
        return block


class PackedArray(LazyArray):
    """A call unpacks each block that it needs once, and holds one block a thread at a time."""

    def __init__(self, blocks: PackedBlocks, cache: BlockCache) -> None:
        super().__init__(blocks.dtype, blocks.length)
        self._blocks, self._cache = blocks, cache

    def _between(self, start: int, end: int) -> Array:
        size = self._blocks.size
        values = np.empty(end - start, self.dtype)
        # A stage reads long slices, each once, and a cache of them would only take its memory.
        block_of = self._cache.get if len(values) < size // 4 else PackedBlocks.block

        def copy(number: int) -> None:
            first = number * size
            low, high = max(start, first), min(end, first + size)
            part = values[low - start : high - start]
            if len(part) == size:
                self._blocks.fill(number, part)
            else:
                part[:] = block_of(self._blocks, number)[low - first : high - first]

        if start < end:
            self._visit(list(range(start // size, -(-end // size))), copy)
        return values

    def _at(self, positions: Array) -> Array:
        size = self._blocks.size
        return self._by_block(
            positions,
            self.dtype,
            lambda part: part // size,
            lambda block, number, part: block.take(part - number * size),
        )

    def _search(self, wanted: Array, side: Side) -> Array:
        """The blocks' first items say in which block to search."""
        size, firsts = self._blocks.size, np.ascontiguousarray(self._blocks.table[1:-1, FIRST])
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
        count = len(self._blocks.table) - 1
        numbers = np.empty(len(keys), np.min_scalar_type(count))  # numpy sorts these by radix
        sizes = np.zeros(count, np.int64)
        for start in range(0, len(keys), _PIECE):
            found = blocks_of(keys[start : start + _PIECE])
            numbers[start : start + _PIECE] = found
            sizes += np.bincount(found, minlength=count)
        order = numbers.argsort(kind="stable") if (numbers[1:] < numbers[:-1]).any() else None
        starts, answers = starts_of(sizes), np.empty(len(keys), dtype)

        def answer_from(number: int) -> None:
            run = slice(starts[number], starts[number + 1])
            which = run if order is None else order[run]
            answers[which] = answer(self._cache.get(self._blocks, number), number, keys[which])

        self._visit(np.flatnonzero(sizes).tolist(), answer_from)
        return answers

    def _visit(self, numbers: list[int], work: Callable[[int], None]) -> None:
        """Do the work for each of these blocks. Unpacking frees the interpreter's lock."""

        def task(start: int) -> None:
            for number in numbers[start : start + _BLOCKS_A_TASK]:
                work(number)

        if len(numbers) <= _BLOCKS_A_TASK:
            task(0)
        else:
            starts = range(0, len(numbers), _BLOCKS_A_TASK)
            list(ordered_map(task, starts, self._cache.jobs(self._blocks, numbers)))
