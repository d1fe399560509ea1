"""Keywords: the terms or n-grams that one part of a corpus uses more than another, or a reference.

With O a term's count on a side of N tokens, E = N (O_a + O_b) / (N_a + N_b), and the variances V
and B of weights.py:

    ll = 2 Σ O ln(O / E)        score = ll / max(1, (V_a + V_b) / (B_a + B_b))

p is the chance of so high a score under F(1, m − 1), where the side with fewer units has m.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError, plural
from termtool.base.messages import note, warn
from termtool.index.index import Index
from termtool.index.metadata.groups import field_and_bin, unit_numbers
from termtool.index.text.passages import Passages
from termtool.linalg.top import highest
from termtool.parallel.runtime import Runtime
from termtool.questions.compare.frequencies import SideCounts, Table, count_sides
from termtool.questions.compare.options import ComparedOptions, ContrastOptions, KeywordOptions
from termtool.questions.compare.references import open_reference
from termtool.questions.compare.subcorpora import Filters, part_of, two_parts
from termtool.questions.counts.ngram_counts import NgramCounts
from termtool.questions.counts.ngrams import occurrences
from termtool.stats.association import log_likelihoods, log_ratio
from termtool.stats.intervals import binomial_variance, design_effect, f_tail
from termtool.vectors.model import whole

_FEWEST_UNITS = 3  # fewer tell too little of how a rate varies


@dataclass(frozen=True)
class KeyTerm:
    term: str
    score: float  # ll, divided by the design effect
    p: float | None
    ll: float
    log_ratio: float
    count_a: int
    count_b: float  # whole, unless a table has fractions
    docs_a: int
    docs_b: int | None  # a table has no documents
    per_million_a: float = field(metadata={"spare": True})
    per_million_b: float = field(metadata={"spare": True})


@dataclass(frozen=True)
class CitedKeyTerm(KeyTerm):
    source: str = field(metadata={"own_line": True})


@dataclass(frozen=True)
class Keyword:
    """A row of `contrast --by frequency`."""

    term: str
    side: str  # where it is more frequent: a or b
    score: float  # ll
    log_ratio: float
    count_a: int
    count_b: float
    docs_a: int
    docs_b: int | None


def find_keywords(
    index: Index,
    a: Filters = (),
    b: Filters = (),
    options: KeywordOptions | None = None,
    *,
    reference: Index | str | Path | None = None,
    why: bool = False,
    runtime: Runtime | None = None,
) -> list[KeyTerm]:
    """What is commoner in `a`, by a score that allows for words coming in bursts.

    With no `b`, the other side is the rest of the index, or the `reference`: another index, or
    the path of one or of a table of words and counts. With a reference, `a` may be left out too.
    `why` cites a line for each.
    """
    options = options or KeywordOptions()
    ours, theirs = _sides(index, a, b, reference, options.ngram)
    if reference is None and isinstance(theirs, Index):
        units = _shared_units(index, ours, theirs, options.unit)
    else:
        units = _separate_units(ours, theirs, options.unit)
    found = count_sides(ours, theirs, options, runtime or Runtime(), units)
    best = _best(found, options, lambda table: _corrected(found, table))
    if not best.counts.size:
        warn("no term that reaches --min-count and --min-docs is more frequent on side a")
        return []

    scores, degrees = _corrected(found, best), _degrees(found, options.unit)
    rates = 1e6 * best.counts / found.sizes[:, None]
    columns = (
        best.labels(found.screen.terms),
        scores.tolist(),
        f_tail(scores, degrees).tolist() if degrees else [None] * len(scores),
        *_evidence(found, best),
        *rates.tolist(),
    )
    rows = list(map(KeyTerm, *columns))
    if not why:
        return rows
    passages = Passages(ours)
    ngrams = ([found.screen.terms[n] for n in ngram] for ngram in best.terms.T.tolist())
    sources = (passages.citation(_first_use(ours, words, options.boundary)) for words in ngrams)
    return [CitedKeyTerm(**vars(row), source=s) for row, s in zip(rows, sources, strict=True)]


def keywords(
    index: Index,
    a: Filters = (),
    b: Filters = (),
    options: ContrastOptions | None = None,
    *,
    reference: Index | str | Path | None = None,
    runtime: Runtime | None = None,
) -> list[Keyword]:
    """Both sides' keywords, by the plain log-likelihood. The sides are as for `find_keywords`."""
    options = options or ContrastOptions()
    ours, theirs = _sides(index, a, b, reference, options.ngram)
    found = count_sides(ours, theirs, options, runtime or Runtime())
    best = _best(found, options, lambda table: log_likelihoods(table.counts, found.sizes)[0])
    if not best.counts.size:
        warn("no term that reaches --min-count and --min-docs is more frequent on one side")
    sides = ["ab"[side] for side in log_likelihoods(best.counts, found.sizes)[1].tolist()]
    return list(map(Keyword, best.labels(found.screen.terms), sides, *_evidence(found, best)))


def _sides(
    index: Index, a: Filters, b: Filters, reference: Index | str | Path | None, n: int
) -> tuple[Index, Index | Table]:
    index.expect_full_scan()
    if reference is None:
        return two_parts(index, a, b)
    if b:
        raise UsageError("--reference takes the place of --b; keep one")
    return part_of(index, "--a", a), open_reference(reference, index, n)


def _best(
    found: SideCounts, options: ComparedOptions, scores_of: Callable[[NgramCounts], Array]
) -> NgramCounts:
    """The top rows that score above 0, and have their support on the side that uses them more."""

    def best_of(table: NgramCounts) -> NgramCounts:
        side = np.argmax(table.counts / found.sizes[:, None], axis=0)
        counts, docs = (each[side, np.arange(len(side))] for each in (table.counts, table.docs))
        enough = (counts >= (options.min_count or 0)) & ((docs >= options.min_docs) | (docs < 0))
        table = table.take(enough & found.screen.passes(table.terms))
        scores = scores_of(table)
        best = highest(scores, options.top)
        return table.take(best[scores[best] > 0])

    leaders = NgramCounts.joined(map(best_of, found.batches))
    return best_of(leaders.take(np.lexsort(leaders.terms[::-1])))  # ties go by the terms


def _corrected(found: SideCounts, table: NgramCounts) -> Array:
    """The score of each row that side a uses more, and 0 for the others."""
    ll, side = log_likelihoods(table.counts, found.sizes)
    b = binomial_variance(table.counts, found.sizes[:, None])
    v = b.copy()
    for number, units in enumerate(found.units):
        if units.count >= _FEWEST_UNITS:
            v[number] = table.variances[number]
    return np.asarray(ll * (side == 0) / design_effect(v.sum(axis=0), b.sum(axis=0)))


def _evidence(found: SideCounts, table: NgramCounts) -> list[list[Any]]:
    """The columns ll, log_ratio, count_a, count_b, docs_a and docs_b."""
    (count_a, count_b), (docs_a, docs_b) = table.counts, table.docs.tolist()
    return [
        log_likelihoods(table.counts, found.sizes)[0].tolist(),
        log_ratio(count_a, count_b, *found.sizes.tolist()).tolist(),
        count_a.astype(np.int64).tolist(),
        list(map(whole, count_b.tolist())),
        docs_a,
        [docs if docs >= 0 else None for docs in docs_b],
    ]


def _degrees(found: SideCounts, unit: str | None) -> int:
    """The degrees of freedom of p, or 0, with a note, if a side has too few units for one."""
    counts = dict(zip("ab", (units.count for units in found.units), strict=False))
    causes = [
        f"side {side} has {plural(count, 'unit' if unit else 'document')}"
        for side, count in counts.items()
        if count < _FEWEST_UNITS
    ]
    if "b" not in counts:
        causes.append("the reference is a word list")
    if not causes:
        return min(counts.values()) - 1
    remedy = "name a finer --unit" if unit else "choose more documents"
    note(
        f"p is empty, because {' and '.join(causes)}: a side needs {_FEWEST_UNITS} documents or "
        "units to show how a word varies, and without them the score takes its tokens as "
        f"independent; {remedy if 'b' in counts else 'give an index as the reference'}"
    )
    return 0


def _units_of(part: Index, unit: str | None) -> Array:
    """The unit of every document of the index. It means nothing for those outside the part."""
    units = np.zeros(len(part.selected), np.int64)
    units[part.selected] = unit_numbers(part, unit)
    return units


def _shared_units(index: Index, a: Index, b: Index, unit: str | None) -> list[Array]:
    """The units of two parts of one index, with a note if some lie in both."""
    neither = index.without(a).without(b)
    units = _units_of(index.without(neither), unit)
    if unit and (shared := len(set(units[a.selected].tolist()) & set(units[b.selected].tolist()))):
        note(
            f"both sides have documents of {plural(shared, 'value')} of {unit}; such a value is "
            "one unit on each side, and the two are taken as independent"
        )
    return [units, units]


def _separate_units(ours: Index, theirs: Index | Table, unit: str | None) -> list[Array]:
    """The units of our side and, if the reference is an index, its own."""
    units = [_units_of(ours, unit)]
    if isinstance(theirs, Index):
        if unit and not theirs.has_field(field_and_bin(ours, unit)[0]):
            warn(
                f"the reference has no field for --unit {unit}, so each of its "
                f"{plural(theirs.document_count, 'document')} is a unit; index it with that field"
            )
            unit = None
        units.append(_units_of(theirs, unit))
    return units


def _first_use(part: Index, words: list[str], boundary: str) -> list[int]:
    """The positions of an n-gram's first use in the document that has it most often."""
    terms = [number for word in words if (number := part.terms.find(word)) is not None]
    starts = occurrences(part, terms, boundary)
    _, firsts, counts = np.unique(part.document_of(starts), return_index=True, return_counts=True)
    start = int(starts[firsts[counts.argmax()]])
    return list(range(start, start + len(terms)))
