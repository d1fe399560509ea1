"""The stored text of many tokens, or of what stands between them, read without a loop over them."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from termtool.base.arrays import Array, ranges, starts_of
from termtool.index import schema
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.passages import Passages
from termtool.store.archive import Archive
from termtool.tokens.rule import Tokenizer

_LONG = 48  # bytes; longer texts are rare, so no two are compared
_NEAR = 128  # bytes; if offsets lie so near on average, all the text between them is read
_MASKS = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)  # for so many first bytes
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio


def first_bytes(index: Index, starts: Array) -> Array:
    """The byte at each of these offsets of the stored text."""
    return np.asarray(index.archive[schema.TEXT].take(starts, mode="clip"))


def texts_before(index: Index, positions: Array) -> tuple[list[str], Array]:
    """The different texts that stand before these tokens, and which of them each has."""
    starts, ends = between_tokens(index, positions)
    others = np.flatnonzero((ends - starts != 1) | (first_bytes(index, starts) != ord(" ")))
    texts, numbers = distinct_texts(index, starts[others], ends[others])
    which = np.full(len(positions), len(texts))
    which[others] = numbers
    return [*texts, " "], which


def between_tokens(index: Index, positions: Array) -> tuple[Array, Array]:
    """Where the text between each token and the one before it starts and ends, in bytes.

    The position after the last token stands for the end of the text. The stretch is empty where
    two tokens share their letters, as de and le do in a treebank's du.
    """
    passages, total = Passages(index), int(index.doc_starts[-1])
    starts = passages.byte_spans(np.maximum(positions - 1, 0))[1]
    ends = passages.byte_spans(np.minimum(positions, total - 1))[0]
    starts[positions == 0], ends[positions == total] = 0, len(index.archive[schema.TEXT])
    return np.minimum(starts, ends), ends


def distinct_texts(index: Index, starts: Array, ends: Array) -> tuple[list[str], Array]:
    """The different texts between these byte offsets, and which of them each stretch holds.

    Stretches are first grouped by their lengths. Each round reads eight more bytes of those that go
    on, and parts each group by them.
    """
    text, lengths = index.archive[schema.TEXT], ends - starts
    examples = np.arange(len(lengths))  # for each stretch, one that is the same
    reading = np.flatnonzero(lengths <= _LONG)
    groups = lengths[reading]
    for offset in range(0, _LONG, 8):
        left = lengths[reading] - offset
        codes = _eight_bytes(text, starts[reading] + offset) & _MASKS.take(left, mode="clip")
        examples[reading] = groups = reading[_examples(groups, codes)]
        reading, groups = reading[left > 8], groups[left > 8]
        if not len(reading):
            break
    chosen = np.flatnonzero(examples == np.arange(len(lengths)))
    numbers = np.empty(len(lengths), np.int64)
    numbers[chosen] = np.arange(len(chosen))
    joined = text[ranges(starts[chosen], lengths[chosen])].tobytes()
    cuts = pairwise(starts_of(lengths[chosen]).tolist())
    return [joined[a:b].decode(errors="replace") for a, b in cuts], numbers[examples]


def _eight_bytes(text: Array, starts: Array) -> Array:
    """The bytes from each offset as one number, in which the first is the lowest."""
    if len(starts) and (first := int(starts.min())) + _NEAR * len(starts) > starts.max():
        size = int(starts.max()) + 1 - first
        stretch = np.append(text[first : first + size + 7], np.zeros(8, np.uint8))
        return np.asarray(np.ndarray(size, "<u8", stretch, strides=(1,))[starts - first])
    return np.asarray(text.take(starts[:, None] + np.arange(8), mode="clip")).view("<u8").ravel()


def _examples(groups: Array, codes: Array) -> Array:
    """For each pair of a group and a code, the place of one such pair.

    A hash table is several times quicker than a sort. Each cell keeps one pair, and those that
    differ from it try again.
    """
    bits = min(max(len(codes).bit_length(), 1), 18)
    hashes = (codes * _MIXER + groups.astype(np.uint64)) * _MIXER >> np.uint64(64 - bits)
    cells, table = hashes.astype(np.int64), np.empty(1 << bits, np.int32)
    table[cells] = np.arange(len(cells), dtype=np.int32)
    examples = table[cells].astype(np.int64)
    rest = np.flatnonzero((codes[examples] != codes) | (groups[examples] != groups))
    if len(rest):
        examples[rest] = rest[_examples(groups[rest], codes[rest])]
    return examples


class Contractions(NamedTuple):
    """The tokens that a treebank has split into words which share their letters: du is de le."""

    starts: Array  # the position of each one's first word
    lengths: Array  # in words
    texts: list[str]  # as they are written
    which: Array  # each one's number among those


# Finding them reads a number for every token, so it is done once for each open file.
_CONTRACTIONS: WeakKeyDictionary[Archive, Contractions] = WeakKeyDictionary()


def unstemmed_rule(index: Index) -> Tokenizer:
    """The index's rule for words, without its stemmer, whatever layer the index is on."""
    return replace(Tokenizer.from_record(index.archive.meta["options"]), stem=None)


def has_own_tokens(index: Index) -> bool:
    """Whether files or a tagger have labelled the tokens, and so have also cut them."""
    own = (
        [schema.WORD, schema.LEMMA] if index.archive.meta["options"].get("lemma") else [schema.WORD]
    )
    return len(index.layers) > len(own)


def contractions_of(index: Index) -> Contractions:
    if index.archive not in _CONTRACTIONS:
        offsets = index.archive[schema.OFFSETS][: None if has_own_tokens(index) else 0]
        later = np.flatnonzero(offsets[1:] == offsets[:-1]) + 1
        later = later[index.document_of(later) == index.document_of(later - 1)]
        runs = Spans.of(later, later + 1)
        starts = runs.starts - 1
        texts, which = distinct_texts(index, *Passages(index).byte_spans(starts))
        _CONTRACTIONS[index.archive] = Contractions(starts, runs.ends - starts, texts, which)
    return _CONTRACTIONS[index.archive]
