"""Keywords: the terms or n-grams that one part of a corpus uses more than another, or a reference.

With O a term's count on a side of N tokens, E = N (O_a + O_b) / (N_a + N_b), and the variances V
and B of stats/intervals.py:

    ll = 2 Σ O ln(O / E)        score = ll / max(1, (V_a + V_b) / (B_a + B_b))

p is the chance of so high a score under F(1, m − 1), where the side with fewer units has m.
"""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from termtool.base.arrays import Array, blocks, starts_of
from termtool.base.errors import plural
from termtool.base.messages import note
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.metadata.groups import field_and_bin, unit_numbers
from termtool.linalg.top import highest
from termtool.parallel.runtime import Runtime
from termtool.questions.compare.frequencies import SideCounts, Table
from termtool.questions.compare.keywords import Keywords
from termtool.questions.compare.references import open_reference
from termtool.questions.compare.sides import part_of, two_parts
from termtool.questions.corpus import Corpus
from termtool.questions.counts.ngram_counts import NgramCounts, ngram_evidence
from termtool.questions.evidence import Evidence, named_terms
from termtool.questions.question import Answer
from termtool.stats.association import ROUNDING, log_likelihoods, log_ratio
from termtool.stats.intervals import binomial_variance, design_effect, f_tail
from termtool.vectors.screening import Screen

_FEWEST_UNITS = 3  # fewer tell too little of how a rate varies
BLOCK_POSTINGS = 1 << 18  # that are read at a time


@dataclass(frozen=True)
class KeyTerm:
    term: str
    score: float  # ll, divided by the design effect
    p: float | None
    ll: float
    log_ratio: float
    count_a: int
    count_b: int
    docs_a: int
    docs_b: int | None  # a table has no documents
    per_million_a: float = field(metadata={"spare": True})
    per_million_b: float | None = field(metadata={"spare": True})


def key_terms(index: Index, question: Keywords, corpus: Corpus) -> Answer:
    """What side a uses more than the other. A side that is an index gives evidence."""
    ours, theirs, units = _sides(index, question, corpus)
    found = SideCounts(ours, theirs, question, units)
    best = _Ranking(found, question).best(corpus.runtime or Runtime())
    if not best.counts.size and not question.lines:
        note("no term that reaches --min-count and --min-docs is more frequent on side a")

    measures = _measures(found, best)
    degrees = _degrees(found, question.unit) if best.counts.size else 0
    empty = [None] * best.terms.shape[1]
    # A rate is per token, as in `freq`. A list of n-grams does not tell how many tokens it had.
    is_index = isinstance(theirs, Index)
    tokens_b = theirs.token_count if isinstance(theirs, Index) else found.sizes[1]
    columns = (
        best.labels(ours.terms),
        measures["score"].tolist(),
        f_tail(measures["score"], degrees).tolist() if degrees else empty,
        measures["ll"].tolist(),
        measures["log_ratio"].tolist(),
        *best.counts.astype(np.int64).tolist(),
        best.docs[0].tolist(),
        best.docs[1].tolist() if is_index else empty,
        (1e6 * best.counts[0] / ours.token_count).tolist(),
        (1e6 * best.counts[1] / tokens_b).tolist() if is_index or question.ngram == 1 else empty,
    )
    evidence = {"count_a": partial(_uses, ours, question)}
    if isinstance(theirs, Index):
        evidence["count_b"] = partial(_uses, theirs, question)
    return Answer(KeyTerm, list(map(KeyTerm, *columns)), ("term",), evidence, question.measure)


def _sides(
    index: Index, question: Keywords, corpus: Corpus
) -> tuple[Index, Index | Table, list[Array]]:
    """The two sides and, for each that is an index, the unit of each document."""
    if question.reference is None:
        a, b = two_parts(index, question.a, question.b)
        return a, b, _shared_units(index, a, b, question.unit)
    ours = part_of(index, "--a", question.a)
    theirs = open_reference(question.reference, ours, question.ngram)
    if isinstance(theirs, Index):
        corpus.opened.append(theirs.archive.path)
    return ours, theirs, _separate_units(ours, theirs, question.unit)


class _Ranking:
    """The top rows among those that side a uses more, and that reach the floors there."""

    def __init__(self, found: SideCounts, question: Keywords) -> None:
        self._found, self._question = found, question
        ours, lines = found.ours, " ".join(question.lines)
        self._screen = Screen.of(
            ours, question, no_names=question.no_names, no_numbers=question.no_numbers
        )
        # --lines needs no row but those that are made of its words.
        typed = [*question.lines, *lines.split(), *ours.tokenizer.terms(lines)]
        self._named = named_terms(ours, typed) if lines else None

    def best(self, runtime: Runtime) -> NgramCounts:
        least = self._question.min_count or 1
        if self._question.ngram == 1:
            return self._best_terms(self._candidates(self._found.totals(least)))
        batches = map(self._candidates, self._found.ngrams(least, runtime))
        return self._leaders([self._leaders([batch]) for batch in batches])

    def _best_terms(self, totals: NgramCounts) -> NgramCounts:
        """A term's variance can only lower its score, and to find it means reading its postings.

        So the terms are read in the order of what they could score, until none can reach the top.
        """
        found, top = self._found, self._question.top
        bounds, starts = self._scores(totals), found.ours.term_starts
        order = np.argsort(-bounds) if top else np.arange(len(bounds))
        terms, held = totals.terms[0, order], [found.spread(order[:0])]
        spans = blocks(starts_of(starts[terms + 1] - starts[terms]), BLOCK_POSTINGS)
        for first, end in track(spans, "Counting", len(spans)):
            if top:
                held = [self._leaders(held)]
                scores = self._scores(held[0])
                if len(scores) == top and bounds[order[first]] < scores[-1] - ROUNDING:
                    break
            held.append(found.spread(np.sort(terms[first:end])))
        return self._leaders(held)

    def _candidates(self, table: NgramCounts) -> NgramCounts:
        ll, side = log_likelihoods(table.counts, self._found.sizes)
        passing: Array = self._screen.passes(table.terms) & (ll > 0) & (side == 0)
        if self._named is not None:
            passing &= np.isin(table.terms, self._named).all(axis=0)
        return table.take(passing)

    def _leaders(self, tables: list[NgramCounts]) -> NgramCounts:
        table = NgramCounts.joined(tables)
        table = table.take(table.docs[0] >= self._question.min_docs)
        table = table.take(np.lexsort(table.terms[::-1]))  # ties go by the terms
        return table.take(highest(self._scores(table), self._question.top))

    def _scores(self, table: NgramCounts) -> Array:
        return _measures(self._found, table)[self._question.measure]


def _measures(found: SideCounts, table: NgramCounts) -> dict[str, Array]:
    """The columns that the rows can be ranked by."""
    ll = log_likelihoods(table.counts, found.sizes)[0]
    b = binomial_variance(table.counts, found.sizes[:, None])
    v = b.copy()
    for side, units in enumerate(found.units):
        if units.count >= _FEWEST_UNITS:
            v[side] = table.variances[side]
    return {
        "score": ll / design_effect(v.sum(axis=0), b.sum(axis=0)),
        "ll": ll,
        "log_ratio": log_ratio(table.counts[0], table.counts[1], *found.sizes.tolist()),
    }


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
    if unit and (shared := len(np.intersect1d(units[a.selected], units[b.selected]))):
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
            note(
                f"the reference has no field for --unit {unit}, so each of its "
                f"{plural(theirs.document_count, 'document')} is a unit; index it with that field"
            )
            unit = None
        units.append(_units_of(theirs, unit))
    return units


def _uses(part: Index, question: Keywords, row: KeyTerm) -> Evidence:
    """An n-gram's uses on one side. --why cites the first in the document that has the most."""
    uses = ngram_evidence(part, row.term, question.ngram, question.boundary)

    def typical() -> range:
        documents = part.document_of(uses.starts)
        start = int(uses.starts[documents == np.bincount(documents).argmax()][0])
        return range(start, start + question.ngram)

    return replace(uses, typical=typical)
