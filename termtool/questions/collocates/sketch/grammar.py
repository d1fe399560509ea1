"""The relations of a sketch, and what they need to know of a parser's labels and word classes.

No label means one thing in Universal Dependencies and another in spaCy's English or German, which
has TIGER's labels. So a corpus may mix them, and nothing has to be detected.
"""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, listing
from termtool.index.heads import NO_HEAD, heads_of, require_heads
from termtool.index.index import Index
from termtool.index.schema import GAP, LEMMA, WORD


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
# spaCy's Spanish takes what follows any of these for an object, as in "hablar de política".
_GOVERNED = "por de del en con sobre para contra entre".split()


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
    AUX = auto()
    EXPL_PASS = auto()  # the se of "se vende pan"
    # Only in spaCy's English.
    PREP = auto()
    AGENT = auto()
    POBJ = auto()
    PCOMP = auto()
    ATTR = auto()
    # Only in TIGER. Each becomes one of the others, according to the word classes at its ends.
    NK = auto()  # a part of a noun phrase, or the noun after a preposition
    MO = auto()  # an adverb or a preposition
    OA = auto()  # an object
    OC = auto()  # a verb that another governs
    PD = auto()  # a predicate


# A subtype, such as obl:arg, goes by its type unless it is listed.
_LABELS = {
    Arc.NONE: "nsubj:outer aux:pass",
    Arc.OBJ: "obj dobj nsubj:pass nsubjpass",
    Arc.NSUBJ: "nsubj sb",
    Arc.MOD: "amod advmod compound ag",
    Arc.NMOD: "nmod",
    Arc.CONJ: "conj cj cd",  # in TIGER the "und" is a link of the chain
    Arc.PRT: "compound:prt prt svp",
    Arc.OBL: "obl nmod:tmod nmod:npmod nmod:unmarked",
    Arc.OBL_AGENT: "obl:agent",
    Arc.CASE: "case",
    Arc.FIXED: "fixed",
    Arc.COP: "cop",
    Arc.AUX: "aux",
    Arc.EXPL_PASS: "expl:pass",
    Arc.PREP: "prep dative",
    Arc.AGENT: "agent sbp",
    Arc.POBJ: "pobj",
    Arc.PCOMP: "pcomp",
    Arc.ATTR: "acomp attr",
    Arc.NK: "nk",
    Arc.MO: "mo mnr op pg cvc",
    Arc.OA: "oa oa2",
    Arc.OC: "oc",
    Arc.PD: "pd",
}
_ARC_OF = {label: arc for arc, labels in _LABELS.items() for label in labels.split()}


class Parses(NamedTuple):
    """The trees of some documents. A *place* counts tokens from their `start`.

    The arrays have one place more, at the end, which is where NO_HEAD points.
    """

    start: int
    arcs: Array
    classes: Array
    heads: Array


class Grammar:
    """Gives the parses of an index's tokens. It refuses an index that has none."""

    def __init__(self, index: Index) -> None:
        require_heads(index)
        if missing := [name for name in ("pos", "deprel") if name not in index.layers]:
            raise DataError(
                f"a word sketch needs word classes and relations, and {index.archive.path} has no "
                f"{listing(missing)}; build it again with `termtool index --tag MODEL`"
            )
        self.index, self.alive = index, index.survivors()
        lemma = LEMMA if LEMMA in index.layers else WORD  # Chinese words do not inflect
        layers = map(index.on_layer, (WORD, lemma, "pos", "deprel"))
        self.words, self.lemmas, self.pos, self._deprel = layers
        labels = [label.lower() for label in self._deprel.terms]
        arcs = [_ARC_OF.get(label, _ARC_OF.get(label.partition(":")[0], 0)) for label in labels]
        classes = [_CLASS_OF.get(tag.upper(), OTHER) for tag in self.pos.terms]
        if not any(arcs) or min(classes) > ADV:
            unknown = self.pos if any(arcs) else self._deprel
            raise DataError(
                "a word sketch reads the labels of Universal Dependencies and of spaCy's English "
                f"and German, and this index has {listing(unknown.terms)}; index CoNLL-U files "
                "from a UD parser, such as UDPipe or Stanza"
            )
        # The last item of each table is for a GAP.
        self._arcs = np.array([*arcs, Arc.NONE], np.uint8)
        self._classes = np.array([*classes, OTHER], np.uint8)
        self._feats = index.on_layer("feats") if "feats" in index.layers else None
        self._is_function = self._bundles_with(_FUNCTION_ADVERBS)
        self._is_participle = self._bundles_with(["VerbForm=Part"])

    def parses(self, first: int, end: int) -> Parses:
        """Those of these documents, without TIGER's arcs. One that is not selected has none."""
        index = self.index
        bounds = index.doc_starts[first : end + 1]
        start, stop = bounds[[0, -1]].tolist()
        arcs = np.append(self._arcs.take(self._deprel.tokens[start:stop]), np.uint8(Arc.NONE))
        if index.filters:
            arcs[:-1][~index.selected[first:end].repeat(np.diff(bounds))] = Arc.NONE
        classes = np.append(self._classes.take(self.pos.tokens[start:stop]), np.uint8(OTHER))
        adverbs = np.flatnonzero(classes == ADV)
        classes[adverbs[self._is_function[self._bundles(start + adverbs)]]] = OTHER
        heads = np.append(heads_of(index, np.arange(start, stop)) - start, NO_HEAD)
        parses = Parses(start, arcs, classes, np.maximum(heads, NO_HEAD))
        if arcs.max() >= Arc.NK:
            _relabel_tiger(parses)
            _demote_auxiliaries(parses)
        self._mark_passives(parses)
        return parses

    def _bundles_with(self, features: Sequence[str]) -> Array:
        """For each bundle of features, and last for none, whether it has any of these."""
        bundles = [*(self._feats.terms if self._feats else ()), ""]
        return np.array([any(each in bundle for each in features) for bundle in bundles])

    def _bundles(self, positions: Array) -> Array:
        return self._feats.tokens[positions] if self._feats else np.full(len(positions), GAP)

    def _spelt(self, parses: Parses, arc: Arc, lemmas: Sequence[str]) -> Array:
        """The places of the words that have this arc and one of these lemmas."""
        numbers = [number for number in map(self.lemmas.terms.find, lemmas) if number is not None]
        places = np.flatnonzero(parses.arcs == arc.value) if numbers else np.arange(0)
        return places[np.isin(self.lemmas.tokens[parses.start + places], numbers)]

    def _mark_passives(self, parses: Parses) -> None:
        """spaCy's Spanish and German label a passive as they do an active, but for its auxiliary.

        In "el dragón fue matado por el caballero", dragón becomes the object, and caballero the
        agent. Werden with an infinitive is the future.
        """
        start, arcs, _, heads = parses
        spanish, german = (heads[self._spelt(parses, Arc.AUX, [aux])] for aux in ("ser", "werden"))
        german = german[self._is_participle[self._bundles(start + german)]]
        passives = np.concatenate((spanish, german, heads[arcs == Arc.EXPL_PASS.value]))
        governed = heads[self._spelt(parses, Arc.CASE, _GOVERNED)]
        arcs[governed[arcs[governed] == Arc.OBJ.value]] = Arc.OBL
        if len(passives):
            agents = heads[self._spelt(parses, Arc.CASE, ["por"])]
            of_passive = np.isin(heads, passives)
            arcs[agents[of_passive[agents] & (arcs[agents] == Arc.OBL.value)]] = Arc.OBL_AGENT
            arcs[of_passive & (arcs == Arc.NSUBJ.value)] = Arc.OBJ


def _relabel_tiger(parses: Parses) -> None:
    """TIGER hangs a noun on its preposition, as spaCy's English does."""
    _, arcs, classes, heads = parses
    is_nk, is_mo, is_oa = (arcs == arc.value for arc in (Arc.NK, Arc.MO, Arc.OA))
    # Its tagger takes the predicates of "ist gut und billig" for adverbs.
    is_predicate, is_item = arcs == Arc.PD.value, arcs == Arc.CONJ.value
    for _ in range(4):
        is_predicate |= is_item & is_predicate[heads]
    classes[is_predicate & (classes == ADV)] = ADJ
    arcs[(is_nk | is_mo) & np.isin(classes, (ADJ, ADV))] = Arc.MOD
    arcs[is_nk & (classes[heads] == ADP)] = Arc.POBJ
    arcs[is_mo & (classes == ADP)] = Arc.PREP
    arcs[is_oa] = Arc.OBJ


def _demote_auxiliaries(parses: Parses) -> None:
    """TIGER hangs a clause on its auxiliary or copula, where UD has the main verb or predicate.

    TIGER   Hund ←sb─ hat ─oc→ gebellt
    UD      Hund ←nsubj─ gebellt ─aux→ hat
    """
    _, arcs, classes, heads = parses
    lower = np.flatnonzero(np.isin(arcs, (Arc.OC, Arc.PD)) & (classes[heads] == AUX))
    upper, is_copula = heads[lower], arcs[lower] == Arc.PD.value
    heirs = np.append(np.arange(len(heads) - 1), NO_HEAD)
    heirs[upper] = lower
    for _ in range(2):  # enough for four auxiliaries, as in "wird gebaut werden können"
        heirs = heirs[heirs]
    tops = upper[~np.isin(upper, lower)]
    arcs[heirs[tops]], heads[heirs[tops]] = arcs[tops], heads[tops]
    is_last = lower == heirs[upper]
    arcs[upper], heads[upper] = np.select([is_copula, is_last], [Arc.COP, Arc.AUX], Arc.NONE), upper
    heads[:] = heirs[heads]
    owners = heads[arcs == Arc.OBJ.value]
    classes[owners[classes[owners] == AUX]] = VERB  # as haben is in "hat einen Hund"
