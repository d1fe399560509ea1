"""The fast path of the tokenizer.

Text is cut into chunks at the ASCII bytes that no token can hold. Each distinct chunk goes
through the tokenizer's rule once, and is known by its first 16 bytes from then on.
"""

from array import array
from typing import NamedTuple

import numpy as np

from termtool.arrays import Array, ranges
from termtool.text.tokenizer import Tokenizer

_WINDOW = 1 << 18  # bytes at a time, so that the temporaries stay in cache
_KEY_BYTES = 16
_SLOT_BITS = 20
_LOW_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)
_HEAD_MASKS = _LOW_BYTES[np.minimum(np.arange(_KEY_BYTES + 1), 8)]
_TAIL_MASKS = _LOW_BYTES[np.maximum(np.arange(_KEY_BYTES + 1) - 8, 0)]
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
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
        self._numbers: dict[bytes, int] = {}
        # By chunk. Chunk 0 stands for an empty slot; its key matches nothing.
        self._heads, self._tails = array("Q", [2**64 - 1]), array("Q", [2**64 - 1])
        self._first_piece, self._piece_count = array("q", [0]), array("q", [0])
        # By piece, which is a token of a chunk: its form, its offset there and its length.
        self._pieces = array("i")
        self._inner_forms: dict[str, int] = {}
        self._slots = np.zeros(1 << _SLOT_BITS, np.int32)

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
            parts.append(self._tokens(text[start:end], starts, ends, start))
        return Tokens(*map(np.concatenate, zip(*parts, strict=True)))

    def _tokens(self, text: bytes, starts: Array, ends: Array, base: int) -> Tokens:
        starts = np.ascontiguousarray(starts)
        chunks = self._chunks(text, starts, ends)
        counts = np.frombuffer(self._piece_count, np.int64).take(chunks)
        pieces = np.frombuffer(self._first_piece, np.int64).take(chunks)
        if (counts != 1).any():
            pieces, starts = ranges(pieces, counts), np.repeat(starts, counts)
        table = np.frombuffer(self._pieces, np.int32).reshape(-1, 3)
        forms, offsets, lengths = table.take(pieces, axis=0).T
        return Tokens(forms, (starts + base).astype(np.int32) + offsets, lengths)

    def _chunks(self, text: bytes, starts: Array, ends: Array) -> Array:
        """Number the chunks: from a direct-mapped cache, or on a miss from the dict."""
        words = np.ndarray(len(text) + 9, "<u8", text + bytes(_KEY_BYTES), strides=(1,))
        lengths = ends - starts
        # Text holds no NUL, so a chunk shorter than the key is told by its zero-padded bytes.
        heads = words[starts] & _HEAD_MASKS.take(lengths, mode="clip")
        tails = words[8:][starts] & _TAIL_MASKS.take(lengths, mode="clip")
        slots = (heads * _MIXERS[0] + tails * _MIXERS[1] >> np.uint64(64 - _SLOT_BITS)).view("i8")
        chunks: Array = self._slots.take(slots).astype(np.intp)
        missed = np.flatnonzero(
            (np.frombuffer(self._heads, np.uint64).take(chunks) != heads)
            | (np.frombuffer(self._tails, np.uint64).take(chunks) != tails)
            | (lengths >= _KEY_BYTES)
        )
        spans = zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)
        numbers, known = self._numbers, len(self._numbers)
        texts = [text[start:end] for start, end in spans]
        found = np.array([numbers.setdefault(t, len(numbers) + 1) for t in texts], np.intp)
        chunks[missed] = self._slots[slots[missed]] = found
        # New numbers rise, so each new chunk first stands where the running maximum steps up.
        new = np.flatnonzero(np.diff(np.maximum.accumulate(np.append(known, found))))
        self._heads.frombytes(heads[missed[new]].tobytes())
        self._tails.frombytes(tails[missed[new]].tobytes())
        self._learn([texts[place] for place in new.tolist()])
        return chunks

    def _learn(self, chunks: list[bytes]) -> None:
        pieces, forms, first = self._pieces, self.forms, len(self._pieces) // 3
        counts = np.ones(len(chunks), np.int64)
        whole = bool(self._tokenizer.token_pattern)
        for number, chunk in enumerate(chunks):
            text = chunk.decode()
            if whole or chunk.isalnum():
                pieces.extend((len(forms), 0, len(chunk)))
                forms.append(text)
            else:
                counts[number] = self._cut(text)
        self._first_piece.frombytes((first + np.cumsum(counts) - counts).tobytes())
        self._piece_count.frombytes(counts.tobytes())

    def _cut(self, chunk: str) -> int:
        """Add the pieces of a chunk that may hold any number of tokens, and count them."""
        count = offset = read = 0
        for match in self._tokenizer.rule(chunk).finditer(chunk):
            token = match[0]
            form = self._inner_forms.setdefault(token, len(self.forms))
            if form == len(self.forms):
                self.forms.append(token)
            offset += len(chunk[read : match.start()].encode())
            self._pieces.extend((form, offset, len(token.encode())))
            count, read = count + 1, match.start()
        return count

    @property
    def footprint(self) -> int:
        """About how many bytes the scanner holds, with room to sort its terms."""
        return 400 * len(self._numbers) + 8 * len(self._pieces)
