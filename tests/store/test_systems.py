"""Systems that differ from the usual: no locks, little memory, and the ways of Windows."""

import errno
import mmap
import os
import shlex
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest

import termtool
from termtool.base import errors
from termtool.cli import main
from termtool.store import scratch
from termtool.store.labels import Labels

INDEX = "termtool-out/index.npz"


def failing(number, filename=None):
    def fail(*arguments, **options):
        raise OSError(number, os.strerror(number), filename)

    return fail


@pytest.fixture
def built(tt):
    tt.index(["the fool and the king " * 5, "the knave"])


def test_facts_of_every_type_go_into_an_npz(tt, built):
    tt("info", "index", "-o", "facts.npz")
    printed = [line.split("\t")[2] for line in tt("info", "index", "--no-header").out.splitlines()]
    with np.load("facts.npz") as facts:
        assert list(Labels(facts["value"])) == printed and "false" in printed


def test_no_room_to_map_a_file_is_not_damage(tt, built, monkeypatch):
    monkeypatch.setattr(mmap, "mmap", failing(errno.ENOMEM))
    assert "error: out of memory" in tt("terms", code=1).err


def test_the_output_is_not_blamed_for_another_fault():
    with pytest.raises(MemoryError), scratch.scratch_folder(Path("out.npz")):
        failing(errno.ENOMEM)()
    with (
        pytest.raises(termtool.DataError, match="cannot read gone"),
        scratch.scratch_folder(Path("out.npz")),
    ):
        Path("gone").read_text()


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_without_locks_a_stage_works_and_leaves_another_run_alone(tt, built, monkeypatch, number):
    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", failing(number))
    another = Path("termtool-out/.termtool-tmp-another")
    another.mkdir()
    tt("tfidf")
    assert list(Path("termtool-out").glob(".termtool-tmp-*")) == [another]


def test_an_input_on_another_drive_is_named_in_full(tt, built, monkeypatch):
    def across_drives(path, start=None):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    monkeypatch.setattr(os.path, "relpath", across_drives)
    tt("ppmi", "--min-count", 1, "-o", "other/ppmi.npz")
    rows = tt.rows("similar", "fool", "--with", "king", "--why", "-i", "other/ppmi.npz")
    assert rows[0]["source_a"].startswith("0.txt:1: the fool")


def test_closing_lets_go_of_the_map(built):
    with termtool.Index(INDEX) as index:
        mapped = weakref.ref(index.archive._map)
        assert len(list(termtool.erase(index, "E(fool,0)"))) == 5
    assert mapped() is None
    index.close()
    with pytest.raises(termtool.UsageError, match="is closed"):
        termtool.frequent_terms(index)
    termtool.build_index("texts", INDEX).close()


@pytest.mark.skipif(sys.platform != "win32", reason="other systems replace an open file")
def test_an_open_file_is_named_as_the_cause(built):
    with termtool.Index(INDEX), pytest.raises(termtool.DataError, match="it is open in a program"):
        termtool.build_index("texts", INDEX)


def test_a_closed_pipe_on_windows(built, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(main, "sys", type("Windows", (), {"platform": "win32"}))
        patch.setattr(sys.stdout, "writelines", failing(errno.EINVAL))
        assert main.execute(["terms"]) == 0


@pytest.mark.parametrize(
    ("word", "for_cmd"),
    [
        ("war\\a.txt", "war\\a.txt"),
        ("", '""'),
        ("year<1900", '"year<1900"'),
        ("E(o'er,1) & E(a,2)", '"E(o\'er,1) & E(a,2)"'),
        ('E("my lord",0)', '"E(""my lord"",0)"'),
        ("my texts\\", '"my texts\\\\"'),
    ],
)
def test_remedies_are_quoted_for_the_shell(monkeypatch, word, for_cmd):
    monkeypatch.setattr(errors, "sys", type("Windows", (), {"platform": "win32"}))
    assert errors.quoted("--where", word) == f"--where {for_cmd}"
    errors.sys.platform = "linux"
    assert shlex.split(errors.quoted("--where", word)) == ["--where", word]
