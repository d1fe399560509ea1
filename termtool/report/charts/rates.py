"""Frequencies by group, and ranked lists, as pictures. This module needs matplotlib."""

import re
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from termtool.base.arrays import Array
from termtool.base.limits import MAX_BARS, MAX_SERIES
from termtool.base.messages import note
from termtool.index.metadata.groups import Axis, axis_of, bin_range, in_natural_order
from termtool.questions.counts.freq import Freq, is_match
from termtool.questions.question import Answer

_MARKERS = "os^DvPX*<>"  # so that lines can be told apart in grey too
_HEADROOM = 2  # an interval may run off the chart at so many times the highest figure
_NO_VALUE = "(no value)"
_LONGEST_LABEL = 40
_DIGITS_PER_INCH = 11  # in a label of 10 points


class _Plotted(NamedTuple):
    """The figures of a chart. Each array is series × groups, with NaN where there is none."""

    series: list[str]
    groups: list[str | None]
    values: Array
    low: Array
    high: Array

    def taking(self, series: Array, groups: Array) -> "_Plotted":
        arrays = (each[np.ix_(series, groups)] for each in (self.values, self.low, self.high))
        return _Plotted([self.series[n] for n in series], [self.groups[n] for n in groups], *arrays)


def draw_frequencies(axes: Axes, question: Freq, answer: Answer) -> list[str]:
    """Lines if a field's groups are numbers or dates, and otherwise bars.

    Shares are drawn if the rows have any, and so are intervals. The result is what a caption
    should say of the picture.
    """
    rows, by, is_share = list(answer.rows), question.by or "", question.share
    columns = dict(zip(answer.keys[1:], by.split(",") if answer.keys[2:] else [by], strict=False))
    along, axis = _along(question, rows, columns)
    others = {column: field for column, field in columns.items() if column != along}
    grid = _grid(rows, along, others, is_share, axis)
    grid, remarks = _legible(grid, axis)
    field = columns.get(along, "")
    labels = [label(bin_range(field, group) if group else _NO_VALUE) for group in grid.groups]
    drawn = _lines(axes, grid, axis, labels) if axis else _bars(axes, grid, labels)

    across, up = (axes.xaxis, axes.yaxis) if axis else (axes.yaxis, axes.xaxis)
    across.set_label_text(label(re.sub(r":[\d.]+$", "", field.strip())))
    up.set_label_text("share of the hits" if is_share else "hits per million tokens")
    up.grid(color="0.9")
    peak, reach = (np.nan_to_num(each).max(initial=0) for each in (grid.values, grid.high))
    end = max(peak, min(reach, 1 if is_share or not peak else _HEADROOM * peak)) or 1
    (axes.set_ylim if axis else axes.set_xlim)(0, min(1.05 * end, 1) if is_share else 1.05 * end)
    if is_share:
        up.set_major_formatter(PercentFormatter(1))
    if question.from_file and not is_share:
        remarks.append("The rate counts only the listed hits, and so is too low for a sample.")
    if question.interval:
        unit = question.unit or "document"
        remarks.append(f"Thin lines are 95% intervals, with the {unit} as the unit.")
        if (np.isnan(grid.high) & ~np.isnan(grid.values)).any():
            remarks.append("A figure from one unit has none.")
        if reach > 1.05 * end:
            remarks.append("Some run off the chart.")
    if any(grid.series):
        legend = axes.legend(
            drawn, [" "] * len(drawn), loc="upper left", bbox_to_anchor=(1, 1), frameon=False
        )
        if question.from_file and others:
            legend.set_title(label(*others.values()))
        elif len(columns) > 1 and len({row.query for row in rows}) == 1:
            legend.set_title(label(rows[0].query))
        for text, name in zip(legend.get_texts(), grid.series, strict=True):
            text.set_text(label(name))  # legend() would drop a label that starts with _
    return remarks


def draw_ranking(axes: Axes, answer: Answer) -> list[str]:
    """A bar for each of the first rows, as long as the figure by which they are ranked."""
    rows, remarks = list(answer.rows), []
    if len(rows) > MAX_BARS:
        shown = f"the first {MAX_BARS} of {len(rows):,} rows"
        note(f"the chart shows {shown}")
        rows, remarks = rows[:MAX_BARS], [f"These are {shown}."]
    # A column that is the same in every row, as a lone query is, tells no bar from another.
    naming = dict.fromkeys([*answer.keys, "doc"])
    keys = [key for key in naming if len({getattr(row, key, None) for row in rows}) > 1]
    names = [", ".join(str(getattr(row, key)) for key in keys or answer.keys) for row in rows]
    (column,) = (each for each in fields(answer.row_type) if each.name == answer.ranked_by)
    values = np.array([[getattr(row, column.name) for row in rows]], float)
    no_interval = np.full_like(values, np.nan)
    _bars(axes, _Plotted([""], [*names], values, no_interval, no_interval), [*map(label, names)])
    axes.set_xlabel(label(column.metadata.get("column", column.name)))
    axes.xaxis.grid(color="0.9")
    return remarks


def _along(question: Freq, rows: list[Any], columns: dict[str, str]) -> tuple[str, Axis | None]:
    """The column whose groups are set side by side, and where they lie if they make a line."""
    is_whole = not question.top or any(map(is_match, columns.values()))
    # The shares of a set of hits are parts of the first field's groups, even if codes are numbers.
    choices = list(columns.items())[: 1 if question.from_file else 2]
    for column, field in choices:
        named = {getattr(row, column) for row in rows} - {None}
        if len(named) > 1 and is_whole and not is_match(field):
            axis = axis_of(in_natural_order([*named]))
            if axis:
                return column, axis
    return next(iter(columns), "query"), None


def _grid(
    rows: Sequence[Any], along: str, others: dict[str, str], is_share: bool, axis: Axis | None
) -> _Plotted:
    """One column names the groups. The query and the `others`, with their fields, name series."""
    groups = list(dict.fromkeys(getattr(row, along) for row in rows))
    if axis:
        no_value = [None] if None in groups else []
        groups = [*in_natural_order(list(filter(None, groups))), *no_value]
    if along != "query" and (not others or len({row.query for row in rows}) > 1):
        others = {"query": "", **others}

    def name(row: Any, column: str) -> str:
        value = getattr(row, column)
        return _NO_VALUE if value is None else bin_range(others[column], value)

    keys = [tuple(name(row, column) for column in others) for row in rows]
    series = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    places = {group: number for number, group in enumerate(groups)}
    figures = np.full((3, len(series), len(groups)), np.nan)
    plotted = "share" if is_share else "per_million", "low", "high"
    for key, row in zip(keys, rows, strict=True):
        place = places[getattr(row, along)]
        figures[:, series[key], place] = [getattr(row, column, None) for column in plotted]
    return _Plotted([", ".join(key) for key in series], groups, *figures)


def _legible(grid: _Plotted, axis: Axis | None) -> tuple[_Plotted, list[str]]:
    """As much as a chart can show, and a sentence for each thing that it leaves out."""
    values, remarks = np.nan_to_num(grid.values), []

    def highest(scores: Array, most: int, what: str) -> Array:
        if len(scores) > most:
            shown = f"the {most} highest of {len(scores):,} {what}"
            note(f"the chart shows {shown}; rows give them all")
            remarks.append(f"These are {shown}.")
        return np.sort(np.argsort(-scores, kind="stable")[:most])

    series = highest(values.sum(axis=1), MAX_SERIES, "series")
    if axis is None:
        groups = highest(values[series].max(axis=0, initial=0), MAX_BARS, "groups")
    else:
        groups = np.arange(len(axis.positions))
        if None in grid.groups:
            remarks.append("Documents with no value are left out.")
    return grid.taking(series, groups), remarks


def _lines(axes: Axes, grid: _Plotted, axis: Axis, labels: list[str]) -> list[Any]:
    positions, is_sparse = np.array(axis.positions), len(grid.groups) <= 60
    # The series' intervals stand a little apart, so that none hides another.
    shift = min(np.ptp(positions) / 150, np.diff(positions).min() / (2 * len(grid.series)))
    if np.isnan(grid.high).all():
        shift = 0
    drawn = []
    for number, (values, low, high) in enumerate(zip(*grid[2:], strict=True)):
        at = positions + shift * (number - (len(grid.series) - 1) / 2)
        size = 4 if is_sparse else 1.5
        (line,) = axes.plot(at, values, marker=_MARKERS[number], markersize=size, clip_on=False)
        if not np.isnan(high).all():
            axes.vlines(at, low, high, line.get_color(), linewidth=size / 3, alpha=0.6)
        drawn.append(line)
    are_ranges = labels != grid.groups
    if axis.kind == "date" or are_ranges or len(positions) <= 12:
        ticks = _spaced(axes, positions, labels)
        axes.set_xticks(list(ticks), list(ticks.values()))
    else:
        whole = all(position.is_integer() for position in axis.positions)
        axes.xaxis.set_major_locator(MaxNLocator(integer=whole, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="x", useOffset=False, style="plain")
    return drawn


def _spaced(axes: Axes, positions: Array, labels: list[str]) -> dict[float, str]:
    """From the left, each label that has room beside the last, however the groups are spread."""
    digits = axes.bbox.width / axes.figure.dpi * _DIGITS_PER_INCH
    gap = np.ptp(axes.get_xlim()) * (max(map(len, labels)) + 1) / digits
    ticks: dict[float, str] = {}
    for position, text in sorted(zip(positions.tolist(), labels, strict=True)):
        if not ticks or position - max(ticks) >= gap:
            ticks[position] = text
    return ticks


def _bars(axes: Axes, grid: _Plotted, labels: list[str]) -> list[Any]:
    count, places = len(grid.series), np.arange(len(grid.groups))
    drawn = []
    for number, (values, low, high) in enumerate(zip(*grid[2:], strict=True)):
        at = places - 0.4 + (number + 0.5) * 0.8 / count
        drawn.append(axes.barh(at, np.nan_to_num(values), 0.8 / count))
        if not np.isnan(high).all():
            axes.hlines(at, low, high, "0.1", linewidth=1)
    axes.set_yticks(places, labels)
    axes.set_ylim(max(len(places), 1) - 0.5, -0.5)
    if isinstance(axes.figure, Figure):
        axes.figure.set_figheight(1 + len(places) * min(0.15 + 0.12 * count, 0.9))
    return drawn


def label(text: str) -> str:
    """A long label loses its middle, since ids often differ only at their ends."""
    text, half = printable(text), _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[:half]}…{text[1 - half :]}"


def printable(text: str) -> str:
    """Control characters have no place in an SVG file."""
    return "".join(character if character.isprintable() else " " for character in text)
