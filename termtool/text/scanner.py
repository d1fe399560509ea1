"""The fast path of the tokenizer.

Text is cut into chunks at the ASCII bytes that no token can hold. Each distinct chunk goes
through the tokenizer's rule once, and is looked up from then on.
"""

from array import array
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from termtool.arrays import Array, ranges, starts_of
from termtool.text.chunks import Chunks
from termtool.text.tokenizer import Tokenizer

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
        # A piece is a token of a chunk. Rows of 8 and 16 bytes are the fastest to gather.
        self._by_chunk = array("i", [0, 0])  # its first piece, and how many it has
        self._by_piece = array("i")  # its form, its offset in the chunk, its length, and padding
        self._inner_forms: dict[str, int] = {}

    @property
    def footprint(self) -> int:
        """About how many bytes the scanner holds, with room to sort its terms."""
        tables = 6 * (len(self._by_chunk) + len(self._by_piece))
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
        pieces, counts = np.frombuffer(self._by_chunk, np.int32).reshape(-1, 2).take(chunks, 0).T
        starts = starts.astype(np.int32) + np.int32(base)
        if len(odd := np.flatnonzero(counts != 1)):
            pieces, starts = _spread(pieces, starts, odd, counts[odd])
        forms, offsets, lengths, _ = (
            np.frombuffer(self._by_piece, "i4").reshape(-1, 4).take(pieces, 0).T
        )
        return Tokens(forms.copy(), starts + offsets, lengths.copy())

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
        owners, *inner = self._cut("\n".join(compress(chunks, (~plain).tolist())))
        owners = np.concatenate((np.flatnonzero(plain), np.flatnonzero(~plain)[owners]))
        pieces = np.zeros((len(owners), 4), np.int32)
        pieces[: len(forms), 0], pieces[: len(forms), 2] = forms, lengths[plain]
        pieces[len(forms) :, :3] = np.transpose(inner)
        counts = np.bincount(owners, minlength=len(plain))
        firsts = len(self._by_piece) // 4 + starts_of(counts)[:-1]
        self._by_chunk.frombytes(np.stack((firsts, counts), 1).astype(np.int32).tobytes())
        self._by_piece.frombytes(pieces[np.argsort(owners, kind="stable")].tobytes())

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


def _spread(pieces: Array, starts: Array, odd: Array, counts: Array) -> tuple[Array, Array]:
    """One entry for each piece, where the `odd` chunks have these counts of them and the rest 1."""
    whole = np.ones(len(pieces), bool)
    whole[odd] = False
    places = ranges(odd + starts_of(counts - 1)[:-1], counts)
    rest = np.ones(len(pieces) - len(odd) + len(places), bool)
    rest[places] = False
    all_pieces, all_starts = np.empty((2, len(rest)), np.int32)
    all_pieces[rest], all_pieces[places] = pieces[whole], ranges(pieces[odd], counts)
    all_starts[rest], all_starts[places] = starts[whole], np.repeat(starts[odd], counts)
    return all_pieces, all_starts
