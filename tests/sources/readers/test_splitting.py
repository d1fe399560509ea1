"""--split pattern:REGEX."""

import random
import re

import pytest
from conftest import ROOT, write_files
from indexed import field, texts
from made_files import pdf

BY_SPEAKER = "--split", r"pattern:^(?P<Speaker>[A-Z]\w+): "


def hits(tt, word, *columns):
    rows = tt.rows("kwic", word, "--fields", "speaker")
    return [tuple(row[column] for column in columns) for row in rows]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_each_match_starts_a_document_and_is_no_text(tt, end):
    lines = ["An interview with Zoé", "", "Ann: Who knocks?", "note: twice", "Zoé: Only Ann.", ""]
    err = tt.index({"talk.txt": end.join(lines)}, *BY_SPEAKER).err
    assert field("doc") == ["talk.txt#0", "talk.txt#1", "talk.txt#2"]
    assert hits(tt, "twice|ann", "doc", "line", "speaker") == [
        ("talk.txt#1", 4, "Ann"),
        ("talk.txt#2", 5, "Zoé"),
    ]
    assert "--split took 2 tokens in its matches (16.7% of the text)" in err
    assert "talk.txt (4 tokens): the text before the first match of --split is kept" in err


def test_turns_agree_with_a_reading_line_by_line(tt):
    rng, lines, expected, speaker = random.Random(0), [], [], None
    for number in range(1, 200):
        opens = number == 1 or rng.random() < 0.4
        speaker = rng.choice(["Ann", "Björn", "Tom"]) if opens else speaker
        words = rng.choices(["bee", "雨", "é", ""], k=rng.randrange(4))
        lines.append(f"{speaker}: " * opens + " ".join(words))
        expected += [(number, speaker)] * words.count("bee")
    tt.index(["\n".join(lines)], *BY_SPEAKER)
    assert hits(tt, "bee", "line", "speaker") == expected


def test_a_match_may_take_several_lines_and_a_group_may_be_idle(tt):
    text = "Title: Bees\nDate: 1900\nBody\nswarm\nTitle: Rain\nBody\nfalls\n"
    tt.index([text], "--split", r"pattern:^Title: (?P<speaker>.+)\n(Date: (?P<year>.+)\n)?Body$")
    assert hits(tt, "swarm|falls", "line", "speaker") == [(4, "Bees"), (7, "Rain")]
    assert tt.rows("freq", "swarm", "--by", "year")[0]["group"] == "1900"


def test_a_look_ahead_leaves_the_heading_in_the_text(tt):
    err = tt.index(["ACT I\nrain\nACT II\nsun"], "--split", r"pattern:^(?=ACT (?P<act>\w+))").err
    assert field("act") == ["I", "II"] and "2 documents, 6 tokens" in err and "took" not in err


def test_subtitles_keep_their_lines_and_a_pdf_its_pages(tt):
    cue = "{0}\n00:00:0{0},000 --> 00:00:0{0},500\n{1}\n\n"
    said = ["Ann: bees swarm", "more bees", "Tom: no bees"]
    srt = "".join(cue.format(*each) for each in enumerate(said, 1))
    tt.index({"a.srt": srt, "b.pdf": pdf("Ann: rain", "bees\nTom: bees")}, *BY_SPEAKER)
    expected = [(3, "Ann"), (7, "Ann"), (11, "Tom"), (2, "Ann"), (2, "Tom")]
    assert hits(tt, "bees", "line", "speaker") == expected


def test_a_licence_starts_no_document(tt):
    text = (
        "Title: Café ’ plays\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\nAnn: Who knocks\n"
        "Tom: I do\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\nSection: terms of use\n"
    )
    err = tt.index([text], *BY_SPEAKER, "--clean", "gutenberg").err
    assert field("speaker") == ["Ann", "Tom"] and "2 documents, 4 tokens" in err
    assert "--clean gutenberg took 21 tokens" in err


def test_parts_share_their_file_s_row(tt):
    write_files(".", {"meta.csv": "file,year\ntalk.txt,1999\n"})
    tt.index({"talk.txt": "Ann: one\nTom: two"}, *BY_SPEAKER, "--metadata", "meta.csv")
    assert field("year") == ["1999", "1999"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "ann: lower case", "a.txt: --split's pattern matches nowhere"),
        ("a.vrt", "Ann:\tNP\tAnn\n", "a.vrt: --split's pattern does not apply to annotated"),
        ("a.csv", "id,text\n1,Ann: yes\n", "--split did nothing"),
    ],
)
def test_what_stays_whole_is_named(tt, name, text, message):
    err = tt.index({name: text}, *BY_SPEAKER).err
    assert message in err and err.count("warning") == 1 and "1 document" in err


@pytest.mark.parametrize(
    ("split", "message"),
    [("pattern:(", "not a regular"), ("pattern:", "--split is"), ("pattern:#*", "inside a word")],
)
def test_a_faulty_pattern(tt, split, message):
    write_files("texts", ["some words"])
    assert message in tt("index", "texts", "--split", split, code=2).err


def test_the_pattern_of_the_manual_looks_no_further_than_the_next_article(tt):
    manual = (ROOT / "docs/reference/sources.md").read_text("utf-8")
    pattern = re.search(r"`'(pattern:\^Title.*)'`", manual)[1]
    text = "Title: Bees\nno body\nTitle: Rain\nBy: Ann\n\nBody\nIt fell"
    tt.index([text], "--split", pattern)
    assert list(texts().values()) == ["title bees no body", "it fell"]
    assert field("title") == [None, "Rain"]
