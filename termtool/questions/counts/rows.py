"""The rows of `freq`, and their figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from termtool.base.arrays import Array
from termtool.index.metadata.rates import defined, rates_by_cell
from termtool.linalg.sparse import Sparse
from termtool.questions.columns import widened_type

MILLION = 1e6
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


class Extras(NamedTuple):
    """The columns that are asked for, beyond the usual ones."""

    share: bool = False
    interval: bool = False
    unit: str | None = None  # the field whose values are the interval's units

    def row_type(self, fields: int) -> type:
        """For counts by so many fields."""
        added = ("share",) * self.share + ("low", "high") * self.interval
        return widened_type((HitCount, GroupHitCount, CrossHitCount)[fields], added, float | None)


class Yardstick(NamedTuple):
    """What hits are measured against. Each array has an item for every selected document."""

    groups: Array
    tokens: Array
    all_hits: Array | None = None  # of all the patterns together, for shares
    units: Array | None = None  # for intervals

    def figures(self, counts: Sparse, cells: Array) -> Iterator[tuple[Any, ...]]:
        """Each cell's hits, tokens, per_million and docs, and then its added columns."""
        groups, tokens, all_hits, units = self
        if all_hits is None:
            rates = rates_by_cell(counts, tokens, groups, cells, units)
            added = [rates.low * MILLION, rates.high * MILLION] * (units is not None)
        else:
            rates = rates_by_cell(counts, tokens, groups, cells)
            shares = rates_by_cell(counts, all_hits, groups, cells, units)
            added = [shares.per(), *[shares.low, shares.high] * (units is not None)]
        usual = rates.counts.tolist(), rates.sizes.tolist(), defined(rates.per(MILLION))
        return zip(*usual, rates.docs_counted.tolist(), *map(defined, added), strict=True)
