"""Keywords: the terms or n-grams that one part of a corpus uses more than another, or a reference.

With O a term's count on a side of N tokens, and E = N (O_a + O_b) / (N_a + N_b):

    log-likelihood = 2 Σ O ln(O / E)        log ratio = log2((O_a / N_a) / (O_b / N_b))
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from termtool.base.errors import DataError, UsageError, warn
from termtool.contrast.frequencies import of_indexes, with_table
from termtool.contrast.options import ContrastOptions
from termtool.contrast.references import open_reference
from termtool.contrast.subcorpora import Filters, part_of, two_parts
from termtool.index.index import Index
from termtool.lexicon.ngram_counts import NgramCounts, highest
from termtool.parallel.runtime import Runtime
from termtool.vectors.model import whole
from termtool.vectors.screening import Screen, stop_terms
from termtool.weights import log_likelihoods

_UNSEEN = 0.5  # stands for a count of 0 in the log ratio


@dataclass(frozen=True)
class Keyword:
    term: str
    side: str  # where it is more frequent: a or b
    score: float  # log-likelihood
    log_ratio: float
    count_a: int
    count_b: float  # whole, unless a table has fractions
    docs_a: int
    docs_b: int | None  # a table has no documents


def keywords(
    index: Index,
    a: Filters = (),
    b: Filters = (),
    options: ContrastOptions | None = None,
    *,
    reference: Index | str | Path | None = None,
    runtime: Runtime | None = None,
) -> list[Keyword]:
    """Both sides' keywords, by log-likelihood. Each needs its support on its own side.

    With no `b`, the other side is the rest of the index, or the `reference`: another index, or
    the path of one or of a table of words and counts. With a reference, `a` may be left out too.
    """
    options, runtime = options or ContrastOptions(), runtime or Runtime()
    index.expect_full_scan()
    if reference is None:
        ours, theirs = two_parts(index, a, b)
        other: Index | dict[tuple[str, ...], float] = theirs
    elif b:
        raise UsageError("--reference takes the place of --b; keep one")
    else:
        ours, other = part_of(index, "--a", a), open_reference(reference, index, options.ngram)
    if isinstance(other, Index):
        found = of_indexes([ours, other], options.ngram, options.min_count or 1, runtime)
    else:
        found = with_table(ours, other, options.ngram, runtime)
    if not found.sizes.all():
        raise DataError(f"one side has no sentence of {options.ngram} tokens; lower --ngram")
    screen = Screen(
        found.terms, stop_terms(index.tokenizer, options), found.names if options.no_names else None
    )

    def best_of(table: NgramCounts) -> NgramCounts:
        scores, side = log_likelihoods(table.counts, found.sizes)
        own = side, np.arange(len(side))
        listed = (scores > 0) & (table.counts[own] >= (options.min_count or 0))
        listed &= (table.docs[own] >= options.min_docs) | (table.docs[own] < 0)
        listed &= screen.passes(table.terms)
        return table.take(np.flatnonzero(listed)[highest(scores[listed], options.top)])

    leaders = NgramCounts.joined(map(best_of, found.batches))
    best = best_of(leaders.take(np.lexsort(leaders.terms[::-1])))  # ties go by the terms
    if not best.counts.size:
        warn("no term that reaches --min-count and --min-docs is more frequent on one side")
    scores, sides = log_likelihoods(best.counts, found.sizes)
    rates = np.where(best.counts > 0, best.counts, _UNSEEN) / found.sizes[:, None]
    figures = sides, scores, np.log2(rates[0] / rates[1]), *best.counts, *best.docs
    return [
        Keyword(term, "ab"[side], score, ratio, int(in_a), whole(in_b), docs_a, _known(docs_b))
        for term, side, score, ratio, in_a, in_b, docs_a, docs_b in zip(
            best.labels(found.terms), *(column.tolist() for column in figures), strict=True
        )
    ]


def _known(docs: int) -> int | None:
    return docs if docs >= 0 else None
