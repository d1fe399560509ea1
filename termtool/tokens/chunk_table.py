"""A hash table that gives each distinct run of bytes a number, a whole array of runs at a time.

It does what `[numbers.setdefault(chunk, len(numbers) + 1) for chunk in chunks]` does with a dict:
the chunks `to be or to be` get the numbers 1 2 3 1 2, or another order of the new ones. It is
written by hand because it makes no Python object for a chunk, which is several times faster.
"""

import numpy as np

from termtool.base.arrays import Array

_KEY_BYTES = 16
_FIRST_SLOTS = 1 << 16
# By a chunk's length: the masks that keep its bytes, and no others, in each half of its key.
_LOW_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)
_HEAD_MASKS = _LOW_BYTES[np.minimum(np.arange(_KEY_BYTES + 1), 8)]
_TAIL_MASKS = _LOW_BYTES[np.maximum(np.arange(_KEY_BYTES + 1) - 8, 0)]
_HASH_FACTORS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_NOT_UTF8 = np.uint64(2**64 - 1)  # eight bytes that no text holds


class ChunkTable:
    """Gives each distinct chunk of UTF-8 a number, from 1 up.

    A chunk is known by its key: two 64-bit integers, the head and the tail. The key of a chunk of
    up to 16 bytes is those bytes, padded with zeros; text holds no NUL, so no two chunks share
    one. Longer chunks are rare, and a dict counts them off: the head is that count, and the tail
    is _NOT_UTF8.
    """

    def __init__(self) -> None:
        self._count = 1  # number 0 marks an empty slot, and its key matches nothing
        self._keys = np.full((1, 2), _NOT_UTF8)  # the head and tail of each number
        self._slots = np.zeros(_FIRST_SLOTS, np.int32)  # the hash table, which holds numbers
        self._long: dict[bytes, int] = {}
        self._long_bytes = 0

    @property
    def footprint(self) -> int:
        """About how many bytes the table holds."""
        return 32 * self._count + self._slots.nbytes + 120 * len(self._long) + self._long_bytes

    def number(self, text: bytes, starts: Array, ends: Array) -> tuple[Array, Array]:
        """The number of each chunk; and for each new number in turn, which chunk has it.

        Most chunks are found at once, in the slot that their hash names. The rest are probed for.
        """
        heads, tails = self._keys_of(text, starts, ends)
        numbers = self._slots.take(self._first_slots(heads, tails)).astype(np.intp)
        missed = np.flatnonzero(self._differ(numbers, heads, tails))
        self._make_room(len(missed))
        numbers[missed], new = self._probe(heads[missed], tails[missed])
        return numbers, missed[new]

    def _keys_of(self, text: bytes, starts: Array, ends: Array) -> tuple[Array, Array]:
        """Each chunk's head and tail: the 16 bytes from its start, less those past its end."""
        # Item n of this view is the 16 bytes from offset n, so that the items overlap.
        view = np.ndarray(len(text) + 1, f"V{_KEY_BYTES}", text + bytes(_KEY_BYTES), strides=(1,))
        halves, lengths = view[starts].view("<u8"), ends - starts
        heads = halves[::2] & _HEAD_MASKS.take(lengths, mode="clip")
        tails = halves[1::2] & _TAIL_MASKS.take(lengths, mode="clip")
        long, known = np.flatnonzero(lengths > _KEY_BYTES), len(self._long)
        spans = zip(starts[long].tolist(), ends[long].tolist(), strict=True)
        heads[long] = [self._long.setdefault(text[a:b], len(self._long)) for a, b in spans]
        tails[long] = _NOT_UTF8
        self._long_bytes += int(lengths[long][heads[long] >= known].sum())
        return heads, tails

    def _first_slots(self, heads: Array, tails: Array) -> Array:
        """Where the search for each key begins: the top bits of its hash."""
        hashes = (tails * _HASH_FACTORS[0] + heads) * _HASH_FACTORS[1]
        slots: Array = hashes >> np.uint64(65 - len(self._slots).bit_length())
        return slots.view(np.int64)

    def _differ(self, numbers: Array, heads: Array, tails: Array) -> Array:
        """Which of these numbers belong to another key than the one given."""
        keys = self._keys.take(numbers, 0)
        differ: Array = (keys[:, 0] != heads) | (keys[:, 1] != tails)
        return differ

    def _make_room(self, more: int) -> None:
        """Grow, if so many more keys would fill over half of the slots."""
        if self._count + more > len(self._keys):
            self._keys = np.pad(self._keys, ((0, self._count + more), (0, 0)))
        if 2 * (self._count + more) > len(self._slots):
            self._slots = np.zeros(1 << (4 * (self._count + more)).bit_length(), np.int32)
            # Of several numbers written to one slot, the last stays. The earliest chunks tend to
            # be the commonest, so they are written last, and will be found without probing.
            numbers = np.arange(self._count - 1, 0, -1)
            slots = self._first_slots(*self._keys[numbers].T)
            while len(numbers):
                free = self._slots[slots] == 0
                self._slots[slots[free]] = numbers[free]
                left = self._slots[slots] != numbers
                numbers, slots = numbers[left], (slots[left] + 1) % len(self._slots)

    def _probe(self, heads: Array, tails: Array) -> tuple[Array, Array]:
        """Linear probing for all keys at once. The result is as for `number`.

        In each round, every waiting key looks at one slot. An empty slot goes to one of the keys
        that look at it, with a new number. A key that then finds itself in its slot is done, and
        the others move on to the next slot.
        """
        numbers, new = np.zeros(len(heads), np.intp), [np.zeros(0, np.intp)]
        waiting, slots = np.arange(len(heads)), self._first_slots(heads, tails)
        while len(waiting):
            claims = np.flatnonzero(self._slots[slots] == 0)
            self._slots[slots[claims]] = claims  # of several claims to a slot, one stands
            won = claims[self._slots[slots[claims]] == claims]
            added = np.arange(self._count, self._count + len(won))
            self._slots[slots[won]] = added
            self._keys[added, 0], self._keys[added, 1] = heads[waiting[won]], tails[waiting[won]]
            self._count += len(won)
            new.append(waiting[won])
            numbers[waiting] = found = self._slots[slots]
            left = self._differ(found, heads[waiting], tails[waiting])
            waiting, slots = waiting[left], (slots[left] + 1) % len(self._slots)
        return numbers, np.concatenate(new)
