"""Collocates from the index alone: the terms that an eraser keeps more often than chance would.

The span is what the eraser keeps, but for the hits' own tokens. A token counts once, even if it
lies in the windows of two hits. The measures are in weights.py.
"""

from dataclasses import dataclass, field

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import check_top, plural, warn
from termtool.erasers.algebra import Eraser
from termtool.erasers.evaluation import kept_and_hits
from termtool.erasers.hits import Hits
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.lexicon.ngram_counts import highest, terms_within
from termtool.lexicon.options import TermListOptions
from termtool.vectors.screening import Screen
from termtool.weights import log_dice, pmi, signed_g2, t_score

_MIN_COUNT = 5


@dataclass(frozen=True)
class Collocate:
    term: str
    score: float
    count: int  # in the span
    docs: int  # in which it is in the span
    expected: float  # in the span, by chance
    total: int  # in the selection


@dataclass(frozen=True)
class CitedCollocate(Collocate):
    source: str = field(metadata={"own_line": True})


def collocates_in(
    index: Index,
    eraser: Eraser | str,
    options: TermListOptions | None = None,
    *,
    top: int = 20,
    no_names: bool = False,
    why: bool = False,
) -> list[Collocate]:
    """The collocates in an eraser's windows, by the options' `measure` or else by logDice.

    `why` cites a line for each.
    """
    check_top(top)
    options = (options or TermListOptions()).for_list("collocates")
    screen = Screen.of(index, options, no_names=no_names, no_numbers=options.no_numbers)
    span, hits = kept_and_hits(index, eraser, options.boundary)
    span -= hits.spans  # a word is not its own collocate
    min_count = _MIN_COUNT if options.min_count is None else options.min_count
    table = terms_within(index, span).listed(screen, min_count, options.min_docs)
    terms, observed, docs = (column[0] for column in table)
    if not len(terms):
        _explain_absence(span, hits, min_count)
        return []

    totals = index.term_counts[terms].astype(np.int64)
    tokens = index.token_count
    expected = span.size * (totals / tokens)
    match options.measure:
        case "mi":
            scores = pmi(observed, expected)
        case "t":
            scores = t_score(observed, expected)
        case "ll":
            scores = signed_g2(observed, totals, span.size, tokens)
        case _:
            scores = log_dice(observed, totals, len(hits.starts))

    best = highest(scores, top)
    figures = (column[best].tolist() for column in (scores, observed, docs, expected, totals))
    rows = list(map(Collocate, table.take(best).labels(index.terms), *figures))
    if not why:
        return rows
    from termtool.index.passages import Passages

    passages = Passages(index)
    examples = (_typical_use(index.postings(term), span, hits) for term in terms[best].tolist())
    return [
        CitedCollocate(**vars(row), source=passages.citation(marks))
        for row, marks in zip(rows, examples, strict=True)
    ]


def _explain_absence(span: Spans, hits: Hits, min_count: int) -> None:
    if span.size:
        warn(
            f"no term near the {plural(len(hits.starts), 'hit')} passes the filters; "
            f"lower --min-count ({min_count}) or --min-docs"
        )
    elif len(hits.starts):
        warn("the eraser keeps nothing but its hits; give it a width, or drop --measure")
    else:
        warn("the eraser keeps nothing, so there are no collocates")


def _typical_use(postings: Array, span: Spans, hits: Hits) -> list[int]:
    """The positions of a collocate and of its hit, where they first stand as they most often do.

    If "of" comes straight after "freedom" more often than at any other distance, this is the
    first "freedom of". A token that is in no hit's window is cited alone.
    """
    tokens = postings[span.holds(postings)].astype(np.int64)
    following = np.searchsorted(hits.starts, tokens)
    # Each token is paired with the hit before it and the hit after, if their windows hold it.
    near, token = np.append(following - 1, following), np.tile(tokens, 2)
    real = (near >= 0) & (near < len(hits.starts))
    near, token = near[real], token[real]
    held = (hits.window_starts[near] <= token) & (token < hits.window_ends[near])
    starts, ends, token = hits.starts[near[held]], hits.ends[near[held]], token[held]
    if not len(token):
        return [int(tokens[0])]
    offsets = np.where(token < starts, token - starts, token - ends + 1)
    distinct, firsts, counts = np.unique(offsets, return_index=True, return_counts=True)
    pair = firsts[np.lexsort((np.abs(distinct), -counts))[0]]
    return [int(token[pair]), *range(starts[pair], ends[pair])]
