"""What `run` builds, what it refuses, and what it says that it did."""

import gc
import json
import os
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, needs_posix, words_of, write_files

from termtool.cli import main
from termtool.cli.commands.run import build_stages, run

TEXTS = {"a.txt": "the fools and the king " * 5, "b.txt": "the knave and the queen " * 5}


@pytest.fixture(autouse=True)
def texts(scratch):
    write_files("texts", TEXTS)


def configure(text):
    Path("termtool.yaml").write_text(text)


def facts(tt, file):
    return {row["key"]: row["value"] for row in tt.rows("info", file)}


def files():
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path().rglob("*.*")}


def report(tt, *arguments, code=0):
    last = json.loads(tt("run", *arguments, "--format", "jsonl", code=code).out.splitlines()[-1])
    assert last["exit"] == code
    return [(step["step"], step["status"], step["reason"]) for step in last["run"]]


@pytest.mark.parametrize("sources", ["sources: [texts], ", ""])
def test_a_folder_beside_its_config_uses_it(tt, sources):
    configure(f"dir: out\nindex: {{{sources}stem: english}}")
    assert "warning" not in tt("run", "./texts/").err
    assert facts(tt, "out/index.npz")["stem"] == "english"
    tt("run", "texts", "-d", "plain")
    assert "stem" not in facts(tt, "plain/index.npz")


def test_another_folder_does_not_replace_the_configs_build(tt):
    write_files("other", ["a ship and a sail", "a sea"])
    configure("index: {sources: [texts]}")
    tt("run")
    before = files()
    elsewhere, replacing = tt("run", "other", code=2).err.split("`")[1::2]
    assert files() == before
    for remedy, folder in (elsewhere, "OTHER"), (replacing, "termtool-out"):
        tt(*words_of(remedy)[1:])
        assert tt.rows("freq", "ship", "-i", f"{folder}/index.npz")[0]["hits"] == 1


def test_a_named_config_does_not_build_into_the_dir_of_the_one_at_hand(tt):
    configure("dir: mine\nindex: {sources: [texts]}")
    Path("other.yaml").write_text("index: {sources: [texts]}")
    tt("run", "other.yaml")
    assert Path("termtool-out/index.npz").exists() and not Path("mine").exists()


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("index texts --stem english", "--stem"),
        ("index texts --metadata years.csv", "--metadata"),
        ("index texts --clean none", "--clean"),
        ("ppmi --window 2", "--window"),
        ("ppmi --textbook", "--textbook"),
        ("tfidf --counts counts.csv", "--counts"),
    ],
)
def test_a_folder_names_the_options_that_it_drops(tt, line, flag):
    write_files(".", {"years.csv": "id,year\na,1\nb,2\n", "counts.csv": "term,x\na,1\n"})
    tt("run", "texts")
    tt(*line.split())
    assert f"was made with {flag};" in tt("run", "texts").err
    again = tt("run", "texts").err
    assert again.count("up to date") == 3 and "warning" not in again


@pytest.fixture
def build(tt, monkeypatch):
    """`build_stages` needs a command round it, as `serve` is."""

    def callback(session, target, **flags):
        print(build_stages(session, target)[0])

    monkeypatch.setattr(run, "callback", callback)
    return lambda *arguments: Path(tt("run", *arguments).out.strip())


def test_building_for_the_page_asks_no_saved_question(tt, build):
    configure("dir: out\nindex: {sources: [texts]}\nfreq: {patterns: king, output: f.tsv}")
    assert build("texts") == build() == Path("out")
    assert Path("out/index.npz").exists() and not Path("f.tsv").exists()


def test_building_for_the_page_follows_the_texts_but_spares_a_build_by_hand(tt, build):
    build("texts")
    Path("texts/c.txt").write_text("a ship")
    build("texts")
    assert tt.rows("freq", "ship")[0]["hits"] == 1
    tt("index", "texts", "--stem", "english", "-d", "mine")
    assert build("texts", "-d", "mine") == Path("mine")
    assert facts(tt, "mine/index.npz")["stem"] == "english" and Path("mine/ppmi.npz").exists()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("freq: [{patterns: a, output: f.tsv}, {patterns: b, output: x/../f.tsv}]", "two steps"),
        ("ppmi: [{window: 2}, {window: 3}]", "two steps write termtool-out"),
        ("freq: {output: f.tsv}", "freq has an output, but no `patterns:`"),
    ],
)
def test_a_config_that_would_lose_a_result_is_refused_before_any_work(tt, config, message):
    configure(f"index: {{sources: [texts]}}\n{config}")
    assert message in tt("run", code=2).err and not Path("termtool-out").exists()


def test_a_dry_run_foretells_the_run_and_changes_nothing(tt):
    config = "index: {sources: [texts]}\nppmi: {window: %d}\nfreq: {patterns: a, output: f.tsv}"
    missing, look_up = "it does not exist", ("freq", "to answer", None)

    def foretells(index, ppmi):
        before = files()
        assert report(tt, "--dry-run") == [
            ("index", "to build" if index else "current", index),
            ("ppmi", "to build" if ppmi else "current", ppmi),
            look_up,
        ]
        assert files() == before
        done = ["built" if reason else "current" for reason in (index, ppmi)]
        assert [status for _, status, _ in report(tt)] == [*done, "answered"]

    configure(config % 2)
    assert "to build" in tt("run", "--dry-run").out and not Path("termtool-out").exists()
    foretells(missing, missing)
    foretells(None, None)
    configure(config % 3)
    foretells(None, "changed: window")
    Path("texts/c.txt").write_text("a new fool")
    foretells("changed: sources", "its input will change")


def test_a_run_that_fails_still_says_what_it_did(tt):
    configure("index: {sources: [texts]}\ntfidf: {min-count: 999}\nppmi:")
    assert [status for _, status, _ in report(tt, code=1)] == ["built", "failed"]


def test_a_dry_run_writes_nothing_for_any_kind_of_step(tt):
    configure(
        "index: {sources: [texts]}\nppmi:\nsvd: {dims: 2}\ntfidf:\n"
        "erase: [{expression: 'E(king,1)', output: e.npz}, "
        "{expression: 'E(king,1)', count: true, output: rows.npz}]\n"
        "density: {expressions: ['E(king,1)', 'E(the,1)'], output: fits.csv}"
    )
    tt("run")
    before = files()
    assert [step for step, status, _ in report(tt, "--dry-run") if status != "current"] == ["erase"]
    assert files() == before


def test_a_run_goes_on_past_an_unreadable_file_until_it_is_accepted(tt):
    Path("texts/broken.docx").write_bytes(b"PK, and no more")
    configure("index: {sources: [texts]}\nppmi:\nfreq: {patterns: king, output: f.csv}")
    for stages in "built", "current":
        assert [status for _, status, _ in report(tt, code=3)] == [stages, stages, "answered"]
    assert Path("f.csv").read_text().startswith("query,hits")  # and not JSON
    remedy = tt("run", code=3).err.split("`")[-2]
    assert "broken.docx" in tt(*words_of(remedy)[1:]).out
    for _ in range(2):
        assert "made with" not in tt("run", "texts", "-d", "other", "--skip-unreadable").err


@needs_posix("a folder's permission bits")
def test_a_read_only_dir_will_do_while_it_is_up_to_date(tt):
    tt("run", "texts")
    # Root ignores permissions unless it gives up that power.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*as_user, *PROGRAM, "run", "texts"]
    Path("termtool-out").chmod(0o555)
    current = subprocess.run(command, capture_output=True, text=True)
    Path("texts/c.txt").write_text("a new fool")
    outdated = subprocess.run(command, capture_output=True, text=True)
    Path("termtool-out").chmod(0o755)
    assert current.returncode == 0 and current.stderr.count("up to date") == 3
    assert outdated.returncode == 1 and "permissions" in outdated.stderr


def test_each_exit_code_has_its_meaning(tt, monkeypatch, capsys):
    tt("run", "texts", code=0)
    tt("run", "nowhere", code=1)
    tt("run", "texts", "--jobs", 0, code=2)
    Path("texts/broken.docx").write_bytes(b"PK, and no more")
    tt("run", "texts", code=3)
    for error, code in (KeyboardInterrupt, 130), (ZeroDivisionError, 70):

        def fail(*arguments, error=error):
            raise error

        gc.collect()  # an earlier error still holds the index, which Windows could not replace
        monkeypatch.setattr(os, "fsync", fail)
        assert main.execute(["run", "texts", "--force", "--format", "jsonl"]) == code
        assert '"exit": 0' not in capsys.readouterr().out
