"""Characters that need care wherever users' text is shown."""

import re
import unicodedata

PARAGRAPH_SEPARATOR = "\u2029"  # ends a paragraph of a marked-up file without adding a line
# For a regular expression's [...]: control characters, and the marks that reorder a line.
CONTROLS = "\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"


def inert(text: str) -> str:
    """The text with its control characters written out, so that it cannot drive a terminal.

    Tabs and newlines stay.
    """
    if text.isprintable():
        return text
    text = text.replace(PARAGRAPH_SEPARATOR, " ")
    return re.sub(f"[{CONTROLS}](?<![\t\n])", lambda match: ascii(match[0])[1:-1], text)


def cell_width(text: str) -> int:
    """How many cells of a terminal the text takes: none for an accent, and two for 字."""
    return len(text) if text.isascii() else sum(map(_cells, text))


def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def is_number(term: str) -> bool:
    """Whether a term is a number or a piece of one, as 1863, 039 and 5th are."""
    return term[:1].isdigit() or not any(map(str.isalpha, term))
