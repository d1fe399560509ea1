"""Layers of lemmas and tags: from annotated files, from --lemma, and through an erased index."""

import random
from collections import Counter
from pathlib import Path

import indexed
import pytest
from conftest import SAMPLES

import termtool
from termtool.indexing import batches, dispatch
from termtool.tokens.breaks import SENTENCE

VILLAGE = SAMPLES / "tagged/village.conllu"
FRENCH = """# text = Le prix du e-mail, M. Roy.
1\tLe\tle\tDET\t_\t_\t2\tdet\t_\t_
2\tprix\tprix\tNOUN\t_\t_\t0\troot\t_\t_
3-4\tdu\t_\t_\t_\t_\t_\t_\t_\t_
3\tde\tde\tADP\t_\t_\t5\tcase\t_\t_
4\tle\tle\tDET\t_\t_\t5\tdet\t_\t_
4.1\tomis\tomettre\tVERB\t_\t_\t_\t_\t_\t_
5\te-mail\te-mail\tNOUN\t_\t_\t2\tnmod\t_\tSpaceAfter=No
6\t!\t!\tPUNCT\t_\t_\t2\tpunct\t_\t_
7\tÉloi\tÉloi\tPROPN\t_\t_\t2\tvocative\t_\t_

1\tOui\t_\tINTJ\t_\t_\t0\troot\t_\t_
"""
VERTICAL = """<text id="a" Genre="R&amp;D">
<s>
Dogs\tNNS\tdog
ran\tVBD\trun
<g/>
.\tSENT\t.
</s>
</text>
<text id="b" genre='news'>
&lt;\tSYM\t&lt;
Cats\tNNS\tcat
</text>
"""


def labels(layer, path=indexed.PATH):
    index = termtool.Index(path).on_layer(layer)
    return " ".join(index.terms[term] if term >= 0 else "-" for term in index.tokens)


@pytest.mark.parametrize(
    ("layer", "column"), [("word", 1), ("lemma", 2), ("pos", 3), ("deprel", 7)]
)
def test_counts_are_those_of_the_files_columns(layer, column):
    rows = [line.split("\t") for line in VILLAGE.read_text().splitlines()]
    words = [row for row in rows if row[0].isdigit() and row[3] != "PUNCT"]
    expected = Counter(row[column].lower() if column < 3 else row[column] for row in words)
    index = termtool.build_index(VILLAGE, "i.npz").on_layer(layer)
    assert {row.term: row.count for row in termtool.frequent_terms(index, top=0)} == expected
    assert index.documents == ["village.conllu#market", "village.conllu#ferry"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_conllu_reads_as_it_was_written_with_its_own_lines_and_sentences(tt, line_end):
    tt.index({"a.conllu": FRENCH.replace("\n", line_end)})
    assert indexed.lines() == "le:2 prix:3 de:4 le:4 e-mail:8 éloi:10 oui:12"
    assert labels("lemma") == "le prix de le e-mail éloi oui"
    assert [row["text"] for row in tt.rows("erase", "E(e-mail,4)")] == [
        "Le prix du e-mail! Éloi\nOui"
    ]
    index = termtool.Index(indexed.PATH)
    assert (index.breaks & SENTENCE > 0).nonzero()[0].tolist() == [0, 6]
    assert index.layers == ["word", "deprel", "lemma", "pos"]


@pytest.mark.parametrize("options", [[], ["--columns", "Word, POS", "--columns", "lemma"]])
def test_a_vertical_file_has_documents_fields_and_layers(tt, options):
    tt.index({"a.vrt": VERTICAL}, *options)
    assert indexed.texts() == {"a.vrt#a": "dogs ran", "a.vrt#b": "cats"}
    assert (labels("pos"), labels("lemma")) == ("NNS VBD NNS", "dog run cat")
    assert (indexed.field("genre"), indexed.lines()) == (["R&D", "news"], "dogs:3 ran:4 cats:11")


@pytest.mark.parametrize("mark", "/_")
def test_words_with_their_tags(tt, mark):
    tt.index({"ca01": "\n\tThe/at dog's/nn$ bone/nn ,/,\nhis/pp$".replace("/", mark)}, "--tagged")
    assert (indexed.lines(), labels("pos")) == ("the:2 dog's:2 bone:2 his:3", "at nn$ nn pp$")
    assert tt.rows("erase", "E(bone,3)")[0]["text"] == "The dog's bone,\nhis"


@pytest.mark.parametrize(
    ("name", "text", "options", "cause"),
    [
        ("a.conllu", "1\tword\tNOUN\n", [], "line 1 is not CoNLL-U"),
        ("a.vrt", "dogs\tNNS\tPlur\n", [], "pass --columns"),
        ("a.vrt", "dogs\tNNS\tdog\n", ["--columns", "word,pos"], "line 1 does not have"),
        ("a.txt", "no tags and/or marks here", ["--tagged"], "without --tagged"),
    ],
)
def test_a_doubtful_file_is_refused(tt, name, text, options, cause):
    Path(name).write_text(text)
    assert cause in tt("index", name, "--strict", *options, code=1).err


def test_lemmas_for_plain_text_and_for_its_queries(tt):
    tt.index(["The children went. She goes."], "--lemma", "EN")
    assert labels("lemma") == "the child go she go"
    lemmas = termtool.Index(indexed.PATH).on_layer("lemma")
    assert lemmas.tokenizer.terms("Went, going, child") == ["go", "go", "child"]
    assert "did you mean english" in tt("index", "texts", "--lemma", "englsh", code=2).err


def test_a_query_is_a_tag_in_any_case_or_the_commonest_label_of_a_word():
    index = termtool.build_index(VILLAGE, "i.npz")
    assert index.on_layer("POS").tokenizer.terms("adj woman") == ["ADJ", "NOUN"]
    assert index.on_layer("lemma").tokenizer.terms("Women saw n't") == ["woman", "saw", "not"]
    with pytest.raises(termtool.UsageError, match="this index has word, deprel, lemma, pos"):
        index.on_layer("xpos")


def test_plain_and_annotated_files_mix_whatever_the_shards(tt, monkeypatch):
    texts = {"0.txt": "Ships\nsail", "1.vrt": VERTICAL, "2.txt": "Boats"}
    tt.index(texts)
    assert (labels("pos"), labels("lemma")) == ("_ _ NNS VBD NNS _", "ships sail dog run cat boats")
    assert indexed.lines() == "ships:1 sail:2 dogs:3 ran:4 cats:11 boats:1"
    whole = Path(indexed.PATH).read_bytes()
    monkeypatch.setattr(batches, "_GROUP_BYTES", 1)
    monkeypatch.setattr(dispatch, "_LARGEST_BATCH", 4)
    tt("index", "texts")
    assert Path(indexed.PATH).read_bytes() == whole


def test_an_erased_index_keeps_its_layers_and_lines(tt):
    tt("index", VILLAGE)
    tt("erase", "E(tall,1)", "--where", "doc=*ferry", "-o", "e.npz")
    assert labels("pos", "e.npz").replace("- ", "").strip(" -") == "DET ADJ NOUN"
    line = next(n for n, row in enumerate(VILLAGE.read_text().split("\n"), 1) if "\ttall" in row)
    assert tt.rows("erase", "E(tall,0)", "-i", "e.npz")[0]["line"] == line


@pytest.mark.parametrize(
    ("name", "text"), [("a.conllu", FRENCH), ("a.vrt", VERTICAL)], ids=["conllu", "vrt"]
)
def test_mangled_files_give_no_traceback(tt, name, text):
    chance = random.Random(0)
    for _ in range(40):
        letters = list(text)
        for _ in range(chance.randint(1, 6)):
            letters[chance.randrange(len(letters))] = chance.choice(["", *"\t\n-.9<>_# é"])
        Path(name).write_text("".join(letters), "utf-8")
        assert tt("index", name, code=None).code in (0, 1)


@pytest.mark.parametrize("gap", ["", "</sentence>\n<sentence>"])
def test_sentences_of_a_vertical_file(tt, gap):
    tt.index({"a.vrt": f"Dogs\tNNS\n{gap}\ngo\tVB\nhome\tNN\n"})
    assert (termtool.Index(indexed.PATH).breaks & SENTENCE > 0).tolist() == [True, True, False]


def test_word_tag_and_lemma(tt):
    tt.index(["The/DT/the dogs/NNS/dog"], "--tagged")
    assert (labels("word"), labels("pos"), labels("lemma")) == ("the dogs", "DT NNS", "the dog")


@pytest.mark.parametrize("text", [FRENCH, "The/at dog/nn ran/vbd"], ids=["conllu", "tagged"])
def test_tags_in_a_plain_file_are_a_layer(tt, text):
    tt.index([text])
    assert "pos" in termtool.Index(indexed.PATH).layers


def test_a_word_stays_a_word_when_tags_are_counted(tt):
    tt("index", VILLAGE)
    rows = tt.rows("freq", "saw", "--layer", "pos", "--by", "match")
    assert {(row["group"], row["hits"]) for row in rows} == {("NOUN", 1), ("VERB", 1)}
    assert len(tt.rows("kwic", "went", "--layer", "lemma")) == 5
    assert len(list(termtool.kwic(termtool.Index(indexed.PATH), "old woman"))) == 2
    assert tt.rows("freq", "woman old", "--by", "match") == []


@pytest.mark.parametrize(("outer", "inner"), [("DOC", "TEXT"), ("text", "doc")])
def test_a_vertical_document_takes_the_attributes_of_its_wrapper(tt, outer, inner):
    text = f"<{inner}>\n<S>\ndogs\n</S>\n<S>\nrun\n</S>\n</{inner}>\n"
    tt.index({"a.vrt": f'<{outer} id="d" year="1900">\n{text * 2}</{outer}>\n{text}'})
    assert indexed.texts() == dict.fromkeys(["a.vrt#1", "a.vrt#2", "a.vrt#3"], "dogs run")
    assert indexed.field("year") == ["1900", "1900", None]
    assert indexed.field(f"{outer.lower()}_id") == ["d", "d", None]
    assert (termtool.Index(indexed.PATH).breaks & SENTENCE).all()
