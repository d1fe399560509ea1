"""Where the documents of an annotated file start, and so where it can be cut into pieces."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from termtool.base.errors import DataError
from termtool.base.limits import MAX_DOCUMENT_BYTES
from termtool.sources.options import SourceOptions
from termtool.sources.readers import pieces
from termtool.sources.readers.pieces import FilePiece


class Section(NamedTuple):
    """The lines of one document, as far as they are in one piece."""

    line: int  # the first
    name: str  # "" for lines that belong to no document
    fields: Mapping[str, str] | None = None
    continues: bool = False


class Context(NamedTuple):
    sections: list[Section]
    layout: Any  # what the file has said of its columns


class Outline(ABC):
    """Follows a file from block to block, and looks only at the few lines that give its shape."""

    first_name: str  # of the lines before any document starts
    layout: Any

    @abstractmethod
    def sections(self, block: str, line: int) -> Iterator[tuple[int, Section]]:
        """Those that start in the next block, each with its offset. `line` is the block's first."""

    @abstractmethod
    def last_break(self, block: str) -> int:
        """The offset after the block's last whole sentence, or 0."""


def after_last_word(block: str, end: int, is_word: Callable[[str], bool]) -> int:
    """The offset after the last word's line that ends by `end`, where a line starts; or 0."""
    while end and not is_word(block[(start := block.rfind("\n", 0, end - 1) + 1) : end]):
        end = start
    return end


def cut_by(outline: Outline, blocks: Iterable[str], options: SourceOptions) -> Iterator[FilePiece]:
    """Cut between documents, and between the sentences of one that is longer than a block.

    --exclude has to see a whole document, so with it none is cut.
    """
    keeps_whole = bool(options.exclude)
    held: list[str] = []
    sections, size, line = [Section(1, outline.first_name)], 0, 1
    for block in blocks:
        end = None  # where the piece will end in this block
        for offset, section in outline.sections(block, line):
            sections.append(section)
            end = offset
        is_long = end is None and (sections[-1].continues or size >= pieces.PIECE_CHARACTERS)
        if is_long and not keeps_whole and (end := outline.last_break(block) or None):
            rest = line + block.count("\n", 0, end)
            sections.append(sections[-1]._replace(line=rest, continues=True))
        line += block.count("\n")
        if end is not None and (is_long or size + end >= pieces.PIECE_CHARACTERS // 2):
            text, context = "".join([*held, block[:end]]), Context(sections[:-1], outline.layout)
            yield FilePiece(text, sections[0].line, context, sections[-1].continues)
            held, sections, size, block = [], sections[-1:], 0, block[end:]
        held.append(block)
        size += len(block)
        if size > MAX_DOCUMENT_BYTES:
            raise _too_large(sections[-1].name, keeps_whole)
    if size:
        yield FilePiece("".join(held), sections[0].line, Context(sections, outline.layout))


def _too_large(name: str, keeps_whole: bool) -> DataError:
    limit = f"the limit of {MAX_DOCUMENT_BYTES >> 20} MiB"
    if keeps_whole:
        return DataError(
            f"{name} is over {limit} for a document that --exclude has to see whole; "
            "drop that option, or mark shorter documents in the file"
        )
    return DataError(f"{name} has a sentence over {limit}; part its sentences with empty lines")
