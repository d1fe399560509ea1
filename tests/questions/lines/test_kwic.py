from pathlib import Path

import pytest

from termtool import Index, KwicOptions, kwic
from termtool.patterns.matching import walk
from termtool.questions.corpus import Corpus
from termtool.questions.lines import concordance
from termtool.questions.lines.erase import Erase
from termtool.questions.lines.kwic import Kwic
from termtool.questions.question import ask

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


@pytest.mark.parametrize("filler", [0, 70_000])  # documents are blanked in blocks
def test_blanks_do_not_depend_on_the_block(tt, filler):
    tt.index(
        {"a.txt": "é king ü", "b.txt": "", "skip.txt": "ñ " * filler, "z.txt": "œ, naïve king!"}
    )
    question = Erase(expression="E(king,1,0)", blanks=True, where="doc!=skip.txt")
    rows = list(ask(question, Corpus(Path("termtool-out"))).rows)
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
    assert [row["right"] for row in tt.rows(*question, "--no-punctuation")] == [""] * 4
    assert [row["right"] for row in tt.rows(*question)] == ["?”", ".", "?", ""]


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


def test_a_count_of_kept_tokens_refuses_a_marked_slot(tt):
    question = "erase", "E(a @[],0)", "--text", "a b c"
    assert "@ changes no count" in tt(*question, "--total", code=2).err
    assert not tt(*question, "--kwic").err


@pytest.mark.parametrize(
    ("text", "left", "right"),
    [
        ("It cost 2,500,000 in all, $100,000,000. Then", "2,500,000", "all,"),
        ("a well-worn in to-morrow's, and", "well-worn", "to-morrow's,"),
        ("qu'été in 100,000,000; so", "qu'été", "100,000,000;"),
        ("yes--no in this--that", "no", "this"),
        ("国王 in 骑士", "王", "骑"),
    ],
)
def test_a_context_cuts_no_word_or_number(tt, text, left, right):
    tt.index([text], "--token-pattern", r"[a-zé]+|\d+|[国王骑士]")
    (row,) = tt.rows("kwic", "in", "--context", 1)
    assert (row["left"], row["right"]) == (left, right)


def test_lines_are_sorted_by_a_field_in_its_natural_order(wars):
    Path("meta.csv").write_text("id,first name\na.txt,b10\nb.txt,b9\n")
    wars.index(TEXTS, "--metadata", "meta.csv")
    rows = wars.rows("kwic", "war", "--sort", "First name,R1")
    assert [row["right"] for row in rows] == ["here at all now", "and war. Peace", ". Peace"]
    assert "did you mean first name" in wars("kwic", "war", "--sort", "firstname", code=2).err


@pytest.mark.parametrize("sort", ["", "right", "centre,L1", "folder,left"])
def test_a_page_is_that_slice_of_all_the_lines(tales, sort):
    lines = ask(Kwic(pattern="the", sort=sort, fields="folder"), Corpus(tales)).rows
    every = list(lines)
    assert len(lines) == len(every) > 500 and lines[-1] == every[-1]
    for page in slice(0, 20), slice(333, 390), slice(len(every) - 5, 10**6), slice(9, 9):
        assert lines[page] == every[page]


def test_a_wide_context_is_wrapped_and_whole(tt, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    words = [f"w{n}" for n in range(61)]
    out = tt("kwic", "w30", "--context", 30, "--text", " ".join(words), "--format", "table").out
    assert max(map(len, out.splitlines())) <= 50
    assert out.split()[-61:] == [*words[:30], "[w30]", *words[31:]]
