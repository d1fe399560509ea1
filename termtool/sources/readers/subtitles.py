"""SRT and WebVTT subtitles: the words that are shown, on their own lines of the file.

    7                                   a cue's number or name
    00:01:02,500 --> 00:01:04,000       its timing
    <v Ann><i>Who's there?</i>          its text, up to the next empty line, with Ann's voice

Subtitle libraries forget the lines, so this reads the cues itself.
"""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.plain import text_of
from termtool.sources.skips import Skips, Unusable
from termtool.tokens.regexes import match_spans

_TIMING = re.compile(r"\s*(-?\d+:[\d:.,]+)\s*-+>\s*(-?\d+:[\d:.,]*)")
_TAG = re.compile(r"<(?:rt(?:\.[^\s<>]*)?>[^<]*|/?[a-zA-Z][^<>]*>|\d[\d:.]*>)|\{\\[^{}]*\}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_WORD_TIME = re.compile(r"<\d[\d:.]*><c")
_PAUSE = 0.5  # seconds; after a longer gap, the screen has been cleared
_LONGEST_ROLL = 5  # lines; broadcast captions roll through four at most


class _Line(NamedTuple):
    number: int
    words: list[str]
    voice: str = ""


class _Cue(NamedTuple):
    head: list[_Line]  # its number or name, and its timing
    start: float
    end: float
    lines: list[_Line]
    opens_blank: bool  # automatic captions start so when nothing has rolled up from before


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    text = text_of(data, name, options.encoding)
    times_words = bool(_WORD_TIME.search(text))
    cues = list(_cues(text, times_words))
    if not cues:
        raise Unusable("subtitles with no timings; if it is plain text, rename it to .txt")
    repeats = [0, *(_words_shown_again(*pair) for pair in pairwise(cues))]
    if not (times_words or _rolls(cues, repeats)):
        repeats = [0] * len(cues)
    pattern = options.split_pattern

    @lru_cache(maxsize=1024)
    def is_taken(markup: str) -> bool:
        """Markup reaches --split pattern: only where a match takes all of it, so it is no text."""
        spans = match_spans(pattern, markup, name).tolist() if pattern else []
        return any(start == 0 and end >= len(markup.rstrip().encode()) for start, end in spans)

    shown = []
    for cue, repeated in zip(cues, repeats, strict=True):
        lines = [line for line in cue.head if pattern and is_taken(" ".join(line.words))]
        for line in cue.lines:
            lines.append(line._replace(words=line.words[repeated:]))
            repeated = max(repeated - len(line.words), 0)
        for number, words, voice in lines:
            if words:
                labels = (f"{voice}: ", f"<v {voice}>") if voice else ()
                shown.append((number, next(filter(is_taken, labels), "") + " ".join(words)))
    return [Document.of_parts(name, shown, "\n")]


def _cues(text: str, times_words: bool) -> Iterator[_Cue]:
    lines, is_vtt = text.split("\n"), text.lstrip().startswith("WEBVTT")
    timings = [(n, timing) for n, line in enumerate(lines) if (timing := _TIMING.match(line))]
    used = 0  # the lines before this one belong to earlier cues
    for (at, timing), (following, _) in pairwise([*timings, (len(lines), None)]):
        assert timing
        cue = lines[at + 1 : following]
        opens_blank = bool(cue) and not cue[0].strip()
        # A line of spaces ends a cue, but for the one with which automatic captions start.
        keeps = len(cue) if times_words else len(cue) > 1 and not _is_name(cue, 1)
        cue = [line if n < keeps else line.strip() for n, line in enumerate(cue)]
        while not is_vtt and cue and not cue[-1].strip():
            cue.pop()
        if following < len(lines) and cue and cue[-1].strip().isdecimal():
            cue.pop()  # the next cue's number, even with no empty line before it
        if is_vtt and "" in cue:  # comments, styles and the next cue's name
            del cue[cue.index("") :]
        head = [_Line(n + 1, lines[n].split()) for n in range(max(at - 1, used), at + 1)]
        said = [part for n, line in enumerate(cue, at + 2) for part in _voices(line, n)]
        yield _Cue(head, _seconds(timing[1]), _seconds(timing[2]), said, opens_blank)
        used = at + 1 + len(cue)


def _is_name(cue: list[str], number: int) -> bool:
    """Whether this line starts a comment, or stands right above the next cue's timing."""
    return number == len(cue) - 1 or cue[number].startswith("NOTE")


def _voices(line: str, number: int) -> Iterator[_Line]:
    """'<v Ann>Yes <v Tom>No' is two lines."""
    parts = ["", *_VOICE.split(line)]
    for voice, said in zip(parts[::2], parts[1::2], strict=True):
        if words := html.unescape(_TAG.sub("", said)).split():
            yield _Line(number, words, " ".join(html.unescape(voice).split()))


def _seconds(time: str) -> float:
    """'01:02,5' gives 62.5."""
    parts = re.findall(r"\d{1,9}(?:\.\d+)?", time.replace(",", "."))[:3]
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(parts)))


def _words_shown_again(before: _Cue, cue: _Cue) -> int:
    """How many of the cue's first words were the last lines of the cue before.

    Of "la / la" after "la / la", the second line is new: a cue adds something if it can.
    """
    if cue.opens_blank or cue.start > before.end + _PAUSE:
        return 0
    words = [word for line in cue.lines for word in line.words]
    tail: list[str] = []
    counts = [0]
    for line in reversed(before.lines[-_LONGEST_ROLL:]):
        tail = line.words + tail
        if words[: len(tail)] == tail:
            counts.append(len(tail))
    return max((count for count in counts if count < len(words)), default=0) or counts[-1]


def _rolls(cues: list[_Cue], repeats: list[int]) -> bool:
    """In rolling captions, most cues that add words start with what the last one showed."""
    adding = [
        repeated
        for cue, repeated in zip(cues[1:], repeats[1:], strict=True)
        if repeated < sum(len(line.words) for line in cue.lines) and not cue.opens_blank
    ]
    return sum(map(bool, adding)) >= max(2, len(adding) / 2)
