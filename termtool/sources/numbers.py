"""Numbers as people write them: 1234.5, 1234,5, 1,234.5, 1.234,5 and 1 234,5."""

import math
import re
from collections.abc import Iterable

_SPACED = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}(?!\d))")
_FORMS = {
    mark: re.compile(
        rf"[+-]?([1-9]\d{{0,2}}(\{other}\d{{3}})+(\{mark}\d*)?"  # thousands take no exponent
        rf"|(\d+(\{mark}\d*)?|\{mark}\d+)([eE][+-]?\d{{1,4}})?)"
    )
    for mark, other in (".,", ",.")
}


class AmbiguousNumber(ValueError):
    """A cell such as 1,234, which is another number under each decimal mark."""


def readings(cell: str) -> dict[str, str]:
    """The cell as Python writes numbers, under each decimal mark that makes it a finite one.

    '7' gives the same under both, '7,5' has one reading, and '1,234' has two: 1234 and 1.234.
    """
    text = _SPACED.sub("", cell.strip()).replace("−", "-").replace("．", ".")
    values = {
        mark: text.replace("," if mark == "." else ".", "").replace(",", ".")
        for mark, form in _FORMS.items()
        if form.fullmatch(text)
    }
    return {mark: value for mark, value in values.items() if math.isfinite(float(value))}


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that these cells agree on, if any of them shows it."""
    shown = {
        next(iter(values))
        for cell in cells
        if not cell.isdigit() and len(values := readings(cell)) == 1
    }
    return shown.pop() if len(shown) == 1 else None


def numeral(cell: str, mark: str | None) -> str:
    """The cell's number with all its digits, or a ValueError that says why it has none."""
    values = readings(cell)
    if mark in values:
        return values[mark]
    if not values:
        raise ValueError(f"{cell!r} is not a number")
    if len(set(map(float, values.values()))) > 1:
        raise AmbiguousNumber(
            f"{cell!r} could be {float(values['.']):g} or {float(values[',']):g}; "
            "save the numbers without thousands separators"
        )
    return next(iter(values.values()))


def number(cell: str, mark: str | None) -> float:
    return float(numeral(cell, mark))
