"""An answer's chart, as SVG text or as a file that says where it came from.

This module needs matplotlib.
"""

import io
import re
import textwrap
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from termtool.base.errors import UsageError, plural, quoted
from termtool.base.messages import warn
from termtool.base.options import item_types, types_of
from termtool.base.version import __version__
from termtool.index import schema
from termtool.index.index import Index
from termtool.questions.corpus import Corpus
from termtool.questions.counts.freq import Freq
from termtool.questions.formats import NO_CHART
from termtool.questions.question import Answer, Question
from termtool.report.charts.dispersion import draw_dispersion
from termtool.report.charts.rates import draw_frequencies, draw_ranking, printable
from termtool.store.archive import Archive
from termtool.store.scratch import replacing, scratch_folder

_SIZE = (8.0, 4.5)  # inches; bars make it as high as they need
_CAPTION_WIDTH = 110  # characters
_LONGEST_FILTER = 80
_STYLE: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "pdf.fonttype": 42,  # text that can be searched and edited
    "svg.fonttype": "none",  # the viewer draws the text, so every script has its font
    "svg.hashsalt": "termtool",  # the same file every time
    "text.parse_math": False,  # a $ in a label is a dollar
}
_DRAWING = threading.Lock()  # matplotlib's settings are global


@contextmanager
def styled_figure(size: tuple[float, float] = _SIZE) -> Iterator[Figure]:
    """A figure to draw and save inside the block, whatever the user's matplotlibrc says."""
    with _DRAWING, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield Figure(size)


def draw(figure: Figure, question: Question, answer: Answer) -> list[str]:
    """Draw the chart that suits the answer, and give the sentences of its caption."""
    if isinstance(question, Freq) and "hits" in answer.evidence:
        if question.by is None and not (question.share or question.interval):
            return draw_dispersion(figure, answer)
        return draw_frequencies(figure.add_subplot(), question, answer)
    if answer.ranked_by is None:
        raise UsageError(NO_CHART)
    return draw_ranking(figure.add_subplot(), answer)


def svg_element(figure: Figure) -> str:
    """The figure for a page. It shrinks to fit, and its text is at most 14 pixels high."""
    text = io.StringIO()
    unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    figure.savefig(text, format="svg", bbox_inches="tight", metadata=unsigned)
    attributes, _, body = text.getvalue().partition("<svg")[2].partition(">")
    width, height = map(float, re.findall(r'(?:width|height)="([\d.]+)pt"', attributes))
    return (
        f'<svg role="img" aria-label="Chart" viewBox="0 0 {width} {height}" '
        f'style="max-width: {1.4 * width:.0f}px">{body}'
    )


def chart_svg(question: Question, answer: Answer) -> tuple[str, list[str]]:
    """The chart as an <svg> element, and the sentences of its caption. Any thread may call it."""
    with styled_figure() as figure:
        caption = draw(figure, question, answer)
        return svg_element(figure), caption


def write_chart(question: Question, answer: Answer, corpus: Corpus, output: Path) -> None:
    """Write .svg, .png or .pdf.

    The caption names the documents, and says how to read the picture. The file's metadata has the
    command, termtool's version and the index's digest. Neither names a folder.
    """
    format, command = output.suffix.lower()[1:], _command(question)
    source = ", ".join(f"{path.stem} {Archive(path).meta['digest']}" for path in corpus.opened)
    made_by = f"termtool {__version__}"
    metadata: dict[str, dict[str, str | None]] = {
        "svg": {"Description": command, "Source": source, "Creator": made_by, "Date": None},
        "png": {"Description": command, "Source": source, "Software": made_by},
        "pdf": {"Subject": command, "Keywords": source, "Creator": made_by, "CreationDate": None},
    }
    with styled_figure() as figure:
        remarks = draw(figure, question, answer)
        if isinstance(question, Freq) and not question.from_file:
            remarks.insert(0, _selection(question.selection(corpus)))
        else:  # the picture does not say what was asked
            remarks.append(f"The rows of: {command}")
        _caption(figure, " ".join(remarks))
        with warnings.catch_warnings(record=True) as met:
            warnings.simplefilter("always")
            with (
                scratch_folder(output) as scratch,
                replacing(output, scratch, corpus.opened) as file,
            ):
                figure.savefig(
                    file, format=format, dpi=200, bbox_inches="tight", metadata=metadata[format]
                )
    if format != "svg" and any("Glyph" in str(each.message) for each in met):
        warn(f"the font of {output} lacks some of these letters; write an .svg instead")


def _command(question: Question) -> str:
    """The command line, with each file by its name alone."""
    names: dict[str, str] = {}
    for field, _ in question.declared():
        types, value = types_of(field.type), getattr(question, field.name)
        if value and Path in (*types, *item_types(types)):
            paths = value if isinstance(value, tuple) else [value]
            names |= {str(path): Path(path).name for path in paths}
    words = (names.get(word) or without_folder(word) for word in question.flags())
    return printable(quoted("termtool", question.command, *words))


def without_folder(condition: str) -> str:
    """doc=@/home/ann/list.txt gives doc=@list.txt."""
    return re.sub(r"=\s*@[^\[].*[\\/]|=\s*@[\\/]", "=@", condition)


def _selection(index: Index) -> str:
    filters = [textwrap.shorten(without_folder(each), _LONGEST_FILTER) for each in index.filters]
    having = f" with {' and '.join(filters)}" if filters else ""
    layer = "" if index.layer == schema.WORD else f", on the layer {index.layer}"
    documents, tokens = plural(index.document_count, "document"), plural(index.token_count, "token")
    return f"{documents}{having} ({tokens}){layer}."


def _caption(figure: Figure, text: str) -> None:
    """Below everything that is drawn, and flush with its left edge."""
    box = figure.get_tightbbox()  # in inches
    lines = textwrap.fill(printable(text), _CAPTION_WIDTH, break_on_hyphens=False)
    place = box.x0 / figure.get_figwidth(), (box.y0 - 0.12) / figure.get_figheight()
    figure.text(*place, lines, va="top", fontsize=8.5, color="0.3")
