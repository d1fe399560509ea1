"""What is typed or configured is used, or a message says why not, with a remedy that runs."""

import errno
import os
import re
import tempfile
from pathlib import Path

import pytest
from conftest import words_of, write_files

import termtool
from termtool.store import layout

TEXTS = {"a.txt": "the fool and the king " * 5, "b.txt": "the knave and the queen " * 5}


def remedy(message):
    """The last termtool command that a message spells out."""
    return words_of(re.findall(r"termtool (?:[a-z-]+ )[^`\n]*", message)[-1])[1:]


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("kwic king --seed 3", "--seed"),
        ("duplicates --passages 2", "--passages"),
        ("compare-erasers E(king,1) E(fool,1) --top 2", "--top"),
        ("similar fool --with king --top 2", "--top"),
        ("ppmi --observed-only -o p.npz", "--observed-only"),
        ("terms -o k.npz --format csv", "--format"),
        ("terms --format jsonl --no-header", "--no-header"),
    ],
)
def test_an_idle_option_is_an_error(tt, tales, line, option):
    assert tt(*line.split(), "-d", tales, code=2).err.startswith(f"error: {option} does nothing")


def test_the_api_refuses_it_too():
    with pytest.raises(termtool.UsageError, match="--seed does nothing"):
        termtool.KwicOptions(seed=3)


def test_a_repeated_option_is_an_error(tt, tales):
    assert "not 1 and 2" in tt("terms", "--top", 1, "--top=2", "-d", tales, code=2).err
    assert not tt("terms", "--top", 1, "--top", 1, "-d", tales).err


def test_two_projects_that_share_a_folder_are_told_apart(tt):
    for name, text in ("A", "king king"), ("B", "king fool"):
        write_files(name, {"texts/a.txt": text, "termtool.yaml": "index: {sources: [texts]}\n"})
        tt("run", f"{name}/termtool.yaml")
    assert not tt("freq", "king", "-c", "B/termtool.yaml").err
    warning = tt("freq", "king", "-c", "A/termtool.yaml", code=2).err
    assert "was made from B/texts" in warning
    assert tt.rows("info", "-c", "A/termtool.yaml")
    with open("A/termtool.yaml", "a") as config:
        config.write(re.search(r"`(dir: .*?)`", warning)[1])
    tt(*remedy(warning))
    assert tt.rows("freq", "king", "-c", "A/termtool.yaml")[0]["hits"] == 2


def test_the_remedy_for_another_projects_index_spares_that_index(tt):
    tt.index(["king fool"])
    write_files(".", {"own/a.txt": "king king", "own.yaml": "index: {sources: [own]}\n"})
    error = tt("freq", "king", "-c", "own.yaml", code=2).err
    with open("own.yaml", "a") as config:
        config.write(re.search(r"`(dir: .*?)`", error)[1])
    tt(*remedy(error))
    assert tt.rows("freq", "king")[0]["hits"] == 1


def test_a_section_may_be_added_below_the_one_that_init_wrote(tt):
    write_files("texts", TEXTS)
    tt("init", "texts")
    with open("termtool.yaml", "a") as config:
        config.write("\nfreq:\n  patterns: [king]\n  output: king.tsv\n")
    tt("run")
    assert "king\t5\t" in Path("king.tsv").read_text()
    Path("termtool.yaml").write_text("freq: {top: 1}\nfreq: {top: 2}")
    assert "line 2: top is repeated from line 1" in tt("freq", code=2).err


def test_the_items_of_a_list_are_named(tt):
    tt.index(TEXTS)
    Path("termtool.yaml").write_text("freq: [{patterns: [king]}, {patterns: [fool], by: doc}]")
    assert tt("run").err == "$ termtool freq king\n$ termtool freq fool --by doc\n"


def test_run_leaves_each_file_newer_than_its_inputs(tt):
    write_files("texts", TEXTS)
    tt("run", "texts")
    chain = [Path("texts/a.txt"), Path("termtool-out/index.npz"), Path("termtool-out/ppmi.npz")]
    for path in chain[1:]:
        os.utime(path, (1, 1))
    assert tt("run", "texts").err.count("up to date") == 3
    times = [path.stat().st_mtime_ns for path in chain]
    assert times == sorted(times)
    tt("run", "texts")
    assert times == [path.stat().st_mtime_ns for path in chain]


def test_a_full_temporary_folder_is_named(tt, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(layout.ZipLayout, "finish", full)
    err = tt("kwic", "king", "--text", "the king", code=1).err
    assert tempfile.gettempdir() in err and "TMPDIR" in err and "--dir" not in err


@pytest.mark.parametrize(("line", "has_budget"), [("kwic king", False), ("tfidf", True)])
def test_the_remedy_for_too_little_memory_is_one_that_the_command_has(
    tt, monkeypatch, line, has_budget
):
    def starved(*arguments):
        raise MemoryError

    monkeypatch.setattr(termtool.Index, "__init__", starved)
    err = tt(*line.split(), code=1).err
    assert "out of memory" in err and "--where" in err and ("--memory" in err) == has_budget


def test_a_look_up_that_fails_does_not_stop_the_next(tt):
    tt.index(TEXTS)
    Path("termtool.yaml").write_text("similar: {words: [ship]}\nfreq: {patterns: a, output: f.tsv}")
    assert "error: " in tt("run", code=1).err and Path("f.tsv").exists()


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("collocates king --window 3", 2, "use --span"),
        ("sketch king", 2, "collocates WORD --by relation"),
        ("run --stem english", 2, "write `stem:` in that section"),
        ("terms -o t.xlsx", 2, "end its name in .csv"),
        ("terms -o t.xlsx --format csv", 2, "end its name in .csv"),
        ("keywords --reference top.tsv", 1, "cut short"),
    ],
)
def test_a_likely_mistake_gets_its_remedy(tt, tales, line, code, message):
    tt("terms", "-o", "top.tsv", "-d", tales)
    assert message in tt(*line.split(), "-d", tales, code=code).err
