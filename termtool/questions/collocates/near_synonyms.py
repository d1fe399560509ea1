"""What parts two near-synonyms: the terms that one's span has more often than the other's.

ll is G² of a table of the two spans by this term and all others. Neither span holds a token of
either node, or "liberty" would lead the words that set "freedom" apart from it.
"""

from dataclasses import dataclass, field

import numpy as np

from termtool.base.errors import DataError
from termtool.base.messages import warn
from termtool.index.index import Index
from termtool.linalg.top import top_k
from termtool.questions.collocates.options import CollocateOptions, collocate_conditions
from termtool.questions.collocates.span import Company, explain_absence, mostly_passing
from termtool.stats.association import log_dice, signed_g2
from termtool.vectors.screening import Screen


@dataclass(frozen=True)
class Preference:
    term: str
    side: str  # the pattern that it prefers: a or b
    ll: float
    count_a: int  # in a's span
    count_b: int
    logdice_a: float | None  # there is none for a count of 0
    logdice_b: float | None


@dataclass(frozen=True)
class CitedPreference(Preference):
    source: str = field(metadata={"own_line": True})


def compare_collocates(
    index: Index,
    a: str,
    b: str,
    options: CollocateOptions | None = None,
    *,
    why: bool = False,
) -> list[Preference]:
    """The terms that go with one of two patterns. Each needs its support on its own side.

    `why` cites a line from that side.
    """
    options = (options or CollocateOptions()).held_to(collocate_conditions(two=lambda _: True))
    return preferences([Company.of(index, pattern, options) for pattern in (a, b)], options, why)


def preferences(sides: list[Company], options: CollocateOptions, why: bool) -> list[Preference]:
    """The terms that best tell two spans apart."""
    index, nodes = sides[0].index, sides[0].node | sides[1].node
    sides = [side.without(nodes) for side in sides]
    counts, docs = np.zeros((2, 2, len(index.terms)), np.int64)
    for number, side in enumerate(sides):
        if not side.span.size:
            lack = "no token in its span" if len(side.hits.starts) else "no hits"
            raise DataError(
                f"{side.question} has {lack}, so there is nothing to compare; change it"
            )
        table = side.counted()
        counts[number, table.terms[0]], docs[number, table.terms[0]] = (
            table.counts[0],
            table.docs[0],
        )

    terms = np.flatnonzero(counts.any(axis=0))
    sizes = counts.sum(axis=1).tolist()
    signed = signed_g2(counts[0, terms], counts[:, terms].sum(axis=0), sizes[0], sum(sizes))
    ll, preferred = np.abs(signed), (signed < 0).astype(np.int64)
    screen = Screen.of(index, options, no_names=options.no_names, no_numbers=options.no_numbers)
    listed = screen.passes(terms) & mostly_passing(sides, options.only, terms)
    listed &= counts[preferred, terms] >= options.least_count
    listed &= docs[preferred, terms] >= options.min_docs
    if not ll.any():
        warn("the two patterns keep the same company, so nothing parts them")
    elif not ll[listed].any():
        explain_absence(sides, options)

    best = top_k(index.terms, ll * listed, options.most_rows, terms)
    terms, own = terms[best], preferred[best].tolist()
    observed, hits = counts[:, terms], np.array([[len(side.hits.starts)] for side in sides])
    dice = log_dice(np.maximum(observed, 1), index.term_counts[terms].astype(np.int64), hits)
    columns = (
        [index.terms[term] for term in terms.tolist()],
        ["ab"[side] for side in own],
        ll[best].tolist(),
        *observed.tolist(),
        *np.where(observed > 0, dice.astype(object), np.array(None)).tolist(),
    )
    rows = list(map(Preference, *columns))
    if not why:
        return rows
    sources = (sides[side].citation(term) for side, term in zip(own, terms.tolist(), strict=True))
    return [CitedPreference(**vars(row), source=s) for row, s in zip(rows, sources, strict=True)]
