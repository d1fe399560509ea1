"""Formats, exit codes and manners."""

import csv
import io
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, needs_posix

from termtool import __version__
from termtool.cli.group import COMMANDS

HOSTILE = "=cmd\t[bold]\x1b[31m\nx.txt"


def on_a_terminal(*command):
    ours, theirs = os.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with pytest.raises(OSError):  # the terminal closes
            while True:
                shown += os.read(ours, 1 << 16)
    os.close(ours)
    return shown.decode()


@needs_posix("a pseudo-terminal")
def test_a_pipe_gets_tsv_and_a_terminal_a_table(tt):
    tt.index(["fool fool knave"])
    assert tt.spawn("terms").out == "term\tcount\tdocs\nfool\t2\t1\nknave\t1\t1\n"
    assert tt("terms", "--no-header", "--format", "csv").out == "fool,2,1\nknave,1,1\n"
    assert on_a_terminal(*PROGRAM, "terms").splitlines() == [
        "term   count  docs",
        "fool       2     1",
        "knave      1     1",
    ]


@needs_posix("a pseudo-terminal")
def test_long_work_shows_a_bar_on_a_terminal_only(tt, tales):
    impatient = (
        "import termtool.cli.render.console as c, termtool.cli.main as m; c._PATIENCE = 0; m.main()"
    )
    command = sys.executable, "-c", impatient, "similar", "fool", "king", "-d", tales
    assert "Comparing" in on_a_terminal(*command)
    assert "Comparing" not in on_a_terminal(*command, "-q")
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""


@needs_posix("control characters in file names")
def test_corpus_text_stays_text(tt):
    tt.index({HOSTILE: "x y", "b.txt": "x z", "c.txt": "q"})
    tt("tfidf")
    command = "similar", "--doc", "b"
    assert tt.rows(*command)[0]["doc"] == HOSTILE
    _, row = tt(*command).out.splitlines()
    assert row.split("\t")[2] == r"=cmd\t[bold]\x1b[31m\nx.txt"
    _, cells = csv.reader(io.StringIO(tt(*command, "--format", "csv").out))
    assert cells[2].startswith("'=cmd")
    shown = on_a_terminal(*PROGRAM, *command)
    assert "\x1b" not in shown and "[bold]" in shown and len(shown.splitlines()) == 2


def test_output_files_by_extension(tt):
    tt.index(["fool fool knave"])
    for format in "tsv", "csv", "jsonl":
        assert not tt("terms", "-o", f"rows.{format}").out
        assert Path(f"rows.{format}").read_text() == tt("terms", "--format", format).out
    tt("terms", "-o", "rows.npz")
    with np.load("rows.npz") as columns:
        assert columns["term"].tobytes() == b"fool\nknave"
        assert columns["count"].tolist() == [2, 1]
    assert ".tsv" in tt("terms", "-o", "rows.xlsx", code=2).err


def test_a_closed_pipe_is_no_error(tt):
    tt.index([" ".join(f"w{n}" for n in range(50_000))])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PROGRAM, "terms", "--top", "0"], **pipes) as run:
        assert run.stdout.readline() == "term\tcount\tdocs\n"
        run.stdout.close()  # as `head -1` does
        assert run.stderr.read() == ""
    assert run.returncode == 0


def test_output_is_utf8_in_any_locale(tt):
    tt.index(["猫"])
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "猫\t1\t1" in tt.spawn("terms", env=ascii_only).out


def test_errors_name_the_remedy(tt):
    assert "termtool ppmi" in tt("similar", "fool", code=1).err
    assert "did you mean similar" in tt("simlar", code=2).err
    assert "termtool similar --help" in tt("similar", "--tpo", code=2).err


def test_version_and_completion(tt):
    assert tt("--version").out == f"termtool {__version__}\n"
    request = {"_TERMTOOL_COMPLETE": "bash_complete", "COMP_WORDS": "termtool ppmi --win"}
    assert "--window" in tt.spawn(env={**os.environ, **request, "COMP_CWORD": "2"}).out


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(tt, command):
    assert f"termtool {command}" in tt(command, "--help").out.partition("Examples:")[2]


def imported(tt, *arguments):
    err = tt.spawn(*arguments, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).err
    return {line.rpartition("|")[2].strip() for line in err.splitlines()}


def test_help_imports_neither_numpy_nor_rich(tt):
    modules = imported(tt, "--help")
    assert "click" in modules and not modules & {"numpy", "rich"}


@pytest.mark.parametrize(
    "command",
    [
        "similar fool",
        "similar --doc the-last-man-counted",
        "terms --near fool",
        "erase E(king,10) --count --total",
        "compare-erasers E(king,10) E(queen,10)",
        "search fool",
    ],
)
def test_look_ups_import_only_numpy(tt, tales, command):
    modules = imported(tt, *command.split(), "-d", tales)
    assert "numpy" in modules and not modules & {"scipy", "rich", "regex", "bs4", "yaml"}


@needs_posix("sh")
@pytest.mark.parametrize(
    ("line", "code", "out"),
    [
        ("index - <&-", 1, ""),
        ("index --files-from - <&-", 1, ""),
        ("search --queries - <&-", 1, ""),
        ("erase 'E(a,1)' --text - <&-", 1, ""),
        ("terms >&-", 0, ""),
        ("erase 'E(b,1)' --no-header 2>&-", 0, ""),  # its warning must not land among the rows
    ],
)
def test_a_closed_stream_is_an_empty_one(tt, line, code, out):
    tt.index(["a"])
    script = f"{shlex.join(PROGRAM)} {line}"
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (code, out)
    assert "has a bug" not in done.stderr and "Traceback" not in done.stderr


def test_a_table_has_no_trailing_spaces(tt):
    tt.index(["a b", "a b and more words"])
    lines = tt("erase", "E(a,9)", "--format", "table").out.splitlines()
    assert [line.rpartition("  ")[2] for line in lines] == ["text", "a b", "a b and more words"]


@needs_posix("a pseudo-terminal")
def test_strips_fit_the_terminal(tt, monkeypatch):
    tt.index({"a-name-of-some-length.txt": "x " * 99 + "a"})
    monkeypatch.setenv("COLUMNS", "80")
    row = on_a_terminal(*PROGRAM, "erase", "E(a,0)", "--plot").splitlines()[1]
    assert len(row) <= 80 and row.endswith("··█")
    assert len(tt.rows("erase", "E(a,0)", "--plot")[0]["strip"]) == 40


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("run texts --metadata m.csv", 2, "run has no --metadata; it belongs to index"),
        ("svd --where year=1", 2, "svd has no --where; it belongs to kwic, "),
        ("-d elsewhere terms", 2, "-d goes after the command"),
        ("terms --where president=Abraham Lincoln", 2, "quote the whole"),
        ("terms --where party=whig", 2, "termtool index --metadata"),
        ("export ppmi", 1, "ppmi.npz does not exist; make it with `termtool ppmi`"),
        ("info svd", 1, "svd.npz does not exist; make it with `termtool svd`"),
    ],
)
def test_a_wrong_guess_gets_its_remedy(tt, line, code, message):
    tt.index(["a"])
    assert message in tt(*line.split(), code=code).err


@pytest.mark.parametrize(
    "command", ["similar", "terms --near", "contrast --a folder=war --b folder=court"]
)
@pytest.mark.parametrize(
    ("word", "message"), [("king*", "is a prefix"), ("old king", "2 tokens"), ("?", "no word")]
)
def test_only_a_word_passes_for_a_word(tt, tales, command, word, message):
    assert message in tt(*command.split(), word, "-d", tales, code=2).err


def test_among_several_words_a_phrase_only_warns(tt, tales):
    result = tt("similar", "old king", "fool", "-d", tales)
    assert "2 tokens" in result.err and "fool\t1\tclown" in result.out


def test_an_empty_path_is_not_the_working_folder(tt):
    Path("a.txt").write_text("a")
    assert "the path is empty" in tt("index", "", code=2).err


@pytest.mark.parametrize("flags", ["--format table", "--format tsv", "--format csv", "--blanks"])
def test_the_end_of_an_html_paragraph_is_a_space(tt, flags):
    tt.index({"a.html": "<p>one<p>two"})
    assert "one two" in tt("erase", "E(one,1)", *flags.split()).out


def test_a_folder_after_the_pattern_gets_its_remedy(tt):
    tt.index(["a"])
    assert "`termtool run texts`" in tt("kwic", "a", "texts", code=2).err
    assert "--dir termtool-out" in tt("kwic", "a", "termtool-out", code=2).err
