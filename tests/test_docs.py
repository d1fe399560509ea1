"""The manual is true: its examples run, and it leaves out no command, option or name."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import reference
from conftest import ROOT, SAMPLES, needs_posix

import termtool
from termtool.cli.config import read_config
from termtool.cli.group import COMMANDS, load_command

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *MANUAL]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.M | re.S)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8"))


def assert_shows(shown, printed, command):
    """A line `...` in the docs stands for any lines."""
    lines = [line.rstrip() for line in shown.splitlines()]
    pattern = "".join("(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in lines)
    actual = "".join(line.rstrip() + "\n" for line in printed.splitlines())
    assert re.fullmatch(pattern, actual), f"$ {command}\n{actual}"


def run_example(tt, command, shown):
    program, *arguments = shlex.split(command, comments=True)
    assert program == "termtool"
    options = {name for param in load_command(arguments[0]).params for name in param.opts}
    if "--format" in options and not {"--format", "-o"} & set(arguments):
        arguments += ["--format", "table"]  # what a terminal gets
    result = tt(*arguments, code=None)
    assert bool(result.code) == shown.startswith("error:"), result.err
    # An example may leave out any line of stderr.
    told = [line for line in result.err.splitlines(keepends=True) if line in shown]
    assert_shows(shown, "".join(told) + result.out, command)


@needs_posix("the paths and quotes that the manual shows")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if {"console", "python"} & {kind for kind, _ in blocks(page)}],
    ids=name_of,
)
def test_examples_run_and_print_what_is_shown(tt, page):
    shutil.copytree(ROOT / "configs", "configs")
    shutil.copytree(SAMPLES, "sample_corpora", ignore=shutil.ignore_patterns("shakespeare"))
    for kind, text in blocks(page):
        if kind == "python":
            subprocess.run([sys.executable, "-c", text], check=True, capture_output=True)
        elif kind == "console":
            for example in re.split(r"^\$ ", text, flags=re.M)[1:]:
                run_example(tt, *example.split("\n", 1))
        elif kind == "yaml":
            Path("shown.yaml").write_text(text, "utf-8")
            assert not read_config(Path("shown.yaml")).faults


def shown_commands():
    """Those on other corpora too, and those of --help."""
    texts = [text for page in PAGES for _, text in blocks(page)]
    for page in PAGES:  # a table's cell that is a whole command line, or a pipe
        for cell in re.findall(r"\| `(termtool [^`]*)` \|", page.read_text("utf-8")):
            texts += cell.split(" \\| ")
    for text in [*texts, *(load_command(name).epilog for name in COMMANDS)]:
        for line in text.splitlines():
            if re.match(r"\s*(\$ )?(.*\| )?termtool [a-z]", line):
                words = shlex.split(line, comments=True)
                words = words[words.index("termtool") + 1 :]
                ends = [n for n, word in enumerate(words) if word in ("|", ">", "<", "&&")]
                yield words[: min(ends, default=None)]


def test_every_command_line_shown_anywhere_parses():
    lines = list(shown_commands())
    assert {name for name, *_ in lines} == set(COMMANDS)
    for name, *arguments in lines:
        if "-c" in arguments:  # a config is read at once
            arguments[arguments.index("-c") + 1] = str(ROOT / "configs/erasers.yaml")
        load_command(name).make_context(name, arguments)


@needs_posix("the quotes that the reference shows")
def test_the_reference_is_current():
    current = reference.text()
    assert reference.PAGE.read_text("utf-8") == current, "run `make reference`"


def test_every_public_name_is_documented():
    documented = set(re.findall(r"`(\w+)", (ROOT / "docs/reference/api.md").read_text("utf-8")))
    assert set(termtool.__all__) <= documented


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\((docs/[\w/-]+\.md)", (ROOT / "README.md").read_text("utf-8"))
    assert set(linked) == {name_of(page) for page in MANUAL}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), flags=re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_pandas_recipe_reads_every_row_as_it_is(tt):
    tt.index(['"Well said null\n', 'NA said "so\n', 'nan said "no" now'])
    tt("kwic", "said", "--fields", "folder", "-o", "said.tsv")
    expected = tt.rows("kwic", "said", "--fields", "folder")
    assert any(row["right"].startswith('"') for row in expected)
    code = next(
        text for page in MANUAL for _, text in blocks(page) if 'read_csv("said.tsv"' in text
    )
    exec(code, names := {})
    assert names["lines"].to_dict("records") == expected
