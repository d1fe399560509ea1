"""The stored text of many tokens, or of what stands between them, read without a loop over them."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from termtool.base.arrays import Array
from termtool.index import schema
from termtool.index.index import Index
from termtool.index.passages import Passages
from termtool.index.spans import Spans
from termtool.store.archive import Archive

_STEP = 4  # bytes that fit in one sort key beside a number
_LONG = 48  # bytes; longer texts are rare, and are read one by one


def first_bytes(index: Index, starts: Array) -> Array:
    """The byte at each of these offsets of the stored text."""
    return np.asarray(index.archive[schema.TEXT].take(starts, mode="clip"))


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

    Stretches are first numbered by their lengths. Each round reads a few more bytes of those that
    go on, and gives a new number to each pair of an old number and those bytes.
    """
    text, lengths = index.archive[schema.TEXT], ends - starts
    numbers = np.where(lengths > _LONG, _LONG + 1 + np.arange(len(lengths)), lengths)
    reading, unused = np.flatnonzero(lengths <= _LONG), _LONG + 1 + len(lengths)
    for offset in range(0, _LONG, _STEP):
        reading = reading[lengths[reading] > offset]
        if not len(reading):
            break
        keys, firsts, lasts = numbers[reading], starts[reading] + offset, ends[reading] - 1
        for byte in range(_STEP):
            keys = keys << 8 | text[np.minimum(firsts + byte, lasts)]
        distinct, which = np.unique(keys, return_inverse=True)
        numbers[reading], unused = unused + which, unused + len(distinct)
    examples = np.full(unused, -1)
    examples[numbers] = np.arange(len(numbers))
    is_used = examples >= 0
    spans = starts[examples[is_used]].tolist(), ends[examples[is_used]].tolist()
    return list(map(Passages(index).between, *spans)), (np.cumsum(is_used) - 1)[numbers]


class Contractions(NamedTuple):
    """The tokens that a treebank has split into words which share their letters: du is de le."""

    starts: Array  # the position of each one's first word
    lengths: Array  # in words
    texts: list[str]  # as they are written
    which: Array  # each one's number among those


# Finding them reads a number for every token, so it is done once for each open file.
_CONTRACTIONS: WeakKeyDictionary[Archive, Contractions] = WeakKeyDictionary()


def has_own_tokens(index: Index) -> bool:
    """Whether files or a tagger have labelled the tokens, and so have also cut them."""
    return len(index.layers) > 1 + bool(index.archive.meta["options"].get("lemma"))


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
