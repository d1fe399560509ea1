"""A look-up says when the sources have changed, and says nothing when they have not."""

import os
import shutil
from pathlib import Path

import pytest
from conftest import write_files

LONG_AGO = 1_000_000_000


@pytest.fixture(autouse=True)
def built(tt):
    texts = {"a.txt": "the fool and the king " * 5, "more/b.txt": "the knave " * 5}
    write_files("project/texts", texts)
    write_files("project", {"years.csv": "id,year\na,1\nb,2\n"})
    for path in Path("project").rglob("*"):  # so that a change is never within the clock's tick
        os.utime(path, (LONG_AGO, LONG_AGO))
    os.chdir("project")
    tt("index", "texts", "--metadata", "years.csv")
    tt("ppmi")


CHANGES = {
    "texts/a.txt": lambda: Path("texts/a.txt").write_text("the fool and the ring " * 5),
    "texts/more/b.txt": lambda: Path("texts/more/b.txt").write_text("shorter"),
    "texts/more": lambda: Path("texts/more/c.txt").write_text("new"),
    "texts": lambda: Path("texts/a.txt").unlink(),
    "years.csv": lambda: Path("years.csv").write_text("id,year\na,3\nb,2\n"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_named_in_one_line_until_the_index_has_it(tt, name):
    CHANGES[name]()
    for line in "freq knave", "similar knave":
        (message,) = tt(*line.split()).err.splitlines()
        assert f"{name} has changed since termtool-out" in message
    tt("index", "texts", "--metadata", "years.csv")
    assert not tt("freq", "the").err


def test_new_times_and_hidden_files_are_no_change(tt):
    Path("texts/.a.txt.swp").write_text("an editor's")
    shutil.copytree(".", "../copy", copy_function=shutil.copy)
    assert not tt("freq", "king").err + tt("freq", "king", "-d", "../copy/termtool-out").err


def test_an_index_without_its_sources_says_nothing(tt):
    shutil.copytree("termtool-out", "../elsewhere/out")
    write_files("../elsewhere/texts", {"unrelated.txt": "a ship"})
    assert not tt("freq", "king", "-d", "../elsewhere/out").err


def test_the_snapshot_of_another_index_is_not_used(tt):
    tt("index", "texts/a.txt", "-o", "other.npz")
    shutil.copy("other.npz", "termtool-out/index.npz")
    CHANGES["texts/more"]()
    assert not tt("freq", "king").err


def test_an_old_file_among_many_is_noticed_when_an_editor_replaces_it(tt, monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 0)  # a busy machine must not run out of time
    write_files("many", {f"{n}.txt": "the fool" for n in range(1_300)})
    for path in Path("many/0.txt"), Path("many"):
        os.utime(path, (LONG_AGO, LONG_AGO))
    tt("index", "many")
    Path("many/draft").write_text("the king")
    Path("many/draft").replace("many/0.txt")
    assert "0.txt has changed" in tt("freq", "fool").err
