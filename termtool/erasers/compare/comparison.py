"""How erasers stand to one another: order, commutation, meet, join and probabilities."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from termtool.base.arrays import Array, blocks
from termtool.base.errors import UsageError, quoted
from termtool.base.limits import MAX_COMPARED_ERASERS
from termtool.base.progress import track
from termtool.erasers.algebra import Eraser
from termtool.erasers.binding import bound_to
from termtool.erasers.evaluation import apply, share
from termtool.erasers.parser import parse, parse_relation
from termtool.erasers.proof.prover import RELATIONS, commutes, logical_relation
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.patterns.options import MatchOptions

OUTCOMES = ("holds", "fails", "vacuous")
# No eraser looks past its document, so the corpus is erased a block of documents at a time.
BLOCK = 1 << 23  # tokens


# These only lend their fields, so a look-up does not wait for their methods to be compiled.
@dataclass(frozen=True, init=False, eq=False, repr=False)
class _InCorpus:
    a: str
    b: str
    relation: str  # by inclusion: equal, a>=b, a<=b, incompatible, or vacuous
    logical: str  # the relation in every possible document, or undecided
    logical_commute: bool | None  # None is undecided


@dataclass(frozen=True, init=False, eq=False, repr=False)
class _InDocument:
    doc: str
    a: str
    b: str
    relation: str
    a_ge_b: str  # holds, fails or vacuous
    b_ge_a: str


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


# A dataclass takes the fields of its last base first.
@dataclass(frozen=True)
class Comparison(_Measures, _InCorpus):
    a_ge_b_holds: int  # documents
    a_ge_b_fails: int
    a_ge_b_vacuous: int
    b_ge_a_holds: int
    b_ge_a_fails: int
    b_ge_a_vacuous: int


@dataclass(frozen=True)
class DocumentComparison(_Measures, _InDocument):
    """The same measures within one document."""


class Operand:
    """One of the compared erasers. It remembers the last block, which its other pairs need too."""

    def __init__(self, index: Index, label: str, bound: Eraser) -> None:
        self.index, self.label, self.bound = index, label, bound
        self._last: tuple[Spans, Spans] | None = None

    def keeps(self, alive: Spans) -> Spans:
        if self._last is None or self._last[0] != alive:
            self._last = alive, apply(self.index, self.bound, alive)
        return self._last[1]


class Kept(NamedTuple):
    """What two erasers and their combinations keep of one block, by the columns that count it."""

    kept_a: Spans
    kept_b: Spans
    meet: Spans
    join: Spans
    a_then_b: Spans
    b_then_a: Spans


class Pair:
    """Two erasers in one corpus."""

    def __init__(self, index: Index, a: Operand, b: Operand) -> None:
        self.index, self.a, self.b = index, a, b

    def blocks(self) -> Iterator[tuple[slice, Kept]]:
        """Each block of documents that has a selected one, and what is kept of it."""
        index, survivors = self.index, self.index.survivors()
        for first, end in blocks(index.doc_starts, BLOCK):
            if index.selected[first:end].any():
                yield slice(first, end), self._kept(survivors, first, end)

    def _kept(self, survivors: Spans, first: int, end: int) -> Kept:
        index = self.index
        alive = survivors & Spans.of(index.doc_starts[[first]], index.doc_starts[[end]])
        a, b = self.a.keeps(alive), self.b.keeps(alive)
        ab, ba = apply(index, self.b.bound, a), apply(index, self.a.bound, b)
        return Kept(a, b, a & b, a | b, ab, ba)

    def positions(self, column: str, doc: str | None) -> Array:
        """The tokens that a column counts, in the selection or in one document."""
        if doc is not None and (number := self.index.documents.find(doc)) is not None:
            parts: Iterable[Kept] = [self._kept(self.index.survivors(), number, number + 1)]
        else:
            parts = (kept for _, kept in self.blocks())
        return np.concatenate([getattr(kept, column).positions() for kept in parts])

    def _counts(self) -> Iterator[tuple[Array, Array, Array]]:
        """For each block: its selected documents, and two arrays with a row for each of them.

        One has the arguments of `_measures`. The other has the places in OUTCOMES of A >= B and
        of B >= A.
        """
        for block, (a, b, meet, _, ab, ba) in self.blocks():
            starts = self.index.doc_starts[block.start : block.stop + 1]
            sets = a, b, meet, ab, ba, ab & ba, ab & b, ba & a
            chosen = np.flatnonzero(self.index.selected[block])
            columns = [np.diff(starts), *(spans.by_document(starts) for spans in sets)]
            counts = np.column_stack(columns)[chosen]
            lesser, both = counts[:, [2, 1]], counts[:, [3]]
            yield block.start + chosen, counts, np.where(lesser == 0, 2, lesser > both)

    @cached_property
    def summary(self) -> Comparison:
        totals, tally = np.zeros(9, np.int64), np.zeros((2, len(OUTCOMES)), np.int64)
        for _, counts, outcomes in self._counts():
            totals += counts.sum(axis=0)
            tally += [np.bincount(each, minlength=len(OUTCOMES)) for each in outcomes.T]
        names = (f"{claim}_{outcome}" for claim in ("a_ge_b", "b_ge_a") for outcome in OUTCOMES)
        documents: dict[str, Any] = dict(zip(names, tally.ravel().tolist(), strict=True))
        return Comparison(
            self.a.label,
            self.b.label,
            logical=logical_relation(self.a.bound, self.b.bound),
            logical_commute=commutes(self.a.bound, self.b.bound).holds,
            **_measures(*totals.tolist()),
            **documents,
        )

    def by_document(self) -> Iterator[DocumentComparison]:
        for documents, counts, outcomes in self._counts():
            labels = self.index.documents.take(documents)
            for doc, own, (forward, backward) in zip(labels, counts, outcomes, strict=True):
                yield DocumentComparison(
                    doc,
                    self.a.label,
                    self.b.label,
                    a_ge_b=OUTCOMES[forward],
                    b_ge_a=OUTCOMES[backward],
                    **_measures(*own.tolist()),
                )


def parsed(texts: Sequence[str], names: Mapping[str, str]) -> list[tuple[str, Eraser]]:
    """Each eraser's label and tree. A lone relation, `A >= B`, stands for A and B."""
    if len(texts) == 1 and re.search("[<>]=|[≥≤]", texts[0]):
        return [(str(eraser), eraser) for eraser in parse_relation(texts[0], names)]
    if not 2 <= len(texts) <= MAX_COMPARED_ERASERS:
        raise UsageError(
            f"give from 2 erasers to the limit of {MAX_COMPARED_ERASERS}, each in its own quotes, "
            f"as in: termtool compare-erasers {quoted('E(king,5)', 'E(queen,2)')}"
        )
    return [(" ".join(text.split()), parse(text, names)) for text in texts]


def pairs_of(index: Index, erasers: list[tuple[str, Eraser]], options: MatchOptions) -> list[Pair]:
    operands = [Operand(index, label, bound_to(index, tree, options)) for label, tree in erasers]
    return [Pair(index, a, b) for a, b in combinations(operands, 2)]


def tracked(pairs: Sequence[Pair]) -> Iterator[Pair]:
    return iter(track(pairs, "Comparing", len(pairs)))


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
