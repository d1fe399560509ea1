"""A pattern's hits on one index."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError
from termtool.index.index import Index
from termtool.index.units import check_boundary, units_of
from termtool.patterns.matching import shortest_matches
from termtool.patterns.reading import read_pattern, read_quoted
from termtool.patterns.resolving import Resolver
from termtool.patterns.syntax import Choice, Pattern, Quotation, is_bare


class Matches(NamedTuple):
    """Hits in the order of the corpus, at most one from each start. Ends are exclusive."""

    starts: Array
    ends: Array
    marks: Array | None = None  # 2 x hits: where the marked slot starts and ends

    @property
    def marked(self) -> tuple[Array, Array]:
        """The starts and ends of the marked slot, or with none of the whole hits."""
        return (self.starts, self.ends) if self.marks is None else (self.marks[0], self.marks[1])

    def take(self, chosen: Array | slice) -> "Matches":
        marks = None if self.marks is None else self.marks[:, chosen]
        return Matches(self.starts[chosen], self.ends[chosen], marks)


class Query:
    """A pattern that is bound to an index, with the rules for its hits."""

    def __init__(self, resolver: Resolver, text: str, boundary: str) -> None:
        term = (read_quoted(text, 0, r"\s*$") or read_pattern(text, 0, alone=True))[0]
        if isinstance(term, str):
            term = Pattern((Choice((term,)) if is_bare(term) else Quotation(term),))
        self.index, self.text, self.boundary = resolver.index, text, boundary
        self.is_marked, self._segments = False, resolver.segments(term)

    def blocks(self) -> Iterator[Matches]:
        """The hits in order, a bounded number at a time."""
        yield self.matches()

    def matches(self) -> Matches:
        starts, ends = shortest_matches(self._segments, self.index.survivors())
        return Matches(starts, ends).take(ends <= units_of(self.index, starts, self.boundary)[1])

    def passes(self, positions: Array) -> Array:
        """Which of these tokens pass a pattern of one slot."""
        if len(self._segments) > 1 or self._segments[0].length > 1:
            raise UsageError(f"{self.text} must test one token, as [pos=ADJ] does")
        slot = self._segments[0].slots.get(0)
        return slot.holds(positions) if slot else np.ones(len(positions), bool)


def bind_patterns(
    index: Index,
    patterns: Iterable[str],
    boundary: str = "document",
    hits: str = "all",
    unchosen: Collection[str] = (),
) -> list[Query]:
    """The patterns on this index. Their missing words are summed up in a few warnings."""
    check_boundary(boundary)
    resolver = Resolver(index)
    queries = [Query(resolver, text, boundary) for text in patterns]
    resolver.warn_of_missing()
    return queries


def bind_pattern(
    index: Index,
    pattern: str,
    boundary: str = "document",
    hits: str = "all",
    unchosen: Collection[str] = (),
) -> Query:
    return bind_patterns(index, [pattern], boundary, hits, unchosen)[0]
