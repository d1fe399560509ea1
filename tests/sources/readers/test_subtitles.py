"""Captions that roll, and the ways in which transcripts name their speakers."""

import random

import pytest
from indexed import field, lines, texts
from made_files import words


def captions(cues, gap=0, vtt=False):
    def clock(seconds):
        return f"00:{seconds // 60:02}:{seconds % 60:02}{'.' if vtt else ','}000"

    return "WEBVTT\n\n" * vtt + "".join(
        f"{n}\n{clock(n * (gap + 1))} --> {clock(n * (gap + 1) + 1)}\n{cue}\n\n"
        for n, cue in enumerate(cues, 1)
    )


@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
@pytest.mark.parametrize("style", ["two lines", "three lines", "with a still"])
def test_rolling_captions_give_what_was_said(name, style):
    rng = random.Random(style)
    for _ in range(20):
        said, cues = [], []
        for n in range(8):  # some lines are really said twice
            said += [f"line w{n}"] * rng.choice([1, 1, 2])
        for n in range(len(said)):
            shown = said[max(0, n - (2 if style == "three lines" else 1)) : n + 1]
            if style == "with a still":
                cues += ["\n".join(shown if n else [" ", *shown]), f"{said[n]}\n "]
            else:
                cues.append("\n".join(shown))
        assert words(name, captions(cues, vtt=name == "a.vtt")) == " ".join(said)


def test_captions_that_grow_by_the_word():
    assert words("a.srt", captions(["we", "we go", "we go on", "then", "then off"])) == (
        "we go on then off"
    )


@pytest.mark.parametrize(
    ("cues", "gap"),
    [
        (["row", "row", "row", "your boat"], 0),
        (["Who\nNo", "No\nWhy", "So", "Well", "Then", "Go"], 0),
        (["a\nb", "b\nc", "c\nd"], 2),
    ],
)
def test_lines_that_are_said_again_stay(cues, gap):
    assert words("a.srt", captions(cues, gap)).split() == " ".join(cues).split()


@pytest.mark.parametrize(
    ("cue", "pattern"),
    [
        ("{}: {}", r"^(?P<speaker>[^:\n]+): "),
        ("<v {}>{}</v>", r"^(?P<speaker>[^:\n]+): "),
        ("<v.loud {}>{}", r"^<v (?P<speaker>[^>]+)>"),
    ],
)
def test_speakers_reach_the_pattern_of_split(tt, cue, pattern):
    turns = [("Ann Lee", "so far"), ("Tom", "so good")]
    vtt = captions([cue.format(*turn) for turn in turns], vtt=True)
    tt.index({"a.vtt": vtt}, "--split", f"pattern:{pattern}")
    assert field("speaker") == ["Ann Lee", "Tom"] and lines() == "so:5 far:5 so:9 good:9"


@pytest.mark.parametrize(
    ("pattern", "values"),
    [(r"^(?P<at>\d+)$", ["1", "2"]), (r"^00:00:0(?P<at>\d)\S* --> .*", ["1", "2"])],
)
def test_a_pattern_may_take_a_cues_number_or_timing_and_the_rest_stays_out(tt, pattern, values):
    vtt = captions(["<v Ann>yes", "<v Tom>no"], vtt=True)
    tt.index({"a.vtt": vtt}, "--split", f"pattern:{pattern}")
    assert field("at") == values and list(texts().values()) == ["yes", "no"]
