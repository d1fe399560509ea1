"""The rows of `freq`, and their figures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from termtool.base.arrays import Array
from termtool.base.messages import warn
from termtool.index.metadata.rates import defined, rates_by_cell
from termtool.linalg.sparse import Sparse
from termtool.questions.columns import widened_type
from termtool.questions.counts.freq import Freq

MILLION = 1e6
GROUP_COLUMNS = ("group", "subgroup")  # for the first field of --by, and the second
Key = tuple[str | None, ...]  # a group's value in each field
Line = tuple[Key, tuple[Any, ...]]  # a row's group and subgroup, and its figures


@dataclass(frozen=True)
class HitCount:
    query: str
    hits: int
    tokens: int  # in the selected documents
    per_million: float | None
    docs: int  # that have a hit
    dp: float | None  # from 0, for hits spread as the tokens are, towards 1; None with no hit


@dataclass(frozen=True)
class GroupHitCount:
    query: str
    group: str | None  # None gathers the documents that have no value
    hits: int
    tokens: int  # in the group's documents; for a matched phrase, in all that are selected
    per_million: float | None
    docs: int


@dataclass(frozen=True)
class CrossHitCount:
    query: str
    group: str | None
    subgroup: str | None
    hits: int
    tokens: int
    per_million: float | None
    docs: int


def row_type(fields: int, share: bool, interval: bool) -> type:
    """The type of the rows of a count by so many fields."""
    added = ["share"] if share else []
    added += ["low", "high"] if interval else []
    plain = (HitCount, GroupHitCount, CrossHitCount)[fields]
    return widened_type(plain, tuple(added), float | None)


class Denominators(NamedTuple):
    """What hits are divided by. Each array has an item for every selected document."""

    groups: Array
    tokens: Array
    all_hits: Array | None = None  # of all the patterns together, for shares
    units: Array | None = None  # for intervals

    def figures(self, counts: Sparse, cells: Array) -> Iterator[tuple[Any, ...]]:
        """Each cell's hits, tokens, per_million and docs, and then its added columns."""
        groups, tokens, all_hits, units = self
        if all_hits is None:
            rates = rates_by_cell(counts, tokens, groups, cells, units)
            added, interval = [], [rates.low * MILLION, rates.high * MILLION]
        else:
            rates = rates_by_cell(counts, tokens, groups, cells)
            shares = rates_by_cell(counts, all_hits, groups, cells, units)
            added, interval = [shares.per()], [shares.low, shares.high]
        if units is not None:
            added += interval
        usual = rates.counts.tolist(), rates.sizes.tolist(), defined(rates.per(MILLION))
        return zip(*usual, rates.docs_counted.tolist(), *map(defined, added), strict=True)

    def with_dp(self, figures: tuple[Any, ...], hits: Array) -> tuple[Any, ...]:
        """The figures of a count by no field, which has `dp` after `docs`.

        Gries's DP is half the sum over documents of |share of the hits - share of the tokens|.
        """
        dp = None
        if hits.any():
            dp = float(abs(hits / hits.sum() - self.tokens / self.tokens.sum()).sum() / 2)
        return *figures[:4], dp, *figures[4:]


def top_groups(lines: list[Line], top: int) -> list[Line]:
    """The groups that have the most hits; with two fields, each group's subgroups. 0 is all."""
    if not top:
        return lines
    by_first_field = groupby(lines, lambda line: line[0][:-1])
    ranked = (sorted(own, key=lambda line: -line[1][0]) for _, own in by_first_field)
    return [line for own in ranked for line in own[:top]]


def warn_if_no_interval(question: Freq, rows: Sequence[Any]) -> None:
    if question.interval and rows and all(row.high is None for row in rows):
        units = "units with hits" if question.share else "units"
        warn(
            f"--interval needs two {units}, and no row has more than one "
            f"{question.unit or 'document'}; count wider groups, or cut long texts into "
            "documents with `termtool index --split`"
        )
