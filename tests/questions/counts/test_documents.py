import json
import pickle
import random
from pathlib import Path
from statistics import mean

import pytest
from conftest import write_files

import termtool
from termtool import Index, document_matrix, list_documents
from termtool.index import layer

RECORDS = [
    {"id": "a", "text": "war and war", "year": 1900, "tokens": "few", "town, land": "x"},
    {"id": "b", "text": "the year of peace", "year": 1910},
]


def diversity(words):
    windows = [len(set(words[n : n + 100])) / 100 for n in range(len(words) - 99)]
    return len(words), len(set(words)), mean(windows) if windows else None


@pytest.fixture
def texts():
    rng, vocabulary = random.Random(0), [f"w{n}" for n in range(90)]
    lengths = 99, 100, 0, 101, 130, 1, 400
    return [rng.choices(vocabulary, range(90, 0, -1), k=length) for length in lengths]


@pytest.mark.parametrize("options", [[], ["--compact"]])
def test_types_and_mattr_are_those_of_sets_of_words(tt, texts, monkeypatch, options):
    monkeypatch.setattr(layer, "_BLOCK_POSTINGS", 50)
    tt.index(list(map(" ".join, texts)), *options)
    rows = tt.rows("documents", "--where", "doc!=3.txt")
    expected = {f"{n}.txt": diversity(words) for n, words in enumerate(texts) if n != 3}
    assert [(row["doc"], row["file"]) for row in rows] == [(d, f"texts/{d}") for d in expected]
    for row in rows:
        assert (row["tokens"], row["types"], row["mattr"]) == pytest.approx(expected[row["doc"]])


@pytest.mark.parametrize("where", ["doc!=1.txt", "doc=6.txt"])
def test_the_window_passes_over_erased_tokens(tt, texts, where):
    tt.index(list(map(" ".join, texts)))
    tt("erase", "~E(w1*,0)", "-o", "erased.npz")
    for row in list_documents(Index("erased.npz").where(where)):
        words = [word for word in texts[int(row.doc[0])] if not word.startswith("w1")]
        assert (row.tokens, row.types, row.mattr) == pytest.approx(diversity(words))


def test_every_field_and_every_count_has_a_column_of_its_own(tt):
    tt.index({"a.jsonl": "\n".join(map(json.dumps, RECORDS))})
    Path("topics.csv").write_text("category,pattern\nboth,war\nboth,w*\nboth,peace\n")
    rows = tt.rows("documents", "--count", "year", "--count", "* war", "--lexicon", "topics.csv")
    assert list(rows[0])[:5] == ["doc", "file", "tokens", "types", "mattr"]
    expected = {"year": "1900", "doc.tokens": "few", "town, land": "x", "tokens": 3}
    assert rows[0].items() >= expected.items() and rows[1]["town, land"] is None
    assert [list(row.items())[-3:] for row in rows] == [
        [("hits.year", 0), ("* war", 1), ("both", 2)],
        [("hits.year", 1), ("* war", 0), ("both", 1)],
    ]
    assert list(tt.rows("documents", "--fields", "Year")[0])[5:] == ["year"]


def test_by_a_field_the_rows_are_the_composition_of_the_corpus(tt):
    records = [*RECORDS, {"id": "c", "text": "no war", "year": 1915}, {"id": "d", "text": "war"}]
    tt.index({"a.jsonl": "\n".join(map(json.dumps, records))})
    assert tt.rows("documents", "--by", "year:10", "--count", "war") == [
        {"group": "1900", "docs": 1, "tokens": 3, "share": 0.3, "war": 2},
        {"group": "1910", "docs": 2, "tokens": 6, "share": 0.6, "war": 1},
        {"group": None, "docs": 1, "tokens": 1, "share": 0.1, "war": 1},
    ]
    rows = tt.rows("documents", "--by", "year:10,year", "--where", "year>1900")
    assert [tuple(row.values())[:4] for row in rows] == [
        ("1910", "1910", 1, 4),
        ("1910", "1915", 1, 2),
    ]


def test_a_hit_inside_another_is_not_counted_unless_that_is_asked_for(tt):
    tt.index(["not not this but that"])
    for options, hits in ([], 1), (["--hits", "all"], 2):
        (row,) = tt.rows("documents", "--count", "not []{0,3} but", *options)
        assert row["not []{0,3} but"] == hits


def test_a_terminal_gets_the_counts_and_the_other_columns_that_fit(tt, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    tt.index({"a.jsonl": json.dumps({"id": "a", "text": "war", "url": "x" * 40, "year": 1900})})
    result = tt("documents", "--count", "war", "--format", "table")
    assert result.out.split("\n")[0].split() == "doc tokens types mattr folder year war".split()
    assert "no room for file, url" in result.out
    assert "x" * 40 in tt("documents", "--fields", "url", "--format", "table").out


def test_skipped_files_are_listed_with_their_reasons(tt):
    tt.index({"a.txt": "war", "b.jsonl.gz": b"not packed"}, "--skip-unreadable")
    (row,) = tt.rows("documents", "--skipped")
    assert list(row) == ["file", "reason"] and row["file"].endswith("b.jsonl.gz") and row["reason"]
    assert "--skipped" in tt("documents", "--skipped", "--count", "war", code=2).err


def test_the_matrix_has_the_counts_and_the_terms_of_the_selection(tt, texts, monkeypatch):
    monkeypatch.setattr(layer, "_BLOCK_POSTINGS", 50)
    files = {f"{'ab'[n % 2]}/{n}.txt": " ".join(words) for n, words in enumerate(texts)}
    tt("index", write_files("texts", files))
    matrix, terms, documents = document_matrix(Index("termtool-out/index.npz").where("folder=b"))
    assert [(row.doc, row.folder) for row in documents] == [(f"b/{n}.txt", "b") for n in (1, 3, 5)]
    assert terms == sorted({word for words in texts[1::2] for word in words})
    expected = [[words.count(term) for term in terms] for words in texts[1::2]]
    assert matrix.format == "csr" and matrix.toarray().tolist() == expected


def test_a_matrix_can_have_anothers_terms_and_be_pickled(tt):
    tt.index(["b a a", "c b"])
    index = termtool.Index("termtool-out/index.npz")
    assert termtool.document_matrix(index, terms="unknown").terms == ["unknown"]
    made = termtool.document_matrix(index.where("doc=1.txt"), terms=["c", "a", "unknown", "b"])
    matrix, _, (row,) = pickle.loads(pickle.dumps(made))
    assert matrix.toarray().tolist() == [[1, 0, 0, 1]] and (row.doc, row.folder) == (
        "1.txt",
        "texts",
    )
