"""Conditions on metadata, such as folder=comedies or year<1900."""

import operator
import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError, listing, quoted
from termtool.base.messages import warn
from termtool.index.lookup import files_named, without_extension
from termtool.index.metadata.values import (
    ISO_DATE,
    OTHER_DATE,
    date_remedy,
    folded,
    numbers,
    value_key,
)
from termtool.sources.fields import field_name
from termtool.sources.numbers import numeral, readings

_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NEAR = 0.7  # how alike two values must be, by difflib's ratio, for one to be a slip
_MOST_COMPARED = 20_000  # values


@dataclass(frozen=True)
class Filter:
    field: str
    relation: str
    value: str
    # One that a stage file has recorded selects what it did then, and is never refused.
    is_recorded: bool = False

    @classmethod
    def parse(cls, text: str, is_recorded: bool = False) -> "Filter":
        if not isinstance(text, str):
            raise UsageError(
                f'{text!r} is not a filter; give each as a string: where("a=1", "b=2")'
            )
        match = re.fullmatch(r"(?s)([^=<>!]+)(==?|!=|<=|>=|<|>)(?![=<>])(.*)", text)
        if not match:
            raise UsageError(
                f"{text} is not a filter; write FIELD=VALUE, or use !=, <, <=, > or >=, "
                f"in quotes for the shell: {quoted('year<1900')}"
            )
        value = re.sub(r"""^(["'])(.*)\1$""", r"\2", match[3].strip())
        return cls(field_name(match[1]), match[2].replace("==", "="), value, is_recorded)

    def __str__(self) -> str:
        return f"{self.field}{self.relation}{self.value}"

    def test(self, values: list[str], are_ids: bool = False) -> Array:
        """Whether each of a field's values passes, and last whether a missing value does.

        A value of several lines is a list, and passes if any of its lines does.
        """
        items, owners = _with_lines(values, whole=self.relation not in _ORDERS)
        passing = np.zeros(len(values) + 1, bool)
        if self.relation in _ORDERS:
            passing[owners[self._ordered(items)]] = True
        else:
            for each in self._alternatives(items):
                passing[owners[each._matching(items, are_ids)]] = True
                passing[-1] |= not each.value
        if self.relation == "!=":
            return ~passing
        if not passing.any():
            known = listing(sorted({item for item in items if "\n" not in item})) or "all empty"
            warn(f"no document has {self}; the values of {self.field} are {known}")
        return passing

    def leaves_out_by_name(self, ids: list[str]) -> bool:
        """Whether it is like doc!=hamlet, which leaves nothing out once it has been recorded."""
        is_negated = self.relation == "!=" and not self.is_recorded
        return is_negated and not all(any(each._equal(ids)) for each in self._alternatives(ids))

    def _matching(self, values: list[str], are_ids: bool) -> list[bool]:
        """Which values are this one. If none is, it may name a file, or be a slip."""
        if are_ids and self.value in values:  # ids that differ only in case are different documents
            return [value == self.value for value in values]
        equal = self._equal(values)
        if are_ids and not any(equal) and (self.relation == "=" or not self.is_recorded):
            equal = self._naming_files(values)
        if not any(equal) and "*" not in self.value:
            names = [posixpath.basename(without_extension(v)) for v in values] if are_ids else []
            if near := _near(self.value, [*values, *names]):
                self._refuse(
                    f"no document has {self.field}={self.value}; did you mean {near}? "
                    f"If not, write {quoted(f'{self}*')}"
                )
        return equal

    def _refuse(self, message: str) -> None:
        if not self.is_recorded:
            raise DataError(message)

    def _alternatives(self, values: list[str]) -> list["Filter"]:
        """topic=apple|google has two, unless some document's topic is apple|google."""
        if "|" not in self.value or any(self._equal(values)):
            return [self]
        return [replace(self, value=value.strip()) for value in self.value.split("|")]

    def _naming_files(self, ids: list[str]) -> list[bool]:
        """doc=hamlet is plays/hamlet.txt and all its parts, if no other file is called so."""
        (files,) = files_named(ids, [self.value])
        if len(files) > 1:
            self._refuse(f"{self.value} could be {listing(sorted(files))}; give a whole id")
        named = {number for own in files.values() for number in own if len(files) == 1}
        return [number in named for number in range(len(ids))]

    def list_file(self, values: list[str]) -> str | None:
        """The FILE of FIELD=@FILE, unless some document has that value, as in user=@anna."""
        is_list = self.value[:1] == "@" and self.relation not in _ORDERS
        return self.value[1:] if is_list and not any(self._equal(values)) else None

    def likelier_field(self, choices: Mapping[str, list[str]]) -> str:
        """The first of these fields that holds the filter's value, or else the very first."""
        holding = (name for name, values in choices.items() if any(self._equal(values)))
        return next(holding, next(iter(choices)))

    def _equal(self, values: list[str]) -> list[bool]:
        if "*" in self.value:
            pattern = folded(self.value).replace("[", "[[]").replace("?", "[?]")
            return [fnmatchcase(folded(value), pattern) for value in values]
        wanted, keys = value_key(self.value), list(map(value_key, values))
        if ISO_DATE.fullmatch(wanted) or re.fullmatch(r"\d{4}", wanted):
            keys = [_date_cut_to(key, wanted) or key for key in keys]
            if others := list(filter(OTHER_DATE.fullmatch, values)):
                self._refuse(
                    f"{self} knows dates only as YYYY-MM-DD, so it cannot match "
                    f"{listing(others)}{date_remedy(others)}"
                )
        if wanted in keys or not readings(self.value):
            return [key == wanted for key in keys]
        limit = self._number()  # no value is spelled so, but 4.5 is also 4,5 and 4.50
        return [found == limit for found in numbers(values)]

    def _number(self) -> Decimal:
        return Decimal(numeral(self.value, "."))

    def _ordered(self, values: list[str]) -> list[bool]:
        """The limit decides whether values are compared as numbers, dates or words."""
        keys: Sequence[Decimal | str | None]
        limit: Decimal | str
        if readings(self.value):
            what, keys, limit = "numbers", numbers(values), self._number()
        elif ISO_DATE.fullmatch(self.value):
            what, limit = "dates as YYYY-MM-DD", value_key(self.value)
            keys = [_date_cut_to(value_key(value), limit) for value in values]
        elif not self.value or self.value[0].isdigit() or re.search(r"\b\d{4}$", self.value):
            raise UsageError(f"{self} needs a number, a word, or a date as YYYY-MM-DD")
        else:
            what, limit = "words", folded(self.value)
            keys = [None if readings(value) else folded(value) for value in values]
        if others := [value for value, key in zip(values, keys, strict=True) if key is None]:
            remedy = date_remedy(others)
            if len(others) == len(values):
                raise UsageError(
                    f"{self} compares {what}, but {self.field} holds {listing(others, 3)}; "
                    f"write both as numbers, as words, or as YYYY-MM-DD{remedy}"
                )
            if what != "words" and (dates := list(filter(OTHER_DATE.fullmatch, others))):
                self._refuse(f"{self} cannot compare the dates {listing(dates)}{remedy}")
            warn(f"{self} compares {what}, so it leaves out {listing(others)}")
        return [key is not None and _ORDERS[self.relation](key, limit) for key in keys]


def _near(typed: str, values: list[str]) -> str | None:
    """The value of which this looks like a misspelling, as comedys does of comedies.

    Other digits make another value, and so does a prefix, as in unpaid and paid.
    """
    from difflib import get_close_matches

    wanted = folded(typed)
    digits, spellings = re.findall(r"\d+", wanted), {}
    for value in values[:_MOST_COMPARED] + values[-_MOST_COMPARED:]:
        key = folded(value)
        has_prefix = key[2:].endswith(wanted) or wanted[2:].endswith(key)
        if not has_prefix and re.findall(r"\d+", key) == digits:
            spellings[key] = value
    close = get_close_matches(wanted, spellings, 1, _NEAR)
    return spellings[close[0]] if close else None


def _date_cut_to(value: str, limit: str) -> str | None:
    """A date at the limit's precision, so that date<=1900-12 takes all of December."""
    return value[: len(limit)] if ISO_DATE.fullmatch(value) else None


def _with_lines(values: list[str], whole: bool) -> tuple[list[str], Array]:
    """The lines of the values, each with its value's number. `whole` adds the values uncut.

    ["a", "b\\nc"] gives ["a", "b", "c"] and [0, 1, 1].
    """
    items, owners = [], []
    for number, value in enumerate(values):
        lines = [value]
        if "\n" in value:
            lines = [*filter(None, map(str.strip, value.split("\n"))), *(lines if whole else [])]
        items += lines
        owners += [number] * len(lines)
    return items, np.array(owners, np.int64)
