import shutil
import sys
from pathlib import Path

import pytest
from conftest import SAMPLES

from termtool.questions.corpus import Corpus
from termtool.questions.lines.show import Show
from termtool.questions.question import ask

POEM = "Été\n\n  “The old king\nsleeps.”\n* * *\n\n\nThe king wakes,\nand the fool.\n\nEnd\n"


@pytest.fixture
def poem(tt):
    Path("meta.csv").write_text("id,year,mood\npoem.txt,1901,\nother.txt,1902,calm\n")
    tt.index({"other.txt": "a king\nno more", "poem.txt": POEM}, "--metadata", "meta.csv")
    shutil.rmtree("texts")
    return tt


def test_a_document_has_its_lines_and_fields_though_its_source_is_gone(poem):
    title, fields, text = poem("show", "POEM").out.split("\n", 2)
    poem("show", "poem", "-o", "page.txt")
    assert Path("page.txt").read_text("utf-8").endswith(text)
    assert title == "==> poem.txt <==" and "year: 1901" in fields and "mood" not in fields
    assert text == (
        "\n     1  Été\n\n     3    “The old king\n     4  sleeps.”\n        * * *\n\n"
        "     8  The king wakes,\n     9  and the fool.\n\n    11  End\n"
    )


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        ("--line 4", [3, 4, None]),
        ("--line 7", [8, 9]),
        ("--at 0", [1]),
        ("--at 5", [8, 9]),
        ("--at 4 --end 6", [3, 4, None, 8, 9]),
        ("--line 11 --context 1", [8, 9, 11]),
        ("--paragraphs 3-99", [8, 9, 11]),
    ],
)
def test_a_place_gives_its_paragraph(poem, options, lines):
    assert [row["line"] for row in poem.rows("show", "poem", *options.split())] == lines


def test_where_no_paragraph_is_marked_a_line_is_one(poem):
    assert [row["text"] for row in poem.rows("show", "other", "--at", 2)] == ["no more"]


def test_marks_and_erasures_are_ranges_of_characters(poem):
    def lines(mark):
        question = Show(doc="poem", line=3, mark=mark)
        (excerpt,) = ask(question, Corpus(Path("termtool-out"))).excerpts
        assert excerpt.paragraphs == 4
        return [line.text for line in excerpt.lines]

    assert [[t[a:b] for a, b in t.marks] for t in lines("king sleeps")] == [
        ["king"],
        ["sleeps"],
        [],
    ]
    assert [[t[a:b] for a, b in t.erased] for t in lines("E(king,0)")] == [
        ["The old"],
        ["sleeps"],
        [],
    ]
    assert "“The old [king]" in poem("show", "poem", "--mark", "king").out
    assert "“___ old king" in poem("show", "poem", "--mark", "E(king,1)").out
    assert poem.rows("show", "poem", "--mark", "été")[0]["marked"] == "0-3"


def test_each_hit_of_a_set_stands_in_its_paragraph(poem):
    hits = poem("kwic", "king").out
    rows = poem.rows("show", "--from", "-", "--where", "year=1901", "--fields", "year", stdin=hits)
    assert [(row["line"], row["year"]) for row in rows] == [(n, "1901") for n in (3, 4, None, 8, 9)]
    assert poem("show", "--from", "-", stdin=hits).out.count(": king <==") == 3
    marked = [row["marked"] for row in poem.rows("show", "other", "--from", "-", stdin=hits)]
    assert marked == ["2-6", ""]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("", 2, "name a DOC"),
        ("poam", 1, "did you mean poem"),
        ("poem --line 40", 1, "from 1 to 11"),
        ("poem --at 12", 1, "only 12 tokens"),
        ("poem --paragraphs 5", 1, "only 4 paragraphs"),
        ("poem --paragraphs 3-2", 2, "as in 3-7"),
        ("poem --context 2", 2, "add --line"),
    ],
)
def test_refusals(poem, options, code, message):
    assert message in poem("show", *options.split(), code=code).err


def test_every_kind_of_source_gives_the_lines_that_kwic_names(tt):
    files = {
        "a.html": "<html><p>one\ntwo</p>\n<p>fool three<p>four</html>",
        "b.jsonl": '{"id": "p", "text": "a"}\n{"id": "q", "text": "b\\n\\nc fool"}\n',
        "c.txt": "国王\n\n" + "猫" * 90 + " fool\x1b[31m",
        "empty.txt": "...",
    }
    tt.index(files)
    for hit in tt.rows("kwic", "fool"):
        (row,) = tt.rows("show", hit["doc"], "--at", hit["start"])
        assert row["line"] == hit["line"] and "fool" in row["text"]
    out = tt("show", "c.txt").out
    assert "\x1b" not in out and max(line.count("猫") for line in out.splitlines()) == 36
    tt("index", SAMPLES / "tagged")
    hit = tt.rows("kwic", "the", "--sample", 1)[0]
    rows = tt.rows("show", hit["doc"], "--line", hit["line"])
    assert any(row["start"] <= hit["start"] < row["end"] for row in rows)


def test_a_long_text_goes_to_the_pager(poem, monkeypatch):
    paged = []
    monkeypatch.setattr("click.echo_via_pager", paged.extend)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("LINES", "8")
    assert poem("show", "other").out and not paged
    assert not poem("show", "poem").out and paged[-1] == "    11  End\n"
