"""The weighting formulas, each once, on plain arrays. docs/formulas.md explains them."""

import numpy as np

from termtool.arrays import Array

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


def log_likelihoods(observed: Array) -> tuple[Array, Array]:
    """From counts of sides × terms, with no term or side all 0: each term's score and its side."""
    sizes = observed.sum(axis=1, keepdims=True, dtype=np.float64)
    expected = sizes * observed.sum(axis=0) / sizes.sum()
    scores = 2 * (observed * np.log(np.maximum(observed, 1) / expected)).sum(axis=0)
    return scores * (scores > ROUNDING), np.argmax(observed / sizes, axis=0)
