"""The HEAD column of CoNLL-U, in which a word names its head by that word's ID."""

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.sources.readers.document import NO_HEAD, LabelColumn
from termtool.sources.skips import Unusable

_ID_DIGITS = 9
_NO_NUMBER = -1


def heads_by_number(ids: LabelColumn, heads: LabelColumn, opens: Array, lines: Array) -> Array:
    """Each word's head, as a number among these words. `opens` marks the first of each sentence.

    Two sentences with the IDs 1 2 1 2 and the HEADs 2 0 0 1 give [1, NO_HEAD, NO_HEAD, 2].
    """
    own, words = ids.each(_number, int), np.arange(len(opens))
    places = words - np.flatnonzero(opens)[starts_of(opens)[1:] - 1] + 1
    own = np.where(own == _NO_NUMBER, places, own)  # CoNLL-U Plus may leave the IDs out
    # Where the IDs start again, so does a tree, even if the empty line is missing.
    trees = np.cumsum(opens | (own <= np.roll(own, 1))) * 10**_ID_DIGITS
    wanted = heads.each(lambda head: 0 if head in ("_", "") else _number(head), int)
    found: Array = np.searchsorted(trees + own, trees + wanted).clip(max=len(words) - 1)
    broken = (wanted != 0) & ((trees + own)[found] != trees + wanted) | (wanted == _NO_NUMBER)
    fault = "is no word of its sentence"
    found[wanted == 0] = NO_HEAD
    if not broken.any():
        broken, fault = _in_circles(found), "leads back to its own word"
    if broken.any():
        word = broken.argmax()
        raise Unusable(
            f"line {lines[word]} has the HEAD {heads.labels[heads.codes[word]]}, which {fault}; "
            "mend it, or write _ for no head"
        )
    return found


def _number(cell: str) -> int:
    return int(cell) if cell.isdecimal() and len(cell) <= _ID_DIGITS else _NO_NUMBER


def _in_circles(heads: Array) -> Array:
    """Which words are their own ancestors. Each round looks twice as far up as the one before."""
    above = np.append(heads, NO_HEAD)  # so that NO_HEAD, as an index, leads to itself
    for _ in range(len(heads).bit_length()):
        above = above[above]
    circling = np.zeros(len(above), bool)
    circling[above] = True
    return circling[:-1]
