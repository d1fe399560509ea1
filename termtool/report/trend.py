"""A topic's rate in each group of documents, with the chart that `freq --interval` draws of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from termtool.base.arrays import Array
from termtool.base.messages import held_messages
from termtool.index.index import Index
from termtool.index.metadata.groups import unit_numbers
from termtool.index.metadata.rates import as_row
from termtool.questions.counts.freq import Freq
from termtool.questions.counts.rows import Denominators, row_type
from termtool.questions.question import Answer
from termtool.report.charts.files import styled_figure, svg_element
from termtool.report.charts.rates import draw_frequencies
from termtool.report.fields import Division
from termtool.report.labels import shortened

_SIZE = (4.2, 3.0)  # inches: on a phone the text keeps its size, and elsewhere it grows
_BAR_ROOM = 0.33  # inches, for a bar and the label above it
_LONGEST_LABEL = 42


@dataclass(frozen=True)
class Trend:
    rows: list[Any]  # those of `freq --by FIELD --interval`
    rated: list[Any]  # the groups that have a name and a token
    has_intervals: bool
    remarks: list[str]  # on what the chart shows and leaves out
    chart: Markup


def trend_of(index: Index, by: Division, counts: Array, unit: str) -> Trend:
    """`counts` has an item for every document of the index, and `unit` says what is counted."""
    tokens = Denominators(by.groups, index.doc_lengths[index.selected], units=unit_numbers(index))
    figures = list(tokens.figures(as_row(counts[index.selected]), np.arange(len(by.names))))
    has_intervals = any(own[-1] is not None for own in figures)
    made = row_type(1, share=False, interval=has_intervals)
    rows = [
        made("", name, *(own if has_intervals else own[:-2]))
        for name, own in zip(by.names, figures, strict=True)
    ]
    rated = [row for row in rows if row.group and row.tokens]
    question = Freq(
        by=f"{by.name}:{by.bin_size}" if by.bin_size else by.name, interval=has_intervals
    )
    answer = Answer(made, rows, ("query", "group"))
    return Trend(
        rows, rated, has_intervals, *_chart(question, answer, f"{unit} per million tokens")
    )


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
