"""The relations of a sketch, and what they need to know of a parser's labels and word classes.

No label means one thing in Universal Dependencies and another in spaCy's English, so a corpus may
mix the two, and nothing has to be detected.
"""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, listing
from termtool.index.heads import require_heads
from termtool.index.index import Index
from termtool.index.schema import LEMMA, WORD


class RelationNames(NamedTuple):
    """Its name as the first of its two words has it, and as the second does, if that one does."""

    name: str
    converse: str | None


OBJECT = RelationNames("object", "object of")
SUBJECT = RelationNames("subject", "subject of")
MODIFIER = RelationNames("modifier", "modifies")
PREDICATE = RelationNames("is", "said of")
CONJUNCT = RelationNames("and/or", "and/or")
PHRASAL = RelationNames("particle", None)
PREPOSITION = RelationNames("X {} ...", "... {} X")
RELATIONS = OBJECT, SUBJECT, MODIFIER, PREDICATE, CONJUNCT, PHRASAL, PREPOSITION

# The word classes at the ends of a relation, and then those that only join them.
CLASSES = ("NOUN", "VERB", "ADJ", "ADV", "PART")
NOUN, VERB, ADJ, ADV, PARTICLE, ADP, AUX, OTHER = range(8)
_CLASS_OF = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "ADJ": ADJ, "ADV": ADV}
_CLASS_OF |= {"ADP": ADP, "AUX": AUX}
_FUNCTION_ADVERBS = ("Polarity=Neg", "PronType=Int", "PronType=Rel")  # such as ne, pas and where


class Arc(IntEnum):
    """A kind of label."""

    NONE = 0
    OBJ = auto()
    NSUBJ = auto()
    MOD = auto()
    NMOD = auto()  # with a preposition it is like OBL, and without one like MOD
    CONJ = auto()
    PRT = auto()
    # Only in Universal Dependencies.
    OBL = auto()
    OBL_AGENT = auto()
    CASE = auto()
    FIXED = auto()
    COP = auto()
    # Only in spaCy's English.
    PREP = auto()
    AGENT = auto()
    POBJ = auto()
    PCOMP = auto()
    ATTR = auto()


# A subtype, such as obl:arg, goes by its type unless it is listed.
_LABELS = {
    Arc.NONE: "nsubj:outer",
    Arc.OBJ: "obj dobj nsubj:pass nsubjpass",
    Arc.NSUBJ: "nsubj",
    Arc.MOD: "amod advmod compound",
    Arc.NMOD: "nmod",
    Arc.CONJ: "conj",
    Arc.PRT: "compound:prt prt",
    Arc.OBL: "obl nmod:poss nmod:tmod nmod:npmod nmod:unmarked",
    Arc.OBL_AGENT: "obl:agent",
    Arc.CASE: "case",
    Arc.FIXED: "fixed",
    Arc.COP: "cop",
    Arc.PREP: "prep dative",
    Arc.AGENT: "agent",
    Arc.POBJ: "pobj",
    Arc.PCOMP: "pcomp",
    Arc.ATTR: "acomp attr",
}
_ARC_OF = {label: arc for arc, labels in _LABELS.items() for label in labels.split()}


class Grammar:
    """Gives the Arc and the word class of an index's tokens. It refuses an index that has none."""

    def __init__(self, index: Index) -> None:
        require_heads(index)
        if missing := [name for name in (LEMMA, "pos", "deprel") if name not in index.layers]:
            raise DataError(
                f"a word sketch needs lemmas, word classes and relations, and {index.archive.path} "
                f"has no {listing(missing)}; build it again with `termtool index --tag MODEL`"
            )
        self.index, self.alive = index, index.survivors()
        layers = map(index.on_layer, (WORD, LEMMA, "pos", "deprel"))
        self.words, self.lemmas, self.pos, self._deprel = layers
        labels = [label.lower() for label in self._deprel.terms]
        arcs = [_ARC_OF.get(label, _ARC_OF.get(label.partition(":")[0], 0)) for label in labels]
        classes = [_CLASS_OF.get(tag.upper(), OTHER) for tag in self.pos.terms]
        if not any(arcs) or min(classes) > ADV:
            unknown = self.pos if any(arcs) else self._deprel
            raise DataError(
                "a word sketch reads the labels of Universal Dependencies and of spaCy's English, "
                f"and this index has {listing(unknown.terms)}; index CoNLL-U files from a UD "
                "parser, such as UDPipe or Stanza"
            )
        # The last item of each table is for a GAP.
        self._arcs = np.array([*arcs, Arc.NONE], np.uint8)
        self._classes = np.array([*classes, OTHER], np.uint8)
        self._feats = index.on_layer("feats") if "feats" in index.layers else None
        bundles = [*(self._feats.terms if self._feats else ()), ""]
        self._is_function = np.array([any(f in b for f in _FUNCTION_ADVERBS) for b in bundles])

    def arcs(self, start: int, end: int) -> Array:
        return self._arcs.take(self._deprel.tokens[start:end])

    def classes(self, start: int, end: int) -> Array:
        classes: Array = self._classes.take(self.pos.tokens[start:end])
        if self._feats:
            adverbs = np.flatnonzero(classes == ADV)
            classes[adverbs[self._is_function[self._feats.tokens[start + adverbs]]]] = OTHER
        return classes
