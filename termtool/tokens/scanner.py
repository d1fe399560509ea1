"""The fast path of the tokenizer.

Text is cut into chunks at the ASCII bytes that no token can hold. Each distinct chunk goes
through the tokenizer's rule once, and is looked up from then on.
"""

from array import array
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from termtool.arrays import Array, ranges, starts_of
from termtool.tokens.chunk_table import Chunks
from termtool.tokens.rule import Tokenizer

_WINDOW = 1 << 18  # bytes at a time, so that the temporaries stay in cache
_FORM_BYTES = 250  # a form as a string, and later as a term that is being sorted
_IS_PLAIN = np.array([b == 0 or bytes([b]).isalnum() for b in range(256)])
_IN_CHUNK = {
    "words": bytes(b > 127 or chr(b).isalnum() or chr(b) == "'" for b in range(256)),
    "whitespace": bytes(b > 127 or not chr(b).isspace() for b in range(256)),
}


class Tokens(NamedTuple):
    forms: Array  # numbers into Scanner.forms
    starts: Array  # byte offsets
    lengths: Array  # in bytes


class Scanner:
    """Finds tokens, and keeps the list of `forms`: tokens as they were spelt."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.forms: list[str] = []
        self._tokenizer = tokenizer
        self._chunks = Chunks()
        # Each row is a form, its offset in its chunk, its length, and 1. A chunk that is not one
        # token has the place of its first in `_pieces`, two unused words, and how many there are.
        self._by_chunk, self._pieces = array("i", [0] * 4), array("i")
        self._inner_forms: dict[str, int] = {}

    @property
    def footprint(self) -> int:
        """About how many bytes the scanner holds, with room to sort its terms."""
        tables = 6 * (len(self._by_chunk) + len(self._pieces))
        return self._chunks.footprint + tables + _FORM_BYTES * len(self.forms)

    def scan(self, text: bytes) -> Tokens:
        """The tokens of UTF-8 text that ends in a newline, by a built-in rule."""
        table = _IN_CHUNK[self._tokenizer.tokenizer]
        parts, start, size = [], 0, _WINDOW
        while start < len(text):
            inside = (b" " + text[start : start + size]).translate(table)
            end = inside.rfind(0)
            if end == 0:  # one chunk fills the window
                size *= 2
                continue
            mask = np.frombuffer(inside, bool, end + 1)
            edges = np.flatnonzero(mask[1:] != mask[:-1])
            parts.append(self._tokens(text[start : start + end], edges[::2], edges[1::2], start))
            start, size = start + end, _WINDOW
        return Tokens(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, text: bytes, spans: Array) -> Tokens:
        """The tokens at these (start, end) offsets, which a user's pattern has found."""
        parts = []
        for part in np.array_split(spans, len(spans) // _WINDOW + 1):
            start, end = (int(part[0, 0]), int(part[-1, 1])) if len(part) else (0, 0)
            starts, ends = (part - start).T
            parts.append(self._tokens(text[start : end + 1], starts, ends, start))
        return Tokens(*map(np.concatenate, zip(*parts, strict=True)))

    def _tokens(self, text: bytes, starts: Array, ends: Array, base: int) -> Tokens:
        starts = np.ascontiguousarray(starts)
        chunks, new = self._chunks.number(text, starts, ends)
        if len(new):
            self._learn(text, starts[new], ends[new] - starts[new])
        rows, starts = _rows(self._by_chunk, chunks), starts.astype(np.int32) + np.int32(base)
        tokens = Tokens(rows[:, 0].copy(), starts + rows[:, 1], rows[:, 2].copy())
        if not len(odd := np.flatnonzero(rows[:, 3] != 1)):
            return tokens
        counts = rows[odd, 3]
        forms, offsets, lengths, _ = _rows(self._pieces, ranges(rows[odd, 0], counts)).T
        pieces = Tokens(forms, np.repeat(starts[odd], counts) + offsets, lengths)
        return _spliced(tokens, odd, counts, pieces)

    def _learn(self, text: bytes, starts: Array, lengths: Array) -> None:
        """Find the pieces of new chunks. ASCII letters and digits alone are always one token."""
        bounds = starts_of(lengths + 1)
        joined = np.frombuffer(text, np.uint8)[ranges(starts, lengths + 1)]
        joined[bounds[1:] - 1] = 0
        plain = np.logical_and.reduceat(_IS_PLAIN[joined], bounds[:-1])
        plain |= bool(self._tokenizer.token_pattern)
        chunks = joined.tobytes().decode().split("\0")
        forms = len(self.forms) + np.arange(np.count_nonzero(plain))
        self.forms += compress(chunks, plain.tolist())
        owners, *columns = self._cut("\n".join(compress(chunks, (~plain).tolist())))
        rows = np.tile(np.array([0, 0, 0, 1], np.int32), (len(plain), 1))
        rows[plain, 0], rows[plain, 2] = forms, lengths[plain]
        pieces = np.stack([*columns, np.ones_like(owners)], 1).astype(np.int32)
        others = np.flatnonzero(~plain)
        counts = np.bincount(owners, minlength=len(others))
        firsts = starts_of(counts)[:-1]
        rows[others, 0], rows[others, 3] = len(self._pieces) // 4 + firsts, counts
        rows[others[counts == 1]] = pieces[firsts[counts == 1]]
        self._by_chunk.frombytes(rows.tobytes())
        self._pieces.frombytes(pieces.tobytes())

    def _cut(self, lines: str) -> tuple[Array, Array, Array, Array]:
        """The line, the form, the offset in its line and the length of each token."""
        parts = self._tokenizer.rule(lines).split(lines)  # what lies between, a token, and so on
        tokens, known = parts[1::2], self._inner_forms
        new = [token for token in dict.fromkeys(tokens) if token not in known]
        known.update(zip(new, count(len(self.forms))))
        self.forms += new
        forms = np.fromiter(map(known.__getitem__, tokens), np.intp, len(tokens))
        data = np.frombuffer(f"{lines}\n".encode(), np.uint8)
        spans = np.cumsum(list(map(len, parts[:-1])), dtype=np.intp)
        starts, ends = np.flatnonzero(data & 0xC0 != 0x80)[spans].reshape(-1, 2).T  # in bytes
        line_starts = np.append(0, np.flatnonzero(data == 10) + 1)
        owners = np.searchsorted(line_starts, starts, "right") - 1
        return owners, forms, starts - line_starts[owners], ends - starts


def _rows(table: "array[int]", numbers: Array) -> Array:
    return np.frombuffer(table, np.int32).reshape(-1, 4).take(numbers, 0)


def _spliced(tokens: Tokens, odd: Array, counts: Array, pieces: Tokens) -> Tokens:
    """The tokens, with each `odd` one replaced by its count of the pieces."""
    whole = np.ones(len(tokens.forms), bool)
    whole[odd] = False
    places = ranges(odd + starts_of(counts - 1)[:-1], counts)
    rest = np.ones(len(whole) - len(odd) + len(places), bool)
    rest[places] = False
    spliced = np.empty((3, len(rest)), np.int32)
    for column, old, new in zip(spliced, tokens, pieces, strict=True):
        column[rest], column[places] = old[whole], new
    return Tokens(*spliced)
