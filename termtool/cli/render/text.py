"""Text for a terminal: measured in cells, cut, wrapped and highlighted."""

import os
import re
import shutil
from collections.abc import Iterator
from typing import Any, TextIO

import click

from termtool.base.characters import cell_width, inert
from termtool.base.marked import Marked

# A line may break at a space, and after any character of a script that has none.
_WORD = re.compile(r"[^ \u2e80-\u9fff]+|[\u2e80-\u9fff][、。，；：！？」』）]*")


def terminal_width() -> int:
    """Python 3.10 gives 0 for a terminal that does not tell its size."""
    return shutil.get_terminal_size().columns or 80


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def width_of(text: str) -> int:
    """How many terminal cells the text takes."""
    return cell_width(inert(text))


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
    end = room - 1
    while width_of(text[:end]) >= room:
        end -= 1
    space = -1 if anywhere else text.rfind(" ", 0, end + 1)  # Chinese has none
    return f"{text[: space if space > 0 else end]}…"


def wrapped(text: str, room: float, indent: str = "", hanging: str | None = None) -> Iterator[str]:
    """The text in lines that break between words, with its marks. Later lines hang further in."""
    whole = Marked.joined([text])
    hanging = f"{indent}  " if hanging is None else hanging
    start, end, used = 0, 0, len(indent)
    if used + width_of(text) > room:
        for word in _WORD.finditer(text):
            used += width_of(text[end : word.end()])
            if end and used > room:
                yield Marked.joined([indent, whole.part(start, end)])
                start, indent, used = word.start(), hanging, len(hanging) + width_of(word[0])
            end = word.end()
    yield Marked.joined([indent, whole.part(start, len(text))])
