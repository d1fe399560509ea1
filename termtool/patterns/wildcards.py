"""The terms of a vocabulary that fit a wildcard or a regular expression."""

import re
import time

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError
from termtool.base.limits import REGEX_SECONDS
from termtool.store.labels import Labels, stored
from termtool.tokens.regexes import compiled

_NEWLINE = 10
# With none of these, a regular expression can neither match a line end nor look past one.
_MAY_LEAVE_LINE = re.compile(r"\[\^|\[:|\(\?(?!:)|\(\*|\\(?![wdb])\w|[\x00-\x1f]|\{[^\d,]")
_TIMED_TOGETHER = 16  # terms: to read the clock costs more than to match one


def fitting_wildcard(terms: Labels, pieces: list[str]) -> Array:
    """The numbers of the terms that fit "*".join(pieces), which has at least one star.

    The terms' bytes are compared in numpy, without decoding them. Each term that is still in the
    running has an unread part, from `starts` up to `ends`. The first and the last piece are cut
    off its two ends, and each piece between them is found as early as it can be: for un*a*le,
    "unbearable" goes to "bearab" and then to "rab". So nothing is ever tried twice.
    """
    data = terms.packed
    first, *middle, last = map(stored, pieces)
    newlines = np.flatnonzero(data == _NEWLINE)
    starts, ends = np.append(0, newlines + 1), np.append(newlines, len(data))
    numbers = np.flatnonzero(ends - starts >= max(len(first) + len(last), 1))
    for offset, byte in enumerate(first):
        numbers = numbers[data[starts[numbers] + offset] == byte]
    for offset, byte in enumerate(reversed(last), 1):
        numbers = numbers[data[ends[numbers] - offset] == byte]
    starts, ends = starts[numbers] + len(first), ends[numbers] - len(last)
    for piece in filter(None, middle):
        if not len(numbers):
            break
        found = np.append(_offsets_of(piece, data), len(data))
        starts = found[np.searchsorted(found, starts)] + len(piece)
        fits = starts <= ends
        numbers, starts, ends = numbers[fits], starts[fits], ends[fits]
    return numbers


def _offsets_of(piece: bytes, data: Array) -> Array:
    found = np.flatnonzero(data[: max(len(data) - len(piece) + 1, 0)] == piece[0])
    for offset, byte in enumerate(piece[1:], 1):
        found = found[data[found + offset] == byte]
    return found


def fitting_regex(terms: Labels, regex: str, any_case: bool) -> Array:
    """The numbers of the terms that the regular expression matches from end to end."""
    compiled(regex)  # so that an error shows the expression as it was typed
    flags, text = "(?i)" * any_case, terms.packed.tobytes().decode()
    seconds = REGEX_SECONDS * (1 + len(terms) / 100_000)
    try:
        if _MAY_LEAVE_LINE.search(regex) or "\\" in text:  # a backslash is stored escaped
            return _term_by_term(terms, f"{flags}{regex}", seconds)
        # The terms are stored one to a line, and one search of them all is far quicker.
        matches = compiled(f"{flags}^(?:{regex})$").finditer(text, timeout=seconds)
        starts = [match.start() for match in matches if match[0]]
    except (TimeoutError, MemoryError):
        raise UsageError(
            f"the regular expression {regex} timed out; "
            "simplify it, above all any repeat inside a repeat"
        ) from None
    characters = np.frombuffer(text.encode("utf-32-le"), "<u4")
    return np.searchsorted(np.flatnonzero(characters == _NEWLINE), starts)


def _term_by_term(terms: Labels, regex: str, seconds: float) -> Array:
    fits, numbers, deadline = compiled(regex).fullmatch, [], time.process_time() + seconds
    for number, term in enumerate(terms):
        if number % _TIMED_TOGETHER == 0 and time.process_time() > deadline:
            raise TimeoutError
        if fits(term, timeout=seconds / _TIMED_TOGETHER):
            numbers.append(number)
    return np.array(numbers, np.int64)
