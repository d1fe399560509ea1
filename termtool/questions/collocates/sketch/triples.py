"""The triples (node, relation, collocate) of some patterns, in one pass over the parses.

A collocate is a lemma in one word class, and goes by the number lemma × len(CLASSES) + class.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from termtool.base.arrays import Array, changes, ranges
from termtool.index.heads import heads_of
from termtool.index.index import Index
from termtool.index.schema import GAP
from termtool.questions.collocates.sketch.grammar import CLASSES, PREPOSITION, RELATIONS, Grammar
from termtool.questions.collocates.sketch.trees import Links, trees_of

# spaCy's Spanish and French take these for their own lemmas.
_WITHOUT_ARTICLE = {"del": "de", "al": "a", "du": "de", "au": "à", "aux": "à"}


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

    relations: Array  # numbers into TripleCounts.relations
    collocates: Array
    positions: Array  # 2 × triples: of the node, and of the collocate


class TripleCounts(NamedTuple):
    relations: list[str]  # those without a preposition come first, in the order of RELATIONS
    triples: list[Triples]  # by pattern
    totals: Array  # by collocate: f(*, *, c)


NAMED = [*dict.fromkeys(name for each in RELATIONS if each != PREPOSITION for name in each if name)]


def tally(grammar: Grammar, patterns: Sequence[Nodes]) -> TripleCounts:
    lemmas = grammar.lemmas
    totals = np.zeros(len(lemmas.terms) * len(CLASSES), np.int64)
    # By pattern and relation: rows of collocates, two of positions, and two of any preposition.
    found: list[dict[str, list[Array]]] = [{} for _ in patterns]
    for trees, links in trees_of(grammar):
        start, size = trees.start, len(trees.classes) - 1
        keys = lemmas.tokens[start : start + size].astype(np.int64) * len(CLASSES)
        keys += trees.classes[:-1]
        is_node = np.zeros((len(patterns), size), bool)
        for mask, nodes in zip(is_node, patterns, strict=True):
            first, end = np.searchsorted(nodes.positions, (start, start + size))
            mask[nodes.positions[first:end] - start] = True
        for name, own, others, *via in _both_ways(links):
            np.add.at(totals, keys.take(others), 1)
            for parts, mask in zip(found, is_node, strict=True):
                if len(chosen := mask.take(own).nonzero()[0]):
                    positions = (
                        start + row[chosen].astype(np.int64) for row in (own, others, *via)
                    )
                    parts.setdefault(name, []).append(np.array([keys[others[chosen]], *positions]))
    numbers = {name: number for number, name in enumerate(NAMED)}
    triples = [_triples(grammar, *each, numbers) for each in zip(found, patterns, strict=True)]
    return TripleCounts(list(numbers), triples, totals)


def _both_ways(found: Iterable[Links]) -> Iterator[tuple[Any, ...]]:
    """Each relation and then its converse: its name, nodes, collocates, and any prepositions."""
    for (name, converse), firsts, seconds, via in found:
        yield name, firsts, seconds, *via
        if converse:
            yield converse, seconds, firsts, *via


def _triples(
    grammar: Grammar, found: dict[str, list[Array]], nodes: Nodes, numbers: dict[str, int]
) -> Triples:
    """Those whose collocate lies outside the node's own hit. New relations join the `numbers`."""
    parts = [np.zeros((4, 0), np.int64)]
    for name, blocks in found.items():
        rows = np.hstack(blocks)
        words, which = (
            _prepositions(grammar, *rows[3:]) if len(rows) > 3 else ([""], [0] * rows.shape[1])
        )
        relations = [numbers.setdefault(name.format(word), len(numbers)) for word in words]
        parts.append(np.vstack((np.take(relations, which), rows[:3])))
    rows = np.hstack(parts)
    hits = np.searchsorted(nodes.positions, rows[2])
    rows = rows[:, (rows[3] < nodes.starts[hits]) | (rows[3] >= nodes.ends[hits])]
    return Triples(rows[0], rows[1], rows[2:])


def _prepositions(grammar: Grammar, firsts: Array, lasts: Array) -> tuple[list[str], list[int]]:
    """The distinct prepositions among these runs of words, and which of them each run is.

    An ADP goes by its lemma, so that d' is de. Another word stays, as in "according to".
    A treebank cuts the article off del, au and no, which a tagger leaves whole.
    """
    words, lemmas, pos = grammar.words, grammar.lemmas, grammar.pos
    places = firsts[:, None] + np.arange((lasts - firsts).max() + 1)
    inside = places <= lasts[:, None]
    places, codes = places[inside], np.full(places.shape, GAP)
    # A word's number comes after those of all the lemmas.
    count, is_adposition = len(lemmas.terms), pos.tokens[places] == pos.terms.find("ADP")
    codes[inside] = np.where(is_adposition, lemmas.tokens[places], words.tokens[places] + count)

    def spelling(code: int) -> str:
        if code >= count:
            return words.terms[code - count]
        lemma = lemmas.terms[code]
        if words.terms.find(lemma) is None:  # no has the lemma "em o"
            lemma = lemma.partition(" ")[0]
        return _WITHOUT_ARTICLE.get(lemma, lemma)

    runs = list(map(tuple, codes.tolist()))
    numbers = {run: number for number, run in enumerate(dict.fromkeys(runs))}
    names = [" ".join(spelling(code) for code in run if code != GAP) for run in numbers]
    return [name.replace("' ", "'") for name in names], [numbers[run] for run in runs]
