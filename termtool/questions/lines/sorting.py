"""The order of a concordance's lines, by the words that they show or by fields."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError, did_you_mean
from termtool.erasers.hits import Hits
from termtool.index.index import Index
from termtool.questions.lines.hit_set import HitSet
from termtool.questions.lines.options import KwicOptions

_DEPTH = 10  # words that left, centre and right compare
_PLACE = re.compile(r"([lr])([1-9][0-9]?)|([1-9][0-9]?)([lr])")
_SIDES = ("left", "right", "centre", "center")

Key = Callable[[Array], Array]  # the ranks of the lines with these numbers


class Order:
    """A line that has no word at a place comes first. Ties keep the order of the corpus."""

    def __init__(self, hits: HitSet, windows: Hits, options: KwicOptions) -> None:
        self._count = len(hits)
        self._keys: list[Key] = []
        for name in _names(hits, ",".join(options.sort)):
            if places := _places(name):
                self._keys += [partial(_word_ranks, hits.index, windows, *each) for each in places]
            else:
                from termtool.index.metadata.groups import grouped

                self._keys.append((grouped(cast(Index, hits), name)[1] + 1).take)
        if options.frequent_first and self._keys:
            ranks = self._keys[0](np.arange(self._count))
            sizes = np.bincount(ranks, minlength=1)
            sizes[0] = 0  # the lines with no word there come last
            self._keys.insert(0, (sizes.max() - sizes[ranks]).take)

    def lines(self, first: int, end: int) -> Array:
        """The numbers of the lines that stand from place `first` up to `end`.

        Only the lines that share their first key with one of those are sorted, so a page of a
        million lines costs little more than one look at each.
        """
        numbers, columns = np.arange(self._count), list[Array]()
        for key in self._keys if first < end else ():
            ranks = key(numbers)
            if ranks.min() == ranks.max():
                continue
            if not columns:
                passed = np.cumsum(np.bincount(ranks))
                lowest, highest = np.searchsorted(passed, [first, end - 1], "right")
                before, near = int((ranks < lowest).sum()), (lowest <= ranks) & (ranks <= highest)
                numbers, ranks = numbers[near], ranks[near]
                first, end = first - before, end - before
            columns.append(ranks)
        return numbers[np.lexsort(columns[::-1])][first:end] if columns else numbers[first:end]


def _names(hits: HitSet, given: str) -> list[str]:
    """Commas part the keys, and so do spaces, unless they are in the name of a field."""
    parts = given.lower().split(",")
    names = [name for p in parts for name in ([p.strip()] if hits.has_field(p) else p.split())]
    for name in names:
        is_field = name == "file" or any(map(hits.has_field, [name, re.split("[.:]", name)[0]]))
        if not (is_field or _places(name)):
            raise UsageError(
                f"cannot sort by {name}; give left, right, centre, a field, or one word's place "
                f"from L1 or R1 up to 99, as in --sort R1,L1{did_you_mean(name, hits.fields)}"
            )
    return list(dict.fromkeys(names))


def _places(name: str) -> list[tuple[str, int]]:
    """The words that a key compares, each as its side (l, c or r) and its distance from 1."""
    if name in _SIDES:
        return [(name[0], distance) for distance in range(1, _DEPTH + 1)]
    match = _PLACE.fullmatch(name)
    return [(match[1] or match[4], int(match[2] or match[3]))] if match else []


def _word_ranks(index: Index, windows: Hits, side: str, distance: int, numbers: Array) -> Array:
    """The alphabetical rank of each line's word at that place, from 1, or 0 if it shows none."""
    if side == "l":
        positions = windows.starts[numbers] - distance
        shown = positions >= windows.window_starts[numbers]
    else:
        starts, ends = windows[:2] if side == "c" else (windows.ends, windows.window_ends)
        positions = starts[numbers] + distance - 1
        shown = positions < ends[numbers]
    words = np.full(len(numbers), -1)
    words[shown] = index.tokens[positions[shown]]
    ranks = np.zeros(len(index.terms) + 1, np.int32)  # the last is for -1
    ranks[words] = 1
    terms = np.flatnonzero(ranks[:-1])
    keys = list(map(_dictionary_key, index.terms.take(terms)))
    ranks[terms[sorted(range(len(terms)), key=keys.__getitem__)]] = np.arange(1, len(terms) + 1)
    ranks[-1] = 0
    return np.asarray(ranks[words])


def _dictionary_key(term: str) -> str:
    """Case and Latin accents only break ties, so that été comes before fin."""
    if term.isascii():
        return term.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", term.casefold()))
