import json
import os
import random
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import indexed
import numpy as np
import pytest
from conftest import SAMPLES, write_files

from termtool.index.heads import heads_of
from termtool.index.index import Index
from termtool.index.text.passages import Passages
from termtool.indexing.tagging import parsing, pieces, pipelines, stage
from termtool.indexing.tagging.mending import Reading, mended_lemmas

MODEL = "en_core_web_sm"
TAG = ["--tag", MODEL]
needs_model = pytest.mark.skipif(
    not (find_spec("spacy") and find_spec(MODEL)),
    reason=f"--tag needs: pip install '.[tag]' && python -m spacy download {MODEL}",
)
TALE = (SAMPLES / "tales/voyage/the-calm.txt").read_text("utf-8")


@pytest.fixture(autouse=True)
def loaded_once(monkeypatch):
    monkeypatch.setattr(stage, "unload", lambda: None)


@pytest.fixture
def tagged(monkeypatch):
    """The paragraphs that go to spaCy in this process."""
    seen, parsed = [], parsing._parsed
    monkeypatch.setattr(parsing, "_parsed", lambda nlp, x: seen.extend(x) or parsed(nlp, x))
    return seen


def layer(name, path=indexed.PATH):
    index = Index(path).on_layer(name)
    return [index.terms[term] for term in index.tokens]


def stored():
    return Path(indexed.PATH).read_bytes()


@needs_model
def test_it_gives_what_a_conllu_file_of_the_same_analysis_gives(tt):
    import spacy

    lines, nlp = [], spacy.load(MODEL, exclude=["ner"])
    for paragraph in nlp.pipe(" ".join(each.split()) for each in TALE.split("\n\n")):
        for sentence in paragraph.sents:
            for t in sentence:
                head = 0 if t.head == t else t.head.i - sentence.start + 1
                cells = t.i - sentence.start + 1, t, t.lemma_, t.pos_, t.tag_, str(t.morph) or "_"
                lines.append("\t".join(map(str, [*cells, head, t.dep_, "_", "_"])))
            lines.append("")
    tt("index", write_files("peer", {"a.conllu": "\n".join(lines)}), "-o", "peer.npz")
    tt.index([TALE], *TAG)
    ours, theirs = Index(indexed.PATH), Index("peer.npz")
    assert ours.layers == theirs.layers == ["word", "deprel", "feats", "lemma", "pos", "xpos"]
    for name in "word", "deprel", "feats", "pos", "xpos":
        assert layer(name) == layer(name, "peer.npz")
    pairs = zip(layer("lemma"), layer("lemma", "peer.npz"), strict=True)
    assert all(a == b or b not in layer("word") or b == "well" for a, b in set(pairs))
    every = np.arange(len(ours.tokens))
    assert np.array_equal(heads_of(ours, every), heads_of(theirs, every))
    assert np.array_equal(ours.breaks & 2, theirs.breaks & 2)
    facts = {row["key"]: row["value"] for row in tt.rows("info", indexed.PATH)}
    assert (facts["tag"], facts["tagger-version"]) == (MODEL, nlp.meta["version"])


@needs_model
def test_cleaning_comes_first_and_passages_and_lines_stay_the_source_s(tt, tagged):
    text = "KING: The <b>caf&eacute;</b> pays taxes, but it’s a coun-\ncil tax.\n\nA better life."
    tt.index([text], *TAG, "--clean", "html,hyphens", "--exclude", "^[A-Z]+:")
    assert tagged == ["The café pays taxes, but it's a council tax.", "A better life."]
    assert " ".join(layer("lemma")) == "the café pay tax but it be a council tax a good life"
    assert indexed.lines().endswith("council:1 tax:2 a:4 better:4 life:4")
    (row,) = tt.rows("kwic", "[deprel=nsubj & pos=NOUN]")
    assert row["centre"] == "caf&eacute;"


@needs_model
def test_every_kind_of_source_is_tagged(tt):
    files = {
        "a.csv": "id,text\nr1,We ran.\nr2,\nr3,...\n",
        "b.html": "<h1>Birds</h1><p>Birds sang.</p>",
        "c.xml": "<doc><p>Cats slept.</p></doc>",
        "d.vrt": "Men\tX\nwent\tX\n",
    }
    told = tt.index(files, *TAG).err
    assert " ".join(layer("lemma")) == "we run bird bird sing cat sleep man go"
    assert "X" not in layer("pos")
    assert "d.vrt" in told and "replaces" in told


@needs_model
@pytest.mark.parametrize(
    ("split", "expected"),
    [
        ("paragraph", ["we sang they left the hall"]),
        ("line", ["we sang they left", "the hall"]),
        ("5", ["we sang they left the", "hall"]),
        ("pattern:They", ["we sang", "left the hall"]),
    ],
)
def test_split_takes_the_tagger_s_tokens_and_no_head_crosses_a_cut(tt, split, expected):
    tt.index(["We sang. They left\nthe hall."], *TAG, "--split", split)
    assert list(indexed.texts().values()) == expected
    index = Index(indexed.PATH)
    heads = heads_of(index, every := np.arange(len(index.tokens)))
    assert np.array_equal(*map(index.document_of, (heads[heads >= 0], every[heads >= 0])))


@needs_model
def test_a_run_that_was_stopped_resumes_and_an_edit_costs_little(tt, tagged, monkeypatch):
    monkeypatch.setattr(pieces, "_PIECE", 400)
    monkeypatch.setattr(stage, "_TASK", 400)
    command = "index", write_files("texts", [TALE]), *TAG, "--jobs", 1
    tt(*command, "-d", "fresh")
    total, analyse = len(tagged), stage.analyse
    tagged.clear()

    def interrupted(task):
        if len(tagged) > total // 2:
            raise KeyboardInterrupt
        return analyse(task)

    with monkeypatch.context() as patch:
        patch.setattr(stage, "analyse", interrupted)
        assert tt(*command, code=None).code
    assert total // 2 < len(tagged) < total
    tt(*command)
    assert len(tagged) == total and stored() == Path("fresh/index.npz").read_bytes()

    tagged.clear()
    write_files("texts", ["A new title\n\n" + TALE])
    tt(*command)
    assert tagged[0] == "A new title" and len(tagged) < total / 2


@needs_model
def test_workers_keep_to_the_memory_and_give_the_same_bytes(tt, monkeypatch):
    monkeypatch.setattr(pieces, "_PIECE", 400)
    monkeypatch.setattr(stage, "_TASK", 400)
    monkeypatch.setattr(stage, "_MANY_TASKS", 1)
    told = tt.index([TALE], *TAG, "--jobs", 2, "--memory", "300M").err
    remedy = re.search("1 of 2 jobs.* pass (.*)", told)[1].split()
    assert "jobs" not in tt("index", "texts", *TAG, "--jobs", 2, *remedy, "-d", "two").err
    assert stored() == Path("two/index.npz").read_bytes()


@needs_model
@pytest.mark.parametrize("split", ["file", "paragraph", "line", "7"])
def test_a_document_in_stretches_gives_the_same_index(tt, monkeypatch, split):
    lines = ["Café owners sang.", "", "They <i>left</i>", "the hall.", "", "***", " ", "It rained"]
    files = {
        "a.txt": "\n".join([*lines, "", "", "so on " * 40, "Then we slept.", ""] * 2),
        "b.srt": "".join(f"{n}\n00:00:01,000 --> 00:00:02,000\nWé go {n}.\n\n" for n in range(5)),
        "c.jsonl": json.dumps({"text": "We ran.\n\nThey hid.\n\nYou won."}),
    }
    options = *TAG, "--split", split, "--clean", "html", "--exclude", "(?s)owners.{12}"
    tt.index(files, *options)
    whole = stored()
    monkeypatch.setattr("termtool.indexing.tagging.paragraphs.STRETCH_BYTES", 1)
    tt("index", "texts", *options)
    assert stored() == whole


@needs_model
def test_a_large_treebank_is_tagged_from_its_text(tt, monkeypatch):
    monkeypatch.setattr("termtool.indexing.dispatch._LARGE_FILE", 1)
    tt("index", SAMPLES / "tagged", *TAG)
    assert "dobj" in layer("deprel") and "obj" not in layer("deprel")


@needs_model
def test_odd_characters_lose_no_letter(tt):
    rng = random.Random(0)
    parts = [*"ab Zé\n\n\t.'’_\\\xa0\xad\x1c\x85\u200b\u2028\u2029\u3000\ufe00\ud800中😀", "&amp;"]
    texts = ["", " \n", "\xad", *("".join(rng.choices(parts, k=30)) for _ in range(60))]
    tt.index({"a.jsonl": "\n".join(json.dumps({"text": text}) for text in texts)}, *TAG)
    index = Index(indexed.PATH)
    spans = zip(*Passages(index).byte_spans(np.arange(len(index.tokens))), strict=True)
    written = "".join(Passages(index).between(*span) for span in spans)
    assert [*filter(str.isalnum, written)] == [*filter(str.isalnum, "".join(texts))]


@needs_model
def test_another_language_and_an_idle_lemma_option_are_refused_at_once(tt, tagged):
    french = "Le chat de la voisine est dans le jardin, et il ne veut pas que je le prenne. "
    write_files("texts", [french * 9 + " ".join(f"mot{n}" for n in range(50))])
    assert "are French" in tt("index", "texts", *TAG, code=2).err
    assert "--lemma does not go" in tt("index", "texts", *TAG, "--lemma", "english", code=2).err
    assert not tagged
    assert not tt.index([TALE[:500]], *TAG, "-q").err


@needs_model
def test_the_tags_of_unchanged_text_outlast_a_run_without_tag(tt, tagged):
    tt.index(["We sang.", "They left.", "Zeb slept."], *TAG)
    tt.index(["We sang.", "They stayed.", "Zeb slept."], "--exclude", "Zeb")
    assert len(list(Path("termtool-out").rglob("tag-*"))) == 1
    tagged.clear()
    tt("index", "texts", *TAG)
    assert tagged == ["They stayed.", "Zeb slept."]


@needs_model
def test_a_second_opinion_mends_only_what_it_knows():
    kept = [("webhooks", "webhook", "NOUN"), ("cannot", "can not", "AUX"), ("tax", "tax", "NOUN")]
    readings = [Reading(*each) for each in [*kept, ("taxes", "taxis", "NOUN")]]
    assert mended_lemmas(readings, "en", None) == {readings[-1]: "tax"}
    portuguese = [("no", "em o", "ADP"), ("o", "o", "DET"), ("deste", "de este", "ADP")]
    assert not mended_lemmas([Reading(*each) for each in portuguese], "pt", None)


@needs_model
def test_a_pipeline_may_print_in_a_worker(tt, monkeypatch):
    import spacy

    spacy.blank("en").to_disk("mine")
    # A package is loaded through its own code.
    code = "import spacy\ndef load(**_):\n print('loading')\n return spacy.blank('en')\n"
    write_files("mine", {"__init__.py": code})
    write_files("mine-1.dist-info", {"METADATA": "Name: mine\nVersion: 1\n"})
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    monkeypatch.setattr(stage, "_TASK", 1)
    result = tt.index(["Dogs bark.", "Cats purr."], "--tag", "mine", "--jobs", 2)
    assert layer("word") == ["dogs", "bark", "cats", "purr"] and not result.out


@needs_model
def test_a_folder_is_a_pipeline_and_a_look_up_does_not_import_spacy(tt, tagged):
    import spacy

    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    for pos in "NOUN", "VERB":  # the folder changes, and its name and version do not
        ruler.add([[{"LOWER": "bark"}]], {"POS": pos})
        nlp.to_disk("mine")
        told = tt.index(["Dogs bark. Do n't"], "--tag", "mine").err
        assert layer("pos")[:2] == ["_", pos]
    assert "no word sketch" in told
    assert (Index(indexed.PATH).breaks & 2).nonzero()[0].tolist() == [0, 2]
    code = "import sys; from termtool.cli.main import execute; execute(['freq', 'bark']); "
    subprocess.run([sys.executable, "-c", code + "assert 'spacy' not in sys.modules"], check=True)

    Path("mine/config.cfg").write_text("[nlp")
    assert "cannot load" in tt("index", "texts", "--tag", "mine", code=1).err
    Path("mine/meta.json").write_text(json.dumps([]))
    assert "does not describe" in tt("index", "texts", "--tag", "mine", code=2).err


@pytest.mark.parametrize(
    ("installed", "model", "remedy"),
    [
        ([], MODEL, ".[tag]"),
        (["spacy", "simplemma"], "fr_core_news_sm", "python -m spacy download fr_core_news_sm"),
        (["spacy", "simplemma"], "english", f"python -m spacy download {MODEL}"),
        (["spacy", "simplemma"], "texts", "not the folder of a spaCy pipeline"),
    ],
)
def test_what_is_missing_is_named_with_its_remedy(tt, monkeypatch, installed, model, remedy):
    monkeypatch.setattr(pipelines, "find_spec", lambda name: name in installed)
    assert remedy in tt("index", write_files("texts", ["a"]), "--tag", model, code=2).err
