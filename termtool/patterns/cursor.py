"""A place in the text of a pattern or an eraser, and errors that point at it."""

import re
from functools import cache

from termtool.base.characters import cell_width
from termtool.base.errors import UsageError
from termtool.base.limits import MAX_PATTERN_DEPTH

_CONTEXT = 40  # characters shown on each side of an error


class PatternError(UsageError):
    """A mistake at a position of the text. `error_at` adds the column and a caret."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position


@cache
def _compiled(regex: str) -> re.Pattern[str]:
    return re.compile(regex, re.DOTALL)


class TextCursor:
    def __init__(self, text: str, position: int) -> None:
        self.text, self.position = text, position
        self.depth = 0  # brackets that are open

    def sees(self, regex: str) -> re.Match[str] | None:
        return _compiled(regex).match(self.text, self.position)

    def take(self, regex: str) -> re.Match[str] | None:
        if match := self.sees(regex):
            self.position = match.end()
        return match

    def enter(self) -> None:
        """Pass an opening bracket."""
        if self.depth == MAX_PATTERN_DEPTH:
            raise self.error(f"a pattern can nest at most {MAX_PATTERN_DEPTH} levels deep")
        self.position, self.depth = self.position + 1, self.depth + 1

    def error(self, message: str, position: int | None = None) -> PatternError:
        return PatternError(message, self.position if position is None else position)


def error_at(text: str, position: int, place: str, message: str) -> UsageError:
    pointer = _pointer(text, position)
    return UsageError(f"column {position + 1} of {place}: {_printable(message)}\n{pointer}")


def _pointer(text: str, position: int) -> str:
    """Two lines: the text around a position, and a caret under it."""
    before = _printable(text[max(0, position - _CONTEXT) : position])
    if position > _CONTEXT:
        before = f"...{before}"
    return f"  {before}{clipped(text[position:])}\n  {' ' * cell_width(before)}^"


def clipped(text: str) -> str:
    return _printable(text[:_CONTEXT]) + ("..." if len(text) > _CONTEXT else "")


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)
