"""The rows of a word sketch, and of the difference between two.

The score `ll` of a difference is G² of a table of two patterns by two kinds of triple: this one,
and all the pattern's others.
"""

from dataclasses import dataclass, field

import numpy as np

from termtool.base.messages import warn
from termtool.index.index import Index
from termtool.questions.collocates.options import CollocateOptions, collocate_conditions
from termtool.questions.collocates.sketch.table import SketchTable
from termtool.stats.association import ROUNDING, signed_g2


@dataclass(frozen=True)
class SketchRow:
    relation: str
    term: str
    pos: str
    count: int
    docs: int
    logdice: float


@dataclass(frozen=True)
class CitedSketchRow(SketchRow):
    source: str = field(metadata={"own_line": True})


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


@dataclass(frozen=True)
class CitedSketchDifference(SketchDifference):
    source: str = field(metadata={"own_line": True})


def word_sketch(
    index: Index, pattern: str, options: CollocateOptions | None = None, *, why: bool = False
) -> list[SketchRow]:
    """A pattern's best collocates in each grammatical relation. Its bare words are lemmas.

    `why` cites a line for each.
    """
    return sketch_rows(_table(index, [pattern], options), why)


def _table(index: Index, patterns: list[str], options: CollocateOptions | None) -> SketchTable:
    conditions = collocate_conditions(two=lambda _: len(patterns) == 2, is_sketch=lambda _: True)
    return SketchTable(index, patterns, (options or CollocateOptions()).held_to(conditions))


def sketch_rows(table: SketchTable, why: bool) -> list[SketchRow]:
    (counts,), (docs,), (scores,) = table.counts, table.docs, table.logdice
    rows: list[SketchRow] = []
    for cell in table.best(np.zeros(len(counts), np.int64), scores):
        figures = *table.labels(cell), int(counts[cell]), int(docs[cell]), float(scores[cell])
        rows.append(CitedSketchRow(*figures, table.cite(0, cell)) if why else SketchRow(*figures))
    return rows


def sketch_difference(
    index: Index, a: str, b: str, options: CollocateOptions | None = None, *, why: bool = False
) -> list[SketchDifference]:
    """In each relation, the collocates that most favour one pattern, and then the other."""
    return difference_rows(_table(index, [a, b], options), why)


def difference_rows(table: SketchTable, why: bool) -> list[SketchDifference]:
    sizes = table.sizes
    signed = np.zeros(table.counts.shape[1])
    if all(sizes):
        signed = signed_g2(table.counts[0], table.counts.sum(axis=0), sizes[0], sum(sizes))
        if np.abs(signed).max() <= ROUNDING:
            warn("the two patterns have the same relations, so nothing parts them")
            return []
    sides, scores = (signed < 0).astype(np.int64), np.abs(signed)
    rows: list[SketchDifference] = []
    for cell in table.best(sides, np.where(scores > ROUNDING, scores, -np.inf)):
        side, (count_a, count_b) = int(sides[cell]), table.counts[:, cell].tolist()
        dice_a, dice_b = (x if np.isfinite(x) else None for x in table.logdice[:, cell].tolist())
        row = SketchDifference(
            *table.labels(cell), "ab"[side], float(scores[cell]), count_a, count_b, dice_a, dice_b
        )
        rows.append(
            CitedSketchDifference(**vars(row), source=table.cite(side, cell)) if why else row
        )
    return rows
