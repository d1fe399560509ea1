"""The triples (node, relation, collocate) of some patterns, in one pass over the parses.

A collocate is a lemma in one word class, and goes by the number lemma × len(CLASSES) + class.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, changes, ranges
from termtool.index.heads import heads_of
from termtool.index.index import Index
from termtool.index.schema import GAP, LEMMA, WORD
from termtool.sketch.grammar import CLASSES, PREPOSITION, RELATIONS, Grammar
from termtool.sketch.trees import Links, trees_of


class Nodes(NamedTuple):
    """The word that stands for each hit, in order, and where that hit starts and ends."""

    positions: Array
    starts: Array
    ends: Array

    @classmethod
    def of(cls, index: Index, starts: Array, ends: Array) -> "Nodes":
        """A hit goes by the words in it that depend on no other in it: "health care" by care."""
        positions = ranges(starts, ends - starts)
        starts, ends = starts.repeat(ends - starts), ends.repeat(ends - starts)
        heads = heads_of(index, positions)
        outer = np.flatnonzero((heads < starts) | (heads >= ends))
        outer = outer[np.argsort(positions[outer], kind="stable")]
        outer = outer[changes(positions[outer])]  # a word that is in two hits counts once
        return cls(positions[outer], starts[outer], ends[outer])


class Triples(NamedTuple):
    """Those of one pattern, with an item for each time that one occurs."""

    relations: Array  # numbers into Tally.relations
    collocates: Array
    positions: Array  # 2 × triples: of the node, and of the collocate


class Tally(NamedTuple):
    relations: list[str]  # those without a preposition come first, in the order of RELATIONS
    triples: list[Triples]  # by pattern
    totals: Array  # by collocate: f(*, *, c)


NAMED = [*dict.fromkeys(name for each in RELATIONS if each != PREPOSITION for name in each if name)]


def tally(grammar: Grammar, patterns: Sequence[Nodes]) -> Tally:
    index = grammar.index
    lemmas, numbers = index.on_layer(LEMMA), {name: number for number, name in enumerate(NAMED)}
    spelt = _Prepositions(index).spelt
    totals = np.zeros(len(lemmas.terms) * len(CLASSES), np.int64)
    found = [[np.zeros((4, 0), np.int64)] for _ in patterns]
    for trees in trees_of(grammar):
        start, size = trees.start, len(trees.classes) - 1
        keys = lemmas.tokens[start : start + size].astype(np.int64) * len(CLASSES)
        keys += trees.classes[:-1]
        is_node = np.zeros((len(patterns), size), bool)
        for mask, nodes in zip(is_node, patterns, strict=True):
            first, end = np.searchsorted(nodes.positions, (start, start + size))
            mask[nodes.positions[first:end] - start] = True
        for name, own, others, prepositions in _both_ways(trees.links()):
            np.add.at(totals, keys.take(others), 1)
            for parts, mask in zip(found, is_node, strict=True):
                if not len(chosen := np.flatnonzero(mask.take(own))):
                    continue
                words, which = [""], [0] * len(chosen)
                if prepositions is not None:
                    words, which = spelt(*start + prepositions[:, chosen])
                relations = [numbers.setdefault(name.format(word), len(numbers)) for word in words]
                pairs = start + own[chosen], start + others[chosen]
                parts.append(np.stack((np.take(relations, which), keys[others[chosen]], *pairs)))
    triples = map(_outward, map(np.hstack, found), patterns)
    return Tally(list(numbers), list(triples), totals)


def _both_ways(found: Iterable[Links]) -> Iterator[tuple[str, Array, Array, Array | None]]:
    """Each relation and then its converse: the name, the nodes, the collocates, and the way."""
    for (name, converse), firsts, seconds, prepositions in found:
        yield name, firsts, seconds, prepositions
        if converse:
            yield converse, seconds, firsts, prepositions


def _outward(columns: Array, nodes: Nodes) -> Triples:
    """The triples whose collocate lies outside the node's own hit."""
    hits = np.searchsorted(nodes.positions, columns[2])
    columns = columns[:, (columns[3] < nodes.starts[hits]) | (columns[3] >= nodes.ends[hits])]
    return Triples(columns[0], columns[1], columns[2:])


class _Prepositions:
    def __init__(self, index: Index) -> None:
        self._words, self._lemmas, self._pos = map(index.on_layer, (WORD, LEMMA, "pos"))
        self._adposition = self._pos.terms.find("ADP")
        self._spellings: dict[tuple[int, ...], str] = {}

    def spelt(self, firsts: Array, lasts: Array) -> tuple[list[str], list[int]]:
        """The distinct prepositions among these runs of words, and which each run is.

        An ADP goes by its lemma, so that d' is de. Another word stays, as in "according to".
        """
        places = firsts[:, None] + np.arange((lasts - firsts).max() + 1)
        inside = places <= lasts[:, None]
        places = np.minimum(places, lasts[:, None]).ravel()
        # A lemma's number is made negative, to tell it from a word's.
        is_adposition = self._pos.tokens[places] == self._adposition
        codes = np.where(
            is_adposition, -self._lemmas.tokens[places] - 2, self._words.tokens[places]
        )
        runs = list(map(tuple, np.where(inside, codes.reshape(inside.shape), GAP).tolist()))
        numbers = {run: number for number, run in enumerate(dict.fromkeys(runs))}
        for run in numbers.keys() - self._spellings.keys():
            words = (
                self._words.terms[n] if n >= 0 else self._lemmas.terms[-n - 2]
                for n in run
                if n != GAP
            )
            self._spellings[run] = " ".join(words).replace("' ", "'")
        return [self._spellings[run] for run in numbers], [numbers[run] for run in runs]
