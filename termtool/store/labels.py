"""Lists of strings, stored as UTF-8 joined by newlines, and read without decoding them all."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import overload

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import listing

_UNESCAPED = {"n": "\n", "r": "\r"}


def stored(label: str) -> bytes:
    """A label as the files hold it: line ends and backslashes are escaped."""
    escaped = label.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
    return escaped.encode("utf-8", "replace")


def _restored(text: str) -> str:
    if "\\" not in text:
        return text
    return re.sub(r"\\(.)", lambda match: _UNESCAPED.get(match[1], match[1]), text)


def pack(labels: Iterable[str]) -> Array:
    """They are joined some thousands at a time, and escaped one by one only if they need it."""
    labels, parts = iter(labels), []
    while run := list(islice(labels, 4096)):
        text = "\n".join(run)
        if "\\" in text or "\r" in text or text.count("\n") >= len(run):
            parts.append(b"\n".join(map(stored, run)))
        else:
            parts.append(text.encode("utf-8", "replace"))
    return np.frombuffer(b"\n".join(parts), np.uint8)


class Labels(Sequence[str]):
    """A read-only list of strings. Terms are `ordered`: sorted by their stored bytes."""

    def __init__(self, packed: Array, *, ordered: bool = False) -> None:
        self.packed = np.asarray(packed)  # a compressed member is unpacked
        self.ordered = ordered

    @cached_property
    def _starts(self) -> Array:
        if not len(self.packed):
            return np.zeros(1, np.int64)
        return np.concatenate(([-1], np.flatnonzero(self.packed == 10), [len(self.packed)])) + 1

    def __len__(self) -> int:
        return len(self._starts) - 1

    def _bytes(self, number: int) -> bytes:
        return self.packed[self._starts[number] : self._starts[number + 1] - 1].tobytes()

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> list[str]: ...
    def __getitem__(self, place: int | slice) -> str | list[str]:
        found = range(len(self))[place]
        if isinstance(found, range):
            return [self[number] for number in found]
        return _restored(self._bytes(found).decode())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Labels | list) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<Labels: {listing(self)}>"

    def __iter__(self) -> Iterator[str]:
        lines = self.packed.tobytes().decode().split("\n") if len(self.packed) else []
        return map(_restored, lines)

    def _first_from(self, key: bytes) -> int:
        return bisect_left(range(len(self)), key, key=self._bytes)

    def find(self, label: str) -> int | None:
        key = stored(label)
        if self.ordered:
            number = self._first_from(key)
            return number if number < len(self) and self._bytes(number) == key else None
        offset = (b"\n%s\n" % self.packed.tobytes()).find(b"\n%s\n" % key)
        return int(np.searchsorted(self._starts, offset)) if offset >= 0 and key else None

    def with_prefix(self, prefix: str) -> range:
        """The numbers of the ordered labels that start so."""
        key = stored(prefix)
        return range(self._first_from(key), self._first_from(key + b"\xff"))

    def take(self, numbers: Array) -> "Labels":
        """The labels with these ascending numbers."""
        if len(numbers) == len(self):
            return self
        chosen = np.zeros(len(self), bool)
        chosen[numbers] = True
        lines = np.append(self.packed, np.uint8(10))[np.repeat(chosen, np.diff(self._starts))]
        return Labels(lines[:-1], ordered=self.ordered)

    def sort_keys(self, numbers: Array) -> Array:
        """Keys that sort as these labels do."""
        if self.ordered:
            return numbers
        if len(numbers) > max(len(self) // 8, 64):
            return np.asarray(self._ranks[numbers])
        return _ranks_of(list(map(self._bytes, numbers.tolist())))

    @cached_property
    def _ranks(self) -> Array:
        return _ranks_of(self.packed.tobytes().split(b"\n"))


def _ranks_of(labels: list[bytes]) -> Array:
    return np.argsort(sorted(range(len(labels)), key=labels.__getitem__))
