"""Keywords: the terms that one part of a corpus uses more than another.

With O a term's count on a side of N tokens, and E = N (O_a + O_b) / (N_a + N_b):

    log-likelihood = 2 Σ O ln(O / E)        log ratio = log2((O_a / N_a) / (O_b / N_b))
"""

from dataclasses import dataclass

import numpy as np

from termtool.contrast.options import ContrastOptions
from termtool.contrast.subcorpora import Filters, Sides
from termtool.errors import warn
from termtool.index.index import Index
from termtool.linalg.top import top_k
from termtool.weights import log_likelihoods

_UNSEEN = 0.5  # stands for a count of 0 in the log ratio


@dataclass(frozen=True)
class Keyword:
    term: str
    side: str  # where it is more frequent: a or b
    score: float  # log-likelihood
    log_ratio: float
    count_a: int
    count_b: int
    docs_a: int
    docs_b: int


def keywords(
    index: Index, a: Filters, b: Filters, options: ContrastOptions | None = None
) -> list[Keyword]:
    """Both sides' keywords, by log-likelihood. Each needs its support on its own side."""
    sides = Sides(index, a, b, options, min_count=1)
    terms = np.flatnonzero(sides.counts.any(axis=0))
    observed = sides.counts[:, terms]
    scores, side = log_likelihoods(observed)
    rates = np.maximum(observed, _UNSEEN) / observed.sum(axis=1, keepdims=True)
    log_ratios = np.log2(rates[0] / rates[1])
    listed = sides.supported(sides.counts, sides.docs)[side, terms] & sides.allowed(terms)
    best = top_k(sides.terms, scores * listed, sides.options.top, terms)
    if not best:
        warn("no term that reaches --min-count and --min-docs is more frequent on one side")
    return [
        Keyword(
            sides.terms[terms[n]],
            "ab"[side[n]],
            float(scores[n]),
            float(log_ratios[n]),
            *sides.support(terms[n]),
        )
        for n in best
    ]
