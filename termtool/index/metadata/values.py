"""What the values of a metadata field mean. Filters and groups share this, so that they agree."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError, listing, quoted
from termtool.sources.fields import as_text, flat, leaf_paths, members, parsed
from termtool.sources.numbers import decimal_mark, numeral
from termtool.tokens.rule import normalize

ISO_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d)(?:[Tt ].*)?)?")
OTHER_DATE = re.compile(
    r"(\d\d?[-./ ]\w+[-./ ]\d{4}|[A-Za-z]+ \d\d?, \d{4}|\d\d?/\d\d?/\d\d)(,? .*)?"
    r"|\d{4}[./]\d\d?[./]\d\d?"
)
_WHOLE_NUMBER = re.compile(r"-?\d+\.0")
_DATE_ORDERS = "dmY", "mdY", "Ymd", "dmy", "mdy"
_TIMES = "", " %H:%M", " %H:%M:%S", ", %H:%M", ", %H:%M:%S", " %I:%M %p", ", %I:%M %p"


def folded(text: str) -> str:
    """Without differences of letter case, spacing or Unicode composition."""
    return " ".join(normalize(text).casefold().split())


def value_key(value: str) -> str:
    """Two spellings of one value have one key: WHIG is whig, and 1900.0 is 1900.

    Other numbers keep their digits, since the section 1.10 is not the section 1.1.
    """
    key = folded(value)
    if ISO_DATE.fullmatch(key) and key[10:11] == "t":
        return f"{key[:10]} {key[11:]}"
    return key[:-2] if _WHOLE_NUMBER.fullmatch(key) else key


def numbers(values: Sequence[str]) -> list[Decimal | None]:
    """Each value as an exact number, or None. A date counts as its year, so date<1900 works."""
    mark = decimal_mark(values)

    def read(value: str) -> Decimal | None:
        try:
            return Decimal(numeral(date[1] if (date := ISO_DATE.fullmatch(value)) else value, mark))
        except ValueError:
            return None

    return list(map(read, values))


def date_forms(values: Sequence[str]) -> dict[str, int]:
    """The usual values of --date-format, and how many of these values each fits."""
    from datetime import datetime

    def fits(form: str, value: str) -> bool:
        with suppress(ValueError):
            return bool(datetime.strptime(value, form))
        return False

    orders = [mark.join(f"%{code}" for code in codes) for codes in _DATE_ORDERS for mark in "/.-"]
    days = [*orders, "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y"]
    forms = [day + time for day in days for time in _TIMES]
    return {form: sum(fits(form, value) for value in values) for form in forms}


def date_remedy(values: Sequence[str]) -> str:
    """A clause that gives the --date-format which fits most of these values, or "" if none does."""
    fitting = date_forms(values[:30])
    best = max(fitting, key=fitting.__getitem__)
    if not fitting[best]:
        return ""
    return f"; if they are written so, index with {quoted('--date-format', best)}"


def as_column(cells: Iterable[str]) -> tuple[Array, list[str]]:
    """Texts as a field's codes and values: ["a", "", "b", "a"] gives [0, -1, 1, 0] and a, b."""
    code_of: dict[str, int] = {}
    codes = [code_of.setdefault(cell, len(code_of)) if cell else -1 for cell in cells]
    return np.array(codes, np.int64), list(code_of)


def nested_field(path: str, outer: str, codes: Array, stored: list[str]) -> tuple[Array, list[str]]:
    """The codes and values of a field such as author.born, from those of its `outer` field.

    The index stores an object as its JSON, so nesting makes no more fields than a record has keys.
    """
    cells, exists = [], False
    for text in stored:
        found = [holder[key] for each, holder, key in members(parsed(text), outer) if each == path]
        exists = exists or bool(found)
        cells.append(as_text(found[0] if len(found) == 1 else flat(found)).strip())
    if not exists:
        paths = leaf_paths(list(map(parsed, stored[:100])), outer)
        choices = f"has {listing(paths, 30)}" if paths else "has no fields inside it"
        raise UsageError(f"there is no field {path}; {outer} {choices}")
    inner, values = as_column([*cells, ""])  # the last is for a missing value
    return inner[codes], values
