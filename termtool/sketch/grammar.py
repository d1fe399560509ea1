"""From the arcs of a parse to the relations that a dictionary would list.

Universal Dependencies and spaCy's English draw "freedom of speech" differently:

    UD      freedom ─nmod→ speech ─case→ of
    spaCy   freedom ─prep→ of ─pobj→ speech

Both give one *link*, from freedom to speech by way of "of". No label means one thing in one
scheme and another in the other, so a corpus may mix them, and nothing has to be detected.
"""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, blocks
from termtool.base.errors import DataError, listing
from termtool.index.heads import NO_HEAD, heads_of, require_heads
from termtool.index.index import Index
from termtool.index.schema import GAP, LEMMA

# The word classes at the ends of a link, and then two that only join them.
CLASSES = ("NOUN", "VERB", "ADJ", "ADV", "PART")
NOUN, VERB, ADJ, ADV, PARTICLE, _ADP, _AUX, _OTHER = range(8)
_CLASS_OF = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "ADJ": ADJ, "ADV": ADV}
_CLASS_OF |= {"ADP": _ADP, "AUX": _AUX}
_FUNCTION_ADVERBS = ("Polarity=Neg", "PronType=Int", "PronType=Rel")  # such as ne, pas and where

_BLOCK_TOKENS = 1 << 17
_LONGEST_PREPOSITION = 4  # words, as in "par rapport à"
_WIDEST_LIST = 64  # words of one list that are further apart than this many items make no pair


class Relation(NamedTuple):
    """Its name as the first word of a link has it, and as the second does, if that one does."""

    name: str
    converse: str | None


OBJECT = Relation("object", "object of")
SUBJECT = Relation("subject", "subject of")
MODIFIER = Relation("modifier", "modifies")
PREDICATE = Relation("is", "said of")
CONJUNCT = Relation("and/or", "and/or")
PHRASAL = Relation("particle", None)
PREPOSITION = Relation("X {} ...", "... {} X")
RELATIONS = OBJECT, SUBJECT, MODIFIER, PREDICATE, CONJUNCT, PHRASAL, PREPOSITION


class _Arc(IntEnum):
    """What the rules need to know of a label."""

    NONE = 0
    OBJ = auto()
    NSUBJ = auto()
    OBL_AGENT = auto()
    MOD = auto()
    NMOD = auto()  # with a preposition it is like OBL, and without one like MOD
    OBL = auto()
    CASE = auto()
    FIXED = auto()
    COP = auto()
    CONJ = auto()
    PRT = auto()
    # The rest are spaCy's own.
    PREP = auto()
    AGENT = auto()
    POBJ = auto()
    PCOMP = auto()
    ATTR = auto()


# A subtype, such as obl:arg, goes by its type unless it is listed.
_LABELS = {
    _Arc.NONE: "nsubj:outer",
    _Arc.OBJ: "obj dobj nsubj:pass nsubjpass",
    _Arc.NSUBJ: "nsubj",
    _Arc.OBL_AGENT: "obl:agent",
    _Arc.MOD: "amod advmod compound",
    _Arc.NMOD: "nmod",
    _Arc.OBL: "obl nmod:poss nmod:tmod nmod:npmod nmod:unmarked",
    _Arc.CASE: "case",
    _Arc.FIXED: "fixed",
    _Arc.COP: "cop",
    _Arc.CONJ: "conj",
    _Arc.PRT: "compound:prt prt",
    _Arc.PREP: "prep dative",
    _Arc.AGENT: "agent",
    _Arc.POBJ: "pobj",
    _Arc.PCOMP: "pcomp",
    _Arc.ATTR: "acomp attr",
}
_ARC_OF = {label: arc for arc, labels in _LABELS.items() for label in labels.split()}


class Links(NamedTuple):
    """Pairs of words in one relation, by their places in a Trees."""

    relation: Relation
    firsts: Array
    seconds: Array
    prepositions: Array | None = None  # 2 × links: the first and the last word of each


def require_parses(index: Index) -> None:
    require_heads(index)
    if missing := [name for name in (LEMMA, "pos", "deprel") if name not in index.layers]:
        raise DataError(
            f"a word sketch needs lemmas, word classes and relations, and {index.archive.path} "
            f"has no {listing(missing)}; build it again with `termtool index --tag MODEL`"
        )


def trees_of(index: Index) -> Iterator["Trees"]:
    """The selected documents, a few at a time. Any others among them have no links."""
    deprel, pos = index.on_layer("deprel"), index.on_layer("pos")
    labels = [label.lower() for label in deprel.terms]
    arcs = [_ARC_OF.get(label, _ARC_OF.get(label.partition(":")[0], 0)) for label in labels]
    classes = [_CLASS_OF.get(tag.upper(), _OTHER) for tag in pos.terms]
    if not any(arcs) or min(classes) > ADV:
        raise DataError(
            "a word sketch reads the labels of Universal Dependencies and of spaCy's English, and "
            f"this index has {listing(list(pos.terms if any(arcs) else deprel.terms))}; "
            "index CoNLL-U files from a UD parser, such as UDPipe or Stanza"
        )
    # The last item of each table is for a GAP.
    arc_table, class_table = np.array([*arcs, 0], np.uint8), np.array([*classes, _OTHER], np.uint8)
    feats = index.on_layer("feats") if "feats" in index.layers else None
    bundles = feats.terms if feats else ()
    is_function = np.array(
        [*(any(f in each for f in _FUNCTION_ADVERBS) for each in bundles), False]
    )
    for first, end in blocks(index.doc_starts, _BLOCK_TOKENS):
        start, stop = index.doc_starts[[first, end]].tolist()
        if start < stop and index.selected[first:end].any():
            tags = np.asarray(pos.tokens[start:stop])
            own = class_table.take(tags)
            if feats:
                adverbs = np.flatnonzero(own == ADV)
                own[adverbs[is_function[feats.tokens[start + adverbs]]]] = _OTHER
            labelled = arc_table.take(deprel.tokens[start:stop])
            if index.filters:
                labelled *= index.selected[first:end].repeat(
                    np.diff(index.doc_starts[first : end + 1])
                )
            yield Trees(index, start, labelled, own, tags == GAP)


class Trees:
    """The parses of some whole documents. A *place* counts tokens from their `start`.

    The arrays have one place more, at the end, which is where NO_HEAD points.
    """

    def __init__(self, index: Index, start: int, arcs: Array, classes: Array, gaps: Array) -> None:
        self.start, self._gaps = start, np.flatnonzero(gaps)
        self._arcs, self.classes = (
            np.append(arcs, np.uint8(0)),
            np.append(classes, np.uint8(_OTHER)),
        )
        used = np.flatnonzero(arcs != 0)
        self._heads = np.full(len(self._arcs), NO_HEAD)
        self._heads[used] = np.maximum(heads_of(index, start + used) - start, NO_HEAD)
        self.classes[self._arcs == _Arc.PRT.value] = PARTICLE

    def links(self) -> Iterator[Links]:
        """Every link between two nouns, verbs, adjectives or adverbs, and every verb's particle."""
        for relation, firsts, seconds, via in (*self._shared(), *self._of_ud(), *self._of_spacy()):
            heads = self.classes.take(firsts)
            fit = heads == VERB if relation in (OBJECT, SUBJECT, PHRASAL) else heads <= ADV
            fit &= self.classes.take(seconds) <= (PARTICLE if relation == PHRASAL else ADV)
            kept = np.flatnonzero(fit)
            via = None if via is None else via.take(kept, 1)
            yield Links(relation, firsts.take(kept), seconds.take(kept), via)

    def _with(self, arc: _Arc) -> Array:
        """The places of the words that hang from their heads by this arc."""
        return np.flatnonzero(self._arcs == arc.value)

    def _dependent(self, places: Array) -> Array:
        """For every place, one of these that depends on it, or NO_HEAD."""
        found = np.full(len(self._heads), NO_HEAD, np.int32)
        found[self._heads[places]] = places
        found[NO_HEAD] = NO_HEAD
        return found

    def _up(self, relation: Relation, places: Array) -> Links:
        return Links(relation, self._heads.take(places), places)

    def _shared(self) -> Iterator[Links]:
        for relation, arc in (OBJECT, _Arc.OBJ), (MODIFIER, _Arc.MOD), (PHRASAL, _Arc.PRT):
            yield self._up(relation, self._with(arc))
        yield self._conjuncts()

    def _of_ud(self) -> Iterator[Links]:
        cases = self._with(_Arc.CASE)
        has_case = self._dependent(cases) != NO_HEAD
        subjects = self._with(_Arc.NSUBJ)
        heads = self._heads[subjects]
        has_copula = self._dependent(self._with(_Arc.COP))[heads] != NO_HEAD
        yield self._up(SUBJECT, np.append(subjects[~has_copula], self._with(_Arc.OBL_AGENT)))
        said = has_copula & ~has_case[heads]  # in "freedom is in danger", freedom is no danger
        yield Links(PREDICATE, subjects[said], heads[said])

        nominal = self._with(_Arc.NMOD)
        bare = nominal[~has_case[nominal]]
        # In an erased index, a gap between the two may have been a preposition.
        ends = np.searchsorted(self._gaps, (bare, self._heads[bare]))
        yield self._up(MODIFIER, bare[ends[0] == ends[1]])
        if len(cases):
            yield self._with_case(cases, np.append(nominal, self._with(_Arc.OBL)))

    def _with_case(self, cases: Array, nominals: Array) -> Links:
        """A preposition may be several words: "out of" is two cases, and "à travers" is fixed."""
        ends = np.arange(len(self._heads))
        fixed = self._with(_Arc.FIXED)
        np.maximum.at(ends, self._heads[fixed], fixed)
        cases = cases[(self.classes[cases] == _ADP) | (self.classes[ends[cases]] == _ADP)]
        firsts, lasts = np.full(len(ends), len(ends)), np.full(len(ends), NO_HEAD)
        np.minimum.at(firsts, self._heads[cases], cases)
        np.maximum.at(lasts, self._heads[cases], cases)
        nominals = nominals[lasts[nominals] != NO_HEAD]
        firsts, lasts = firsts[nominals], lasts[nominals]
        # Cases that stand apart, as in "to or from", are no one preposition, and the last is taken.
        firsts = np.where(ends[firsts] + 1 == lasts, firsts, lasts)
        via = np.stack((firsts, np.minimum(ends[lasts], firsts + _LONGEST_PREPOSITION - 1)))
        return Links(PREPOSITION, self._heads[nominals], nominals, via)

    def _of_spacy(self) -> Iterator[Links]:
        objects = self._with(_Arc.POBJ)
        firsts = self._heads[objects]
        kinds = self._arcs[firsts]
        by_agent = kinds == _Arc.AGENT.value
        yield Links(SUBJECT, self._heads[firsts[by_agent]], objects[by_agent])

        objects, firsts = objects[kinds == _Arc.PREP.value], firsts[kinds == _Arc.PREP.value]
        # In "because of", the second word depends on the first, and in "out of" it has the object.
        lasts = firsts + ((self._arcs[firsts + 1] == _Arc.PCOMP.value) & self._follows(firsts + 1))
        firsts = firsts - (self._follows(firsts) & (self._arcs[firsts - 1] == _Arc.PREP.value))
        yield Links(PREPOSITION, self._heads[firsts], objects, np.stack((firsts, lasts)))

        predicates = self._with(_Arc.ATTR)
        predicates = predicates[self.classes[self._heads[predicates]] == _AUX]
        subjects = self._dependent(self._with(_Arc.NSUBJ))[self._heads[predicates]]
        yield Links(PREDICATE, subjects, predicates)

    def _follows(self, places: Array) -> Array:
        """Which of these are prepositions that depend on the word just before them."""
        return np.asarray((self._heads[places] == places - 1) & (self.classes[places] == _ADP))

    def _conjuncts(self) -> Links:
        """Each pair in a list. UD hangs every item on the first, and spaCy on the one before."""
        later = self._with(_Arc.CONJ)
        later = later[self._heads[later] != NO_HEAD]
        top = np.arange(len(self._heads))
        top[later] = self._heads[later]
        for _ in range(len(later).bit_length()):  # each round halves every chain
            above = top[top[later]]
            if np.array_equal(above, top[later]):
                break
            top[later] = above
        is_item = np.zeros(len(top), bool)
        is_item[later] = is_item[top[later]] = True
        items = np.flatnonzero(is_item & (self.classes <= ADV))
        lists = top[items] * len(CLASSES) + self.classes[items]
        order = np.argsort(lists, kind="stable")
        items, lists = items[order], lists[order]
        pairs, open_ = [np.zeros((2, 0), np.int64)], np.arange(len(items))
        for distance in range(1, _WIDEST_LIST + 1):
            open_ = open_[open_ + distance < len(items)]
            if not len(open_ := open_[lists[open_] == lists[open_ + distance]]):
                break
            pairs.append(np.stack((items[open_], items[open_ + distance])))
        return Links(CONJUNCT, *np.concatenate(pairs, axis=1))
