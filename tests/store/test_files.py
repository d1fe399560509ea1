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
    warning = tt("similar", "fool").err
    assert "ppmi.npz is stale" in warning
    assert "stale" in tt("similar", "fool", "--why", code=1).err
    tt(*words_of(warning.split("`")[1])[1:])
    assert tt("similar", "fool").err == ""
    assert "\twindow\t2\n" in tt("info", "ppmi").out


def test_a_missing_file_names_the_stage_that_makes_it(tt):
    assert "`termtool tfidf`" in tt("svd", "-i", "tfidf.npz", code=1).err


def test_wrong_kind_newer_format_and_foreign_files(tt, built, monkeypatch):
    assert "is of kind tfidf" in tt("ppmi", "-i", "termtool-out/tfidf.npz", code=1).err
    np.savez("foreign.npz", data=np.arange(3))
    assert "not a termtool file" in tt("info", "foreign.npz", code=1).err
    monkeypatch.setattr(writer, "PLAIN_FORMAT", 3)
    tt("tfidf", code=None)
    assert "upgrade termtool" in tt("similar", "--doc", "0", code=1).err


def test_large_files_survive_damage_that_look_ups_do_not_check(tt, built, monkeypatch):
    monkeypatch.setattr(archive, "_ALWAYS_CHECKED_FILE", 0)
    monkeypatch.setattr(archive, "_ALWAYS_CHECKED_MEMBER", 0)
    path = Path("termtool-out/ppmi.npz")
    data = path.read_bytes()
    with np.load(path) as members:
        start = data.rindex(members["col_indices"].tobytes())
    path.write_bytes(data[: start + 3] + b"\x7f" + data[start + 4 :])
    results = [tt("similar", word, code=None) for word in ("fool", "king", "the", "and")]
    assert any("col_indices fails its CRC" in result.err for result in results)
    assert "fails its CRC" in tt("info", "--verify", code=1).err
    assert "fails its CRC" in tt("similar", *["fool"] * 20, code=1).err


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
