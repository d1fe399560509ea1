"""A long document in stretches, so that the tags of a whole book are never in memory at once."""

from collections.abc import Iterator

import numpy as np

from termtool.indexing.masking import Masker, Texts
from termtool.indexing.tagging.paragraphs import Paragraph, paragraphs_of
from termtool.sources.readers.document import Document, has_letter_or_digit

STRETCH_BYTES = 1 << 18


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
    marks = np.asarray(document.line_marks, np.int64).reshape(-1, 2)
    first, end = np.searchsorted(marks[:, 0], (characters, characters + len(text)), "right")
    return document._replace(
        text=text,
        first_line=document.first_line + lines,
        line_marks=np.maximum(marks[max(first - 1, 0) : end] - (characters, 0), 0),
        continues=document.continues or characters > 0,
    )
