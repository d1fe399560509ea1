"""Which of the metadata fields the page shows, and which of them tells the time."""

import re
from dataclasses import dataclass
from datetime import date
from statistics import median

import numpy as np

from termtool.base.arrays import Array
from termtool.index.index import Index
from termtool.index.metadata.groups import bin_range, field_and_bin, grouped
from termtool.index.metadata.values import ISO_DATE, folded, numbers
from termtool.sources.fields import field_name

_MOST_PARTS = 12  # a field with more values is no way to divide a corpus
_MOST_COLUMNS = 8
_LONGEST_CODE = 28  # characters with no space; a longer value is an address, a path or a hash
_LONGEST_VALUE = 120
_NEARLY = 0.75  # as many groups
_SAMPLE = 200  # values by which a field is judged
_POINTS = range(5, 41)  # that a trend should have
_YEAR_BINS = (1, 5, 10, 25, 50, 100, 250)


@dataclass(frozen=True)
class Division:
    """The selected documents in groups, as `freq --by` has them."""

    name: str  # of the field
    bin_size: str | None
    names: list[str | None]
    groups: Array  # of each selected document

    @classmethod
    def of(cls, index: Index, field: str) -> "Division":
        """`field` may end in a bin, as year:10 does."""
        name, bin_size = field_and_bin(index, field)
        return cls(field_name(name), bin_size, *grouped(index, field))

    @property
    def field(self) -> str:
        """As --by takes it."""
        return f"{self.name}:{self.bin_size}" if self.bin_size else self.name

    def label(self, group: str | None) -> str | None:
        """A bin goes by its range."""
        return group and bin_range(self.field, group)

    @property
    def title(self) -> str:
        """In words: year:10 is "year, in steps of 10", and date:month is "month of date"."""
        if not self.bin_size:
            return self.name
        if self.bin_size.isalpha():
            return f"{self.bin_size} of {self.name}"
        return f"{self.name}, in steps of {self.bin_size}"

    @property
    def parts(self) -> list[tuple[str | None, int]]:
        """Each group's name, and how many documents it has."""
        return list(zip(self.names, np.bincount(self.groups).tolist(), strict=True))

    def largest(self, count: int) -> list[tuple[str | None, int]]:
        """The parts that have the most documents."""
        sizes = np.bincount(self.groups)
        return [(self.names[n], int(sizes[n])) for n in np.argsort(-sizes, kind="stable")[:count]]

    def value(self, document: int) -> str | None:
        return self.names[int(self.groups[document])]

    def combinations_with(self, other: "Division") -> int:
        """How many pairs of a group of this and a group of the other have a document."""
        return len(np.unique(other.groups * len(self.names) + self.groups))

    def coincides_with(self, other: "Division") -> bool:
        """Whether the two make the same groups, whatever they call them."""
        return len(self.names) == len(other.names) == self.combinations_with(other)


def time_field(index: Index) -> str | None:
    """A field named for a year or a date, with a bin that suits its span: "year:10".

    If all the documents are of one or two years, their dates say more than their years do.
    """
    names = [n for n in index.fields if {"year", "date"} & set(re.findall("[a-z]+", n))]
    names.sort(key=lambda name: (name != "year", name != "date"))
    binned = [found for name in names if (found := _binned(index, name))]
    points, field = max(binned, key=lambda found: min(found[0], _POINTS[0]), default=(0, None))
    return field if points > 1 else None


def _binned(index: Index, name: str) -> tuple[int, str] | None:
    """How many bins the values span, and the field with that bin. None if most are no times."""
    codes, values = index.field(name)
    used = [values[code] for code in np.unique(codes[index.selected]).tolist() if code >= 0]
    years = [int(year) for year in numbers(used) if year is not None and abs(year) < 10_000]
    if len(years) <= len(used) / 2:
        return None
    dates = [found for found in map(ISO_DATE.fullmatch, used) if found]
    if len(dates) == len(years) and min(years) > 0:
        months = [12 * int(each[1]) + int(each[2]) for each in dates]
        if all(each[3] for each in dates):
            days = [date(int(d[1]), int(d[2]), 1).toordinal() + int(d[3]) for d in dates]
            if max(days) - min(days) < 3 * 31:
                return max(days) - min(days) + 1, f"{name}:day"
        if max(years) - min(years) + 1 < _POINTS[0]:
            return max(months) - min(months) + 1, f"{name}:month"
    for width in _YEAR_BINS:
        if (points := max(years) // width - min(years) // width + 1) <= _POINTS[-1]:
            break
    is_plain = width == 1 and not dates and len(years) == len(used)
    return points, name if is_plain else f"{name}:{'year' if width == 1 and dates else width}"


def shown_fields(index: Index, by: Division | None) -> list[Division]:
    """The fields that are worth a column: short, not the same for all, and no echo of another.

    The one that is charted comes first, whatever it echoes.
    """
    documents = np.flatnonzero(index.selected)
    ids = Division("doc", None, list(index.documents.take(documents)), np.arange(len(documents)))
    charted = [Division.of(index, by.name)] if by and by.name in index.fields else []
    shown: list[Division] = []
    for name in index.fields:
        if (by and name == by.name) or not _is_short(index.field(name)[1]):
            continue
        field = Division.of(index, name)
        if len(field.names) > 1 and not any(_echoes(field, f) for f in [ids, *charted, *shown]):
            shown = [other for other in shown if not _echoes(other, field)] + [field]
        if len(charted + shown) == _MOST_COLUMNS:
            break
    return charted + shown


def _is_short(values: list[str]) -> bool:
    sample = values[:_SAMPLE] or [""]
    spaced = median(len(value.split()) for value in sample) > 1
    return median(map(len, sample)) <= (_LONGEST_VALUE if spaced else _LONGEST_CODE)


def _echoes(field: Division, fuller: Division) -> bool:
    """Whether both make nearly the same groups, and most of the first's values are in the other's.

    So surnames echo full names, though a few people share one. A year that happens to go with
    each author does not.
    """
    fewer, more = sorted([len(field.names), len(fuller.names)])
    if fewer < _NEARLY * more or field.combinations_with(fuller) > more:
        return False
    documents = np.unique(field.groups, return_index=True)[1][:_SAMPLE].tolist()
    inside = [
        _words(field.value(n)) <= _words(fuller.value(n)) for n in documents if field.value(n)
    ]
    return sum(inside) > len(inside) / 2


def _words(value: str | None) -> set[str]:
    return set(re.findall(r"[^\W_]+", folded(value or "")))


def divisions(fields: list[Division], by: Division | None) -> list[Division]:
    """The ways to part the documents into a few groups, each way once."""
    found = [by] if by and len(by.names) <= _POINTS[-1] else []
    for field in fields:
        is_few = len(field.names) <= _MOST_PARTS and len(field.names) < len(field.groups)
        if is_few and not any(map(field.coincides_with, found)):
            found.append(field)
    return found
