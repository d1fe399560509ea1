"""Frequencies by group as a table with bars, which fits the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import groupby
from typing import Any

from termtool.cli.render.fitting import cut
from termtool.cli.render.table import shown, terminal_width, width_of

_EIGHTHS = " ▏▎▍▌▋▊▉"
_LEAST_BAR, _LONGEST_BAR = 12, 50  # cells
_LEAST_GROUP = 12


def with_bars(rows: Sequence[Any], with_tokens: bool, header: bool) -> Iterator[str]:
    """Each pattern's groups under its name. The bars show share or per_million, on one scale."""
    if not rows:
        return
    hidden = {"query"} if with_tokens else {"query", "tokens"}
    names = [column.name for column in fields(rows[0]) if column.name not in hidden]
    measure, texts = "share" if "share" in names else "per_million", 1 + ("subgroup" in names)
    shares = {"share", "low", "high"} if measure == "share" else set()
    table = [[_cell(getattr(row, n), 4 if n in shares else 2) for n in names] for row in rows]
    widths = [max(map(width_of, column)) for column in zip(names, *table, strict=True)]
    columns = terminal_width()

    def room() -> int:
        return columns - sum(widths) - 2 * len(widths)

    while room() < _LEAST_BAR and (widest := max(widths[:texts])) > _LEAST_GROUP:
        widths[widths.index(widest)] -= 1
    bar_width = min(room(), _LONGEST_BAR) if room() >= _LEAST_BAR // 3 else 0  # too short to read
    peak = max(getattr(row, measure) or 0 for row in rows) or 1

    def line(cells: list[str], bar: str = "") -> str:
        padded = [cell.rjust(width) for cell, width in zip(cells, widths, strict=True)]
        for n in range(texts):
            text = cut(cells[n], widths[n])
            padded[n] = text + " " * (widths[n] - width_of(text))
        return "  ".join([*padded, bar]).rstrip()

    by_query = groupby(zip(rows, table, strict=True), lambda pair: pair[0].query)
    for number, (query, own) in enumerate(by_query):
        yield from [""] * bool(number)
        if header:
            yield from (cut(shown(query), columns), line(names))
        for row, cells in own:
            yield line(cells, _bar((getattr(row, measure) or 0) / peak * bar_width))


def _cell(value: str | float | None, decimals: int) -> str:
    return f"{value:.{decimals}f}" if isinstance(value, float) else shown(value)


def _bar(cells: float) -> str:
    """2.5 gives ██▌. Whatever is above 0 shows."""
    whole, eighths = divmod(max(round(cells * 8), cells > 0), 8)
    return "█" * whole + _EIGHTHS[eighths]
