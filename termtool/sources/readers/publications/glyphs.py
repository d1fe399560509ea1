"""The text of a PDF's page, mended by where its glyphs stand.

PDFium gives     the page shows     since
treaty12         treaty¹²           the digits are small and raised
f¨ur             für                TeX draws an accent as a glyph of its own
اال              الا                the letters of one glyph are turned round with their line
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from ctypes import c_double
from itertools import groupby
from math import hypot
from typing import Any, NamedTuple

from termtool.sources.readers.markup.elements import SUPERSCRIPTS

_NUMBER = re.compile(r"[0-9]+(?:[,–-][0-9]+)*")
_SMALL, _LEAST_RISE, _MOST_RISE = 0.85, 0.2, 0.7  # of a note's mark, in the size of its neighbour
_WORD_GAP = 0.2  # letters that are nearer than this, in their size, are of one word
_COMBINING = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{''.join(_COMBINING)}]")
_DOTTED = str.maketrans("ıȷ", "ij")  # an accent takes the place of the dot
_ARABIC_WORD = re.compile("[\u0621-\u064a\u0671-\u06d3]{2,}")
_LAM_ALEF_REVERSED = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_Edit = tuple[int, str]  # an offset in the text, and what replaces the character there


class _Place(NamedTuple):
    """Where a glyph starts, along its line and above it, whichever way the line is turned."""

    along: float
    up: float
    size: float


class _Page:
    def __init__(self, page: Any) -> None:
        from pypdfium2 import raw

        self._page, self._raw = page, raw
        self.text: str = page.get_text_range()
        # PDFium counts a character past U+FFFF as two.
        self._wide = [each.start() for each in re.finditer("[\U00010000-\U0010ffff]", self.text)]

    def _glyph(self, offset: int) -> int:
        offset += bisect_left(self._wide, offset)
        return int(self._raw.FPDFText_GetCharIndexFromTextIndex(self._page.raw, offset))

    def box(self, offset: int) -> tuple[float, ...]:
        """Left, right, bottom and top."""
        edges = [c_double() for _ in range(4)]
        self._raw.FPDFText_GetCharBox(self._page.raw, self._glyph(offset), *edges)
        return tuple(edge.value for edge in edges)

    def place(self, offset: int) -> _Place:
        raw, page, glyph = self._raw, self._page.raw, self._glyph(offset)
        x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
        raw.FPDFText_GetCharOrigin(page, glyph, x, y)
        raw.FPDFText_GetMatrix(page, glyph, matrix)
        length = hypot(matrix.a, matrix.b) or 1
        cos, sin = matrix.a / length, matrix.b / length
        size = raw.FPDFText_GetFontSize(page, glyph) * (matrix.d * cos - matrix.c * sin)
        return _Place(x.value * cos + y.value * sin, y.value * cos - x.value * sin, size)

    def beside(self, offset: int, step: int) -> int | None:
        """The next character this way, past the space or line end that PDFium may have put in."""
        offsets = (offset + step * n for n in (1, 2, 3))
        return next((n for n in offsets if n >= 0 and self.text[n : n + 1].strip()), None)


def as_read(text_page: Any) -> str:
    page = _Page(text_page)
    characters = list(page.text)
    for offset, new in (*_note_marks(page), *_accents(page), *_arabic_ligatures(page)):
        characters[offset] = new
    return "".join(characters)


def _note_marks(page: _Page) -> Iterator[_Edit]:
    """Raised digits become superscripts: after a word, after a year, or at the head of a note."""
    for number in _NUMBER.finditer(page.text):
        start, last = number.start(), number.end() - 1
        mark = page.place(last)
        others = page.beside(start, -1), start if start < last else None, page.beside(last, 1)
        for line in (page.place(other) for other in others if other is not None):
            if _is_raised(mark, line):
                for offset in range(start, last + 1):
                    if _is_raised(page.place(offset), line):
                        yield offset, page.text[offset].translate(SUPERSCRIPTS)
                break


def _is_raised(glyph: _Place, line: _Place) -> bool:
    is_above = _LEAST_RISE * line.size < glyph.up - line.up < _MOST_RISE * line.size
    return is_above and glyph.size < _SMALL * line.size


def _accents(page: _Page) -> Iterator[_Edit]:
    """An accent belongs to the letter over which its middle lies. That of "don´t" has none."""
    text = page.text
    for accent in _ACCENT.finditer(text):
        at = accent.start()
        left, right, bottom, _ = page.box(at)
        for letter in page.beside(at, 1), page.beside(at, -1):
            if letter is None or not text[letter].isalpha() or text[letter] in _COMBINING:
                continue
            start, end, base, _ = page.box(letter)
            size = page.place(letter).size
            if not (start - size / 20 < (left + right) / 2 < end + size / 20):
                continue
            if abs(bottom - base) > size:  # it is on another line
                continue
            first, last = sorted((at, letter))
            before = page.beside(first, -1)
            if before is not None and 0 < start - page.box(before)[1] < _WORD_GAP * size:
                first = before + 1
            yield from ((offset, "") for offset in range(first, last + 1))
            spelt = text[letter].translate(_DOTTED) + _COMBINING[accent[0]]
            yield letter, unicodedata.normalize("NFC", spelt)
            break


def _arabic_ligatures(page: _Page) -> Iterator[_Edit]:
    """Letters with one box are one glyph. Lam and alef always join, and show if they are turned."""
    text = page.text
    glyphs = [
        offsets
        for word in _ARABIC_WORD.finditer(text)
        for _, group in groupby(range(*word.span()), page.box)
        if len(offsets := list(group)) > 1
    ]
    if any(_LAM_ALEF_REVERSED.fullmatch(text, each[0], each[-1] + 1) for each in glyphs):
        for offsets in glyphs:
            yield from zip(offsets, (text[offset] for offset in reversed(offsets)), strict=True)
