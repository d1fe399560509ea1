"""Corpus text, made fit to stand on a page."""

import re
import unicodedata

# Control characters, and the marks that would reorder the text around them.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def cells(text: str) -> int:
    """The width in Latin letters."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def shortened(text: str, most: int) -> str:
    """Without its middle, since ids tend to differ at one end or the other."""
    head = most // 3
    return visible(text if len(text) <= most else f"{text[:head]}…{text[head + 1 - most :]}")
