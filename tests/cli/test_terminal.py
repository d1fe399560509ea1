"""Tables and help as an 80-column terminal shows them."""

import re
from dataclasses import dataclass

import pytest

from termtool.base.marked import Marked
from termtool.cli.render.table import lines
from termtool.cli.render.text import width_of, wrapped

QUERY = "the old king and the trial of the gold watch"
PARTS = "--a", "folder=court", "--b", "folder!=court"


@pytest.mark.parametrize(
    "command",
    [
        ["search", QUERY],
        ["contrast", *PARTS, "--min-count", 8],
        ["contrast", "watch", *PARTS, "--why"],
        ["duplicates", "--threshold", 0.01, "--why"],
        ["erase", "E(crown,12)"],
    ],
)
def test_a_table_fits_and_keeps_every_word_whole(tt, tales, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "1000")
    wide = tt(*command, "--format", "table", "-d", tales).out
    monkeypatch.setenv("COLUMNS", "80")
    narrow = tt(*command, "--format", "table", "-d", tales).out
    assert max(map(len, wide.splitlines())) > 80 >= max(map(len, narrow.splitlines()))
    assert {w.strip(":,") for w in narrow.split()} == {w.strip(":,") for w in wide.split()}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0.00027, 0.0, 0.002], ["0.00027", "0.00000", "0.00200"]),
        ([12.5, 0.00001], ["12.5000", "0.0000"]),
        ([1e-15, 0.02], ["1.0e-15", "2.0e-02"]),
    ],
)
def test_a_column_has_one_number_format(values, expected):
    @dataclass
    class Row:
        value: float

    assert [line.strip() for line in lines(Row, map(Row, values), header=False)] == expected


def test_a_wrapped_line_keeps_its_marks():
    parts = wrapped(Marked("a gold watch lay", [(2, 12)]), 8, "  ")
    assert [(p, [p[a:b] for a, b in p.marks]) for p in parts] == [
        ("  a gold", ["gold"]),
        ("    watch", ["watch"]),
        ("    lay", []),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("国王说：我们走吧。好", ["国王说：", "我们走", "吧。好"]),
        ("e\u0301te\u0301 a\u0300 la mer", ["e\u0301te\u0301 a\u0300 la", "mer"]),
        ("a incomprehensible   b ", ["a", "incomprehensible", "b "]),
    ],
)
def test_any_script_is_wrapped_by_its_cells(text, expected):
    assert list(wrapped(text, 8, hanging="")) == expected and width_of("国e\u0301\x1b") == 7


def test_help_lists_the_everyday_commands_first(tt):
    listed = re.findall(r"(?m)^  ([a-z-]+)  ", tt("--help").out)
    assert (
        max(map(listed.index, ["search", "similar"]))
        < listed.index("index")
        < listed.index("density")
    )


def test_a_keyword_takes_one_line_of_a_narrow_table(tt, tales, monkeypatch):
    command = "keywords", *PARTS, "--top", 3, "--format", "table", "-d", tales
    monkeypatch.setenv("COLUMNS", "80")
    assert len(tt(*command).out.splitlines()) == 4
    monkeypatch.setenv("COLUMNS", "200")
    assert "per_million_b" in tt(*command).out
