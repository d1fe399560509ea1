"""The terms that a span has more often than chance would give, or than another span has.

span.py says what the span is, and the formulas are in stats/association.py.
"""

from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, plural
from termtool.base.messages import warn
from termtool.linalg.top import highest, top_k
from termtool.questions.collocates.collocates import Collocates
from termtool.questions.collocates.span import SpanCounts
from termtool.questions.counts.ngram_counts import ngram_evidence
from termtool.questions.question import Answer
from termtool.stats.association import log_dice, pmi, signed_g2, t_score
from termtool.vectors.screening import Screen


@dataclass(frozen=True)
class MeasuredCollocate:
    term: str
    count: int  # in the span
    docs: int  # in which it is in the span
    expected: float  # in the span, by chance
    total: int  # in the selection
    logdice: float
    mi: float
    t: float
    ll: float


@dataclass(frozen=True)
class Preference:
    term: str
    side: str  # the pattern that it prefers: a or b
    ll: float
    count_a: int  # in a's span
    count_b: int
    logdice_a: float | None  # there is none for a count of 0
    logdice_b: float | None


def associations(question: Collocates, span: SpanCounts) -> Answer:
    """The best terms of one span, with four measures of association."""
    index, (size,), (hits,) = span.index, span.sizes, span.hits.tolist()
    terms = np.flatnonzero(span.counts[0])
    terms = terms[_listed(question, span, np.zeros_like(terms), terms)]
    rows = []
    if len(terms):
        observed, totals = span.counts[0, terms], index.term_counts[terms].astype(np.int64)
        expected = size * (totals / index.token_count)
        measures = {
            "logdice": log_dice(observed, totals, hits),
            "mi": pmi(observed, expected),
            "t": t_score(observed, expected),
            "ll": signed_g2(observed, totals, size, index.token_count),
        }
        best = highest(measures[question.measure], question.most_rows)
        columns = observed, span.docs[0, terms], expected, totals, *measures.values()
        labels = (index.terms[term] for term in terms[best].tolist())
        rows = list(map(MeasuredCollocate, labels, *(each[best].tolist() for each in columns)))
    else:
        _explain_absence(question, span)
    evidence = {
        "count": lambda row: span.evidence(0, row.term),
        "total": lambda row: ngram_evidence(index, row.term),
    }
    return Answer(MeasuredCollocate, rows, ("term",), evidence, question.measure)


def preferences(question: Collocates, spans: SpanCounts) -> Answer:
    """The terms that best tell two spans apart. Each needs its support on its own side.

    ll is G² of a table of the two spans by this term and all others.
    """
    index, counts, sizes = spans.index, spans.counts, spans.sizes
    for pattern, size, hits in zip(question.patterns, sizes, spans.hits, strict=True):
        if not size:
            lack = "no token in its span" if hits else "no hits"
            raise DataError(f"{pattern} has {lack}, so there is nothing to compare; change it")
    terms = np.flatnonzero(counts.any(axis=0))
    signed = signed_g2(counts[0, terms], counts[:, terms].sum(axis=0), sizes[0], sum(sizes))
    ll, sides = np.abs(signed), (signed < 0).astype(np.int64)
    listed = _listed(question, spans, sides, terms)
    if not ll.any():
        warn("the two patterns have the same collocates, so nothing parts them")
    elif not ll[listed].any():
        _explain_absence(question, spans)

    best = top_k(index.terms, np.where(listed, ll, 0), question.most_rows, terms)
    observed, totals = counts[:, terms[best]], index.term_counts[terms[best]].astype(np.int64)
    dice = log_dice(np.maximum(observed, 1), totals, spans.hits[:, None])
    columns = (
        [index.terms[term] for term in terms[best].tolist()],
        ["ab"[side] for side in sides[best].tolist()],
        ll[best].tolist(),
        *observed.tolist(),
        *np.where(observed > 0, dice.astype(object), np.array(None)).tolist(),
    )
    return Answer(
        Preference,
        list(map(Preference, *columns)),
        keys=("term", "side"),
        evidence={
            "count_a": lambda row: spans.evidence(0, row.term),
            "count_b": lambda row: spans.evidence(1, row.term),
        },
        ranked_by="ll",
        main_count=lambda row: f"count_{row.side}",
    )


def _listed(question: Collocates, spans: SpanCounts, sides: Array, terms: Array) -> Array:
    """Which of these terms pass the question's filters, each on its side."""
    no_names, no_numbers = question.no_names, question.no_numbers
    screen = Screen.of(spans.index, question, no_names=no_names, no_numbers=no_numbers)
    listed = screen.passes(terms) & (spans.lead[terms] >= 0)
    listed &= spans.counts[sides, terms] >= question.least_count
    return np.asarray(listed & (spans.docs[sides, terms] >= question.min_docs))


def _explain_absence(question: Collocates, spans: SpanCounts) -> None:
    """Say why there are hits, and yet no collocate is listed."""
    hits = plural(int(spans.hits.sum()), "hit")
    if any(spans.sizes):
        remedy = f"lower --min-count ({question.least_count}) or --min-docs"
        if question.only:
            remedy += ", or change --only, in which a tag is written as [pos=ADJ]"
        warn(f"no term in the span of the {hits} passes the filters; {remedy}")
    elif spans.hits.any():
        warn(f"no token lies in the span of the {hits}; widen it, or the --boundary")
