"""The objects of a JSON or JSON Lines file, each with its line."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, compress, count, islice
from typing import IO, Any

from termtool.base.errors import DataError
from termtool.base.limits import MAX_DOCUMENT_BYTES
from termtool.sources.decoding import too_large
from termtool.sources.fields import JSON_DECODER, Record, field_name, members
from termtool.sources.readers.pieces import FilePiece

_SPACE = re.compile(r"[\s\ufeff]*")
_FIRST_RECORD = re.compile(r"\s*.*\n")
_BLANK_LINE = re.compile(r"\n[^\S\n]*(?=\n)")
_PIECE = 1 << 20
_MEMBERS_AHEAD = 200  # of a file's first object, by which it is told whether they are records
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


def records_by_line(piece: FilePiece, name: str) -> tuple[list[int], list[Record]]:
    """JSON Lines: the numbers of the lines that are not blank, and the object on each."""
    texts = list(map(str.strip, piece.text.split("\n")))
    lines = list(compress(count(piece.first_line), texts))
    records: list[Record] = []
    cause, decode = "", JSON_DECODER.raw_decode
    try:
        for text in filter(None, texts):
            record, end = decode(text, text[0] == "\ufeff")  # files may have been concatenated
            if end < len(text):
                raise json.JSONDecodeError("Extra data", text, end)
            if type(record) is not dict:
                break
            records.append(record)
    except (ValueError, RecursionError) as error:
        cause = _cause(error)
    if len(records) < len(lines):
        raise DataError(
            f"{name}, line {lines[len(records)]}: not a JSON object{cause}; JSON Lines holds one "
            "whole object on each line, so name the file .json if it holds an array or longer "
            "objects"
        )
    return lines, records


def records_in_stream(text: IO[str], name: str, text_field: str) -> Iterator[tuple[int, Record]]:
    """The objects of a file, in arrays, under their ids or one after another, with their lines.

    Only one is held at a time, so an array may be of any size.
    """
    cursor = _JsonCursor(text, name)
    if cursor.peek() == "{":
        yield from _first_object(cursor, text_field)
    while cursor.peek():
        if not cursor.take("["):
            yield cursor.record()
            continue
        while not cursor.take("]"):
            yield cursor.record()
            if not cursor.take(",") and cursor.peek() != "]":
                raise cursor.error(cursor.line, " (the array lacks a comma or its ])")


def _first_object(cursor: "_JsonCursor", text_field: str) -> Iterator[tuple[int, Record]]:
    """It is one record, unless it holds records by id: {"a": {"text": ...}, "b": ...}."""
    start, found = cursor.line, cursor.members()
    ahead = list(islice(found, _MEMBERS_AHEAD))
    if not _holds_records({key: value for _, key, value in ahead}, text_field):
        yield start, {key: value for _, key, value in chain(ahead, found)}
        return
    for line, key, record in chain(ahead, found):
        if not isinstance(record, dict):
            raise cursor.error(line, f" (the value of {key})")
        own = [value for name, value in record.items() if field_name(name) == "id"]
        yield line, record if own == [key] else {"key" if own else "id": key, **record}


def _holds_records(outer: Record, text_field: str) -> bool:
    """Whether it lacks the text, and its values are objects that are alike or mostly have it."""

    def has_text(record: Record) -> bool:
        return any(path == text_field for path, _, _ in members(record))

    inner = list(outer.values())
    if not inner or not all(isinstance(value, dict) for value in inner) or has_text(outer):
        return False
    are_alike = len(inner) > 1 and inner[0].keys() == inner[1].keys() != set()
    return are_alike or 2 * sum(map(has_text, inner)) > len(inner)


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
        return self._value()

    def members(self) -> Iterator[tuple[int, str, Any]]:
        """The line, key and value of each member of the next object."""
        self.take("{")
        is_over = self.take("}")
        while not is_over:
            if self.peek() != '"':
                raise self.error(self.line, " (a name in double quotes is missing)")
            line, key = self._value()
            if not (self.take(":") and self.peek()):
                raise self.error(self.line, " (a colon or a value is missing)")
            yield line, key, self._value()[1]
            if not ((is_over := self.take("}")) or self.take(",")):
                raise self.error(self.line, " (it lacks a comma or its })")

    def _value(self) -> tuple[int, Any]:
        while True:
            try:
                value, end = JSON_DECODER.raw_decode(self._buffer, self._at)
            except RecursionError as error:
                raise self.error(self.line, _cause(error)) from None
            except json.JSONDecodeError as error:
                near_end = error.pos > len(self._buffer) - _LONGEST_WORD
                if (near_end or error.msg.startswith("Unterminated")) and self._read_more():
                    continue  # the object goes on past the buffer
                line = self.line + self._buffer.count("\n", self._at, error.pos)
                raise self.error(line, _cause(error)) from None
            if end > len(self._buffer) - _LONGEST_WORD and self._read_more():
                continue  # a number may go on, too
            line = self.line
            self._move_to(end)
            return line, value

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
