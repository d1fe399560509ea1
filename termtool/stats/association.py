"""How far a count lies from chance: PMI, t, logDice, the log-likelihood and the log ratio."""

import numpy as np

from termtool.base.arrays import Array

ROUNDING = 1e-9  # a smaller score is 0 but for rounding


def pmi(observed: Array, expected: Array) -> Array:
    """Pointwise mutual information, from a count and the count that chance would give."""
    return np.asarray(np.log2(observed / expected))


def t_score(observed: Array, expected: Array) -> Array:
    return np.asarray((observed - expected) / np.sqrt(observed))


def log_dice(observed: Array, totals: Array, hits: Array | int) -> Array:
    """From how often terms occur near the hits, and how often in all."""
    return np.asarray(14 + np.log2(2 * observed / (hits + totals)))


def g2(observed: Array, expected: Array) -> Array:
    """G² = 2 Σ O ln(O / E) down each column of cells. An empty cell adds nothing."""
    ratios = np.divide(observed, expected, out=np.ones(observed.shape), where=observed > 0)
    return np.asarray(2 * (observed * np.log(ratios)).sum(axis=0))


def signed_g2(observed: Array, totals: Array, span: int, tokens: int) -> Array:
    """G² of each term's table: it or another term, in the span or outside it.

    It is negative for a term that the span has less often than chance would give.
    """
    outside, rates = tokens - span, totals / tokens
    cells = observed, span - observed, totals - observed, outside - totals + observed
    expected = span * rates, span * (1 - rates), outside * rates, outside * (1 - rates)
    size = np.abs(g2(np.stack(cells), np.stack(expected)))
    return np.where(size > ROUNDING, np.where(observed < expected[0], -size, size), 0.0)


def log_likelihoods(observed: Array, sizes: Array | None = None) -> tuple[Array, Array]:
    """From counts of sides × terms: each term's G², and the side that uses it more.

    `sizes` has the tokens of each side, if these terms are not all that there are.
    """
    sizes = (observed.sum(axis=1) if sizes is None else sizes).astype(np.float64)[:, None]
    scores = g2(observed, sizes * observed.sum(axis=0) / sizes.sum())
    return scores * (scores > ROUNDING), np.argmax(observed / sizes, axis=0)


def log_ratio(count_a: Array, count_b: Array, tokens_a: int, tokens_b: int) -> Array:
    """log₂ of a's rate over b's: 1 is twice as common. A count of 0 is taken as ½."""
    count_a, count_b = (np.where(count > 0, count, 0.5) for count in (count_a, count_b))
    return np.asarray(np.log2(count_a / tokens_a / (count_b / tokens_b)))
