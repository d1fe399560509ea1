"""How much a rate varies between units, and the intervals and tails that follow."""

import math
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array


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
