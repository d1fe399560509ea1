"""Collocates from the index alone: the terms that a span has more often than chance would give.

company.py says what the span is, and the measures are in weights.py.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from termtool.base.errors import check_top
from termtool.base.messages import warn
from termtool.index.index import Index
from termtool.linalg.top import highest
from termtool.questions.collocates.options import CollocateOptions
from termtool.questions.collocates.span import Company, explain_absence, mostly_passing
from termtool.questions.counts.options import TermListOptions
from termtool.stats.association import log_dice, pmi, signed_g2, t_score
from termtool.vectors.screening import Screen

if TYPE_CHECKING:
    from termtool.erasers.algebra import Eraser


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
class CitedMeasuredCollocate(MeasuredCollocate):
    source: str = field(metadata={"own_line": True})


@dataclass(frozen=True)
class Collocate:
    """A row of `terms --measure`, whose score is that one measure."""

    term: str
    score: float
    count: int
    docs: int
    expected: float
    total: int


@dataclass(frozen=True)
class CitedCollocate(Collocate):
    source: str = field(metadata={"own_line": True})


def find_collocates(
    index: Index,
    pattern: str,
    options: CollocateOptions | None = None,
    *,
    why: bool = False,
) -> list[MeasuredCollocate]:
    """The terms near a pattern's hits, or in its marked slot, with four measures of association.

    `why` cites a line for each.
    """
    options = options or CollocateOptions()
    return measured(Company.of(index, pattern, options), options, why)


def collocates_in(
    index: Index,
    eraser: "Eraser | str",
    options: TermListOptions | None = None,
    *,
    top: int = 20,
    no_names: bool = False,
    why: bool = False,
) -> list[Collocate]:
    """The collocates in an eraser's windows, by the options' `measure` or else by logDice.

    `why` cites a line for each.
    """
    from termtool.erasers.evaluation import kept_and_hits  # `collocates` needs no erasers

    check_top(top)
    listed = (options or TermListOptions()).for_list("collocates")
    kept, hits = kept_and_hits(index, eraser, listed.boundary, listed.hits)
    company = Company(index, str(eraser), kept - hits.spans, hits)
    if not company.span.size:
        if len(hits.starts):
            warn("the eraser keeps nothing but its hits; give it a width, or drop --measure")
        else:
            warn("the eraser keeps nothing, so there are no collocates")
        return []
    ranking = {"measure": listed.measure or "logdice", "top": top, "no_names": no_names}
    chosen = CollocateOptions.from_record(vars(listed) | ranking)
    rows: list[Collocate] = []
    for row in measured(company, chosen, why):
        cells = row.term, getattr(row, chosen.measure), row.count, row.docs, row.expected, row.total
        rows.append(
            CitedCollocate(*cells, row.source)
            if isinstance(row, CitedMeasuredCollocate)
            else Collocate(*cells)
        )
    return rows


def measured(company: Company, options: CollocateOptions, why: bool) -> list[MeasuredCollocate]:
    """The best terms of a span."""
    index, span = company.index, company.span.size
    screen = Screen.of(index, options, no_names=options.no_names, no_numbers=options.no_numbers)
    table = company.counted().listed(screen, options.least_count, options.min_docs)
    table = table.take(mostly_passing([company], options.only, table.terms[0]))
    terms, observed, docs = table.terms[0], table.counts[0], table.docs[0]
    if not len(terms):
        explain_absence([company], options)
        return []

    totals, tokens = index.term_counts[terms].astype(np.int64), index.token_count
    expected = span * (totals / tokens)
    measures = {
        "logdice": log_dice(observed, totals, len(company.hits.starts)),
        "mi": pmi(observed, expected),
        "t": t_score(observed, expected),
        "ll": signed_g2(observed, totals, span, tokens),
    }
    best = highest(measures[options.measure], options.most_rows)
    figures = (
        each[best].tolist() for each in (observed, docs, expected, totals, *measures.values())
    )
    rows = list(map(MeasuredCollocate, table.take(best).labels(index.terms), *figures))
    if not why:
        return rows
    sources = map(company.citation, terms[best].tolist())
    return [
        CitedMeasuredCollocate(**vars(row), source=s) for row, s in zip(rows, sources, strict=True)
    ]
