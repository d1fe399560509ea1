"""What some documents mark for themselves, as arrays over all their texts end to end."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.index.schema import WORD
from termtool.sources.readers.annotated.cells import column_at
from termtool.sources.readers.document import (
    NO_HEAD,
    Document,
    LabelColumn,
    Numbers,
    has_letter_or_digit,
)
from termtool.tokens import breaks
from termtool.tokens.regexes import in_bytes


class MarkedTokens(NamedTuple):
    """The marked tokens that take a position."""

    starts: Array  # in bytes, like the lengths
    lengths: Array
    layers: dict[str, LabelColumn]  # the layer "word" has their spellings
    heads: Array | None  # numbers among these tokens, or NO_HEAD


class Annotations:
    """`text` is the documents' UTF-8, each with a newline after it, and `sources` their starts."""

    def __init__(self, documents: list[Document], text: bytes, sources: Array) -> None:
        self._documents, self._text, self._sources = documents, text, sources
        self._given = {n: each.annotation for n, each in enumerate(documents) if each.annotation}
        self._sizes = [len(each.spans) for each in self._given.values()]
        self._firsts = starts_of(np.array(self._sizes, int))[:-1]

    @cached_property
    def _character_starts(self) -> Array:
        return starts_of(np.array([len(each.text) + 1 for each in self._documents]))

    def _in_bytes(self, characters: Array) -> Array:
        """Offsets in characters from the start of the first text, as offsets in bytes."""
        return in_bytes(characters, "\n".join([*(each.text for each in self._documents), ""]))

    @cached_property
    def _spans(self) -> Array:
        spans = np.concatenate([_pairs(each.spans) for each in self._given.values()])
        spans += np.repeat(self._character_starts[list(self._given)], self._sizes)[:, None]
        return self._in_bytes(spans)

    def tokens(self, masked: bytes) -> MarkedTokens | None:
        """Those that have a letter or digit, and of which nothing is `masked` out.

        A word's labels would give away even a part of it that is left out.
        """
        if not self._given:
            return None
        starts, ends = self._spans.T
        words = self._spellings()
        is_kept = words.each(has_letter_or_digit)
        if masked != self._text:
            old, new = (np.frombuffer(text, np.uint8) for text in (self._text, masked))
            blanked = np.flatnonzero((old != new) & (new == ord(" ")))
            is_kept &= blanked.searchsorted(starts) == blanked.searchsorted(ends)
        kept = np.flatnonzero(is_kept)
        names = {name for each in self._given.values() for name in each.layers} - {WORD}
        layers = {name: self._layer(name) for name in sorted(names)}
        layers = {name: column.take(kept) for name, column in {WORD: words, **layers}.items()}
        return MarkedTokens(starts[kept], (ends - starts)[kept], layers, self._heads(kept))

    def _spellings(self) -> LabelColumn:
        words = self._layer(WORD)
        unspelt = np.flatnonzero(~words.each(bool))
        found = column_at(self._text, *self._spans[unspelt].T)
        words.codes[unspelt] = len(words.labels) + found.codes
        return LabelColumn(words.labels + found.labels, words.codes)

    def _layer(self, name: str) -> LabelColumn:
        """The documents' columns end to end. A list of labels that they share is taken once."""
        labels, shared = [""], {}
        codes, shifts = [], []
        for annotation, size in zip(self._given.values(), self._sizes, strict=True):
            given = annotation.layers.get(name)
            column = (
                LabelColumn([""], np.zeros(size, int)) if given is None else LabelColumn.of(given)
            )
            if id(column.labels) not in shared:
                shared[id(column.labels)] = len(labels), column  # held, so the id stays its own
                labels += column.labels
            codes.append(column.codes)
            shifts.append(shared[id(column.labels)][0])
        return LabelColumn(labels, np.concatenate(codes) + np.repeat(shifts, self._sizes))

    def _heads(self, kept: Array) -> Array | None:
        given = [each.heads for each in self._given.values()]
        if all(heads is None for heads in given):
            return None
        filled = zip(given, self._sizes, strict=True)
        heads = _joined([np.full(size, NO_HEAD) if own is None else own for own, size in filled])
        heads += np.repeat(self._firsts, self._sizes) * (heads != NO_HEAD)
        return renumbered(heads[kept], kept, np.arange(len(kept)), len(heads))

    def mark_sentences(self, starts: Array, flags: Array) -> None:
        """Where a file marks its sentences, they replace those of the rule."""
        given = [() if each.sentences is None else each.sentences for each in self._given.values()]
        counts = np.array(list(map(len, given)), int)
        if not counts.any():
            return
        marks_own = np.zeros(len(self._documents), bool)
        marks_own[list(self._given)] = counts > 0
        doc_starts = starts.searchsorted(self._sources)
        replaced = np.repeat(marks_own, np.diff(doc_starts)) & (flags & breaks.PARAGRAPH == 0)
        flags[replaced] &= ~np.uint8(breaks.SENTENCE)
        tokens = _joined(given)
        inside = tokens < np.repeat(self._sizes, counts)
        opening = starts.searchsorted(
            self._spans[(tokens + np.repeat(self._firsts, counts))[inside], 0]
        )
        flags[opening[opening < len(starts)]] |= breaks.SENTENCE

    def lines(self, starts: Array) -> Array | None:
        """The line of each token, or 0, if any document marks its lines."""
        marked = {
            n: each.line_marks for n, each in enumerate(self._documents) if len(each.line_marks)
        }
        if not marked:
            return None
        characters, lines = np.concatenate(list(map(_pairs, marked.values()))).T
        owners = np.repeat(list(marked), list(map(len, marked.values())))
        marks = self._in_bytes(characters + self._character_starts[owners])
        latest = marks.searchsorted(starts, "right") - 1
        is_own = (latest >= 0) & (starts < self._sources[owners + 1][latest])
        return np.where(is_own, lines[latest], 0)


def renumbered(heads: Array, old: Array, new: Array, count: int) -> Array:
    """Heads among `count` tokens, once those at `old` have moved to `new` and the rest are gone."""
    places = np.full(count + 1, NO_HEAD)  # NO_HEAD, as an index, finds the last
    places[old] = new
    return places[heads]


def _pairs(pairs: Sequence[tuple[int, int]] | Array) -> Array:
    return np.asarray(pairs, np.int64).reshape(-1, 2)


def _joined(parts: Sequence[Numbers]) -> Array:
    return np.concatenate([np.asarray(part, np.int64) for part in parts])
