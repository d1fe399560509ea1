"""Cutting a file of lines into pieces that can be read apart, by any worker and in any order.

The cuts depend on the file alone, and never on --jobs or --memory.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from termtool.sources.decoding import Opener, open_text
from termtool.sources.options import SourceOptions
from termtool.sources.skips import Skips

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
    options: SourceOptions
    skips: Skips

    def __iter__(self) -> Iterator[str]:
        doubt, self.skips = self.skips.doubt, Skips(self.options)  # a doubt is told once
        with open_text(self.opener, self.name, self.options.encoding, doubt) as text:
            while block := text.read(PIECE_CHARACTERS) + text.readline():
                yield block if block.endswith("\n") else f"{block}\n"
