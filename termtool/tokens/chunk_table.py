"""Numbering runs of bytes, with a hash table that is probed a whole array at a time."""

import numpy as np

from termtool.arrays import Array

_KEY_BYTES = 16
_FIRST_SLOTS = 1 << 16
_LOW_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)
_HEAD_MASKS = _LOW_BYTES[np.minimum(np.arange(_KEY_BYTES + 1), 8)]
_TAIL_MASKS = _LOW_BYTES[np.maximum(np.arange(_KEY_BYTES + 1) - 8, 0)]
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_NOT_UTF8 = np.uint64(2**64 - 1)


class Chunks:
    """Gives each distinct chunk of UTF-8 a number, from 1 up.

    A key is two words. Text holds no NUL, so a short chunk is told by its zero-padded bytes;
    a long one by its place in a dict, beside a word that is no text.
    """

    def __init__(self) -> None:
        self._count = 1  # number 0 marks an empty slot, and its key matches nothing
        self._known = np.full((1, 2), _NOT_UTF8)  # the key of each number
        self._slots = np.zeros(_FIRST_SLOTS, np.int32)
        self._long: dict[bytes, int] = {}
        self._long_bytes = 0

    @property
    def footprint(self) -> int:
        return 32 * self._count + self._slots.nbytes + 120 * len(self._long) + self._long_bytes

    def number(self, text: bytes, starts: Array, ends: Array) -> tuple[Array, Array]:
        """The number of each chunk, and for each new number in turn a chunk that has it."""
        heads, tails = self._keys(text, starts, ends)
        numbers = self._slots.take(self._home(heads, tails)).astype(np.intp)
        missed = np.flatnonzero(self._differ(numbers, heads, tails))
        self._make_room(len(missed))
        numbers[missed], new = self._probe(heads[missed], tails[missed])
        return numbers, missed[new]

    def _keys(self, text: bytes, starts: Array, ends: Array) -> tuple[Array, Array]:
        keys = np.ndarray(len(text) + 1, f"V{_KEY_BYTES}", text + bytes(_KEY_BYTES), strides=(1,))
        words, lengths = keys[starts].view("<u8"), ends - starts
        heads = words[::2] & _HEAD_MASKS.take(lengths, mode="clip")
        tails = words[1::2] & _TAIL_MASKS.take(lengths, mode="clip")
        long, known = np.flatnonzero(lengths > _KEY_BYTES), len(self._long)
        spans = zip(starts[long].tolist(), ends[long].tolist(), strict=True)
        heads[long] = [self._long.setdefault(text[a:b], len(self._long)) for a, b in spans]
        tails[long] = _NOT_UTF8
        self._long_bytes += int(lengths[long][heads[long] >= known].sum())
        return heads, tails

    def _home(self, heads: Array, tails: Array) -> Array:
        mixed = (tails * _MIXERS[0] + heads) * _MIXERS[1]
        slots: Array = mixed >> np.uint64(65 - len(self._slots).bit_length())
        return slots.view(np.int64)

    def _differ(self, numbers: Array, heads: Array, tails: Array) -> Array:
        known = self._known.take(numbers, 0)
        differ: Array = (known[:, 0] != heads) | (known[:, 1] != tails)
        return differ

    def _make_room(self, more: int) -> None:
        if self._count + more > len(self._known):
            self._known = np.pad(self._known, ((0, self._count + more), (0, 0)))
        if 2 * (self._count + more) > len(self._slots):
            self._slots = np.zeros(1 << (4 * (self._count + more)).bit_length(), np.int32)
            # The earliest chunks are the commonest, so they go in last and win their home slots.
            numbers = np.arange(self._count - 1, 0, -1)
            slots = self._home(*self._known[numbers].T)
            while len(numbers):
                free = self._slots[slots] == 0
                self._slots[slots[free]] = numbers[free]
                left = self._slots[slots] != numbers
                numbers, slots = numbers[left], (slots[left] + 1) % len(self._slots)

    def _probe(self, heads: Array, tails: Array) -> tuple[Array, Array]:
        """Linear probing, a step at a time for all keys that have not found their own."""
        numbers, new = np.zeros(len(heads), np.intp), [np.zeros(0, np.intp)]
        keys, slots = np.arange(len(heads)), self._home(heads, tails)
        while len(keys):
            free = np.flatnonzero(self._slots[slots] == 0)
            self._slots[slots[free]] = free  # of several claims to a slot, one stands
            free = free[self._slots[slots[free]] == free]
            added = np.arange(self._count, self._count + len(free))
            self._slots[slots[free]] = added
            self._known[added, 0], self._known[added, 1] = heads[keys[free]], tails[keys[free]]
            self._count += len(free)
            new.append(keys[free])
            numbers[keys] = found = self._slots[slots]
            left = self._differ(found, heads[keys], tails[keys])
            keys, slots = keys[left], (slots[left] + 1) % len(self._slots)
        return numbers, np.concatenate(new)
