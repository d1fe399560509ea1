"""The weights of a term in a document: tf-idf and BM25."""

import numpy as np

from termtool.base.arrays import Array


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
