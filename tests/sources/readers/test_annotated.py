"""Vertical files and CoNLL-U, in the shapes that their own manuals show."""

import random
from pathlib import Path

import indexed
import pytest

import termtool
from termtool.indexing import dispatch
from termtool.sources.readers import pieces
from termtool.tokens.breaks import PARAGRAPH, SENTENCE

CWB = """<?xml version="1.0" encoding="UTF-8" standalone="yes" ?>
<!-- A short tale -->
<story num="4" title="Crows">
<p>
<s>
Crows\tNNS\tcrow
flew\tVVD\tfly
.\tSENT\t.
</s>
</p>
</story>
"""
KORP = """<!-- #vrt positional-attributes: word pos lemma/ -->
<text id="t" topics="|birds|sea|" none="|">
<sentence id="1">
Måsar\tNN\t|mås|
var\tVB\t|vara|var|
qwx\tUO\t|
</sentence>
</text>
"""
SKETCH_ENGINE = """<doc id=G7 n=32 kind='short tale'>
<head type="min">
Crows\tNNS\tcrow-n
</head>
<p n=1>
<s>
"\t``\t"-x
<g/>
Well-met\tJJ;VVN\twell-met-j
<g/>
,\t,\t,-x
they\tPP\tthey-d
cawed\tVVD\tcaw-v
</s>
</p>
</doc>
"""
UD = """# newdoc id = n1
# newpar id = n1-p1
# sent_id = n1-s1
# text = Dámelo y él uno.
1-3\tDámelo\t_\t_\t_\t_\t_\t_\t_\t_
1\tDa\tdar\tVERB\t_\tMood=Imp|Person=2\t0\troot\t0:root\t_
2\tme\tyo\tPRON\t_\tPerson=1\t1\tiobj\t1:iobj\t_
3\tlo\tél\tPRON\t_\tPerson=3\t1\tobj\t1:obj\t_
4\ty\ty\tCCONJ\t_\t_\t5\tcc\t5.1:cc\t_
5\tél\tél\tPRON\t_\tPerson=3\t1\tconj\t5.1:nsubj\t_
5.1\tdé\tdar\tVERB\t_\t_\t_\t_\t1:conj\t_
6\t10 000\t10 000\tNUM\t_\t_\t5\torphan\t5.1:obj\tSpaceAfter=No
7\t.\t.\tPUNCT\t_\t_\t1\tpunct\t1:punct\t_

"""
PLUS = """# global.columns = ID FORM UPOS HEAD MY:NOTE
1\tCrows\tNOUN\t2\t*
2\tfly\tVERB\t0\t*

# global.columns = UPOS FORM
ADV\tAway
"""
SPEECHES = """<text id="day" year="1900">
Opening\tNOUN
<speech id="u1" party="Red">
Taxes\tNOUN
rose\tVERB
</speech>
Laughter\tNOUN
follows\tVERB
<speech party="Blue">
Never\tADV
</speech>
</text>
"""


def labels(layer):
    index = termtool.Index(indexed.PATH).on_layer(layer)
    return [index.terms[term] for term in index.tokens]


def text(tt, word):
    return tt.rows("erase", f"E({word},9)")[0]["text"]


def test_the_corpus_workbench_with_its_declaration_and_comments(tt):
    tt.index({"a.vrt": CWB})
    assert indexed.lines() == "crows:6 flew:7"
    assert (labels("pos"), labels("lemma")) == (["NNS", "VVD"], ["crow", "fly"])


def test_sets_of_values(tt):
    tt.index({"a.vrt": KORP})
    assert labels("lemma") == ["mås", "vara|var", "qwx"]
    assert (indexed.field("topics"), indexed.field("none")) == (["birds\nsea"], [None])
    assert termtool.Index(indexed.PATH).where("topics=sea").document_count == 1


@pytest.mark.parametrize("options", [[], ["--columns", "word,pos,lempos"]])
def test_sketch_engine_with_lempos_glue_and_bare_attributes(tt, options):
    tt.index({"a.vert": SKETCH_ENGINE}, *options)
    assert labels("lemma") == ["crow", "well-met", "they", "caw"]
    assert labels("lempos") == ["crow-n", "well-met-j", "they-d", "caw-v"]
    assert list(indexed.texts()) == ["a.vert#G7"]
    assert (indexed.field("n"), indexed.field("kind")) == (["32"], ["short tale"])
    assert text(tt, "they") == 'Crows\n\n"Well-met, they cawed'


@pytest.mark.parametrize("names", ["pos lemma", "word pos pos", ""])
def test_declared_columns_that_cannot_serve(tt, names):
    Path("a.vrt").write_text(f"<!-- #vrt positional-attributes: {names} -->\ndogs\tNNS\n")
    assert "name them with --columns" in tt("index", "a.vrt", code=1).err
    tt("index", "a.vrt", "--columns", "word,pos")


def test_any_element_can_be_the_document(tt):
    err = tt.index({"a.vrt": SPEECHES}, "--split", "element:speech").err
    assert indexed.texts() == {"a.vrt#u1": "taxes rose", "a.vrt#2": "never"}
    assert (indexed.field("party"), indexed.field("year")) == (["Red", "Blue"], ["1900"] * 2)
    assert indexed.field("text_id") == ["day"] * 2
    assert "3 tokens" in err and "matched nothing" not in err


def test_a_file_without_that_element_keeps_its_documents(tt):
    assert "matched nothing" in tt.index({"a.vrt": SPEECHES}, "--split", "element:turn").err
    assert list(indexed.texts()) == ["a.vrt#day"]


@pytest.mark.parametrize("spoil", [str, lambda text: text.replace("\n1\t", "\n  1\t")])
def test_universal_dependencies(tt, spoil):
    tt.index({"a.conllu": spoil(UD)})
    assert labels("word") == ["da", "me", "lo", "y", "él", "10 000"]
    assert labels("feats")[:2] == ["Mood=Imp|Person=2", "Person=1"]
    assert text(tt, "y") == "Dámelo y él 10 000"


@pytest.mark.parametrize("gap", ["\t", "   "])
def test_conllu_plus_names_its_columns(tt, gap):
    tt.index({"a.conllup": PLUS.replace("\t", gap)})
    assert (indexed.lines(), labels("pos")) == ("crows:2 fly:3 away:6", ["NOUN", "VERB", "ADV"])
    flags = termtool.Index(indexed.PATH).breaks & (SENTENCE | PARAGRAPH)
    assert flags.tolist() == [SENTENCE | PARAGRAPH, 0, SENTENCE]


def mutated(text, chance):
    lines = text.split("\n") * 3
    for _ in range(chance.randint(1, 5)):
        place = chance.randrange(len(lines))
        line, at = lines[place], chance.randint(0, len(lines[place]))
        odd = chance.choice([*'\t\n-.09<>/_#| ="\xa0²', "", "&#0;", "<text>", "99999999999"])
        lines[place] = chance.choice(["", chance.choice(lines), line[:at] + odd + line[at + 1 :]])
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(6))
def test_mutations_give_an_index_or_a_reason(tt, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", chance.choice([30, 150, 9_999]))
    monkeypatch.setattr(dispatch, "_LARGE_FILE", chance.choice([0, 9_999]))
    samples = [(".vrt", each) for each in (CWB, KORP, SKETCH_ENGINE, SPEECHES)]
    samples += [(".conllu", UD), (".conllu", PLUS)]
    files = {f"{n}{end}": mutated(each, chance) for n, (end, each) in enumerate(samples * 8)}
    split = chance.choice(["file", 3, "line", "element:speech"])
    tt.index(files, "--id-field", "", "--split", split, "--skip-unreadable")
    assert termtool.Index(indexed.PATH).document_count > len(samples)
