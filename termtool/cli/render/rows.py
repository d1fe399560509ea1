"""Rows and lines on their way to a stream, an .npz file or a chart."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from termtool.base.characters import inert
from termtool.base.errors import missing_extra
from termtool.cli.render.text import highlighted, wants_colour
from termtool.questions.formats import column_name, is_text, plain

if TYPE_CHECKING:
    from termtool.questions.corpus import Corpus
    from termtool.questions.question import Answer, Question


def is_chart(output: Path | None) -> bool:
    return output is not None and output.suffix.lower() in (".svg", ".png", ".pdf")


def write_chart(path: Path, question: Question, answer: Answer, corpus: Corpus) -> None:
    if not find_spec("matplotlib"):
        raise missing_extra("report", "a chart")
    from termtool.report.charts import files

    files.write_chart(question, answer, corpus, path)


def write_lines(stream: TextIO, lines: Iterable[str]) -> None:
    show = highlighted if wants_colour(stream) else inert
    for line in lines:
        stream.write(show(line) + "\n")


def write_npz(path: Path, row_type: type, rows: Iterable[Any], read: list[Path]) -> None:
    """One array a column: text as labels are stored, and a missing number as NaN."""
    import numpy as np

    from termtool.store.labels import pack
    from termtool.store.writer import Output

    listed, target = list(rows), Output(path, "rows", {}, reads=read)
    with target.writing() as writer:
        for field in fields(row_type):
            values = [getattr(row, field.name) for row in listed]
            name = column_name(field)
            if is_text(field):
                writer.add(name, pack(map(plain, values)))
            else:
                writer.add(name, np.array(values, float if None in values else None))
        writer.summary["rows"] = len(listed)
