"""SRT and WebVTT subtitles: the words that are shown, on their own lines of the file.

    7                                   a cue's number or name
    00:01:02,500 --> 00:01:04,000       its timing
    <i>Who's there?</i>                 its text, up to the next empty line

Subtitle libraries forget the lines, so this reads the cues itself.
"""

import html
import re

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.plain import text_of
from termtool.sources.skips import Skips, Unusable

_TIMING = re.compile(r"\s*-?\d+:[\d:.,]+\s*-+>\s*-?\d+:")
_TAG = re.compile(r"<(?:rt>[^<]*|/?[a-zA-Z][^<>]*>|\d[\d:.]*>)|\{\\[^{}]*\}")
_WORD_TIME = re.compile(r"<\d[\d:.]*><c")


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    text = text_of(data, name, options, skips)
    lines = text.split("\n")
    timings = [number for number, line in enumerate(lines) if _TIMING.match(line)]
    if not timings:
        raise Unusable("subtitles with no timings; if it is plain text, rename it to .txt")
    is_vtt = text.lstrip().startswith("WEBVTT")
    # Automatic captions time each word, and show every line again as the next one rolls in.
    rolls = bool(_WORD_TIME.search(text))
    shown: list[str] = []
    marks, length = [], 0
    for timing, following in zip(timings, [*timings[1:], len(lines)], strict=True):
        cue = lines[timing + 1 : following]
        if not rolls:  # whose cues may start with a line of one space
            cue = [line.strip() for line in cue]
        while not is_vtt and cue and not cue[-1]:
            cue.pop()
        if following < len(lines) and cue and cue[-1].strip().isdecimal():
            cue.pop()  # the next cue's number, even with no empty line before it
        if is_vtt and "" in cue:  # comments, styles and the next cue's name
            del cue[cue.index("") :]
        for number, line in enumerate(cue, timing + 2):
            words = " ".join(html.unescape(_TAG.sub("", line)).split())
            if words and not (rolls and shown and words == shown[-1]):
                marks.append((length, number))
                shown.append(words)
                length += len(words) + len("\n")
    return [Document(name, "\n".join(shown), line_marks=marks)]
