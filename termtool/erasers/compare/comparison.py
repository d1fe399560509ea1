"""How erasers stand to one another: order, commutation, meet, join and probabilities."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError, quoted
from termtool.base.limits import MAX_COMPARED_ERASERS
from termtool.base.progress import track
from termtool.erasers.algebra import Eraser
from termtool.erasers.binding import bound_to
from termtool.erasers.evaluation import apply, as_eraser, share
from termtool.erasers.parser import parse_relation
from termtool.erasers.proof.prover import RELATIONS, commutes, logical_relation
from termtool.index.index import Index
from termtool.index.spans import Spans

Erasers = Iterable[Eraser | str]
Names = Mapping[str, str] | None
OUTCOMES = ("holds", "fails", "vacuous")


# These only lend their fields, so a look-up does not wait for their methods to be compiled.
@dataclass(frozen=True, init=False, eq=False, repr=False)
class _Ordered:
    a: str
    b: str
    relation: str  # by inclusion: equal, a>=b, a<=b, incompatible, or vacuous


@dataclass(frozen=True, init=False, eq=False, repr=False)
class _Measures:
    """Counts are of tokens. The numbers in brackets are the paper's equations."""

    commute: bool
    eq1_a_ge_b: bool  # B[A D] = B D (1)
    eq1_b_ge_a: bool
    total: int
    kept_a: int
    kept_b: int
    meet: int
    join: int
    a_then_b: int
    b_then_a: int
    p_a: float | None  # |A D| / |D| (9, 12, 13)
    p_b: float | None
    p_a_then_b: float | None  # |A >> B| / |D| (10)
    p_b_then_a: float | None
    p_a_implies_b: float | None  # |A >> B| / |A D| (11)
    p_b_implies_a: float | None


@dataclass(frozen=True, init=False, eq=False, repr=False)
class _Logical(_Ordered):
    logical: str  # the relation in every possible document, or undecided
    logical_commute: bool | None  # None is undecided


@dataclass(frozen=True, init=False, eq=False, repr=False)
class _InDocument:
    doc: str


@dataclass(frozen=True, init=False, eq=False, repr=False)
class _Directions:
    a_ge_b: str  # holds, fails or vacuous
    b_ge_a: str


# A dataclass takes the fields of its last base first.
@dataclass(frozen=True)
class Comparison(_Measures, _Logical):
    a_ge_b_holds: int  # documents
    a_ge_b_fails: int
    a_ge_b_vacuous: int
    b_ge_a_holds: int
    b_ge_a_fails: int
    b_ge_a_vacuous: int


@dataclass(frozen=True)
class DocumentComparison(_Measures, _Directions, _Ordered, _InDocument):
    """The same measures within one document."""


@dataclass(frozen=True, eq=False, repr=False)
class Measured:
    """An eraser, and what it keeps of the corpus."""

    label: str  # as it was typed, so that a name stays a name
    bound: Eraser
    spans: Spans


class Pair:
    """Two erasers, measured in one corpus."""

    def __init__(self, index: Index, a: Measured, b: Measured) -> None:
        self.index, self.a, self.b = index, a, b
        self.a_then_b = apply(index, b.bound, a.spans)
        self.b_then_a = apply(index, a.bound, b.spans)
        self.meet = a.spans & b.spans

    @cached_property
    def _counts(self) -> Array:
        """The selected documents × the arguments of `_measures`."""
        a, b, ab, ba = self.a.spans, self.b.spans, self.a_then_b, self.b_then_a
        starts = self.index.doc_starts
        sets = a, b, self.meet, ab, ba, ab & ba, ab & b, ba & a
        counts = [np.diff(starts), *(spans.by_document(starts) for spans in sets)]
        return np.column_stack(counts)[self.index.selected]

    @cached_property
    def _outcomes(self) -> Array:
        """2 × documents: the place in OUTCOMES of A >= B, and of B >= A."""
        a, b, meet = self._counts.T[1:4]
        return np.array([np.where(lesser == 0, 2, lesser > meet) for lesser in (b, a)])

    def summary(self) -> Comparison:
        a, b, outcomes = self.a.bound, self.b.bound, self._outcomes
        documents: dict[str, Any] = {
            f"{direction}_{outcome}": int(np.count_nonzero(found == number))
            for direction, found in zip(("a_ge_b", "b_ge_a"), outcomes, strict=True)
            for number, outcome in enumerate(OUTCOMES)
        }
        return Comparison(
            self.a.label,
            self.b.label,
            logical=logical_relation(a, b),
            logical_commute=commutes(a, b).holds,
            **_measures(*self._counts.sum(axis=0).tolist()),
            **documents,
        )

    def by_document(self) -> Iterator[DocumentComparison]:
        labels = self.index.documents.take(np.flatnonzero(self.index.selected))
        for doc, counts, outcomes in zip(labels, self._counts, self._outcomes.T, strict=True):
            yield DocumentComparison(
                doc,
                self.a.label,
                self.b.label,
                a_ge_b=OUTCOMES[outcomes[0]],
                b_ge_a=OUTCOMES[outcomes[1]],
                **_measures(*counts.tolist()),
            )


def compare_erasers(
    index: Index, erasers: Erasers, *, names: Names = None, boundary: str = "document"
) -> list[Comparison]:
    """A row for each pair. `names` are the named erasers that the texts may use."""
    return [pair.summary() for pair in pairs(index, measured(index, erasers, names, boundary))]


def compare_by_document(
    index: Index, erasers: Erasers, *, names: Names = None, boundary: str = "document"
) -> Iterator[DocumentComparison]:
    """A row for each pair in each document."""
    found = pairs(index, measured(index, erasers, names, boundary))
    return (row for pair in found for row in pair.by_document())


def parsed(erasers: Erasers, names: Names) -> list[tuple[str, Eraser]]:
    """Each eraser's label and tree. A lone relation, `A >= B`, stands for A and B."""
    given: list[Eraser | str] = [erasers] if isinstance(erasers, str) else list(erasers)
    if len(given) == 1 and isinstance(given[0], str) and re.search("[<>]=|[≥≤]", given[0]):
        given = list(parse_relation(given[0], names))
    if not 2 <= len(given) <= MAX_COMPARED_ERASERS:
        raise UsageError(
            f"give from 2 erasers to the limit of {MAX_COMPARED_ERASERS}, each in its own quotes, "
            f"as in: termtool compare-erasers {quoted('E(king,5)', 'E(queen,2)')}"
        )
    return [(" ".join(str(eraser).split()), as_eraser(eraser, names)) for eraser in given]


def measured(index: Index, erasers: Erasers, names: Names, boundary: str) -> list[Measured]:
    alive = index.survivors()
    trees = [(label, bound_to(index, eraser, boundary)) for label, eraser in parsed(erasers, names)]
    return [
        Measured(label, bound, apply(index, bound, alive))
        for label, bound in track(trees, "Erasing", len(trees))
    ]


def pairs(index: Index, erasers: list[Measured]) -> Iterator[Pair]:
    chosen = list(combinations(erasers, 2))
    return (Pair(index, a, b) for a, b in track(chosen, "Comparing", len(chosen)))


def _measures(
    total: int, a: int, b: int, meet: int, ab: int, ba: int, ab_ba: int, ab_b: int, ba_a: int
) -> dict[str, Any]:
    """From the sizes of sets; the last three are of meets. X = Y when |X| = |Y| = |X & Y|."""
    return {
        "relation": RELATIONS[meet == b][meet == a] if a and b else "vacuous",
        "commute": ab == ba == ab_ba,
        "eq1_a_ge_b": ab == b == ab_b,
        "eq1_b_ge_a": ba == a == ba_a,
        "total": total,
        "kept_a": a,
        "kept_b": b,
        "meet": meet,
        "join": a + b - meet,
        "a_then_b": ab,
        "b_then_a": ba,
        "p_a": share(a, total),
        "p_b": share(b, total),
        "p_a_then_b": share(ab, total),
        "p_b_then_a": share(ba, total),
        "p_a_implies_b": share(ab, a),
        "p_b_implies_a": share(ba, b),
    }
