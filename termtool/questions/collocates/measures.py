"""The terms that a span has more often than chance would give, or than another span has.

span.py says what the span is, and the formulas are in stats/association.py.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, plural
from termtool.base.messages import warn
from termtool.index.spans import Spans
from termtool.linalg.top import highest, top_k
from termtool.patterns.query import bind_pattern
from termtool.questions.collocates.collocates import Collocates
from termtool.questions.collocates.span import CollocateSpan
from termtool.questions.counts.ngram_counts import ngram_evidence, terms_within
from termtool.questions.question import Answer
from termtool.stats.association import log_dice, pmi, signed_g2, t_score
from termtool.vectors.screening import Screen

_PIECE = 1 << 18  # tokens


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


def associations(question: Collocates, span: CollocateSpan) -> Answer:
    """The best terms of one span, with four measures of association."""
    index, size = span.index, span.tokens.size
    table = terms_within(index, span.tokens)
    table = table.take(_listed(question, [span], table.terms[0], table.counts[0], table.docs[0]))
    terms, observed, docs = table.terms[0], table.counts[0], table.docs[0]
    rows = []
    if len(terms):
        totals, tokens = index.term_counts[terms].astype(np.int64), index.token_count
        expected = size * (totals / tokens)
        measures = {
            "logdice": log_dice(observed, totals, len(span.hits.starts)),
            "mi": pmi(observed, expected),
            "t": t_score(observed, expected),
            "ll": signed_g2(observed, totals, size, tokens),
        }
        best = highest(measures[question.measure], question.most_rows)
        columns = observed, docs, expected, totals, *measures.values()
        labels = table.take(best).labels(index.terms)
        rows = list(map(MeasuredCollocate, labels, *(each[best].tolist() for each in columns)))
    else:
        _explain_absence(question, [span])
    evidence = {
        "count": lambda row: span.evidence(row.term),
        "total": lambda row: ngram_evidence(index, row.term),
    }
    return Answer(MeasuredCollocate, rows, ("term",), evidence, question.measure)


def preferences(question: Collocates, spans: Sequence[CollocateSpan]) -> Answer:
    """The terms that best tell two spans apart. Each needs its support on its own side.

    ll is G² of a table of the two spans by this term and all others. Neither span holds a token of
    either node, or "liberty" would lead the words that set "freedom" apart from it.
    """
    index, nodes = spans[0].index, spans[0].node | spans[1].node
    a, b = spans = [span.without(nodes) for span in spans]
    counts, docs = np.zeros((2, 2, len(index.terms)), np.int64)
    for side, (pattern, span) in enumerate(zip(question.patterns, spans, strict=True)):
        if not span.tokens.size:
            lack = "no token in its span" if len(span.hits.starts) else "no hits"
            raise DataError(f"{pattern} has {lack}, so there is nothing to compare; change it")
        table = terms_within(index, span.tokens)
        counts[side, table.terms[0]], docs[side, table.terms[0]] = table.counts[0], table.docs[0]

    terms = np.flatnonzero(counts.any(axis=0))
    sizes = counts.sum(axis=1).tolist()
    signed = signed_g2(counts[0, terms], counts[:, terms].sum(axis=0), sizes[0], sum(sizes))
    ll, sides = np.abs(signed), (signed < 0).astype(np.int64)
    listed = _listed(question, spans, terms, counts[sides, terms], docs[sides, terms])
    if not ll.any():
        warn("the two patterns have the same collocates, so nothing parts them")
    elif not ll[listed].any():
        _explain_absence(question, spans)

    best = top_k(index.terms, np.where(listed, ll, 0), question.most_rows, terms)
    terms, hits = terms[best], np.array([[len(span.hits.starts)] for span in spans])
    observed = counts[:, terms]
    dice = log_dice(np.maximum(observed, 1), index.term_counts[terms].astype(np.int64), hits)
    columns = (
        [index.terms[term] for term in terms.tolist()],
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
            "count_a": lambda row: a.evidence(row.term),
            "count_b": lambda row: b.evidence(row.term),
        },
        ranked_by="ll",
        main_count=lambda row: f"count_{row.side}",
    )


def _listed(
    question: Collocates, spans: Sequence[CollocateSpan], terms: Array, counts: Array, docs: Array
) -> Array:
    """Which of these terms, with these counts and documents, pass the question's filters."""
    index = spans[0].index
    screen = Screen.of(index, question, no_names=question.no_names, no_numbers=question.no_numbers)
    listed = screen.passes(terms) & (counts >= question.least_count) & (docs >= question.min_docs)
    if question.only is not None:
        tokens = Spans.union(span.tokens for span in spans)
        test = bind_pattern(index, question.only)
        lead = np.zeros(len(index.terms), np.int64)  # the tokens that pass, less those that fail
        for piece in tokens.pieces(_PIECE) if tokens.size else [tokens]:
            positions = piece.positions()
            np.add.at(lead, index.tokens[positions], np.where(test.passes(positions), 1, -1))
        listed &= lead[terms] >= 0
    return np.asarray(listed)


def _explain_absence(question: Collocates, spans: Sequence[CollocateSpan]) -> None:
    """Say why there are hits, and yet no collocate is listed."""
    hits = plural(sum(len(span.hits.starts) for span in spans), "hit")
    if any(span.tokens.size for span in spans):
        remedy = f"lower --min-count ({question.least_count}) or --min-docs"
        if question.only:
            remedy += ", or change --only, in which a tag is written as [pos=ADJ]"
        warn(f"no term in the span of the {hits} passes the filters; {remedy}")
    elif any(len(span.hits.starts) for span in spans):
        warn(f"no token lies in the span of the {hits}; widen it, or the --boundary")
