"""Frequencies by group as a table with bars, which fits the terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from termtool.cli.render.fitting import cut
from termtool.cli.render.table import shown, terminal_width, width_of
from termtool.concordance.frequencies import GroupHitCount

_EIGHTHS = " ▏▎▍▌▋▊▉"
_LEAST_BAR, _LONGEST_BAR = 12, 50  # cells
_LEAST_GROUP = 12


def with_bars(rows: Sequence[GroupHitCount], by_match: bool, header: bool) -> Iterator[str]:
    """Each pattern's groups under its name. All the bars show per_million, on one scale."""
    names = ["hits", *([] if by_match else ["tokens"]), "per_million", "docs"]
    figures = [[_figure(getattr(row, name)) for name in names] for row in rows]
    widths = [max(map(len, column)) for column in zip(names, *figures, strict=True)]
    columns = terminal_width()
    room = columns - sum(widths) - 2 * (len(names) + 1)
    longest = max(map(width_of, ["group", *(shown(row.group) for row in rows)]))
    group_width = min(longest, max(room - _LEAST_BAR, _LEAST_GROUP))
    bar_width = min(max(room - group_width, 1), _LONGEST_BAR)
    peak = max((row.per_million or 0 for row in rows), default=0)

    def line(group: str, cells: list[str], bar: str = "") -> str:
        group = cut(group, group_width)
        padded = [cell.rjust(width) for cell, width in zip(cells, widths, strict=True)]
        return "  ".join([group + " " * (group_width - width_of(group)), *padded, bar]).rstrip()

    by_query = groupby(zip(rows, figures, strict=True), lambda pair: pair[0].query)
    for number, (query, own) in enumerate(by_query):
        yield from [""] * bool(number)
        if header:
            yield from (cut(shown(query), columns), line("group", names))
        for row, cells in own:
            yield line(
                shown(row.group), cells, _bar((row.per_million or 0) / (peak or 1) * bar_width)
            )


def _figure(value: float | None) -> str:
    return f"{value:.2f}" if isinstance(value, float) else shown(value)


def _bar(cells: float) -> str:
    """2.5 gives ██▌. Whatever is above 0 shows."""
    whole, eighths = divmod(max(round(cells * 8), cells > 0), 8)
    return "█" * whole + _EIGHTHS[eighths]
