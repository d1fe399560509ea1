"""Frequencies by group as a picture. This module needs matplotlib."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from termtool.base.errors import TermtoolWarning, warn
from termtool.base.limits import MAX_BARS
from termtool.concordance.frequencies import GroupHitCount, is_by_match
from termtool.index.groups import axis_of
from termtool.store.scratch import replacing, scratch_folder

Rates = dict[str, dict[str | None, float | None]]  # per million, by pattern and then by group

_LONGEST_LABEL = 40
_RATE = "hits per million tokens"
STYLE: dict[str, Any] = {
    "svg.fonttype": "none",  # the viewer draws the text, so every script has its font
    "svg.hashsalt": "termtool",  # the same file every time
    "text.parse_math": False,  # a $ in a label is a dollar
}


def write_chart(rows: Sequence[GroupHitCount], field: str, output: Path) -> None:
    """Write the chart as .svg or .png, whatever the user's matplotlibrc says."""
    format = output.suffix.lower()[1:]
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings(record=True) as met:
        warnings.simplefilter("always")
        figure = Figure((8, 4.5))
        draw_frequencies(figure.add_subplot(), rows, field)
        with scratch_folder(output) as scratch, replacing(output, scratch) as file:
            undated = {"Date": None} if format == "svg" else {}
            figure.savefig(file, format=format, dpi=200, bbox_inches="tight", metadata=undated)
    for each in met:
        if each.category is TermtoolWarning:
            warn(str(each.message))
        elif format == "png" and "Glyph" in str(each.message):
            warn(f"the font of {output} lacks some of these letters; write an .svg instead")


def draw_frequencies(axes: Axes, rows: Sequence[GroupHitCount], field: str) -> None:
    """A line for each pattern if the groups are numbers or dates, and otherwise bars."""
    rates: Rates = {}
    for row in rows:
        rates.setdefault(row.query, {})[row.group] = row.per_million
    groups = list(dict.fromkeys(row.group for row in rows))
    axis = None if is_by_match(field) else axis_of(groups)
    if axis and len(axis.positions) > 1:
        drawn = _lines(axes, rates, [group for group in groups if group], axis.positions, axis.kind)
        axes.set(xlabel=_label(re.sub(r":([\d.]+)$", r", in bins of \1", field)), ylabel=_RATE)
    else:
        drawn = _bars(axes, rates, groups)
        axes.set(xlabel=_RATE, ylabel=_label(field))
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    labels = list(map(_label, rates))
    legend = axes.legend(
        drawn, [" "] * len(drawn), loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)  # given to legend(), a label that starts with _ would be dropped


def _lines(
    axes: Axes, rates: Rates, groups: list[str], positions: list[float], kind: str
) -> list[Any]:
    style: dict[str, Any] = {
        "marker": "o",
        "markersize": 4 if len(groups) <= 60 else 1.5,
        "clip_on": False,
    }
    drawn = [
        axes.plot(positions, np.array([own[group] for group in groups], float), **style)[0]
        for own in rates.values()
    ]
    if kind == "date" or len(groups) <= 12:
        step = -(-len(groups) // (6 if kind == "date" else 12))
        axes.set_xticks(positions[::step], list(map(_label, groups[::step])))
    else:
        whole = all(position.is_integer() for position in positions)
        axes.xaxis.set_major_locator(MaxNLocator(integer=whole, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="x", useOffset=False, style="plain")
    axes.set_ylim(bottom=0)
    axes.grid(axis="y", color="0.9")
    return drawn


def _bars(axes: Axes, rates: Rates, groups: list[str | None]) -> list[Any]:
    table = np.array([[own.get(group) or 0 for group in groups] for own in rates.values()])
    if len(groups) > MAX_BARS:
        warn(
            f"the chart shows the {MAX_BARS} highest of {len(groups):,} groups; rows give them all"
        )
        highest = np.sort(np.argsort(-table.max(axis=0), kind="stable")[:MAX_BARS])
        table, groups = table[:, highest], [groups[number] for number in highest]
    height, places = 0.8 / len(table), np.arange(len(groups))
    drawn = [
        axes.barh(places - 0.4 + (number + 0.5) * height, values, height)
        for number, values in enumerate(table)
    ]
    axes.set_yticks(places, [_label(group or "(no value)") for group in groups])
    axes.set_ylim(len(groups) - 0.5, -0.5)
    axes.grid(axis="x", color="0.9")
    if isinstance(axes.figure, Figure):
        axes.figure.set_figheight(1 + len(groups) * min(0.15 + 0.12 * len(table), 0.7))
    return drawn


def _label(text: str) -> str:
    """Control characters have no place in an SVG file."""
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
