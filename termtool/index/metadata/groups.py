"""The documents in groups, by the values of a metadata field or by bins of them."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple, Protocol

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError, listing, plural, quoted
from termtool.base.messages import note, warn
from termtool.index.metadata.values import ISO_DATE, OTHER_DATE, date_remedy, numbers, value_key

_DATE_BINS = {"year": len("YYYY"), "month": len("YYYY-MM"), "day": len("YYYY-MM-DD")}
_PERIODS = {"decade": "10", "century": "100"} | {name: name for name in _DATE_BINS}
_WIDTH = re.compile(r"[0-9]{1,18}(\.[0-9]{1,9})?")
_OUTLINE = re.compile(r"\d+\.\d+\.\d")  # as in act 1, scene 2, line 10


class Described(Protocol):
    """What has fields: the documents of an index, or a set of hits, which count as documents."""

    @property
    def selected(self) -> Array: ...
    @property
    def document_count(self) -> int: ...
    @property
    def fields(self) -> list[str]: ...
    def has_field(self, name: str) -> bool: ...
    def is_id(self, name: str) -> bool: ...
    def field(self, name: str) -> tuple[Array, list[str]]: ...


class Axis(NamedTuple):
    """Where groups lie on a line. A date lies at its year plus the part of it that has passed."""

    kind: Literal["number", "date"]
    positions: list[float]  # one for each group but None, which is always last


def grouped(index: Described, field: str) -> tuple[list[str | None], Array]:
    """The groups' names in natural order, None last, and each selected document's group.

    `field` may end in a bin: year:10, date:year, date:month or date:day. A bin is named by its
    start, and any other group by the spelling that most of its documents have.
    """
    names, groups = _grouped(index, field)
    # A date that starts with its year is in its place.
    dates = [name for name in names if name and OTHER_DATE.fullmatch(name)]
    dates = [date for date in dates if not date[:4].isdigit()]
    if len(dates) > max(len(names) / 2, 1) and (remedy := date_remedy(dates)):
        note(
            f"{field} holds dates such as {dates[-1]}, which are not YYYY-MM-DD, so its groups "
            f"are in the order of their text{remedy}"
        )
    return names, groups


def _grouped(index: Described, field: str) -> tuple[list[str | None], Array]:
    name, bin_size = field_and_bin(index, field)
    codes, values = index.field(name)
    used, places, sizes = np.unique(codes[index.selected], return_inverse=True, return_counts=True)
    labels: Sequence[str | None] = values if bin_size is None else _bins(values, name, bin_size)
    spellings = [labels[code] if code >= 0 else None for code in used.tolist()]
    if left_out := [values[code] for code in used.tolist() if code >= 0 and not labels[code]]:
        warn(f"{field} has no bin for {listing(left_out)}, so they count as having no value")
    if not index.is_id(name):
        spellings = _commonest_spellings(spellings, sizes.tolist())
    names: list[str | None] = [*in_natural_order(list(set(filter(None, spellings))))]
    if None in spellings:
        names.append(None)
    group_of = {group: number for number, group in enumerate(names)}
    return names, np.array([group_of[each] for each in spellings], np.int64)[places]


def split_fields(index: Described, by: str | None) -> list[str]:
    """The one or two fields that --by names. A field's own name may hold a comma."""
    if by is None:
        return []
    if index.has_field(by) or index.has_field(re.sub(r":[^:,]*$", "", by)):
        return [by]
    fields = [name.strip() for name in by.split(",")]
    if len(fields) > 2 or not all(fields) or len({name.lower() for name in fields}) < len(fields):
        example = quoted("--by", "party,year:10")
        raise UsageError(f"--by takes one field, or two different ones as in {example}, not {by}")
    return fields


def crossed(index: Described, fields: list[str]) -> tuple[list[tuple[str | None, ...]], Array]:
    """The combinations of these fields' groups that have a document, and each document's."""
    keys: list[tuple[str | None, ...]] = [()]
    groups = np.zeros(index.document_count, np.int64)
    for field in fields:
        names, own = grouped(index, field)
        used, groups = np.unique(groups * len(names) + own, return_inverse=True)
        keys = [(*keys[n // len(names)], names[n % len(names)]) for n in used.tolist()]
    return keys, groups


def unit_numbers(index: Described, field: str | None = None) -> Array:
    """Each selected document's unit, numbered from 0. Units are what counts as independent.

    A unit is a document or, with a field, all the documents of one value. A document that has no
    value stands alone: the authors Ann, Bob, ann and twice none give [0, 1, 0, 2, 3].
    """
    if field is None:
        return np.arange(index.document_count)
    names, units = _grouped(index, field)
    if None in names:
        alone = np.flatnonzero(units == len(names) - 1)
        units[alone] += np.arange(len(alone))
        warn(
            f"{field} has no value for {len(alone):,} of the {plural(len(units), 'document')}, so "
            "each of those is a unit of its own; to leave them out, add "
            f"{quoted('--where', f'{field_and_bin(index, field)[0]}!=')}"
        )
    return units


def pooled(counts: Array, places: Array) -> Array:
    """Rows × documents, summed into rows × groups."""
    return np.array([np.bincount(places, row) for row in counts], np.int64)


def axis_of(names: Sequence[str | None]) -> Axis | None:
    """The axis of the groups that `grouped` has named, if all are numbers or all are dates."""
    named = [name for name in names if name is not None]
    found = numbers(named)
    if not named or None in found:
        return None
    positions = [float(each) for each in found if each is not None]
    dates = list(map(ISO_DATE.fullmatch, named))
    if not any(dates):
        return Axis("number", positions) if len(set(positions)) == len(named) else None
    for number, date in enumerate(dates):
        if date:
            positions[number] += (int(date[2]) - 1 + (int(date[3] or 1) - 1) / 31) / 12
    return Axis("date", positions)


def bin_range(field: str, group: str) -> str:
    """For year:50, the group 1750 gives 1750–1799. A group that is no such bin keeps its name."""
    size = field.rpartition(":")[2].strip()
    if ":" not in field or not _WIDTH.fullmatch(size) or not _WIDTH.fullmatch(group.lstrip("-")):
        return group
    start, width = Decimal(group), Decimal(size)
    if width == 1:
        return group
    # A bin of whole numbers is named by its last, and any other by where the next starts.
    last = start + width if width % 1 else start + width - 1
    return f"{group}{' to ' if start < 0 else '–'}{last.normalize():f}"


def in_natural_order(names: list[str]) -> list[str]:
    """Numbers by their value, and other names as words in which digits count: b9 before b10."""
    plain = [name for name in names if not ISO_DATE.fullmatch(name)]
    value_of = {name: n for name, n in zip(plain, numbers(plain), strict=True) if n is not None}
    # Beside 1.1 or 1.2.3, the name 1.10 is a tenth section, and no decimal fraction.
    dotted = [value for name, value in value_of.items() if "." in name]
    if len(set(dotted)) < len(dotted) or any(map(_OUTLINE.match, set(plain) - set(value_of))):
        value_of = {}

    def key(name: str) -> tuple[Sequence[str | Decimal], str]:
        if name in value_of:
            return ["", value_of[name], ""], name
        parts = re.split(r"([0-9]+)", name.casefold())  # text and digits by turns
        return [Decimal(part) if n % 2 else part for n, part in enumerate(parts)], name

    return sorted(names, key=key)


def field_and_bin(index: Described, field: str) -> tuple[str, str | None]:
    """A field's own name may hold a colon, as dc:date does."""
    if (period := _PERIODS.get(field.strip().lower())) and not index.has_field(field):
        _suggest_bin(index, field, period)
    name, colon, bin_size = field.rpartition(":")
    if not colon or index.has_field(field):
        return field, None
    bin_size = bin_size.strip().lower()
    if bin_size in _DATE_BINS or (_WIDTH.fullmatch(bin_size) and float(bin_size)):
        return name, bin_size
    if index.has_field(name):
        raise UsageError(
            f"{field} names no bin; write a width above 0, as in {name}:10, "
            f"or for dates {name}:year, {name}:month or {name}:day"
        )
    return field, None


def _suggest_bin(index: Described, field: str, size: str) -> None:
    """Refuse a period such as "decade" by naming the bin that gives it, if a field has one."""
    for name in index.fields:
        if {"year", "date"} & set(re.split(r"[\W_]", name)):
            try:
                _bins(index.field(name)[1], name, size)
            except UsageError:
                continue
            raise UsageError(f"there is no field {field}; write {quoted(f'{name}:{size}')}")


def _bins(values: list[str], field: str, size: str) -> list[str | None]:
    """The start of each value's bin, or None if it has none: 1865 gives 1860 for the size 10."""
    if size in _DATE_BINS:
        what, starts = "dates as YYYY-MM-DD", [_date_bin(v, _DATE_BINS[size]) for v in values]
    else:
        what, width = "numbers", Decimal(size)
        starts = [
            None if n is None else f"{(math.floor(n / width) * width).normalize():f}"
            for n in numbers(values)
        ]
    if not any(starts):
        raise UsageError(
            f"{field}:{size} bins {what}, but {field} holds {listing(values, 3) or 'nothing'}; "
            f"group by {field} itself{date_remedy(values)}"
        )
    return starts


def _date_bin(value: str, length: int) -> str | None:
    key = value_key(value)
    is_date = ISO_DATE.fullmatch(key) or re.fullmatch(r"\d{1,4}", key)  # a year alone is one
    return key[:length] if is_date and (len(key) >= length or length == 4) else None


def _commonest_spellings(spellings: list[str | None], sizes: list[int]) -> list[str | None]:
    """Whig, WHIG and Tory with 5, 1 and 2 documents give Whig, Whig and Tory."""
    keys = [spelling and value_key(spelling) for spelling in spellings]
    commonest: dict[str | None, str | None] = {}
    for number in sorted(range(len(keys)), key=lambda n: -sizes[n]):  # in a tie, the first met
        commonest.setdefault(keys[number], spellings[number])
    return [commonest[key] for key in keys]
