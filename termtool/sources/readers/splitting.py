r"""--split pattern:REGEX, which makes documents of the turns, messages or articles of one text.

An interview        With ^(?P<speaker>\w+): this gives  talk.txt#0  "An interview"
Ann: Who knocks?                                        talk.txt#1  "Who knocks?"  speaker=Ann
Tom: Only me.                                           talk.txt#2  "Only me."     speaker=Tom
"""

import re
from typing import NamedTuple

import numpy as np

from termtool.base.characters import PARAGRAPH_SEPARATOR
from termtool.base.errors import UsageError, plural, quoted
from termtool.sources.fields import field_name
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.skips import Skips
from termtool.tokens.cleaning import cleaned
from termtool.tokens.counting import token_count
from termtool.tokens.regexes import matches

_NO_MATCH = (
    "--split's pattern matches nowhere, so each stays one document with none of its fields; "
    "check the letter case and the spaces, and note that ^ and $ match at each line"
)
_ANNOTATED = "--split's pattern does not apply to annotated files, so their documents stay whole"
_OPENING = "the text before the first match of --split is kept without its fields, as FILE#0"
_BETWEEN_BLOCKS = re.compile(rf"{PARAGRAPH_SEPARATOR}\s*")


class _Heading(NamedTuple):
    """A match, which starts a document."""

    start: int
    end: int
    fields: dict[str, str]


def split_at_matches(
    documents: list[Document], options: SourceOptions, skips: Skips
) -> list[Document]:
    if not (pattern := options.split_pattern):
        return documents
    return [part for whole in documents for part in _parts(whole, pattern, options, skips)]


def _parts(whole: Document, pattern: str, options: SourceOptions, skips: Skips) -> list[Document]:
    """What stands before the first match keeps the id of the whole."""
    skips.meet("--split")
    text = whole.text
    book = _book_of(text) if "gutenberg" in options.clean else text
    headings = [] if whole.annotation else _headings(whole, pattern, book)
    if not headings:
        skips.caution(whole.name, _ANNOTATED if whole.annotation else _NO_MATCH)
        return [whole]
    skips.took("--split", "\n".join(text[start:end] for start, end, _ in headings))
    parts, line, done = [], whole.first_line, 0
    opening = text[: headings[0].start]
    if count := token_count(opening, skips.tokenizer):
        if left := token_count(book[: len(opening)], skips.tokenizer):
            skips.note(whole.name, _OPENING, plural(left, "token"))
            parts.append(_part(whole, 0, len(opening), line))
        else:
            skips.taken["--clean gutenberg"] += count
    ends = [*(heading.start for heading in headings[1:]), len(text)]
    for number, ((_, start, fields), end) in enumerate(zip(headings, ends, strict=True), 1):
        line, done = line + text.count("\n", done, start), start
        part = _part(whole, start, end, line)
        fields = {**(whole.fields or {}), **fields}
        parts.append(part._replace(name=f"{whole.name}#{number}", fields=fields))
    return parts


def _headings(whole: Document, pattern: str, book: str) -> list[_Heading]:
    """Matches in a licence that is to go start nothing, or its pieces would not be known for it."""
    text, headings = whole.text, []
    lined = _BETWEEN_BLOCKS.sub(_as_line_ends, text)
    for match in matches(pattern, lined, whole.name):
        start, end = match.span()
        around = text[start - 1 : end + 1]
        if start == end and len(around) == 2 and around.isascii() and around.isalnum():
            raise UsageError(
                f"{quoted('--split', f'pattern:{pattern}')} matches an empty string inside a word "
                f"of {whole.name}; make it match some text, or start it with ^"
            )
        if start < len(text) and book.startswith(text[start : end + 1], start):
            groups = match.groupdict("").items()
            headings.append(_Heading(start, end, {field_name(k): v for k, v in groups}))
    return sorted(headings, key=lambda heading: heading[:2])  # (?r) searches backwards


def _as_line_ends(gap: re.Match[str]) -> str:
    """A block of markup starts and ends a line, for ^ and $, however its file is laid out."""
    return "\n" * len(gap[0])


def _book_of(text: str) -> str:
    """The text with a space for each character of its licence. Cleaning leaves one for a byte."""
    if (book := cleaned(text, ["gutenberg"])) == text:
        return text
    data, kept = (np.frombuffer(each.encode(errors="replace"), np.uint8) for each in (text, book))
    return bytes(kept[(data == kept) | (data & 0xC0 != 0x80)].data).decode()


def _part(whole: Document, start: int, end: int, line: int) -> Document:
    """A stretch of the text, which starts on this line of it, with the marks that hold for it."""
    marks = whole.marks_between(start, end)
    return whole._replace(text=whole.text[start:end], first_line=line, line_marks=marks)
