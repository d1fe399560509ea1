"""Cutting a file of lines into pieces that can be read apart, by any worker and in any order.

The cuts depend on the file alone, and never on --jobs or --memory.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from termtool.sources.decoding import Opener, open_text

PIECE_CHARACTERS = 384 << 10


class FilePiece(NamedTuple):
    text: str  # whole lines, each with its LF
    first_line: int
    context: Any  # what its reader has to know of the lines before it
    unfinished: bool = False  # its last document goes on in the next piece


@dataclass
class Blocks:
    """A file's text, in runs of whole lines. It may be gone through more than once."""

    opener: Opener
    name: str
    encoding: str | None

    def __iter__(self) -> Iterator[str]:
        with open_text(self.opener, self.name, self.encoding) as text:
            while block := text.read(PIECE_CHARACTERS) + text.readline():
                yield block if block.endswith("\n") else f"{block}\n"
