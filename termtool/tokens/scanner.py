"""The fast path of the tokenizer. It finds the same tokens as the rule in rule.py.

Text is cut into *chunks* at the ASCII bytes that no token can hold, such as spaces and brackets.
A full stop, comma or " cuts too, unless it stands inside a chunk, as in 3.14, U.S. and צה"ל.
Most chunks are one token, but a chunk may hold several or none:

    text     'Tis so—so, fool — so
    chunks   'Tis    so—so    fool    —    so
    tokens   Tis     so, so   fool         so

Each distinct chunk goes through the rule once. From then on its tokens are looked up, by array
operations. This hand-written code stays because it is several times faster than `re` and a dict.
"""

from array import array
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, ranges, starts_of
from termtool.tokens.chunk_table import ChunkTable
from termtool.tokens.rule import Tokenizer

_WINDOW = 1 << 19  # bytes at a time, so that the temporaries stay in cache
_FORM_BYTES = 250  # a form as a string, and later as a term that is being sorted
# The bytes of ASCII's letters and digits, and of the commonest Latin and Cyrillic letters. Those
# from U+00C0 to U+017F and from U+0400 to U+047F are all letters, but for the two that end in
# 0x97 and 0xb7, which are the signs of multiplication and division. A NUL ends a chunk.
_IS_PLAIN = np.array([bytes([b]).isalnum() or 0x80 <= b < 0xC0 for b in range(256)])
_IS_PLAIN[list(b"\0\xc3\xc4\xc5\xd0\xd1")] = True
_IS_PLAIN[list(b"\x97\xb7")] = False
# The classes of bytes. Those of a chunk are odd. No token goes on from a stop to an _OTHER byte.
_GAP, _LETTER, _STOP, _OTHER = range(4)


def _classes(stops: bytes, others: bytes) -> bytes:
    """A table for bytes.translate."""
    table = bytearray(_LETTER if b > 127 or chr(b).isalnum() else _GAP for b in range(256))
    for byte in stops + others:
        table[byte] = _STOP if byte in stops else _OTHER
    return bytes(table)


_IN_WORD = _classes(b'.,"', b"'\xe2")  # \xe2 starts the curly quotes and the dashes
_NOT_SPACE = bytes(_LETTER if b > 127 or not chr(b).isspace() else _GAP for b in range(256))
_FORM, _OFFSET, _LENGTH, _COUNT = range(4)  # the columns of the scanner's two tables


class Tokens(NamedTuple):
    forms: Array  # numbers into Scanner.forms
    starts: Array  # byte offsets
    lengths: Array  # in bytes


class Scanner:
    """Finds tokens, and keeps the list of `forms`: tokens as they were spelt.

    `_by_chunk` has a row for each chunk's number. For a chunk of one token, the row gives the
    token's form, its offset in the chunk, its length, and a count of 1: `'Tis` has (Tis, 1, 3, 1).
    Any other chunk has its tokens in consecutive rows of `_pieces`, which has the same columns.
    Its own row then gives the first of those rows in place of a form, and their count.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.forms: list[str] = []
        self._tokenizer = tokenizer
        self._chunks = ChunkTable()
        self._by_chunk, self._pieces = array("i", [0] * 4), array("i")  # no chunk has number 0
        self._form_numbers: dict[str, int] = {}  # of the forms that the rule has found

    @property
    def footprint(self) -> int:
        """About how many bytes the scanner holds, with room to sort its terms."""
        tables = 6 * (len(self._by_chunk) + len(self._pieces))
        return self._chunks.footprint + tables + _FORM_BYTES * len(self.forms)

    def scan(self, text: bytes) -> Tokens:
        """The tokens of UTF-8 text that ends in a newline, by a built-in rule."""
        table = _NOT_SPACE if self._tokenizer.tokenizer == "whitespace" else _IN_WORD
        parts, start, size = [], 0, _WINDOW
        while start < len(text):
            classes = (b" " + text[start : start + size]).translate(table)
            end = classes.rfind(_GAP)  # a chunk that the window cuts short is left for the next
            if end == 0:  # one chunk fills the window
                size *= 2
                continue
            window = text[start : start + end]
            starts, ends = _chunk_edges(window, np.frombuffer(classes, np.uint8, end + 1))
            parts.append(self._tokens(window, starts, ends, start))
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

    def _tokens(self, window: bytes, starts: Array, ends: Array, window_start: int) -> Tokens:
        """The tokens of the chunks at these offsets in the window."""
        starts = np.ascontiguousarray(starts)
        chunks, new = self._chunks.number(window, starts, ends)
        if len(new):
            self._learn(window, starts[new], ends[new] - starts[new])
        rows = _rows(self._by_chunk, chunks)
        starts = starts.astype(np.int32) + np.int32(window_start)
        # Take every chunk for one token, and then replace the few that are not.
        tokens = Tokens(rows[:, _FORM].copy(), starts + rows[:, _OFFSET], rows[:, _LENGTH].copy())
        if not len(uneven := np.flatnonzero(rows[:, _COUNT] != 1)):
            return tokens
        counts = rows[uneven, _COUNT]
        forms, offsets, lengths, _ = _rows(self._pieces, ranges(rows[uneven, _FORM], counts)).T
        pieces = Tokens(forms, np.repeat(starts[uneven], counts) + offsets, lengths)
        return _spliced(tokens, uneven, counts, pieces)

    def _learn(self, window: bytes, starts: Array, lengths: Array) -> None:
        """Add the rows of new chunks to the tables.

        A plain chunk, of common letters and digits alone, is one token and needs no rule.
        """
        bounds = starts_of(lengths + 1)
        joined = np.frombuffer(window, np.uint8).take(ranges(starts, lengths + 1))
        joined[bounds[1:] - 1] = 0  # the chunks, each with a NUL after it
        plain = np.logical_and.reduceat(_IS_PLAIN.take(joined), bounds[:-1])
        plain |= bool(self._tokenizer.token_pattern)
        chunks = joined.tobytes().decode().split("\0")
        rows = np.tile(np.array([0, 0, 0, 1], np.int32), (len(plain), 1))
        rows[plain, _FORM] = len(self.forms) + np.arange(np.count_nonzero(plain))
        rows[plain, _LENGTH] = lengths[plain]
        self.forms += compress(chunks, plain.tolist())

        others = np.flatnonzero(~plain)
        lines, *columns = self._apply_rule("\n".join(compress(chunks, (~plain).tolist())))
        pieces = np.stack([*columns, np.ones_like(lines)], 1).astype(np.int32)
        counts = np.bincount(lines, minlength=len(others))
        firsts = starts_of(counts)[:-1]
        rows[others, _FORM], rows[others, _COUNT] = len(self._pieces) // 4 + firsts, counts
        rows[others[counts == 1]] = pieces[firsts[counts == 1]]
        self._by_chunk.frombytes(rows.tobytes())
        self._pieces.frombytes(pieces.tobytes())

    def _apply_rule(self, chunks: str) -> tuple[Array, Array, Array, Array]:
        """For chunks on a line each: every token's line, form, offset in its line, and length."""
        parts = self._tokenizer.rule(chunks).split(chunks)  # what lies between, a token, and so on
        tokens, known = parts[1::2], self._form_numbers
        new = [token for token in dict.fromkeys(tokens) if token not in known]
        known.update(zip(new, count(len(self.forms))))
        self.forms += new
        forms = np.fromiter(map(known.__getitem__, tokens), np.intp, len(tokens))
        data = np.frombuffer(f"{chunks}\n".encode(), np.uint8)
        edges = np.cumsum(list(map(len, parts[:-1])), dtype=np.intp)  # in characters
        character_starts = np.flatnonzero(data & 0xC0 != 0x80)
        starts, ends = character_starts[edges].reshape(-1, 2).T  # in bytes
        line_starts = np.append(0, np.flatnonzero(data == 10) + 1)
        lines = np.searchsorted(line_starts, starts, "right") - 1
        return lines, forms, starts - line_starts[lines], ends - starts


def _chunk_edges(window: bytes, classes: Array) -> tuple[Array, Array]:
    """The start and end of each chunk. `classes` has a gap, and then the class of each byte."""
    inside = (classes & 1).view(bool)
    bridges = np.flatnonzero((classes[1:-1] == _STOP) & inside[:-2] & (classes[2:] == _LETTER))
    inside[bridges + 1] = True
    edges = np.flatnonzero(inside[1:] != inside[:-1])  # each chunk's start and end in turn
    starts, ends = edges[::2], edges[1::2].copy()
    bridged = ends.searchsorted(bridges)  # only these can take in a last full stop
    ends[bridged] += np.frombuffer(window, np.uint8)[ends[bridged]] == ord(".")
    return starts, ends


def _rows(table: "array[int]", numbers: Array) -> Array:
    return np.frombuffer(table, np.int32).reshape(-1, 4).take(numbers, 0)


def _spliced(tokens: Tokens, replaced: Array, counts: Array, pieces: Tokens) -> Tokens:
    """The tokens, with so many of the pieces in place of each replaced one.

    Tokens a b c d, with replaced [1, 2], counts [2, 0] and pieces x y, give a x y d.
    """
    kept = np.ones(len(tokens.forms), bool)
    kept[replaced] = False
    to_pieces = ranges(replaced + starts_of(counts - 1)[:-1], counts)
    to_kept = np.ones(len(kept) - len(replaced) + len(to_pieces), bool)
    to_kept[to_pieces] = False
    spliced = np.empty((3, len(to_kept)), np.int32)
    for column, old, new in zip(spliced, tokens, pieces, strict=True):
        column[to_kept], column[to_pieces] = old[kept], new
    return Tokens(*spliced)
