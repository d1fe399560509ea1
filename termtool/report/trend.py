"""A topic's rate in each group of documents, with the chart that `freq` draws of it."""

import io
import re
import warnings
from dataclasses import dataclass

import matplotlib.style
from markupsafe import Markup
from matplotlib.figure import Figure

from termtool.base.arrays import Array
from termtool.base.limits import MAX_BARS
from termtool.frequency.charts import STYLE, draw_frequencies
from termtool.frequency.rows import GroupHitCount
from termtool.index.groups import axis_of
from termtool.report.fields import Division

_SIZE = (4.2, 3.0)  # inches: on a phone the text keeps its size, and elsewhere it grows
_CROWDED = 44  # characters in the labels of an axis


@dataclass(frozen=True)
class Trend:
    rows: list[GroupHitCount]
    rated: list[GroupHitCount]  # the groups that have a name and a token
    left_out: int  # groups that the chart has no room for
    chart: Markup


def trend_of(by: Division, counts: Array, lengths: Array, unit: str) -> Trend:
    """`counts` and `lengths` are those of the selected documents, and `unit` is what is counted."""
    figures = zip(by.names, *map(by.summed, (counts, lengths, counts > 0)), strict=True)
    rows = [
        GroupHitCount("", name, hits, tokens, hits * 1e6 / tokens if tokens else None, docs)
        for name, hits, tokens, docs in figures
    ]
    rated = [row for row in rows if row.group and row.tokens]
    left_out = 0 if axis_of(by.names) else max(len(rows) - MAX_BARS, 0)
    return Trend(rows, rated, left_out, _chart(rows, by.title, f"{unit} per million tokens"))


def _chart(rows: list[GroupHitCount], field: str, rate: str) -> Markup:
    text = io.StringIO()
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the browser has the glyphs, and the caption the rest
        figure = Figure(_SIZE)
        axes = figure.add_subplot()
        draw_frequencies(axes, rows, field)
        if legend := axes.get_legend():
            legend.remove()  # the heading names the one series
        (axes.set_ylabel if axes.lines else axes.set_xlabel)(rate)
        if axes.lines and sum(len(each.get_text()) for each in axes.get_xticklabels()) > _CROWDED:
            figure.autofmt_xdate(rotation=45)
        unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", bbox_inches="tight", metadata=unsigned)
    attributes, _, body = text.getvalue().partition("<svg")[2].partition(">")
    width, height = map(float, re.findall(r'(?:width|height)="([\d.]+)pt"', attributes))
    # Points become pixels, so the text of 10 points is from 11 to 15 pixels high.
    return Markup(
        f'<svg role="img" aria-label="Chart of the rate" viewBox="0 0 {width} {height}" '
        f'style="min-width: {1.1 * width:.0f}px; max-width: {1.5 * width:.0f}px">{body}'
    )
