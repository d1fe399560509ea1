"""Large files are cut into pieces. Where the cuts fall, and who reads what, changes nothing."""

import gzip
import json
import random
from itertools import islice
from pathlib import Path

import indexed
import numpy as np
import pytest
from conftest import write_files

import termtool
from termtool.index import schema
from termtool.indexing import dispatch, joining
from termtool.sources.files import SourceFile
from termtool.sources.options import SourceOptions
from termtool.sources.readers import pieces
from termtool.sources.readers.annotated import outline
from termtool.sources.readers.streams import stream_documents
from termtool.sources.skips import Skips
from termtool.tokens.breaks import PARAGRAPH, SENTENCE

WORDS = "Dog dogs ran é 中 e-mail antidisestablishmentarianism".split()


def corpus(chance, name):
    """A file's text, and for each word: its document, term, tag, line, and what it opens."""
    lines, rows = [], []
    is_vertical = name.endswith(".vrt")
    for document in range(4):
        if document:
            lines.append(f'<text n="{document}">' if is_vertical else "# newdoc")
        for sentence in range(chance.choice([1, 2, 25])):
            opens = SENTENCE
            if not sentence or chance.random() < 0.3:
                lines.append("<p>" if is_vertical else "# newpar")
                opens |= PARAGRAPH
            lines.append("<s>" if is_vertical else "# text = ...")
            words = [chance.choice(WORDS), *chance.choices([*WORDS, ",", "."], k=4)]
            for number, word in enumerate(words, 1):
                tag = chance.choice("ABC")
                cells = [word, tag] if is_vertical else [number, word, "_", tag, *"__", number - 1]
                lines.append("\t".join(map(str, cells + ["_"] * 3 * (not is_vertical))))
                if word in WORDS:
                    rows.append((f"{name}#{document}", word.lower(), tag, len(lines), opens))
                    opens = 0
            lines.append("</s>" if is_vertical else "")
        lines += ["</text>"] * (is_vertical and document > 0)
    return "\n".join(lines), rows


def rows_of(index):
    positions, tags = np.arange(index.token_count), index.on_layer("pos")
    columns = (
        [index.documents[n] for n in index.document_of(positions)],
        [index.terms[n] for n in index.tokens],
        [tags.terms[n] for n in tags.tokens],
        index.archive[schema.TOKEN_LINES].tolist(),
        (index.breaks & (SENTENCE | PARAGRAPH)).tolist(),
    )
    return list(zip(*columns, strict=True))


def members(path=indexed.PATH):
    """Annotated text takes its lines from token_lines, and so has no use for doc_lines."""
    with np.load(path) as file:
        return {n: file[n].tobytes() for n in file.files if n not in ("meta", schema.DOC_LINES)}


def cut_small(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", 200)
    monkeypatch.setattr(dispatch, "_LARGE_FILE", 2_100)  # an empty file costs 2,000
    monkeypatch.setattr(dispatch, "_LARGEST_BATCH", 4_000)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["a.vrt", "a.conllu"])
def test_a_file_in_pieces_has_the_words_that_were_written(tt, monkeypatch, name, seed):
    text, rows = corpus(random.Random(seed), name)
    cut_small(monkeypatch)
    tt.index({name: text}, "--columns", "word,pos")
    assert rows_of(termtool.Index(indexed.PATH)) == rows


@pytest.mark.parametrize(
    "options",
    [[], ["--split", 7], ["--split", "line"], ["--split", "paragraph"], ["--exclude", "(?s)é.*中"]],
    ids=str,
)
def test_the_cuts_change_no_member(tt, monkeypatch, options):
    chance = random.Random(1)
    files = {name: corpus(chance, name)[0] for name in ("a.vrt", "b.conllu", "d.vrt")}
    files["c.txt"] = "Plain dogs"
    files["e.conllu.gz"] = gzip.compress(files["b.conllu"].replace("\n", "\r\n").encode("utf-16"))
    tt.index(files, *options, "--columns", "word,pos")
    whole = members()
    cut_small(monkeypatch)
    tt("index", "texts", *options, "--columns", "word,pos", "--memory", "1M")
    assert members() == whole


def test_workers_change_no_byte(tt, monkeypatch):
    chance = random.Random(1)
    cut_small(monkeypatch)
    monkeypatch.setattr(dispatch, "_WORTH_WORKERS", 0)
    files = {"a.conllu": corpus(chance, "a.conllu")[0], "b.jsonl": json_lines(chance)[0]}
    tt.index(files, "--jobs", 1)
    alone = Path(indexed.PATH).read_bytes()
    tt("index", "texts", "--jobs", 2)
    assert Path(indexed.PATH).read_bytes() == alone


@pytest.mark.parametrize("fault", ["1\tbroken\n", "\0"], ids=["line", "binary"])
def test_a_late_fault_skips_the_whole_file_and_no_other(tt, monkeypatch, fault):
    text = corpus(random.Random(1), "a.conllu")[0] + "\n"
    cut_small(monkeypatch)
    err = tt.index(
        {"0.txt": "red", "a.conllu": text + fault + text + fault, "z.txt": "fox"}, code=3
    ).err
    assert indexed.texts() == {"0.txt": "red", "z.txt": "fox"}
    cause = "binary" if fault == "\0" else f"line {len(text.split(chr(10)))} is not CoNLL-U"
    assert f"skipped 1 file (a.conllu): {cause}" in err
    assert cause in tt("index", "texts", "--strict", code=1).err


def test_a_file_with_no_sentences_is_cut_at_a_full_stop(tt, monkeypatch):
    cut_small(monkeypatch)
    tt.index({"a.vrt": "Dogs\nrun\nhome\n.\n" * 200})
    index = termtool.Index(indexed.PATH)
    assert index.documents == ["a.vrt"]
    assert (index.breaks & SENTENCE > 0).tolist() == [True, False, False] * 200
    assert {row["centre"] for row in tt.rows("kwic", "run")} == {"run"}


def test_the_limits_of_one_document(tt, monkeypatch):
    cut_small(monkeypatch)
    monkeypatch.setattr(outline, "MAX_DOCUMENT_BYTES", 2_000)
    tt.index({"a.vrt": "<s>\ndogs\nrun\n</s>\n" * 500})
    assert "--exclude" in tt("index", "texts", "--exclude", "run", code=1).err
    monkeypatch.setattr(joining, "MAX_STREAMED_DOCUMENT_BYTES", 2_000)
    assert "--split" in tt("index", "texts", code=1).err
    assert "500 documents" in tt("index", "texts", "--split", "line").err


def test_the_start_of_a_file_can_be_read_alone(monkeypatch):
    cut_small(monkeypatch)
    write_files(".", {"a.vrt": "<text>\nDogs\tNNS\n</text>\n" * 100 + "far\ttoo\tmany\n"})
    source, options = SourceFile("a.vrt", "", "vertical", "a.vrt", None, 0, True), SourceOptions()
    skips = Skips(options)
    documents = stream_documents(source, options, skips)
    assert [each.text for each in islice(documents, 2)] == ["Dogs", "Dogs"] and not skips.count
    assert len(list(documents)) < 100 and "line 301 does not" in skips.pairs()[0][1]


def json_lines(chance):
    """The text, and each record's id, line and year."""
    lines, rows = [], []
    for number in range(1, 80):
        lines += chance.choices(["", " \t"], k=chance.choice([0, 0, 2]))
        record = chance.choice([{}, {"id": f"r{number}"}]) | {"Text": "fox"}
        record |= chance.choice([{}, {"year": 1900 + number % 3}, {"year": None}])
        lines.append(json.dumps(record))
        year = record.get("year") and str(record["year"])
        rows.append((record.get("id", f"b.jsonl#{number}"), f"fox:{len(lines)}", year))
    return "\n".join(lines), rows


@pytest.mark.parametrize("seed", range(3))
def test_json_lines_in_pieces_keep_their_numbers_lines_and_fields(tt, monkeypatch, seed):
    text, rows = json_lines(random.Random(seed))
    cut_small(monkeypatch)
    tt.index({"b.jsonl": text})
    found = zip(indexed.texts(), indexed.lines().split(), indexed.field("year"), strict=True)
    assert list(found) == rows


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ('{"text": "a"} {"text": "b"}', "not a JSON object (Extra data)"),
        ("[]", "not a JSON object;"),
        ('{"body": "a"}', "there is no field text, as other records have"),
        ('{"id": "r0", "text": "a"}', "the id r0 is repeated from a.jsonl, line 1"),
    ],
)
def test_a_late_fault_in_json_lines_names_its_line(tt, monkeypatch, last, cause):
    cut_small(monkeypatch)
    text = "".join(json.dumps({"id": f"r{n}", "text": "fox"}) + "\n" for n in range(99))
    err = tt("index", write_files("texts", {"a.jsonl": text + last}), code=1).err
    assert f"a.jsonl, line 100: {cause}" in err
