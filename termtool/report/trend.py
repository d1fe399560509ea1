"""A topic's rate in each group of documents, with the chart that `freq --interval` draws of it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from termtool.base.arrays import Array
from termtool.base.limits import MAX_BARS
from termtool.base.messages import held_messages
from termtool.index.index import Index
from termtool.index.metadata.groups import axis_of, unit_numbers
from termtool.index.metadata.rates import as_row
from termtool.questions.counts.freq import Freq
from termtool.questions.counts.rows import Denominators, row_type
from termtool.questions.question import Answer
from termtool.report.charts.files import styled_figure, svg_element
from termtool.report.charts.rates import draw_frequencies
from termtool.report.fields import Division
from termtool.report.templating import shortened
from termtool.stats.intervals import wilson_interval

_SIZE = (4.2, 3.0)  # inches: on a phone the text keeps its size, and elsewhere it grows
_BAR_ROOM = 0.33  # inches, for a bar and the label above it
_LONGEST_LABEL = 42
_MOST_GROUPS = 30


@dataclass(frozen=True)
class Trend:
    rows: list[Any]  # those of `freq --by FIELD --interval` or, of very many, the surest
    groups: int  # in all
    rated: list[Any]  # those of the rows that have a name and a token
    has_intervals: bool
    remarks: list[str]  # on what the chart shows and leaves out
    chart: Markup


def kept_by_group(index: Index, by: Division, counts: Array) -> list[Any]:
    """Rows like those of `freq --interval`, for the tokens that each document has kept."""
    tokens = Denominators(by.groups, index.doc_lengths[index.selected], units=unit_numbers(index))
    figures = tokens.figures(as_row(counts[index.selected]), np.arange(len(by.names)))
    made = row_type(1, share=False, interval=True)
    return [made("", name, *own) for name, own in zip(by.names, figures, strict=True)]


def trend_of(by: Division, rows: list[Any], unit: str) -> Trend:
    """`unit` says what the rows count."""
    groups, has_intervals = len(rows), any(row.high is not None for row in rows)
    if groups > MAX_BARS and not axis_of([row.group for row in rows]):
        rows = _surest(rows)
    question = Freq(by=by.field, interval=has_intervals)
    answer = Answer(type(rows[0]), [replace(row, query="") for row in rows], ("query", "group"))
    rated = [row for row in rows if row.group and row.tokens]
    chart = _chart(question, answer, f"{unit} per million tokens")
    return Trend(rows, groups, rated, has_intervals, *chart)


def _surest(rows: list[Any]) -> list[Any]:
    """The groups whose rates are the highest for their size, ranked as the strips are."""
    hits, tokens = np.array([(row.hits, max(row.tokens, 1)) for row in rows]).T
    lows = wilson_interval(hits / tokens, tokens, 1.96)[0]
    return [rows[n] for n in np.argsort(-lows, kind="stable")[:_MOST_GROUPS]]


def _chart(question: Freq, answer: Answer, rate: str) -> tuple[list[str], Markup]:
    with styled_figure(_SIZE) as figure, held_messages():
        axes = figure.add_subplot()
        remarks = draw_frequencies(axes, question, answer)
        if axes.lines:
            axes.set_ylabel(rate)
        else:
            axes.set(xlabel=rate, ylabel="")
            _label_above_bars(figure, axes)
        return remarks, Markup(svg_element(figure))


def _label_above_bars(figure: Figure, axes: Axes) -> None:
    """Labels beside the bars would leave them no room on a phone."""
    labels = [each.get_text() for each in axes.get_yticklabels()]
    for place, (bar, label) in enumerate(zip(axes.containers[0], labels, strict=True)):
        bar.set(y=place - 0.17, height=0.34)
        text = shortened(label, _LONGEST_LABEL)
        axes.text(0.01, place - 0.28, text, transform=axes.get_yaxis_transform())
    axes.set(yticks=[], ylim=(len(labels) - 0.6, -0.8))
    axes.locator_params("x", nbins=4)
    axes.set_position((0, 0, 0.95, 1))
    figure.set_figheight(_BAR_ROOM * (len(labels) + 0.2))
