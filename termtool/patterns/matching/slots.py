"""The test that one token must pass, once a pattern is bound to an index."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.index.heads import NO_HEAD, heads_of, require_heads
from termtool.index.index import Index
from termtool.index.spans import Spans, are_among

# Costs, as the number of tokens that can be read and tested in the same time.
_SORT_COST = 8  # to sort a posting
_SEARCH_COST = 32  # to seek a position among postings
_JUMP_COST = 1 << 14  # to read anything far from the last, since files are read in blocks
_FEW_TERMS = 8  # whose postings are read a stretch at a time


class Slot:
    """Any token. Each subclass narrows that."""

    def __init__(self, index: Index) -> None:
        self.index = index

    @cached_property
    def count(self) -> int:
        """At most so many tokens of the whole index pass."""
        return int(self.index.doc_starts[-1])

    @property
    def is_any(self) -> bool:
        return type(self) is Slot

    def holds(self, positions: Array) -> Array:
        """Which of the tokens at these positions pass."""
        return np.ones(len(positions), bool)

    def within(self, spans: Spans) -> Array:
        """The positions among these whose tokens pass, ascending."""
        positions = spans.positions()
        return positions if self.is_any else positions[self.holds(positions)]


class Listed(Slot):
    """A token at one of these ascending positions."""

    def __init__(self, index: Index, positions: Array) -> None:
        super().__init__(index)
        self.positions, self.count = positions, len(positions)

    def holds(self, positions: Array) -> Array:
        return are_among(positions, self.positions)

    def within(self, spans: Spans) -> Array:
        return _among(self.positions, spans)


class TermSet(Slot):
    """A token of one of these terms of a layer, which go by their ascending numbers."""

    def __init__(self, layer: Index, numbers: Array) -> None:
        super().__init__(layer)
        self.numbers = numbers
        self.count = int((layer.term_starts[numbers + 1] - layer.term_starts[numbers]).sum())

    @cached_property
    def _is_member(self) -> Array:
        members = np.zeros(len(self.index.term_starts), bool)  # the last is for an erased token
        members[self.numbers] = True
        return members

    @cached_property
    def _positions(self) -> Array:
        return np.sort(self.index.postings_of(self.numbers))

    def _postings(self, first: int, end: int) -> Array:
        """Its positions, ascending. They take in those from `first` up to `end`."""
        if not 0 < len(self.numbers) <= _FEW_TERMS:
            return self._positions
        return united([self.index.postings_between(n, first, end) for n in self.numbers.tolist()])

    def _cost_of_postings(self, length: int) -> float:
        """For a stretch of so many tokens."""
        postings = self.count * length / int(self.index.doc_starts[-1])
        return postings if len(self.numbers) == 1 else postings * _SORT_COST

    def _are_members(self, tokens: Array) -> Array:
        is_single = len(self.numbers) == 1
        return np.asarray(tokens == self.numbers[0] if is_single else self._is_member[tokens])

    def holds(self, positions: Array) -> Array:
        """From the postings, if the positions are so scattered that their tokens cost more."""
        if len(positions) and len(self.numbers) <= _FEW_TERMS:
            first, end = int(positions.min()), int(positions.max()) + 1
            cost = self._cost_of_postings(end - first) + len(positions) * _SEARCH_COST
            cost += len(self.numbers) * _JUMP_COST
            if cost < min(len(positions) * _JUMP_COST, end - first):
                return are_among(positions, self._postings(first, end))
        return self._are_members(self.index.tokens[positions])

    def within(self, spans: Spans) -> Array:
        """From the postings, unless it is quicker to read the tokens."""
        if not len(spans.starts):
            return spans.starts
        first, end = int(spans.starts[0]), int(spans.ends[-1])
        if self._cost_of_postings(end - first) <= spans.size:
            return _among(self._postings(first, end), spans)
        if len(spans.starts) == 1:
            return first + np.flatnonzero(self._are_members(self.index.tokens[first:end]))
        return super().within(spans)


class AllOf(Slot):
    def __init__(self, slots: Sequence[Slot]) -> None:
        super().__init__(slots[0].index)
        self._slots = sorted(slots, key=lambda slot: slot.count)
        self.count = self._slots[0].count

    def holds(self, positions: Array) -> Array:
        passed = self._slots[0].holds(positions)
        for slot in self._slots[1:]:
            passed[passed] = slot.holds(positions[passed])
        return passed

    def within(self, spans: Spans) -> Array:
        positions = self._slots[0].within(spans)
        for slot in self._slots[1:]:
            positions = positions[slot.holds(positions)]
        return positions


class AnyOf(Slot):
    def __init__(self, slots: Sequence[Slot]) -> None:
        super().__init__(slots[0].index)
        self._slots, self.count = slots, sum(slot.count for slot in slots)

    def holds(self, positions: Array) -> Array:
        passed = self._slots[0].holds(positions)
        for slot in self._slots[1:]:
            passed |= slot.holds(positions)
        return passed

    def within(self, spans: Spans) -> Array:
        return united([slot.within(spans) for slot in self._slots])


class NoneOf(Slot):
    def __init__(self, slot: Slot) -> None:
        super().__init__(slot.index)
        self._slot = slot

    def holds(self, positions: Array) -> Array:
        return ~self._slot.holds(positions)


class WithHead(Slot):
    """A token that has a head, and whose head passes a test."""

    def __init__(self, slot: Slot) -> None:
        require_heads(slot.index)
        super().__init__(slot.index)
        self._slot = slot

    def holds(self, positions: Array) -> Array:
        heads = heads_of(self.index, positions)
        passed: Array = heads != NO_HEAD
        passed[passed] = self._slot.holds(heads[passed])
        return passed


def all_of(slots: Sequence[Slot]) -> Slot:
    return slots[0] if len(slots) == 1 else AllOf(slots)


def any_of(slots: Sequence[Slot]) -> Slot:
    """Terms of one layer become one set, which is tested in one step."""
    if len(slots) == 1 or any(slot.is_any for slot in slots):
        return max(slots, key=lambda slot: slot.is_any)
    sets = [slot for slot in slots if isinstance(slot, TermSet)]
    if len(sets) == len(slots) and len({each.index.layer for each in sets}) == 1:
        return TermSet(sets[0].index, united([each.numbers for each in sets]))
    return AnyOf(slots)


def united(parts: Sequence[Array]) -> Array:
    """The numbers of several ascending arrays, ascending and each once."""
    if len(parts) == 1:
        return parts[0]
    numbers = np.sort(np.concatenate(parts), kind="stable")  # this sort merges sorted runs
    return numbers[changes(numbers)]


def _among(positions: Array, spans: Spans) -> Array:
    if not len(spans.starts):
        return spans.starts
    limits = np.array([spans.starts[0], spans.ends[-1]], positions.dtype)
    near = positions[slice(*positions.searchsorted(limits))].astype(np.int64)
    return near if len(spans.starts) == 1 else near[spans.holds(near)]
