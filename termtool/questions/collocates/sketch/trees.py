"""From the arcs of a parse to the relations that a dictionary would list.

Universal Dependencies and spaCy's English draw "freedom of speech" differently:

    UD      freedom ─nmod→ speech ─case→ of
    spaCy   freedom ─prep→ of ─pobj→ speech

Both give one *link*, from freedom to speech by way of "of". Each item of a list takes the arc of
the first, so in "defend peace and freedom" both are objects.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, blocks, ranges
from termtool.index.heads import NO_HEAD
from termtool.parallel.runtime import ordered_map, usable_cores
from termtool.questions.collocates.sketch.grammar import (
    ADP,
    ADV,
    AUX,
    CLASSES,
    CONJUNCT,
    MODIFIER,
    OBJECT,
    PARTICLE,
    PHRASAL,
    PREDICATE,
    PREPOSITION,
    SUBJECT,
    VERB,
    Arc,
    Grammar,
    RelationNames,
)

_BLOCK_TOKENS = 1 << 17
_MOST_THREADS = 3  # about a third of the work holds the interpreter's lock
_EVERY_ARC = np.arange(len(Arc) + 1, dtype=np.uint8)  # and where the last ends
_LONGEST_PREPOSITION = 4  # words, as in "par rapport à"
_WIDEST_LIST = 64  # words of one list that are further apart than this many items make no pair


class Links(NamedTuple):
    """Pairs of words in one relation, by their places in a Trees."""

    relation: RelationNames
    firsts: Array
    seconds: Array
    via: tuple[Array, ...] = ()  # the first and the last word of each one's preposition


def trees_of(grammar: Grammar) -> Iterator[tuple["Trees", list[Links]]]:
    """The selected documents with their links, a few at a time."""
    index = grammar.index

    def linked(span: tuple[int, int]) -> tuple[Trees, list[Links]]:
        trees = Trees(grammar, *span)
        return trees, list(trees.links())

    spans = blocks(index.doc_starts, _BLOCK_TOKENS)
    spans = [(first, end) for first, end in spans if index.selected[first:end].any()]
    return ordered_map(linked, spans, min(usable_cores(), _MOST_THREADS))


class Trees:
    """The Parses of some documents, in which each item of a list stands where the first does."""

    def __init__(self, grammar: Grammar, first: int, end: int) -> None:
        self._alive = grammar.alive
        self.start, self._arcs, self.classes, self._heads = grammar.parses(first, end)
        # The later items of lists, and the first item of the list of each.
        self._items = np.flatnonzero((self._arcs == Arc.CONJ.value) & (self._heads != NO_HEAD))
        self._leaders = self._first_items()
        self._arcs[self._items] = self._arcs[self._leaders]
        self._heads[self._items] = self._heads[self._leaders]
        self._by_arc = np.argsort(self._arcs, kind="stable")
        self._arc_starts = np.searchsorted(self._arcs, _EVERY_ARC, sorter=self._by_arc)
        self.classes[self._with(Arc.PRT)] = PARTICLE

    def _first_items(self) -> Array:
        """UD hangs every item on the first, and spaCy on the one before."""
        leaders = self._heads.copy()
        rising = self._items
        for _ in range(len(rising).bit_length()):  # each round halves every chain
            above = leaders[rising]
            rising = rising[(self._arcs[above] == Arc.CONJ.value) & (leaders[above] != NO_HEAD)]
            if not len(rising):
                break
            leaders[rising] = leaders[leaders[rising]]
        return leaders[self._items]

    def links(self) -> Iterator[Links]:
        """Every link between two nouns, verbs, adjectives or adverbs, and every verb's particle."""
        for relation, firsts, seconds, via in (*self._shared(), *self._of_ud(), *self._of_spacy()):
            heads = self.classes.take(firsts)
            fit = heads == VERB if relation in (OBJECT, SUBJECT, PHRASAL) else heads <= ADV
            fit &= self.classes.take(seconds) <= (PARTICLE if relation == PHRASAL else ADV)
            if len(kept := np.flatnonzero(fit)):
                via = tuple(row.take(kept) for row in via)
                yield Links(relation, firsts.take(kept), seconds.take(kept), via)

    def _with(self, arc: Arc) -> Array:
        """The places of the words that hang from their heads by this arc."""
        return self._by_arc[self._arc_starts[arc] : self._arc_starts[arc + 1]]

    def _governs(self, places: Array) -> Array:
        """For every place, whether any of these depends on it."""
        found = np.zeros(len(self._heads), bool)
        found[self._heads[places]] = True
        found[NO_HEAD] = False
        return found

    def _up(self, relation: RelationNames, places: Array) -> Links:
        return Links(relation, self._heads.take(places), places)

    def _shared(self) -> Iterator[Links]:
        for relation, arc in (OBJECT, Arc.OBJ), (MODIFIER, Arc.MOD), (PHRASAL, Arc.PRT):
            yield self._up(relation, self._with(arc))
        yield self._conjuncts()

    def _of_ud(self) -> Iterator[Links]:
        """spaCy's English has nsubj and nmod too, but with no cop and no preposition as a case."""
        cases, subjects, nominals = map(self._with, (Arc.CASE, Arc.NSUBJ, Arc.NMOD))
        has_case, has_copula = self._governs(cases), self._governs(self._with(Arc.COP))
        has_case[self._items] |= has_case[self._leaders]
        of_verbs = ~has_copula[self._heads[subjects]]
        yield self._up(SUBJECT, np.append(subjects[of_verbs], self._with(Arc.OBL_AGENT)))

        # In "food is good and cheap", cheap shares the subject of good.
        shares = has_copula[self._leaders] & ~self._governs(subjects)[self._items]
        shares &= self.classes[self._items] != VERB
        own = np.flatnonzero(has_copula)
        predicates, owners = (np.append(own, x[shares]) for x in (self._items, self._leaders))
        said = ~has_case[predicates]  # in "freedom is in danger", freedom is no danger
        yield self._said_of(subjects[~of_verbs], predicates[said], owners[said])

        bare = nominals[~has_case[nominals]]
        # In an erased index, a gap between the two may have been a preposition.
        ends = self.start + np.sort((bare, self._heads[bare]), axis=0)
        yield self._up(MODIFIER, bare[self._alive.holds(ends[0], ends[1] - ends[0])])
        if len(obliques := np.append(nominals[has_case[nominals]], self._with(Arc.OBL))):
            yield self._with_case(cases, obliques)

    def _with_case(self, cases: Array, nominals: Array) -> Links:
        """A preposition may be several words: "out of" is two cases, and "à travers" is fixed."""
        ends, fixed = np.arange(len(self._heads)), self._with(Arc.FIXED)
        np.maximum.at(ends, self._heads[fixed], fixed)
        cases = cases[(self.classes[cases] == ADP) | (self.classes[ends[cases]] == ADP)]
        firsts, lasts = np.full(len(ends), len(ends)), np.full(len(ends), NO_HEAD)
        np.minimum.at(firsts, self._heads[cases], cases)
        np.maximum.at(lasts, self._heads[cases], cases)
        lacking = lasts[self._items] == NO_HEAD  # as religion does in "of speech and religion"
        for column in firsts, lasts:
            column[self._items[lacking]] = column[self._leaders[lacking]]
        nominals = nominals[lasts[nominals] != NO_HEAD]
        firsts, lasts = firsts[nominals], lasts[nominals]
        # Cases that stand apart, as in "to or from", are no one preposition, and the last is taken.
        firsts = np.where(ends[firsts] + 1 == lasts, firsts, lasts)
        via = firsts, np.minimum(ends[lasts], firsts + _LONGEST_PREPOSITION - 1)
        return Links(PREPOSITION, self._heads[nominals], nominals, via)

    def _of_spacy(self) -> Iterator[Links]:
        objects = self._with(Arc.POBJ)
        firsts = self._heads.take(objects)
        kinds = self._arcs.take(firsts)
        by_agent = np.flatnonzero(kinds == Arc.AGENT.value)
        yield Links(SUBJECT, self._heads[firsts[by_agent]], objects[by_agent])

        chosen = np.flatnonzero(kinds == Arc.PREP.value)
        objects, firsts = objects.take(chosen), firsts.take(chosen)
        # In "because of", the second word depends on the first, and in "out of" it has the object.
        lasts = firsts + self._continues(firsts + 1, firsts + 1, Arc.PCOMP)
        firsts = firsts - self._continues(firsts, firsts - 1, Arc.PREP)
        yield Links(PREPOSITION, self._heads.take(firsts), objects, (firsts, lasts))

        predicates = self._with(Arc.ATTR)
        predicates = predicates[self.classes[self._heads[predicates]] == AUX]
        yield self._said_of(self._with(Arc.NSUBJ), predicates, self._heads[predicates])

    def _continues(self, places: Array, labelled: Array, arc: Arc) -> Array:
        """Which places hold an ADP that hangs on the word before, where `labelled` has the arc."""
        follows = (self._heads.take(places) == places - 1) & (self.classes.take(places) == ADP)
        return np.asarray(follows & (self._arcs.take(labelled) == arc.value))

    def _said_of(self, subjects: Array, predicates: Array, owners: Array) -> Links:
        """Each predicate with each subject that depends on its owner."""
        subjects = subjects[np.argsort(self._heads[subjects], kind="stable")]
        firsts, ends = np.searchsorted(self._heads[subjects], (owners, owners + 1))
        counts = np.minimum(ends - firsts, _WIDEST_LIST)
        return Links(PREDICATE, subjects[ranges(firsts, counts)], predicates.repeat(counts))

    def _conjuncts(self) -> Links:
        """Each pair of one word class in a list."""
        list_of = np.full(len(self._heads), NO_HEAD, np.int32)
        list_of[self._leaders] = list_of[self._items] = self._leaders
        items = np.flatnonzero((list_of != NO_HEAD) & (self.classes <= ADV))
        lists = list_of[items].astype(np.int64) * len(CLASSES) + self.classes[items]
        order = np.argsort(lists, kind="stable")
        items, lists = items[order], lists[order]
        following = np.arange(1, len(items) + 1)
        counts = np.minimum(np.searchsorted(lists, lists, "right") - following, _WIDEST_LIST)
        return Links(CONJUNCT, items.repeat(counts), items[ranges(following, counts)])
