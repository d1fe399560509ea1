"""similar --file reads a file as the index read its own."""

import json
import tempfile
from pathlib import Path

import pytest
from conftest import write_files

import termtool

TEXTS = ["red fox runs far", "blue jay sings", "red hen sings loud"]


def best(tt, *arguments, **keywords):
    """The nearest document and its score, from a run that has nothing to warn of."""
    result = tt("similar", "--format", "jsonl", "--file", *arguments, **keywords)
    assert "warning" not in result.err
    row = json.loads(result.out.splitlines()[0])
    return row["doc"], round(row["score"], 6)


def test_the_headings_of_a_split_pattern_are_no_text(tt):
    write_files("texts", ["JAY: red fox runs\nFOX: blue jay sings\nJAY: red hen"])
    tt("index", "texts", "--split", r"pattern:^(?P<speaker>[A-Z]+): ")
    tt("tfidf")
    Path("q.txt").write_text("JAY: red fox\nHEN: runs")
    assert best(tt, "q.txt") == ("0.txt#1", 1)


def test_read_as_and_the_options_of_metadata(tt):
    Path("all.dat").write_text("".join(json.dumps({"id": t[:5], "text": t}) + "\n" for t in TEXTS))
    Path("a.csv").write_text("id,date\nred f,28/02/2005\n")
    Path("b.csv").write_text("id,kind\nred h,bird\n")
    tables = "--metadata a.csv --metadata b.csv --date-format %d/%m/%Y"
    tt("index", "all.dat", "--read-as", "jsonl", *tables.split())
    tt("tfidf")
    Path("q.txt").write_text(TEXTS[0])
    assert best(tt, "q.txt") == ("red f", 1)
    assert best(tt, "-", stdin=json.dumps({"text": TEXTS[2]})) == ("red h", 1)
    assert "`termtool index` was given" in tt("similar", "--file", "-", stdin="red", code=1).err


def test_a_file_is_tagged_and_leaves_no_cache(tt, monkeypatch):
    spacy = pytest.importorskip("spacy")
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    ruler = pipeline.add_pipe("attribute_ruler")
    for word in *" ".join(TEXTS).split(), "foxes":
        ruler.add(
            [[{"LOWER": word}]], {"LEMMA": word.removesuffix("es"), "POS": "X", "DEP": "ROOT"}
        )
    pipeline.to_disk("model")
    write_files("texts", TEXTS)
    tt("index", "texts", "--tag", "model")
    tt("tfidf", "--layer", "lemma")
    Path("q.txt").write_text("red foxes runs far")
    assert "as en_pipeline" in tt("similar", "--file", "q.txt", code=2).err
    Path("model").rename("en_pipeline")
    Path("temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(Path("temporary").resolve()))
    before = set(Path().rglob("*"))
    assert best(tt, "q.txt") == ("0.txt", 1)
    assert set(Path().rglob("*")) == before
    Path("en_pipeline", "notes.txt").write_text("trained again")
    assert "has changed" in tt("similar", "--file", "q.txt", code=1).err


def test_the_remedy_for_delta_runs(tales):
    with pytest.raises(termtool.UsageError) as refusal:
        model = termtool.open_model(tales / "tfidf.npz")
        list(termtool.similar_documents(model, "the-calm", method="delta"))
    names = {name: getattr(termtool, name) for name in termtool.__all__}
    names |= {"index": model.index, "documents": "the-calm"}
    call = str(refusal.value).partition("call ")[2]
    assert next(iter(eval(call, names))).distance > 0
