"""The weighting formulas, each once, on plain arrays. The manual explains them."""

import numpy as np

from termtool.base.arrays import Array

ROUNDING = 1e-9  # a smaller score is 0 but for rounding


def tf(counts: Array) -> Array:
    return np.log10(counts + 1.0)


def idf(df: Array, documents: int) -> Array:
    return np.log10(documents / np.maximum(df, 1))


def tfidf(counts: Array, df: Array, documents: int) -> Array:
    """The weights of counts that are listed term by term, with `df` of them for each term."""
    return np.asarray(tf(counts) * np.repeat(idf(df, documents), df))


def bm25_idf(df: Array, documents: int) -> Array:
    """ln(1 + (N − df + 0.5) / (df + 0.5)), which is above 0 for every term."""
    return np.asarray(np.log1p((documents - df + 0.5) / (df + 0.5)))


def bm25_saturation(relative_lengths: Array, k1: float, b: float) -> Array:
    """K in BM25's tf / (tf + K), from each document's length over the mean length."""
    return k1 * (1 - b + b * relative_lengths)


def pmi(observed: Array, expected: Array) -> Array:
    """Pointwise mutual information, from a count and the count that chance would give."""
    return np.asarray(np.log2(observed / expected))


def t_score(observed: Array, expected: Array) -> Array:
    return np.asarray((observed - expected) / np.sqrt(observed))


def log_dice(observed: Array, totals: Array, hits: int) -> Array:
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
