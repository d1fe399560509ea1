"""What the tagger is shown of a document: its paragraphs, each on one line.

Line ends and runs of spaces would be tokens to spaCy, and would change its parse. A paragraph is
cut from the *masked* text, in which --exclude and --clean have left spaces and padding.
A long document comes in *stretches*, so that the tags of a whole book are never in memory at once.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.base.characters import PARAGRAPH_SEPARATOR
from termtool.indexing.masking import Masker, Texts
from termtool.sources.readers.document import Document, has_letter_or_digit
from termtool.tokens.cleaning import PADDING

LONGEST = 4_000  # characters of one paragraph; the parser's memory grows with them
_WIDEST_WRAP = 200  # bytes; a longer line shows that the text is not wrapped at a margin

_UNSEEN = f"{PADDING}\xad\u200b\u200e\u200f\u2060\ufeff"  # a word runs through these
_ANY_UNSEEN = re.compile(f"[{_UNSEEN}]")
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_IS_UNSEEN, _IS_SPACE = (
    np.isin(np.arange(1 << 16), list(map(ord, characters))) for characters in (_UNSEEN, _SPACES)
)
_BLANK_LINES = rb"\n(?:(?:[ \t\f\v\r]|\xc2\xa0)*\n)+"
# Where a long paragraph is cut, best first: after a stop that follows no title or initial, after
# any stop, at a line end, and at a space.
_CUTS = (r"[^\W\d_A-Z]{3}[.!?][\"'”’»)]*\s|[。！？]", r"[.!?;:]\s", r"\n", r"\s")

STRETCH_BYTES = 1 << 18


class Paragraph(NamedTuple):
    start: int  # in bytes from the start of the document
    masked: str

    @property
    def text(self) -> str:
        """As the tagger reads it. Pipelines know the straight apostrophe best: 's is be."""
        return " ".join(_ANY_UNSEEN.sub("", self.masked).replace("’", "'").split())

    def spans(self, lengths: Array) -> Array:
        """The (start, end) bytes of its tokens, from how many characters each has but spaces.

        A token takes in the padding that follows it, so café covers the whole of caf&eacute;.
        """
        data = np.frombuffer(f"{self.masked} ".encode(), np.uint8)
        codes = np.frombuffer(f"{self.masked} ".encode("utf-32-le"), "<u4")
        seen = ~_IS_UNSEEN.take(codes, mode="clip")
        offsets = self.start + np.flatnonzero(data & 0xC0 != 0x80)[seen]
        letters = np.flatnonzero(~_IS_SPACE.take(codes[seen], mode="clip"))
        edges = starts_of(lengths)
        return np.column_stack((offsets[letters[edges[:-1]]], offsets[letters[edges[1:] - 1] + 1]))


def paragraphs_of(source: bytes, masked: bytes, by_line: bool = False) -> Iterator[Paragraph]:
    """Those that hold anything but white space. `by_line` makes one of each line."""
    for start, end in _extents(_layout(source, masked), by_line):
        for part in _parts(masked[start:end].decode()):
            if part.strip(_SPACES + _UNSEEN):
                yield Paragraph(start, part)
            start += len(part.encode())


def _layout(source: bytes, masked: bytes) -> bytes:
    """The source, with an empty line for a markup reader's separator of paragraphs, and without
    the line ends that lie inside a word which --clean has joined. Every offset stays as it was."""
    layout = source.replace(PARAGRAPH_SEPARATOR.encode(), b"\n\f\n")
    if masked == source:
        return layout
    data, before, after = (np.frombuffer(each, np.uint8) for each in (layout, source, masked))
    data, ends = data.copy(), np.flatnonzero(data == ord("\n"))
    data[ends[(after[ends] != before[ends]) & (after[ends] != ord(" "))]] = ord("-")
    return data.tobytes()


def _extents(layout: bytes, by_line: bool) -> Iterator[tuple[int, int]]:
    """The source's own paragraphs, since a line that --exclude has emptied ends none.

    Where lines are not wrapped at a margin, each is a paragraph too.
    """
    start, gaps = 0, (gap.span() for gap in re.finditer(_BLANK_LINES, layout))
    for end, following in chain(gaps, [(len(layout), 0)]):
        lines = layout[start:end].split(b"\n")
        if by_line or max(map(len, lines)) > _WIDEST_WRAP:
            for line in lines:
                yield start, start + len(line)
                start += len(line) + 1
        else:
            yield start, end
        start = following


def _parts(paragraph: str) -> Iterator[str]:
    start = 0
    while len(paragraph) - start > LONGEST:
        middle, limit = start + LONGEST // 2, start + LONGEST
        found = (re.compile(cut).search(paragraph, middle, limit) for cut in _CUTS)
        end = next((match.end() for match in found if match), limit)
        yield paragraph[start:end]
        start = end
    yield paragraph[start:]


def stretches_of(
    document: Document, masker: Masker, by_line: bool
) -> Iterator[tuple[Document, Texts, list[Paragraph]]]:
    """Each stretch as plain text, with its versions and its paragraphs.

    The whole is masked at once, since --clean and --exclude may look far.
    """
    document = document._replace(annotation=None)
    texts, own = masker.texts(document), []
    data, masked = texts.source, texts.masked
    start = characters = lines = 0  # before the stretch in hand
    for paragraph in paragraphs_of(data, masked, by_line):
        own.append(paragraph._replace(start=paragraph.start - start))
        end = paragraph.start + len(paragraph.masked.encode())
        if end - start >= STRETCH_BYTES and _may_cut(data, masked, end, paragraph):
            text = data[start:end].decode()
            yield _stretch(document, text, characters, lines), texts.between(start, end), own
            start, characters, own = end + 1, characters + len(text) + 1, []
            lines += text.count("\n") + 1
    rest = _stretch(document, data[start:].decode(), characters, lines) if start else document
    yield rest, texts.between(start), own


def _may_cut(data: bytes, masked: bytes, end: int, paragraph: Paragraph) -> bool:
    """The next stretch knows only of a line end before it, and of an empty line at its start."""
    after = data[end : end + 2]
    is_plain = after == b"\n\n" or (after[:1] == b"\n" and after[1:].isalnum())
    return is_plain and masked[end] == data[end] and has_letter_or_digit(paragraph.masked)


def _stretch(document: Document, text: str, characters: int, lines: int) -> Document:
    """The part of a document that has this text, after so many characters and lines."""
    return document._replace(
        text=text,
        first_line=document.first_line + lines,
        line_marks=document.marks_between(characters, characters + len(text)),
        continues=document.continues or characters > 0,
    )
