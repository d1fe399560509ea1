"""Text for a terminal: measured in cells, cut, wrapped and highlighted."""

import math
import os
import re
import shutil
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, TextIO

import click

from termtool.base.characters import cell_width, inert
from termtool.base.marked import Marked

# The last place where a line may break: at a space, or in a script that has none, before anything
# but a closing mark. It is compiled when first needed, as its ranges make that slow.
_BREAK = r"(?s).*(?:[^ ](?= )|[\u2e80-\u9fff、。，；：！？」』）](?=[^ 、。，；：！？」』）]))"

_WORD, _NO_SPACE = re.compile(" *[^ ]+"), re.compile("[^ ]")


def terminal_width() -> int:
    """Python 3.10 gives 0 for a terminal that does not tell its size."""
    return shutil.get_terminal_size().columns or 80


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def width_of(text: str) -> int:
    """How many terminal cells the text takes."""
    text = inert(text)
    others = "" if text.isascii() else re.sub("[ -~]+", "", text)
    return len(text) - len(others) + cell_width(others)


def shown(value: Any) -> str:
    """A value as a cell of a table."""
    if isinstance(value, str):
        # One character for one, so that the marks stay where they are.
        flat = value.replace("\n", "↵").replace("\t", " ")
        return Marked(flat, value.marks, value.erased) if isinstance(value, Marked) else flat
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4f}" if value == 0 or abs(value) >= 1e-3 else f"{value:.1e}"
    return "-" if value is None else str(value)


def highlighted(text: str) -> str:
    """Marked text, with its marks in colour and what is erased dimmed."""
    styles: list[tuple[int, int, dict[str, Any]]] = [
        *((a, b, {"fg": "red", "bold": True}) for a, b in getattr(text, "marks", ())),
        *((a, b, {"dim": True}) for a, b in getattr(text, "erased", ())),
    ]
    parts, done = [], 0
    for start, end, style in sorted(styles, key=lambda each: each[0]):
        parts += [
            inert(text[done:start]),
            click.style(inert(text[max(start, done) : end]), **style),
        ]
        done = max(end, done)
    return "".join([*parts, inert(text[done:])])


def cut(text: str, room: int, anywhere: bool = False) -> str:
    """The text, or as many of its first words as fit in so many cells with an ellipsis."""
    if width_of(text) <= room:
        return text
    end = _fitting(text, room - 1)
    space = -1 if anywhere else text.rfind(" ", 0, end + 1)  # Chinese has none
    return f"{text[: space if space > 0 else end]}…"


def wrapped(text: str, room: float, indent: str = "", hanging: str | None = None) -> Iterator[str]:
    """The text in lines that break between words, with its marks. Later lines hang further in."""
    whole = Marked.joined([text])
    hanging = f"{indent}  " if hanging is None else hanging
    start = 0
    while room < math.inf:
        space = max(int(room) - len(indent), 1)
        ahead = text[start : start + 4 * space]  # accents take no cell
        fitting = _fitting(ahead, space)
        if start + fitting == len(text):
            break
        match = re.match(_BREAK, ahead[: fitting + 1]) or _WORD.match(text, start)
        end = start + len(match[0]) if match else len(text)
        if not (following := _NO_SPACE.search(text, end)):
            break
        yield Marked.joined([indent, whole.part(start, end)])
        start, indent = following.start(), hanging
    yield Marked.joined([indent, whole.part(start, len(text))])


def _fitting(text: str, room: int) -> int:
    """How many of the first characters fit in so many cells."""
    if width_of(text[: room + 1]) == len(text[: room + 1]) and width_of(text[:room]) <= room:
        return min(len(text), room)  # a cell for each character
    return bisect_right(range(1, len(text) + 1), room, key=lambda end: width_of(text[:end]))
