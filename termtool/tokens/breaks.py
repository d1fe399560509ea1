"""Where lines, sentences and paragraphs begin, as flags on the first token of each."""

import numpy as np

from termtool.base.arrays import Array
from termtool.base.characters import PARAGRAPH_SEPARATOR

LINE, SENTENCE, PARAGRAPH, DOCUMENT = 1, 2, 4, 8
FLAGS = {"document": DOCUMENT, "paragraph": PARAGRAPH, "line": LINE, "sentence": SENTENCE}

_WIDE_STOPS = "…。！？．।॥؟۔։።"
_FIRST_WIDE_BYTE = min(_WIDE_STOPS).encode()[0]
_MAY_STOP = np.zeros(256, bool)  # by a character's first byte
_MAY_STOP[[mark.encode()[0] for mark in f"\n.!?{_WIDE_STOPS}"]] = True
_GOES_ON = np.array([bytes([byte]).isalnum() or byte in b",;" for byte in range(256)])
_WINDOW = 1 << 18


def _candidates(data: Array) -> Array:
    """The offsets of the bytes that may start a line end or a stop."""
    is_mark = data >= _FIRST_WIDE_BYTE
    for byte in b"\n.!?":
        is_mark |= data == byte
    marks = np.flatnonzero(is_mark)
    return marks[_MAY_STOP.take(data.take(marks))]


def _is_lower_case(text: bytes, starts: Array) -> Array:
    """Which of these offsets have a lower-case letter."""
    letters = (text[start : start + 4].decode(errors="ignore")[:1] for start in starts.tolist())
    return np.fromiter(map(str.islower, letters), bool, len(starts))


def find_breaks(text: bytes, masked: bytes, starts: Array) -> tuple[Array, Array]:
    """The flags of the tokens at byte offsets `starts`, and the offsets of the newlines.

    `masked` is the text with its excluded parts blanked: their full stops end no sentence.
    """
    from termtool.tokens.abbreviations import abbreviates, code_of  # look-ups need only the flags

    data = np.frombuffer(text, np.uint8)
    windows = range(0, len(text), _WINDOW)
    marks = np.concatenate([n + _candidates(data[n : n + _WINDOW]) for n in windows])
    marks = marks.astype(starts.dtype)
    first, second, third = (data.take(marks + n, mode="clip").astype(np.int32) for n in range(3))
    codes = first | second << 8 | np.where(first >= 0xE0, third << 16, 0)
    following = np.searchsorted(starts, marks, "right")  # the token after each mark
    flags = np.zeros(len(starts) + 1, np.uint8)

    # The dot of 3.14, example.org or "Proc.," ends nothing.
    stops = (first == ord("!")) | (first == ord("?")) | (first == ord(".")) & ~_GOES_ON[second]
    stops |= np.isin(codes, [code_of(mark) for mark in _WIDE_STOPS])
    shown = np.frombuffer(masked, np.uint8)
    stops &= shown[marks] == first
    dots = np.flatnonzero(stops & (first == ord(".")))
    stops[dots] = ~abbreviates(shown, marks[dots], starts, following[dots])
    cries = np.flatnonzero(stops & (first < 128) & (first != ord(".")) & (following < len(starts)))
    stops[cries] = ~_is_lower_case(masked, starts[following[cries]])  # A horse! a horse!
    flags[following[stops]] = SENTENCE

    newlines, after = marks[first == 10], following[first == 10]
    flags[after] |= LINE
    tokenless = np.flatnonzero(after[1:] == after[:-1])
    blank = newlines[tokenless + 1] - newlines[tokenless] == 1
    for place in np.flatnonzero(~blank).tolist():
        start, end = newlines[tokenless[place] : tokenless[place] + 2]
        blank[place] = text[start:end].decode().isspace()
    flags[after[tokenless[blank]]] |= PARAGRAPH | SENTENCE
    flags[following[codes == code_of(PARAGRAPH_SEPARATOR)]] |= PARAGRAPH | SENTENCE | LINE
    return flags[:-1], newlines
