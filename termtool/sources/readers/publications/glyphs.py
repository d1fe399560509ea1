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
_RIGHT_TO_LEFT_WORD = re.compile("[\u05d0-\u05ea\u0621-\u064a\u0671-\u06d3]{2,}")  # Hebrew, Arabic
_LAM_ALEF = {f"\u0644{alef}" for alef in "\u0622\u0623\u0625\u0627"}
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
        offsets = (offset + step * n for n in range(1, 5))
        return next((n for n in offsets if n >= 0 and self.text[n : n + 1].strip()), None)


def as_read(text_page: Any) -> str:
    page = _Page(text_page)
    characters = list(page.text)
    for offset, new in (*_note_marks(page), *_accents(page), *_right_to_left(page)):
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


def _right_to_left(page: _Page) -> Iterator[_Edit]:
    """Put each word's glyphs in the order in which they stand, and then each glyph's letters.

    PDFium turns most words round, and with them the letters of a ligature, unless the font gives
    that as one character. Lam and alef, which always join, show which the page's font does.
    """
    words = []
    for word in _RIGHT_TO_LEFT_WORD.finditer(page.text):
        places = {n: page.place(n) for n in range(*word.span())}
        if all(place.size > 0 for place in places.values()):  # OCR writes such text mirrored
            positions = {n: (place.along, page.box(n)[0]) for n, place in places.items()}
            groups = groupby(positions, positions.__getitem__)
            glyphs = [(at, "".join(page.text[n] for n in offsets)) for at, offsets in groups]
            words.append((word.start(), glyphs, glyphs[0][0] >= glyphs[-1][0]))
    in_order = any(
        letters in _LAM_ALEF for _, glyphs, turned in words if turned for _, letters in glyphs[1:]
    )
    for start, glyphs, turned in words:
        spelt = ""
        for _, letters in sorted(glyphs, key=lambda glyph: glyph[0], reverse=True):
            is_backwards = turned and not in_order and letters not in _LAM_ALEF
            spelt += letters[::-1] if is_backwards or letters[::-1] in _LAM_ALEF else letters
        yield from enumerate(spelt, start)
