"""Conditions on metadata, such as folder=comedies or year<1900."""

import operator
import re
import unicodedata
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np

from termtool.arrays import Array
from termtool.errors import UsageError, listing, warn
from termtool.text.numbers import decimal_mark, number, readings
from termtool.text.tables import field_name

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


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
        compare = _ORDERS[self.relation]
        if not readings(self.value):
            return [compare(_folded(value), _folded(self.value)) for value in values]
        numbers, limit = _numbers(values), self._limit()
        if others := [v for v, found in zip(values, numbers, strict=True) if found is None]:
            if len(others) == len(values):
                raise UsageError(
                    f"{self} compares numbers, but {self.field} holds {listing(others, 3)}; "
                    "write the limit as the values are written"
                )
            warn(f"{self} leaves out values that are not plainly numbers: {listing(others)}")
        return [found is not None and compare(found, limit) for found in numbers]


def _numbers(values: list[str]) -> list[float | None]:
    """Each value as a number. An ISO date counts as its year, so that date<1900 works."""
    mark = decimal_mark(values)

    def read(value: str) -> float | None:
        try:
            return number(re.sub(r"^(\d{4})-\d\d(-.*)?$", r"\1", value), mark)
        except ValueError:
            return None

    return list(map(read, values))
