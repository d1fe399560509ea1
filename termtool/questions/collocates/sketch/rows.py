"""The rows of a word sketch, and of the difference between two.

The score `ll` of a difference is G² of a table of two patterns by two kinds of triple: this one,
and all the pattern's others.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from termtool.base.messages import warn
from termtool.questions.collocates.sketch.table import SketchTable
from termtool.questions.evidence import Evidence
from termtool.questions.question import Answer
from termtool.stats.association import ROUNDING, signed_g2

_KEYS = ("term", "relation", "pos")


@dataclass(frozen=True)
class SketchRow:
    relation: str
    term: str
    pos: str
    count: int
    docs: int
    logdice: float


@dataclass(frozen=True)
class SketchDifference:
    relation: str
    term: str
    pos: str
    side: str  # a or b: the pattern that has it more often
    ll: float
    count_a: int
    count_b: int
    logdice_a: float | None  # none for a count of 0
    logdice_b: float | None


def sketch(table: SketchTable) -> Answer:
    """A pattern's best collocates in each grammatical relation."""
    (counts,), (docs,), (scores,) = table.counts, table.docs, table.logdice
    cells = {table.labels(cell): cell for cell in table.best(np.zeros_like(counts), scores)}
    rows = [
        SketchRow(*labels, int(counts[cell]), int(docs[cell]), float(scores[cell]))
        for labels, cell in cells.items()
    ]
    return Answer(SketchRow, rows, _KEYS, {"count": _evidence(table, 0, cells)}, "logdice")


def difference(table: SketchTable) -> Answer:
    """In each relation, the collocates that most favour one pattern, and then the other."""
    sizes = table.sizes
    signed = np.zeros(table.counts.shape[1])
    if all(sizes):
        signed = signed_g2(table.counts[0], table.counts.sum(axis=0), sizes[0], sum(sizes))
    sides, scores = (signed < 0).astype(np.int64), np.abs(signed)
    best = []
    if (scores > ROUNDING).any():
        best = table.best(sides, np.where(scores > ROUNDING, scores, -np.inf))
    elif all(sizes):
        warn("the two patterns have the same relations, so nothing parts them")
    cells, rows = {table.labels(cell): cell for cell in best}, []
    for labels, cell in cells.items():
        count_a, count_b = table.counts[:, cell].tolist()
        dice_a, dice_b = (x if np.isfinite(x) else None for x in table.logdice[:, cell].tolist())
        side, ll = "ab"[sides[cell]], float(scores[cell])
        rows.append(SketchDifference(*labels, side, ll, count_a, count_b, dice_a, dice_b))
    evidence = {"count_a": _evidence(table, 0, cells), "count_b": _evidence(table, 1, cells)}
    return Answer(
        SketchDifference, rows, _KEYS, evidence, "ll", main_count=lambda row: f"count_{row.side}"
    )


def _evidence(
    table: SketchTable, side: int, cells: dict[tuple[str, str, str], int]
) -> Callable[[Any], Evidence]:
    return lambda row: table.evidence(side, cells[row.relation, row.term, row.pos])
