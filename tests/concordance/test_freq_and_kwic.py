import sys
from pathlib import Path

import pytest
from conftest import words_of

from termtool.concordance import excerpts
from termtool.concordance.kwic import kwic
from termtool.concordance.options import KwicOptions
from termtool.index.index import Index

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


@pytest.mark.parametrize("command", ["freq", "kwic"])
def test_a_contraction_that_a_treebank_splits_earns_a_warning(tt, command):
    words = ["1-2 Du", "1 De", "2 le", "3 four", "4 sort", "5 du", "6 pain"]
    tt.index({"a.conllu": "".join(f"{word} _ X _ _ _ _ _ _\n" for word in words)})
    remedy = tt(command, "du").err.partition("search for ")[2]
    assert words_of(remedy) == ["de le"]
    assert [row["centre"] for row in tt.rows("kwic", "de le")] == ["Du"]
    assert not tt(command, "de|pain").err
