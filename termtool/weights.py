"""The formulas of weights and statistics, each once, on plain arrays. The manual explains them."""

import math
from typing import NamedTuple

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


class UnitSums(NamedTuple):
    """Sums over m units, such as documents, that each have x hits in n tokens.

    Each is a float array with an item for every rate, or one number for them all. A unit with
    no hit adds only to m, n and nn, and a unit with no token is not counted.
    """

    m: Array | float
    x: Array
    n: Array | float
    xx: Array
    xn: Array
    nn: Array | float


def binomial_variance(hits: Array, tokens: Array | float) -> Array:
    """B = p (1 − p) / N, the variance of a rate if every token were an independent trial."""
    rate = hits / tokens
    return np.asarray(rate * np.maximum(1 - rate, 0) / tokens)


def unit_variance(sums: UnitSums) -> Array:
    """V = m / (m − 1) × Σ (x − p n)² / N², the variance of a rate from unit to unit.

    It is 0 for one unit, which has nothing to differ from.
    """
    rate = sums.x / sums.n
    squares = np.maximum(sums.xx - 2 * rate * sums.xn + rate**2 * sums.nn, 0)
    return np.asarray(sums.m / np.maximum(sums.m - 1, 1) * squares / np.square(sums.n))


def design_effect(v: Array, b: Array) -> Array:
    """max(1, V / B): how many tokens tell as much as one independent trial would."""
    return np.asarray(np.maximum(1, np.divide(v, b, out=np.ones(np.shape(v)), where=b > 0)))


def wilson_interval(rate: Array, trials: Array, z: Array | float) -> tuple[Array, Array]:
    """The rates from which the observed one lies no more than z standard errors away."""
    pull = z**2 / trials
    reach = np.sqrt(pull * rate * np.maximum(1 - rate, 0) + pull**2 / 4)
    high = (rate + pull / 2 + reach) / (1 + pull)
    # The ends are the roots of a quadratic. Their product gives a low end of exactly 0 for no hits.
    return rate**2 / ((1 + pull) * high), high


def rate_interval(sums: UnitSums) -> tuple[Array, Array]:
    """The 95% interval of hits per token: Wilson's, for N / design effect trials, with Student's t
    on m − 1 degrees in place of z. Both ends are NaN where there are fewer than two units.
    """
    sums = sums._replace(n=np.where(np.greater(sums.m, 1), sums.n, np.nan))
    effect = design_effect(unit_variance(sums), binomial_variance(sums.x, sums.n))
    t = student_t(np.maximum(sums.m - 1, 1))
    return wilson_interval(sums.x / sums.n, sums.n / effect, t)


# The two distributions are computed here because scipy.special takes longer to import than a
# whole look-up takes to run.


def f_tail(scores: Array, degrees: Array | float) -> Array:
    """The chance that F(1, degrees), which is the square of Student's t, is above each score."""
    a, total = np.divide(degrees, 2), degrees + scores
    x, y = degrees / total, scores / total  # the tail is the incomplete beta function Iₓ(a, ½)
    front = np.exp(-a * np.log1p(scores / degrees) - _log_beta_half(a)) * np.sqrt(y)
    direct = x < (a + 1) / (a + 2.5)  # elsewhere, 1 − Iᵧ(½, a) converges faster
    first, second = np.where(direct, a, 0.5), np.where(direct, 0.5, a)
    part = front / (first * _beta_fraction(np.where(direct, x, y), first, second))
    return np.asarray(np.where(direct, part, 1 - part))


def student_t(degrees: Array | float, tails: float = 0.05) -> Array:
    """The t that leaves this chance in the two tails together: 2.228 for 10 degrees and 0.05."""
    distinct, places = np.unique(degrees, return_inverse=True)
    peak = np.exp(-_log_beta_half(distinct / 2)) / np.sqrt(distinct)
    t, step = np.zeros(len(distinct)), np.ones(len(distinct))
    while (step > 1e-7 * t).any():  # the tail is convex, so Newton's steps rise to the root
        density = peak * (1 + t**2 / distinct) ** (-(distinct + 1) / 2)
        step = (f_tail(t**2, distinct) - tails) / (2 * density)
        t += step
    return np.asarray(t[places].reshape(np.shape(degrees)))


def _log_beta_half(a: Array) -> Array:
    """ln B(a, ½)."""
    log_gamma = np.vectorize(math.lgamma, otypes=[float])
    return np.asarray(log_gamma(a) + math.lgamma(0.5) - log_gamma(a + 0.5))


def _beta_fraction(x: Array, a: Array, b: Array) -> Array:
    """1 + d₁ / (1 + d₂ / (1 + …)) of the incomplete beta function, by Lentz's method."""
    value, upper, lower = np.ones(x.shape), np.ones(x.shape), np.zeros(x.shape)
    for k in range(1000):  # with a or b at ½, under a hundred rounds are needed
        odd = -(a + k) * (a + b + k) / ((a + 2 * k) * (a + 2 * k + 1))
        even = (k + 1) * (b - k - 1) / ((a + 2 * k + 1) * (a + 2 * k + 2))
        before = value
        for d in odd * x, even * x:
            upper, lower = 1 + d / upper, 1 / (1 + d * lower)
            value = value * upper * lower
        if not (np.abs(value / before - 1) > 1e-13).any():
            break
    return value
