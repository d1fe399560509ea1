import json
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, SAMPLES, write_files

TEXTS = {"a.txt": "the fool and the king " * 5, "b.txt": "the knave and the queen " * 5}
STAGES = ["index.npz", "tfidf.npz", "ppmi.npz"]


def options(tt, name):
    return {row["key"]: row["value"] for row in tt.rows("info", name)}


def test_yaml_words_stay_words_and_numbers_are_numbers(tt):
    tt.index(TEXTS)
    Path("termtool.yaml").write_text("ppmi:\n  stop-words: [no, on, off, null]\n  add-k: 1e-5\n")
    tt("ppmi")
    recorded = options(tt, "ppmi")
    assert json.loads(recorded["stop-words"]) == ["no", "null", "off", "on"]
    assert recorded["add-k"] == 1e-5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ppmi:\n  windw: 3", "c.yaml, line 2: unknown key windw; did you mean window"),
        ("pmi:\n  window: 3", "line 1: unknown key pmi; did you mean ppmi"),
        ("ppmi:\n  window: 3\n  window: 4", "line 3: window is repeated from line 2"),
        ("ppmi:\n  window: wide", "line 2: window: 'wide' is not a valid"),
        ("ppmi:\n  alpha: nan", "line 2: alpha"),
        ("ppmi:\n  window: [1, 2]", "line 2: window takes one value"),
        ("ppmi: &a\n  window: 3", "line 1: aliases and tags are refused"),
        ("ppmi: !!map\n  window: 3", "line 1: aliases and tags are refused"),
        ("ppmi:\n\twindow: 3", "line 2"),
        ("just text", "line 1: expected keys and values"),
    ],
)
def test_a_fault_names_its_line(tt, text, message):
    Path("c.yaml").write_text(text)
    assert message in tt("ppmi", "-c", "c.yaml", code=2).err


def test_flags_win_and_paths_are_relative_to_the_config(tt, monkeypatch):
    write_files("project/texts", TEXTS)
    Path("project/c.yaml").write_text("dir: out\nindex:\n  sources: texts\nppmi:\n  window: 2\n")
    monkeypatch.setenv("TERMTOOL_CONFIG", "project/c.yaml")
    tt("run")
    assert options(tt, "project/out/ppmi.npz")["window"] == 2
    tt("ppmi", "--window", 3)
    assert options(tt, "project/out/ppmi.npz")["window"] == 3
    monkeypatch.setenv("TERMTOOL_DIR", "elsewhere")
    tt("run")
    assert Path("elsewhere/ppmi.npz").exists()


def test_a_typed_question_replaces_the_configs_and_spares_its_answer(tt):
    tt.index(TEXTS)
    Path("termtool.yaml").write_text(
        "tfidf:\nppmi:\nsimilar:\n  words: fool\n  top: 1\n  output: fool.tsv\nterms:\n  - top: 1\n"
    )
    tt("run")
    answer = Path("fool.tsv").read_text()
    assert [row["query"] for row in tt.rows("similar", "king")].count("king") > 1
    assert tt("similar", "king", "--with", "fool").out.startswith("query\t")
    assert Path("fool.tsv").read_text() == answer and "fool\t1" in answer
    assert len(tt.rows("terms")) == 6  # a list is only for `run`


def test_run_skips_what_is_fresh(tt):
    write_files("texts", TEXTS)
    config = "index:\n  sources: [texts]\ntfidf:\nppmi:\n  window: {}\n"
    Path("c.yaml").write_text(config.format(2))
    assert "up to date" not in tt("run", "c.yaml").err
    assert tt("run", "c.yaml").err.count("up to date") == 3
    assert "up to date" not in tt("run", "c.yaml", "--force").err
    Path("c.yaml").write_text(config.format(3))
    assert ["up to date" in s for s in tt("run", "c.yaml").err.splitlines()] == [True, True, False]


@pytest.mark.parametrize(
    "change",
    [
        lambda: Path("texts/c.txt").write_text("a new fool"),
        lambda: Path("texts/a.txt").write_text(TEXTS["a.txt"].replace("king", "ring")),
        lambda: Path("texts/a.txt").rename("texts/z.txt"),
        lambda: Path("texts/b.txt").unlink(),
    ],
    ids=["added", "changed", "renamed", "deleted"],
)
def test_run_after_a_change_equals_a_fresh_build(tt, change):
    write_files("texts", TEXTS)
    tt("run", "texts")
    before = Path("termtool-out/index.npz").read_bytes()
    change()
    tt("run", "texts")
    shutil.copytree("texts", "moved/texts")
    tt("run", "moved/texts", "-d", "fresh")
    assert Path("fresh/index.npz").read_bytes() != before
    for name in STAGES:
        assert Path("termtool-out", name).read_bytes() == Path("fresh", name).read_bytes()


def test_source_replaces_the_configs_sources(tt):
    write_files("texts", TEXTS)
    Path("c.yaml").write_text("index:\n  sources: [missing]\n  stem: english\nterms:\n  top: 1\n")
    rows = tt.rows("run", "c.yaml", "--source", "texts")
    assert rows == [{"term": "the", "count": 20, "docs": 2}]


@pytest.mark.parametrize("config", sorted(p.name for p in (ROOT / "configs").glob("*.yaml")))
def test_every_shipped_config_runs(tt, config):
    shutil.copytree(ROOT / "configs", "configs")
    shutil.copytree(SAMPLES, "sample_corpora", ignore=shutil.ignore_patterns("shakespeare"))
    shutil.copytree(SAMPLES / "tales/court", "sample_corpora/shakespeare")
    tt("run", f"configs/{config}")
    assert list(Path("termtool-out").rglob("*.npz"))


def test_the_plays_config_keeps_only_what_is_spoken(tt):
    play = (
        "# Title\n\n_Enter KENT and\nEDMUND_\n\n**KENT**  \n[Aside]_  \nspoken\n\n"
        "*Exit Kent.*\n\n_\\[Sings]_  \nsung\n"
    )
    write_files("plays", [play])
    tt("index", "plays", "-c", ROOT / "configs/shakespeare.yaml", "-d", "termtool-out")
    assert [row["term"] for row in tt.rows("terms")] == ["spoken", "sung"]


def test_a_stage_is_named_as_on_the_command_line_wherever_the_config_is(tt):
    tt.index(["fool"])
    Path("configs").mkdir()
    Path("configs/c.yaml").write_text("export: {file: index, output: counts.tsv}")
    tt("run", "configs/c.yaml")
    assert Path("configs/counts.tsv").read_text() == "term\tdoc\tcount\nfool\t0.txt\t1\n"


def test_the_run_key_keeps_the_other_sections_for_typed_commands(tt):
    write_files("texts", ["a fool and a knave", "a king"])
    Path("termtool.yaml").write_text(
        "run: [index, tfidf]\nindex: {sources: [texts]}\nterms: {top: 1}"
    )
    assert not tt("run").out and Path("termtool-out/tfidf.npz").exists()
    assert [row["term"] for row in tt.rows("terms")] == ["a"]
    Path("termtool.yaml").write_text("run: [indx]")
    assert "line 1: run has no step indx; did you mean index" in tt("run", code=2).err


@pytest.mark.parametrize(
    ("typed", "hits"),
    [("", 5), ("--no-header -q", 5), ("the", 20), ("king --by folder", 5), ("the --hits all", 20)],
)
def test_a_look_ups_section_is_read_only_if_no_other_question_is_typed(tt, typed, hits):
    tt.index(TEXTS)
    Path("termtool.yaml").write_text("freq: {patterns: [fool], where: doc=a.txt}")
    result = tt("freq", *typed.split(), "--format", "tsv")
    assert f"\t{hits}\t" in result.out and not result.err


def test_a_stage_starts_from_its_section_and_flags_win(tt):
    write_files("texts", TEXTS)
    Path("list").write_text("texts/a.txt")
    Path("termtool.yaml").write_text("index: {sources: [texts], keep-case: true, stem: french}")
    tt("index", "--files-from", "list", "--stem", "english")
    recorded = options(tt, "index")
    assert (recorded["documents"], recorded["keep-case"], recorded["stem"]) == (1, True, "english")


def test_a_saved_question_with_an_option_that_does_not_apply_is_refused(tt):
    tt.index(TEXTS)
    Path("termtool.yaml").write_text("kwic: {pattern: fool, seed: 3}")
    assert "the config's --seed does nothing" in tt("kwic", code=2).err


@pytest.mark.parametrize(
    "config",
    sorted(ROOT.glob("tests/fixtures/*/init-*.yaml")),
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
def test_a_config_that_an_earlier_init_wrote_still_runs(tt, config):
    name = config.stem.removeprefix("init-")
    shutil.copytree(SAMPLES / ("tales/court" if name == "plays" else name), name)
    shutil.copy(config, "termtool.yaml")
    tt("run")
    assert tt.rows("terms") and tt.rows("freq", "the")[0]["hits"]
    tt("duplicates")


def test_a_fault_in_a_saved_question_stops_only_the_commands_that_read_it(tt):
    tt.index(TEXTS)
    Path("termtool.yaml").write_text("tfidf:\nterms:\n  near: fool\n  measure: ll\n")
    assert tt.rows("freq", "fool") and tt.rows("terms", "--top", 1)
    for command in "terms", "run":
        assert "line 4: unknown key measure" in tt(command, code=2).err


def test_a_bare_command_says_where_its_saved_question_wrote(tt):
    tt.index(TEXTS)
    Path("termtool.yaml").write_text("documents: {output: all.csv}")
    assert tt("documents").err == "all.csv has the answer to the question in termtool.yaml\n"
