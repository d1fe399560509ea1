"""The terms of a vocabulary that fit a wildcard or a regular expression."""

import re
import time
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError
from termtool.base.limits import REGEX_SECONDS
from termtool.patterns.matching.slots import united
from termtool.store.labels import Labels, pack, stored
from termtool.tokens.regexes import compiled

REGEX_SIGNS = r"[][(){}.*+|?\\]"  # as in CQP, a value with none of these is literal
_NEWLINE = 10
# With none of these, a regular expression can neither match a line end nor look past one.
_MAY_LEAVE_LINE = re.compile(r"\[\^|\[:|\(\?(?!:)|\(\*|\\(?![wdb])\w|[\x00-\x1f]|\{[^\d,]")
_TIMED_TOGETHER = 16  # terms: to read the clock costs more than to match one


class TermList:
    """Labels, with what makes it quick to try one wildcard after another on them."""

    def __init__(self, labels: Labels) -> None:
        self.labels = labels

    @classmethod
    def of(cls, texts: Iterable[str]) -> "TermList":
        return cls(Labels(pack(texts)))

    @cached_property
    def folded(self) -> "TermList":
        """The same terms, with their letter case taken off."""
        return TermList.of(term.casefold() for term in self.labels)

    @cached_property
    def _bytes(self) -> tuple[Array, Array, Array]:
        """Where each term starts and ends in the packed labels, and its last byte."""
        data = self.labels.packed
        newlines = np.flatnonzero(data == _NEWLINE)
        ends = np.append(newlines, len(data))[: len(self.labels)]
        return np.append(0, newlines + 1), ends, data[ends - 1]

    @cached_property
    def _values(self) -> tuple["TermList", Array]:
        """The single values of the terms that hold several, and the term of each."""
        sets = {n for sign in ("|", ";", ",") for n in self.fitting(["", sign, ""]).tolist()}
        pairs = [(value, n) for n in sorted(sets) for value in _single_values(self.labels[n])]
        return TermList.of(value for value, _ in pairs), np.array([n for _, n in pairs], np.int64)

    def holding(self, fitting: "Fitting") -> Array:
        """The numbers of the terms that fit as a whole, or by one of their several values."""
        values, owners = self._values
        return united([fitting(self), owners[fitting(values)]]) if len(owners) else fitting(self)

    def fitting(self, pieces: list[str]) -> Array:
        """The numbers of the terms that fit "*".join(pieces), where a star is any characters.

        The terms' bytes are compared in numpy, without decoding them. Each term that is still in
        the running has an unread part, from `starts` up to `ends`. The first and the last piece are
        cut off its two ends, and each piece between them is found as early as it can be: for
        un*a*le, "unbearable" goes to "bearab" and then to "rab". So nothing is ever tried twice.
        """
        labels, is_whole = self.labels, len(pieces) == 1
        if labels.ordered and is_whole:
            number = labels.find(pieces[0])
            return np.array([] if number is None else [number], np.int64)
        first, *middle, last = map(stored, ["", *pieces] if is_whole else pieces)
        if labels.ordered and first:
            found = labels.with_prefix(pieces[0])
            numbers = np.arange(found.start, found.stop)
            if not last and not middle:
                return numbers
        else:
            numbers = np.flatnonzero(self._bytes[2] == last[-1]) if last else np.arange(len(labels))
        data, (starts, ends, _) = labels.packed, self._bytes
        spare = ends[numbers] - starts[numbers] - len(first) - len(last)
        numbers = numbers[spare == 0 if is_whole else spare >= 0]
        for offset, byte in enumerate(first):
            numbers = numbers[data[starts[numbers] + offset] == byte]
        for offset, byte in enumerate(reversed(last), 1):
            numbers = numbers[data[ends[numbers] - offset] == byte]
        starts, ends = starts[numbers] + len(first), ends[numbers] - len(last)
        for piece in filter(None, middle):
            if not len(numbers):
                break
            offsets = np.append(_offsets_of(piece, data), len(data))
            starts = offsets[np.searchsorted(offsets, starts)] + len(piece)
            fits = starts <= ends
            numbers, starts, ends = numbers[fits], starts[fits], ends[fits]
        return np.asarray(numbers)


Fitting = Callable[[TermList], Array]  # the numbers of the terms that fit something


def _single_values(term: str) -> list[str]:
    """NN;VV is NN and VV. Case=Acc,Nom is itself, Case=Acc and Case=Nom."""
    values = [value for value in re.split("[|;]", term) if value]
    features = [value.partition("=") for value in values if "," in value.partition("=")[2]]
    return values + [f"{name}={one}" for name, _, several in features for one in several.split(",")]


def _offsets_of(piece: bytes, data: Array) -> Array:
    found = np.flatnonzero(data[: max(len(data) - len(piece) + 1, 0)] == piece[0])
    for offset, byte in enumerate(piece[1:], 1):
        found = found[data[found + offset] == byte]
    return found


def fitting_regex(terms: Labels, regex: str, any_case: bool) -> Array:
    """The numbers of the terms that the regular expression matches from end to end."""
    compiled(regex)  # so that an error shows the expression as it was typed
    flags, text = "(?i)" if any_case else "", terms.packed.tobytes().decode()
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


def initials_of(regex: str, any_case: bool) -> str | None:
    """The ASCII letters and digits with which a match can start, or None if that is unsure."""
    # A look ahead needs more than one character. And É may be stored as E and an accent, so what
    # fits a letter outside ASCII must fit the plain letter too.
    if re.search(r"\(\?(?!:)|\$|\[\^|\\(?!p\{L[lu]?\}|[wd])\w|[^\x00-\x7f]", regex):
        return None
    fits = compiled(f"(?i){regex}" if any_case else regex).fullmatch
    return "".join(c for c in map(chr, range(128)) if c.isalnum() and fits(c, partial=True))
