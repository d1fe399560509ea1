"""The .npz format: plain, aligned, linked to its input, and refused when it is wrong."""

import json
import os
import random
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from conftest import words_of

from termtool.linalg.top import top_k
from termtool.store import archive, writer
from termtool.store.labels import Labels, pack

TEXTS = ["the fool and the king " * 5, "the knave and the queen " * 5]


@pytest.fixture
def built(tt):
    tt.index(TEXTS)
    tt("run", "texts")


@pytest.mark.parametrize("kind", ["index", "tfidf", "ppmi"])
def test_plain_aligned_and_free_of_this_machine(built, kind):
    path = Path(f"termtool-out/{kind}.npz")
    with np.load(path, allow_pickle=False) as members:
        meta, opened = json.loads(members["meta"].tobytes()), archive.Archive(path)
        for name in members.files:
            assert (opened[name] == members[name]).all()
            assert opened[name].ctypes.data % 64 == 0 or not opened[name].size
    assert (meta["kind"], meta["format"]) == (kind, 1)
    assert kind == "index" or meta["input"]["path"] == "index.npz"
    assert {member.compress_type for member in zipfile.ZipFile(path).infolist()} == {0}
    assert os.getcwd().encode() not in path.read_bytes()


def test_passages_outlive_their_sources(tt, built):
    shutil.rmtree("texts")
    shutil.move("termtool-out", "moved")
    rows = tt.rows("similar", "fool", "--with", "king", "--why", "-d", "moved")
    assert rows[0]["source_a"].startswith("0.txt:1: the fool")


def test_a_stale_file_names_the_command_that_mends_it(tt, built):
    tt("ppmi", "--window", 2, "--stop-words", "and")
    tt.index([*TEXTS, "a third fool"])
    error = tt("similar", "fool", code=1).err
    assert "ppmi.npz is stale" in error
    assert "\tstale\ttermtool-out" in tt("info", "ppmi").out
    Path("termtool.yaml").write_text("ppmi: {alpha: 0.5}")
    tt(*words_of(error.split("`")[1])[1:])
    assert "\talpha\t0.750000\n" in tt("info", "ppmi").out
    assert tt("similar", "fool").err == ""
    assert "\twindow\t2\n" in tt("info", "ppmi").out


def test_vectors_from_a_stale_matrix_are_mended_in_two_steps(tt, built):
    tt("svd", "--dims", 2)
    tt.index([*TEXTS, "a third fool"])
    for line in tt("similar", "fool", "--model", "svd", code=1).err.split("`")[1::2]:
        tt(*words_of(line)[1:])
    assert tt.rows("similar", "fool", "--model", "svd")


def test_a_file_that_was_copied_without_its_input_is_not_stale(tt, built):
    shutil.copy("termtool-out/ppmi.npz", "alone.npz")
    assert tt.rows("similar", "fool", "-i", "alone.npz")


def test_a_missing_file_names_the_stage_that_makes_it(tt):
    assert "`termtool tfidf`" in tt("svd", "-i", "tfidf.npz", code=1).err


def test_wrong_kind_newer_format_and_foreign_files(tt, built, monkeypatch):
    assert "is of kind tfidf" in tt("ppmi", "-i", "termtool-out/tfidf.npz", code=1).err
    np.savez("foreign.npz", data=np.arange(3))
    assert "not a termtool file" in tt("info", "foreign.npz", code=1).err
    monkeypatch.setattr(writer, "PLAIN_FORMAT", 3)
    tt("tfidf", code=None)
    assert "upgrade termtool" in tt("similar", "--doc", "0", code=1).err


@pytest.mark.parametrize("seed", range(5))
def test_labels_round_trip_and_rank(seed):
    rng = random.Random(seed)
    names = list({"".join(rng.choices("ab\n\r\\n猫", k=rng.randint(1, 4))) for _ in range(200)})
    labels = Labels(pack(names))
    assert list(labels) == [labels[n] for n in range(len(names))] == names
    assert [labels.find(name) for name in names] == list(range(len(names)))
    plain = sorted({"".join(rng.choices("abc", k=4)) for _ in range(99)}, reverse=True)
    scores = np.array([rng.randrange(4) for _ in plain])
    expected = sorted(np.flatnonzero(scores), key=lambda n: (-scores[n], plain[n]))
    assert top_k(Labels(pack(plain)), scores, 7) == expected[:7]


def test_a_long_list_of_labels_is_escaped_wherever_it_needs_it():
    names = [f"é{n}" for n in range(10_000)]
    names[4095], names[9000] = "", "a\\b\nc\r"
    assert list(Labels(pack(iter(names)))) == names
