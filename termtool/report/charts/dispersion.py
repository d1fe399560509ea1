"""Where in each document the hits lie, as a picture. This module needs matplotlib."""

import numpy as np
from matplotlib.figure import Figure

from termtool.base.errors import UsageError, plural
from termtool.base.limits import MAX_BARS, MAX_SERIES
from termtool.base.messages import note
from termtool.erasers.strips import coverage
from termtool.index.spans import Spans
from termtool.questions.question import Answer
from termtool.report.charts.rates import label

_CELLS = 100  # in a strip
_LOWEST = 0.2  # of a full bar, so that a lone hit shows


def draw_dispersion(figure: Figure, answer: Answer) -> list[str]:
    """A panel for each row of `freq`, with a strip for each document. It gives the caption."""
    rows = list(answer.rows)
    if len(rows) > MAX_SERIES:
        raise UsageError(
            f"{len(rows):,} patterns are over the limit of {MAX_SERIES} for strips; "
            "give fewer, or add --interval to draw their rates as bars"
        )
    evidence = list(map(answer.evidence["hits"], rows))
    index, found = evidence[0].index, [Spans.of(own.starts, own.starts + 1) for own in evidence]
    documents = np.flatnonzero(index.selected)
    remarks = [
        f"Each strip is one document, in {_CELLS} equal parts. A bar is a part's rate of hits."
    ]
    if len(documents) > MAX_BARS:
        hits = sum(spans.by_document(index.doc_starts)[documents] for spans in found)
        shown = f"the {MAX_BARS} of {len(documents):,} documents that have the most hits"
        note(f"the chart shows {shown}; choose others with --where")
        remarks.append(f"These are {shown}.")
        documents = documents[np.sort(np.argsort(-hits, kind="stable")[:MAX_BARS])]
    densities = [coverage(index, spans, documents, _CELLS) for spans in found]
    peak = max(each.max() for each in densities) or 1
    figure.set_size_inches(max(8, 2 * len(found)), 0.8 + 0.22 * len(documents))
    panels = figure.subplots(
        1, len(found), sharey=True, squeeze=False, gridspec_kw={"wspace": 0.08}
    )
    places, edges = np.arange(len(documents)), np.linspace(0, 1, _CELLS + 1)
    for number, axes in enumerate(panels[0]):
        heights = np.where(densities[number] > 0, np.maximum(densities[number] / peak, _LOWEST), 0)
        axes.barh(places, 1, 0.8, color="0.95")
        for floor, own in zip(places + 0.4, heights, strict=True):
            axes.stairs(
                floor - 0.8 * own, edges, baseline=floor, fill=True, color=f"C{number}", lw=0
            )
        title = f"{label(rows[number].query)}\n{plural(rows[number].hits, 'hit')}"
        axes.set_title(title, fontsize=10)
        axes.set(xlim=(0, 1), ylim=(len(places) - 0.5, -0.5))
        start, end = axes.set_xticks([0, 1], ["start", "end"])
        start.label1.set_horizontalalignment("left")
        end.label1.set_horizontalalignment("right")
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0, labelsize=9)
    panels[0, 0].set_yticks(places, [label(doc) for doc in index.documents.take(documents)])
    return remarks
