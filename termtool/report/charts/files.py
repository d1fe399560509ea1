"""A chart as a file that says where it came from. This module needs matplotlib."""

import textwrap
import warnings
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure

from termtool.base.errors import plural
from termtool.base.messages import warn
from termtool.base.version import __version__
from termtool.index import schema
from termtool.index.index import Index
from termtool.questions.counts.counts import frequency_rows, is_match
from termtool.questions.counts.queries import Queries
from termtool.questions.counts.rows import Extras
from termtool.report.charts.dispersion import draw_dispersion
from termtool.report.charts.rates import STYLE, draw_frequencies, printable
from termtool.store.scratch import replacing, scratch_folder

_CAPTION_WIDTH = 110  # characters


def write_chart(
    queries: Queries, fields: list[str], extras: Extras, top: int, command: str, output: Path
) -> None:
    """Write .svg or .png, whatever the user's matplotlibrc says.

    The caption names the documents, and says how to read the picture. The file's metadata has the
    command, termtool's version and the index's digest.
    """
    index = queries.index
    format = output.suffix.lower()[1:]
    metadata: dict[str, str | None] = {
        "Description": printable(command),
        "Creator" if format == "svg" else "Software": f"termtool {__version__}",
        "Source": f"index {index.archive.meta['digest']}",
    }
    metadata |= {"Date": None} if format == "svg" else {}
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings(record=True) as met:
        warnings.simplefilter("always")
        figure = Figure((8, 4.5))
        remarks = _draw(figure, queries, fields, extras, top)
        _caption(figure, " ".join([_selection(index), *remarks]))
        with scratch_folder(output) as scratch, replacing(output, scratch) as file:
            figure.savefig(file, format=format, dpi=200, bbox_inches="tight", metadata=metadata)
    for each in met:
        if format == "png" and "Glyph" in str(each.message):
            warn(f"the font of {output} lacks some of these letters; write an .svg instead")


def _draw(
    figure: Figure, queries: Queries, fields: list[str], extras: Extras, top: int
) -> list[str]:
    if not (fields or extras.share or extras.interval):
        return draw_dispersion(figure, queries)
    # With match first, every group has the same phrases, and a phrase that it lacks has its 0.
    fields = sorted(fields, key=is_match, reverse=True)
    rows = frequency_rows(queries, fields, extras, top)
    return draw_frequencies(figure.add_subplot(), rows, *fields, unit=extras.unit)


def _selection(index: Index) -> str:
    filters = f" with {' and '.join(index.filters)}" if index.filters else ""
    layer = "" if index.layer == schema.WORD else f", on the layer {index.layer}"
    documents, tokens = plural(index.document_count, "document"), plural(index.token_count, "token")
    return f"{documents}{filters} ({tokens}){layer}."


def _caption(figure: Figure, text: str) -> None:
    """Below everything that is drawn, and flush with its left edge."""
    box = figure.get_tightbbox()  # in inches
    lines = textwrap.fill(printable(text), _CAPTION_WIDTH, break_on_hyphens=False)
    place = box.x0 / figure.get_figwidth(), (box.y0 - 0.12) / figure.get_figheight()
    figure.text(*place, lines, va="top", fontsize=8.5, color="0.3")
