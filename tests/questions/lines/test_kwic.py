import sys
from pathlib import Path

import pytest

from termtool.index.index import Index
from termtool.patterns.matching import walk
from termtool.questions.lines import excerpts
from termtool.questions.lines import kwic as concordance
from termtool.questions.lines.kwic import kwic
from termtool.questions.lines.options import KwicOptions

TEXTS = {"a.txt": "war and war. Peace", "b.txt": "no war here at all now", "c.txt": "calm " * 10}
TABLE = "id,year,first name,line\na.txt,1901,$x$ <b>,up\nb.txt,1909,=1,down\nc.txt,1920,,up\n"


@pytest.fixture
def wars(tt):
    Path("meta.csv").write_text(TABLE)
    tt.index(TEXTS, "--metadata", "meta.csv")
    return tt


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["kwic", "war", "--fields", "yaer"], "did you mean year"),
        (["erase", "E(war,0)", "--total", "--fields", "year"], "name a document"),
        (["erase", "army"], "termtool kwic army"),
    ],
)
def test_refusals(wars, arguments, message):
    assert message in wars(*arguments, code=2).err


def test_kwic_is_an_eraser_of_width_seven(wars):
    options = "--sort", "right", "--sample", 5, "--boundary", "sentence"
    lines = wars.rows("kwic", "calm|war", *options)
    assert len(lines) == 5 and lines == wars.rows("erase", "E(calm|war,7)", *options)
    assert wars.rows("kwic", "peace", "--boundary", "sentence")[0]["left"] == ""


@pytest.mark.parametrize("view", [[], ["--kwic"], ["--count"], ["--plot"], ["--blanks"]])
def test_fields_are_the_last_columns(wars, view):
    rows = wars.rows("erase", "E(war|calm,0)", *view, "--fields", "First name, line")
    line = "doc.line" if view in ([], ["--kwic"]) else "line"
    assert list(rows[0].items())[-2:] == [("first name", "$x$ <b>"), (line, "up")]
    assert rows[-1]["first name"] is None


def test_fields_in_python(wars):
    (line,) = kwic(
        Index("termtool-out/index.npz"), "E(no,1)", KwicOptions(fields="year,first name")
    )
    assert (line.centre, line.year, line.first_name) == ("no", "1909", "=1")


def test_a_count_of_a_phrase_points_to_freq_on_a_terminal(wars, monkeypatch):
    assert not wars("erase", "E(no war,0)", "--count").err
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "termtool freq" in wars("erase", "E(no war,0)", "--count").err
    assert not wars("erase", "E(*ar,0)", "--count").err


@pytest.mark.parametrize("block", [1, 5, 1000])
def test_blanks_do_not_depend_on_the_block(tt, monkeypatch, block):
    tt.index({"a.txt": "é king ü", "b.txt": "", "skip.txt": "ñ king", "z.txt": "œ, naïve king!"})
    monkeypatch.setattr(excerpts, "_BLOCK_TOKENS", block)
    index = Index("termtool-out/index.npz").where("doc!=skip.txt")
    rows = list(excerpts.blanks(index, "E(king,1,0)"))
    assert [row.text for row in rows] == ["é king _", "", "_, naïve king!"]
    assert [list(row.text.marks) for row in rows] == [[(2, 6)], [], [(9, 13)]]


def test_a_marked_slot_is_the_centre(wars):
    for question in ("kwic", "war @[]? and|here"), ("erase", "E(war @[]? and|here,7)", "--kwic"):
        assert [row["centre"] for row in wars.rows(*question)] == ["war and", "war here"]
    (line,) = wars.rows("kwic", "no @[]{2} at")
    assert (line["left"], line["centre"], line["right"]) == ("no", "war here", "at all now")


def test_the_punctuation_that_ends_a_context(tt):
    text = "Is it so?” “It is so. Est-ce so ? Or so (he says)"
    question = "kwic", "so", "--text", text, "--boundary", "sentence", "--context", 0
    assert [row["right"] for row in tt.rows(*question)] == [""] * 4
    assert [row["right"] for row in tt.rows(*question, "--punctuation")] == ["?”", ".", "?", ""]
    assert "?”" in tt(*question, "--format", "table").out


def test_tags_follow_their_tokens(tt):
    words = ["1-2 Du _ _", "1 De de ADP", "2 le le DET", "3 four four NOUN", "4 , , PUNCT"]
    words.append("5 sort sortir VERB")
    tt.index({"a.conllu": "".join(f"{word} _ _ _ _ _ _\n" for word in words)})
    (line,) = tt.rows("kwic", "four", "--tags")
    assert [line[side] for side in ("left", "centre", "right")] == [
        "Du/ADP/DET",
        "four/NOUN",
        ", sort/VERB",
    ]
    assert tt.rows("kwic", "sort", "--tags", "--layer", "lemma")[0]["centre"] == "sort/sortir"
    assert "four/NOUN" in tt("kwic", "four", "--layer", "pos", "--format", "table").out
    assert tt.rows("kwic", "four", "--layer", "pos")[0]["centre"] == "four"
    assert "no tags" in tt("kwic", "a", "--text", "a", "--tags", code=2).err


def test_patterns_from_stdin(wars):
    piped = "peace\r\n\nno war\n"
    rows = wars.rows("kwic", "-", "--fields", "year", stdin=piped)
    assert rows == [
        {"query": query, **wars.rows("kwic", query, "--fields", "year")[0]}
        for query in ("peace", "no war")
    ]
    assert wars("kwic", "-", "--format", "table", stdin=piped).out.split()[:2] == ["query", "doc"]


def test_a_sample_does_not_depend_on_the_blocks(wars, monkeypatch):
    whole = wars.rows("kwic", "*", "--sample", 7)
    monkeypatch.setattr(walk, "BLOCK", 3)
    for held in 4, 100:
        monkeypatch.setattr(concordance, "_HELD", held)
        assert wars.rows("kwic", "*", "--sample", 7) == whole
    assert whole == wars.rows("erase", "E(*,7) | E(war,0)", "--kwic", "--sample", 7)


def test_a_long_centre_gives_way_in_a_table(tt, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    question = "kwic", "why []* not", "--text", f"So why {'ever ' * 40}not?"
    line = tt(*question, "--format", "table").out.splitlines()[1]
    assert len(line) <= 80 and "why ever" in line and "… ever" in line and "ever not" in line
    assert tt.rows(*question)[0]["centre"].count("ever") == 40


def test_a_count_of_kept_tokens_says_that_a_marked_slot_does_nothing(tt):
    question = "erase", "E(a @[],0)", "--text", "a b c"
    assert "@ marks nothing" in tt(*question, "--total").err
    assert not tt(*question, "--kwic").err
