"""Other parsers' labels give the relations that a treebank gives.

A word is FORM/LEMMA/CLASS/HEAD/LABEL, and then perhaps its features. The parses follow those of
spaCy's pipelines.
"""

import pytest

from termtool import CollocateOptions, Index, word_sketch

PARSES = {
    "german passive": (
        """Drache/Drache/NOUN/2/sb wurde/werden/AUX/0/ROOT vom/von/ADP/6/sbp
        tapferen/tapfer/ADJ/5/nk Ritter/Ritter/NOUN/3/nk getötet/töten/VERB/2/oc/VerbForm=Part""",
        {"töten": ["object drache", "subject ritter"], "tapfer": ["modifies ritter"]},
    ),
    "german future": (
        """Hund/Hund/NOUN/2/sb wird/werden/AUX/0/ROOT oft/oft/ADV/2/mo Männer/Mann/NOUN/5/oa
        beißen/beißen/VERB/2/oc/VerbForm=Inf""",
        {"beißen": ["subject hund", "object mann", "modifier oft"]},
    ),
    "german chain of auxiliaries": (
        """Haus/Haus/NOUN/2/sb ist/sein/AUX/0/ROOT gebaut/bauen/VERB/4/oc/VerbForm=Part
        worden/werden/AUX/2/oc/VerbForm=Part und/und/CCONJ/2/cd soll/sollen/AUX/5/cj
        stehen/stehen/VERB/6/oc""",
        {"bauen": ["object haus", "and/or stehen"]},
    ),
    "german future perfect": (
        """Hund/Hund/NOUN/2/sb wird/werden/AUX/0/ROOT gebellt/bellen/VERB/4/oc/VerbForm=Part
        haben/haben/AUX/2/oc""",
        {"bellen": ["subject hund"]},
    ),
    "german predicates": (
        """Essen/Essen/NOUN/2/sb ist/sein/AUX/0/ROOT gut/gut/ADV/2/pd und/und/CCONJ/3/cd
        billig/billig/ADV/4/cj""",
        {"essen": ["is gut", "is billig"], "gut": ["said of essen", "and/or billig"]},
    ),
    "german prepositions, genitive and particle": (
        """macht/machen/VERB/0/ROOT im/in/ADP/1/mo Schloss/Schloss/NOUN/2/nk der/der/DET/5/nk
        Königin/Königin/NOUN/3/ag auf/auf/ADP/1/svp""",
        {"schloss": ["... in X machen", "modifier königin"]}
        | {"machen": ["X in ... schloss", "particle auf"]},
    ),
    "german haben as a verb": (
        "Mann/Mann/NOUN/2/sb hat/haben/AUX/0/ROOT Hunde/Hund/NOUN/2/oa",
        {"haben": ["subject mann", "object hund"]},
    ),
    "spanish passive": (
        """dragón/dragón/NOUN/3/nsubj fue/ser/AUX/3/aux matado/matar/VERB/0/ROOT por/por/ADP/5/case
        caballero/caballero/NOUN/3/obj""",
        {"matar": ["object dragón", "subject caballero"]},
    ),
    "spanish passive with se": (
        "se/él/PRON/2/expl:pass vende/vender/VERB/0/ROOT pan/pan/NOUN/2/nsubj",
        {"vender": ["object pan"]},
    ),
    "spanish active": (
        """rey/rey/NOUN/3/nsubj ha/haber/AUX/3/aux optado/optar/VERB/0/ROOT por/por/ADP/5/case
        paz/paz/NOUN/3/obj""",
        {"optar": ["subject rey", "X por ... paz"]},
    ),
    "spanish personal a, and del": (
        """vio/ver/VERB/0/ROOT al/al/ADP/3/case hijo/hijo/NOUN/1/obj del/del/ADP/5/case
        rey/rey/NOUN/3/nmod de/de/ADP/7/case Castilla/Castilla/PROPN/5/nmod""",
        {"ver": ["object hijo"], "rey": ["... de X hijo", "X de ... castilla"]},
    ),
    "french au": (
        "parle/parler/VERB/0/ROOT au/au/ADP/3/case roi/roi/NOUN/1/obl:arg",
        {"parler": ["X à ... roi"]},
    ),
    "portuguese no": (
        "mora/morar/VERB/0/ROOT no/em+o/ADP/3/case castelo/castelo/NOUN/1/obl",
        {"morar": ["X em ... castelo"]},
    ),
    "a possessor with no case word": (
        "kralın/kral/NOUN/2/nmod:poss sarayı/saray/NOUN/0/root",
        {"saray": ["modifier kral"]},
    ),
    "chinese, with no lemmas": (
        "国王/_/NOUN/2/nsubj 给/_/VERB/0/ROOT 了/_/PART/2/aux:asp 白马/_/NOUN/2/dobj",
        {"给": ["subject 国王", "object 白马"]},
    ),
}


def indexed(tt, parse):
    lines = []
    for number, word in enumerate(parse.split(), 1):
        form, lemma, pos, head, label, feats = [*word.split("/"), "_"][:6]
        cells = number, form, lemma.replace("+", " "), pos, "_", feats, head, label, "_", "_"
        lines.append("\t".join(map(str, cells)) + "\n")
    tt.index({"a.conllu": "".join(lines)})
    return Index("termtool-out/index.npz")


@pytest.mark.parametrize("name", PARSES)
def test_a_parse_gives_a_treebank_s_relations(tt, name):
    parse, expected = PARSES[name]
    index = indexed(tt, parse)
    for node, cells in expected.items():
        rows = word_sketch(index, node, CollocateOptions(min_count=1))
        assert sorted(f"{row.relation} {row.term}" for row in rows) == sorted(cells)


def test_a_query_is_cut_into_the_tagger_s_chinese_words(tt):
    indexed(tt, PARSES["chinese, with no lemmas"][0])
    assert tt.rows("freq", "国王给了白马")[0]["hits"] == 1
    assert len(tt.rows("search", "国王给")) == 1
    terms = tt.rows("terms", "--stop-list", "chinese")
    assert {row["term"] for row in terms} == {"国王", "白马"}
