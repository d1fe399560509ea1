"""Conditions on metadata, such as folder=comedies or year<1900."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from termtool.arrays import Array
from termtool.errors import UsageError, listing, warn
from termtool.sources.numbers import decimal_mark, number, readings
from termtool.sources.tables import field_name
from termtool.tokens.rule import normalize

_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ISO_DATE = re.compile(r"(\d{4})-(?:0[1-9]|1[0-2])(?:-\d\d(?:[T ].*)?)?")


def _folded(text: str) -> str:
    return " ".join(normalize(text).casefold().split())


@dataclass(frozen=True)
class Filter:
    field: str
    relation: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Filter":
        match = re.fullmatch(r"(?s)([^=<>!]+)(==?|!=|<=|>=|<|>)(?![=<>])(.*)", text)
        if not match:
            raise UsageError(
                f"{text} is not a filter; write FIELD=VALUE, or use !=, <, <=, > or >=, "
                "in quotes for the shell: 'year<1900'"
            )
        value = re.sub(r"""^(["'])(.*)\1$""", r"\2", match[3].strip())
        return cls(field_name(match[1]), match[2].replace("==", "="), value)

    def __str__(self) -> str:
        return f"{self.field}{self.relation}{self.value}"

    def test(self, values: list[str]) -> Array:
        """Whether each of a field's values passes, and last whether a missing value does."""
        if self.relation in _ORDERS:
            return np.array([*self._ordered(values), False])
        wanted = _folded(self.value)
        pattern = wanted.replace("[", "[[]").replace("?", "[?]")
        equal = [
            fnmatchcase(_folded(value), pattern) if "*" in wanted else _folded(value) == wanted
            for value in values
        ]
        if not any(equal) and readings(self.value):  # 4.5 is 4,5 and 1900 is 1900.0
            numbers, limit = _numbers(values), self._limit()
            equal = [found == limit for found in numbers]
        passing = np.array([*equal, not wanted])
        return ~passing if self.relation == "!=" else passing

    def _limit(self) -> float:
        return number(self.value, ".")

    def _ordered(self, values: list[str]) -> list[bool]:
        """The limit decides whether values are compared as numbers, dates or words."""
        keys: Sequence[float | str | None]
        limit: float | str
        if readings(self.value):
            what, keys, limit = "numbers", _numbers(values), self._limit()
        elif _ISO_DATE.fullmatch(self.value):
            what, limit = "dates as YYYY-MM-DD", self.value.replace("T", " ")
            # Cut to the limit's precision, so that date<=1900-12 takes all of December.
            keys = [
                v.replace("T", " ")[: len(limit)] if _ISO_DATE.fullmatch(v) else None
                for v in values
            ]
        elif not self.value or self.value[0].isdigit() or re.search(r"\b\d{4}$", self.value):
            raise UsageError(f"{self} needs a number, a word, or a date as YYYY-MM-DD")
        else:
            what, limit = "words", _folded(self.value)
            keys = [None if readings(value) else _folded(value) for value in values]
        if others := [value for value, key in zip(values, keys, strict=True) if key is None]:
            if len(others) == len(values):
                raise UsageError(
                    f"{self} compares {what}, but {self.field} holds {listing(others, 3)}; "
                    "write both as numbers, as words, or as YYYY-MM-DD"
                )
            warn(f"{self} compares {what}, so it leaves out {listing(others)}")
        return [key is not None and _ORDERS[self.relation](key, limit) for key in keys]


def _numbers(values: list[str]) -> list[float | None]:
    """Each value as a number. An ISO date counts as its year, so that date<1900 works."""
    mark = decimal_mark(values)

    def read(value: str) -> float | None:
        try:
            return number(date[1] if (date := _ISO_DATE.fullmatch(value)) else value, mark)
        except ValueError:
            return None

    return list(map(read, values))
