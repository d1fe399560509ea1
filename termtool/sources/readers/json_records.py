"""The objects of a JSON or JSON Lines file, each with its line."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO, Any

from termtool.base.errors import DataError
from termtool.base.limits import MAX_DOCUMENT_BYTES
from termtool.sources.decoding import too_large
from termtool.sources.fields import JSON_DECODER, Record, as_text, field_name
from termtool.sources.readers.json_layout import EACH, Layout
from termtool.sources.readers.pieces import FilePiece
from termtool.sources.skips import Skips

_SPACE = re.compile(r"[\s\ufeff]*")
_FIRST_RECORD = re.compile(r"\s*.*\n")
_BLANK_LINE = re.compile(r"\n[^\S\n]*(?=\n)")
_PIECE = 1 << 20
_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|([][{}])')  # or a string, which may hold some
_LONGEST_WORD = 20  # of JSON's own, such as -Infinity or \ud83d\ude00, which a piece may cut


def cut_lines(blocks: Iterable[str]) -> Iterator[FilePiece]:
    """The pieces of JSON Lines. The context of each is the number of records before it.

    The first record is a piece by itself, since it decides whether the file is read at all.
    """
    line, before = 1, 0
    for block in blocks:
        first = _FIRST_RECORD.match(block) if not before else None
        for text in filter(None, (first[0], block[first.end() :]) if first else [block]):
            lines = text.count("\n")
            if records := lines - len(_BLANK_LINE.findall(f"\n{text}")):
                yield FilePiece(text, line, before)
            line, before = line + lines, before + records


def records_by_line(piece: FilePiece, name: str, skips: Skips) -> Iterator[tuple[int, Record]]:
    """JSON Lines: the object on each line that is not blank."""
    decode = JSON_DECODER.raw_decode
    for line, text in enumerate(map(str.strip, piece.text.split("\n")), piece.first_line):
        if not text:
            continue
        try:
            record, end = decode(text, text[0] == "\ufeff")  # files may have been concatenated
            cause = "" if end == len(text) else " (Extra data)"
        except (ValueError, RecursionError) as error:
            record, cause = None, _cause(error)
        if type(record) is dict and not cause:
            yield line, record
        else:
            fault = DataError(
                f"{name}, line {line}: not a JSON object{cause}; JSON Lines holds one whole object "
                "on each line, so name the file .json if it holds an array or longer objects"
            )
            skips.skip_record(name, line, fault)


class JsonCursor:
    """A place in a stream of JSON. The json module reads each record from a buffer of it.

    Only one record is held at a time, so a list of them may be of any size.
    """

    def __init__(self, text: IO[str], name: str) -> None:
        self._text, self._name = text, name
        self._buffer, self._at, self._line = "", 0, 1

    def sample(self) -> Any:
        """As much of the next value as the buffer holds."""
        self._peek()
        with suppress(ValueError, RecursionError):
            return JSON_DECODER.raw_decode(self._buffer, self._at)[0]
        start = self._buffer[self._at :]
        for _ in range(2):  # the second time, up to its first fault
            try:
                return JSON_DECODER.decode(_closed(start))
            except (ValueError, RecursionError) as error:
                start = start[: getattr(error, "pos", 0)]
        return None

    def records(self, layout: Layout) -> Iterator[tuple[int, Record]]:
        """The file's records, with their lines. It may hold one value after another."""
        while self._peek():
            for _ in self._items() if self._peek() == "[" else [None]:
                yield from self._along(layout.route, layout, {})

    def _along(
        self, route: tuple[str, ...], layout: Layout, outer: Record
    ) -> Iterator[tuple[int, Record]]:
        """`outer` has the fields that stand before the records, in the objects around them."""
        first = self._peek()
        if not route and first == "{":
            line, record = self._value()
            yield line, outer | record if outer else record
        elif route[:1] == (EACH,) and first == "[":
            for _ in self._items():
                yield from self._along(route[1:], layout, outer)
        elif route[:1] == (EACH,) and first == "{":
            for key in self._keys():
                for line, record in self._along(route[1:], layout, outer):
                    own = [value for name, value in record.items() if field_name(name) == "id"]
                    yield line, record if own == [key] else {"key" if own else "id": key, **record}
        elif first == "{":
            outer = dict(outer)
            for name in map(field_name, self._keys()):
                if name == route[0]:
                    yield from self._along(route[1:], layout, outer)
                elif not isinstance(value := self._value()[1], list) and name not in layout.texts:
                    outer["parent_id" if name == "id" else name] = as_text(value)
        elif first != "n" or not layout.route or self._value()[1] is not None:
            raise self._error(self._line, "")

    def _items(self) -> Iterator[None]:
        """Stop before each item of the next array, which the caller then reads."""
        self._take("[")
        while not self._take("]"):
            yield None
            if not self._take(",") and self._peek() != "]":
                raise self._error(self._line, " (the array lacks a comma or its ])")

    def _keys(self) -> Iterator[str]:
        """Each key of the next object. The caller then reads its value."""
        self._take("{")
        is_over = self._take("}")
        while not is_over:
            if self._peek() != '"':
                raise self._error(self._line, " (a name in double quotes is missing)")
            key = self._value()[1]
            if not (self._take(":") and self._peek()):
                raise self._error(self._line, " (a colon or a value is missing)")
            yield key
            if not ((is_over := self._take("}")) or self._take(",")):
                raise self._error(self._line, " (it lacks a comma or its })")

    def _peek(self) -> str:
        """The next character that is not a space; '' at the end."""
        while True:
            space = _SPACE.match(self._buffer, self._at)
            self._move_to(space.end() if space else self._at)
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def _take(self, character: str) -> bool:
        found = self._peek() == character
        self._at += found
        return found

    def _value(self) -> tuple[int, Any]:
        while True:
            try:
                value, end = JSON_DECODER.raw_decode(self._buffer, self._at)
            except RecursionError as error:
                raise self._error(self._line, _cause(error)) from None
            except json.JSONDecodeError as error:
                near_end = error.pos > len(self._buffer) - _LONGEST_WORD
                if (near_end or error.msg.startswith("Unterminated")) and self._read_more():
                    continue  # the object goes on past the buffer
                line = self._line + self._buffer.count("\n", self._at, error.pos)
                raise self._error(line, _cause(error)) from None
            if end > len(self._buffer) - _LONGEST_WORD and self._read_more():
                continue  # a number may go on, too
            line = self._line
            self._move_to(end)
            return line, value

    def _error(self, line: int, cause: str) -> DataError:
        return DataError(
            f"{self._name}, line {line}: not a JSON object{cause}; "
            'the file needs objects such as {"text": "..."}, alone or in an array'
        )

    def _move_to(self, end: int) -> None:
        self._line += self._buffer.count("\n", self._at, end)
        self._at = end

    def _read_more(self) -> bool:
        """Doubles what is unread in the buffer, so that a long object is parsed few times."""
        held = len(self._buffer) - self._at
        if held > MAX_DOCUMENT_BYTES:
            raise too_large(f"the record on line {self._line} of {self._name}")
        piece = self._text.read(min(max(held, _PIECE), MAX_DOCUMENT_BYTES + 1 - held))
        if piece:
            self._buffer, self._at = self._buffer[self._at :] + piece, 0
        return bool(piece)


def _closed(start: str) -> str:
    """A value's start, up to its last bracket, and closed: '[{"a": 1}, 2' gives '[{"a": 1}]'."""
    closing, end = [], 0
    for found in _BRACKET.finditer(start):
        if found[1]:
            end = found.end()
            if found[1] in "[{":
                closing.append("]" if found[1] == "[" else "}")
            else:
                del closing[-1:]
    return start[:end] + "".join(reversed(closing))


def _cause(error: Exception) -> str:
    cause = getattr(error, "msg", "nested too deeply")  # json ends some with "starting at"
    return f" ({cause.removesuffix(' at').removesuffix(' starting')})"
