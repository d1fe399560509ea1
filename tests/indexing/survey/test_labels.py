"""What `init` leaves out of transcripts, chats and exports, and the --split that it offers."""

from pathlib import Path

import indexed
import pytest
from surveyed import PROSE, SAID, accept, config_for


def turns(label, names):
    return "".join(f"{label.format(names[n % 2], n)}{said}\n" for n, said in enumerate(SAID))


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("{}: ", ["Speaker 1", "Speaker 2"]),
        ("{}: ", ["P01", "P02"]),
        ("{}:\t", ["Q", "A"]),
        ("{}. ", ["Q", "A"]),
        ("{}: ", ["Ian MacRae", "Zoë D’Arcy"]),
        ("{} : ", ["Ирина", "Élodie"]),
        ("{}: ", ["Jan van Dijk", "ann_92"]),
        ("{}: ", ["Ann Lee (she/her)", "Lee, Tom"]),
        ("{}：", ["记者", "王明"]),
        ("3/1/22, 9:0{1} PM - {0}: ", ["Ann Lee", "+44 1632 960000"]),
        ("[01.03.22, 21:0{1}:59] {0}: ", ["Ann", "tom"]),
        ("[21:0{1}] <{0}> ", ["ann", "tom"]),
        ("{} (00:0{}): ", ["Ann Lee", "Tom"]),
        ("{}  0:0{}\n", ["Speaker 1", "Speaker 2"]),
    ],
)
def test_labels_are_left_out_and_the_offered_split_makes_them_a_field(tt, label, names):
    config_for(tt, [turns(label, names)] * 2)
    assert indexed.texts()["0.txt"] == " ".join(SAID)
    accept("split")
    tt("index")
    assert list(indexed.texts().values()) == SAID * 2
    assert indexed.field("speaker") == names * 6


def test_labels_in_subtitles(tt):
    lines = turns("{}: ", ["Ian MacRae", "Tom"]).splitlines()
    cues = "".join(f"00:0{n}.000 --> 00:0{n}.900\n{line}\n\n" for n, line in enumerate(lines))
    config_for(tt, {"a.vtt": f"WEBVTT\n\n{cues}"})
    assert indexed.texts()["a.vtt"] == " ".join(SAID)


def test_prose_with_colons_has_no_labels(tt):
    openings = "First Then Note Thus Again Lastly".split()
    text = "".join(f"{word}: {PROSE}And he said to {word}: go\n" for word in openings)
    assert config_for(tt, [text])["index"] == {}


@pytest.mark.parametrize(
    "body",
    [
        "* mend the roof\n* paint it",
        "*mend the roof\n*paint it",
        "so _mend_ the [roof](x) and paint it",
    ],
)
def test_lists_stress_and_links_are_no_directions(tt, body):
    config_for(tt, {"minutes.md": f"Chair: Ann\nPlace: here\n\n{body}\n\n" * 15}, stock=False)
    words = indexed.texts()["minutes.md"].split()
    assert [words.count(word) for word in ("mend", "roof", "paint")] == [15] * 3


def test_a_direction_may_be_long_but_ends_with_its_paragraph(tt):
    play = f"**LEAR**\n{PROSE}{PROSE}\n_Exit_\n\n" * 300
    config_for(tt, [f"_{'enter ' * 250}_\n\n_stray mark\n\nspoken_ here\n\n{play}"])
    assert indexed.texts()["0.txt"].startswith("stray mark spoken here the old")


@pytest.mark.parametrize(
    "article",
    ["{1}\n(c) 199{0} The Daily Gull\n\nThe end\n\n", "Item {0} of 6\nThe Daily Gull\n{1}\n"],
)
def test_stock_lines_are_named_and_may_part_the_articles_of_an_export(tt, article):
    config_for(tt, ["".join(article.format(*each) for each in enumerate(SAID))])
    accept("split")
    tt("run")
    assert list(indexed.texts().values()) == SAID


def test_a_name_in_parentheses_is_no_remark_and_a_time_in_brackets_no_direction(tt):
    chat = "".join(f"[9:{n}] Ann: The Gull (London) says so\n" for n in range(10, 40))
    config_for(tt, [f"{chat}[9:41] Ann: [my words]"])
    assert indexed.texts()["0.txt"].endswith("london says so my words")


@pytest.mark.parametrize(
    "names",
    [
        ["Interviewer", "Mrs. Smith", "Jan de Vries", "Tom Baker (he/him)"],
        ["MR. McDONALD", "MR. O'BRIEN", "DR. LEE"],
    ],
)
def test_the_offered_split_gives_each_speaker_their_own_words(tt, names):
    config_for(tt, ["".join(f"{name}: {said}\n" for said in SAID * 2 for name in names)])
    accept("split")
    tt("index")
    rows = tt.rows("freq", "sea", "--by", "speaker")
    assert {row["group"]: row["hits"] for row in rows} == dict.fromkeys(names, 2 * len(SAID))


@pytest.mark.parametrize("label", ["{}  0:{}\n", "[{}] 10:00:{}\n", "{} (00:{}): "])
@pytest.mark.parametrize("name", ["Jan van Dijk", "Lee, Tom", "ann_92"])
def test_a_name_of_any_shape_may_stand_before_a_time(tt, label, name):
    names = ["Ann Lee", name] * 6
    lines = [f"{label.format(each, 10 + n)}{SAID[n % 6]}\n" for n, each in enumerate(names)]
    config_for(tt, ["".join(lines)])
    assert indexed.texts()["0.txt"] == " ".join(SAID * 2)
    accept("split")
    tt("index")
    assert indexed.field("speaker") == names


@pytest.mark.parametrize(
    "label", ["[00:0{0}.000 --> 00:0{0}.900]  ", "0:00:0{0}.000,0:00:0{0}.900\n", "1:0{0} - 2:00 "]
)
def test_a_span_of_time_is_left_out_whole(tt, label):
    config_for(tt, ["".join(f"{label.format(n)}{said}\n" for n, said in enumerate(SAID))])
    assert indexed.texts()["0.txt"] == " ".join(SAID)


def test_no_pattern_is_offered_to_split_records(tt):
    rows = "".join(f"{'AB'[n % 2]}: {said}\n" for n, said in enumerate(SAID))
    config_for(tt, {"a.csv": f"text\n{rows}"})
    assert "split:" not in Path("termtool.yaml").read_text("utf-8")
