"""The objects of a JSON or JSON Lines file, each with its line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO

from termtool.base.errors import DataError
from termtool.base.limits import MAX_DOCUMENT_BYTES
from termtool.sources.decoding import too_large
from termtool.sources.fields import JSON_DECODER, Record

_SPACE = re.compile(r"[\s\ufeff]*")
_PIECE = 1 << 20
_LONGEST_WORD = 20  # of JSON's own, such as -Infinity or \ud83d\ude00, which a piece may cut


def records_by_line(lines: Iterable[str], name: str) -> Iterator[tuple[int, Record]]:
    """JSON Lines: each object with the number of its line."""
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            record, cause = JSON_DECODER.decode(line.strip().removeprefix("\ufeff")), ""
        except (ValueError, RecursionError) as error:
            record, cause = None, _cause(error)
        if not isinstance(record, dict):
            raise DataError(
                f"{name}, line {number}: not a JSON object{cause}; JSON Lines holds one whole "
                "object on each line, so name the file .json if it holds an array or longer objects"
            )
        yield number, record


def records_in_stream(text: IO[str], name: str) -> Iterator[tuple[int, Record]]:
    """The objects of a file, in arrays or one after another, each with the line of its start.

    Only one is held at a time, so an array may be of any size.
    """
    cursor = _JsonCursor(text, name)
    while cursor.peek():
        if not cursor.take("["):
            yield cursor.record()
            continue
        while not cursor.take("]"):
            yield cursor.record()
            if not cursor.take(",") and cursor.peek() != "]":
                raise cursor.error(cursor.line, " (the array lacks a comma or its ])")


class _JsonCursor:
    """A place in a stream of JSON. The json module reads each object from a buffer of it."""

    def __init__(self, text: IO[str], name: str) -> None:
        self._text, self._name = text, name
        self._buffer, self._at, self.line = "", 0, 1

    def peek(self) -> str:
        """The next character that is not a space; '' at the end."""
        while True:
            space = _SPACE.match(self._buffer, self._at)
            self._move_to(space.end() if space else self._at)
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def record(self) -> tuple[int, Record]:
        if self.peek() != "{":
            raise self.error(self.line, "")
        while True:
            try:
                record, end = JSON_DECODER.raw_decode(self._buffer, self._at)
            except RecursionError as error:
                raise self.error(self.line, _cause(error)) from None
            except json.JSONDecodeError as error:
                near_end = error.pos > len(self._buffer) - _LONGEST_WORD
                if (near_end or error.msg.startswith("Unterminated")) and self._read_more():
                    continue  # the object goes on past the buffer
                line = self.line + self._buffer.count("\n", self._at, error.pos)
                raise self.error(line, _cause(error)) from None
            line = self.line
            self._move_to(end)
            return line, record

    def error(self, line: int, cause: str) -> DataError:
        return DataError(
            f"{self._name}, line {line}: not a JSON object{cause}; "
            'the file needs objects such as {"text": "..."}, alone or in an array'
        )

    def _move_to(self, end: int) -> None:
        self.line += self._buffer.count("\n", self._at, end)
        self._at = end

    def _read_more(self) -> bool:
        """Doubles what is unread in the buffer, so that a long object is parsed few times."""
        held = len(self._buffer) - self._at
        if held > MAX_DOCUMENT_BYTES:
            raise too_large(f"the record on line {self.line} of {self._name}")
        piece = self._text.read(min(max(held, _PIECE), MAX_DOCUMENT_BYTES + 1 - held))
        if piece:
            self._buffer, self._at = self._buffer[self._at :] + piece, 0
        return bool(piece)


def _cause(error: Exception) -> str:
    return f" ({getattr(error, 'msg', 'nested too deeply')})"
