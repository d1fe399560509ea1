"""The interval of a rate, as the manual's formulas give it."""

from collections import Counter
from math import sqrt

from scipy import stats


def interval(documents, scale=1):
    """From the unit, the hits and the size of each document."""
    hits, sizes = Counter(), Counter()
    for unit, x, n in documents:
        hits[unit] += x
        sizes[unit] += n
    units = [(hits[unit], n) for unit, n in sizes.items() if n]
    m, total = len(units), sum(sizes.values())
    if m < 2:
        return None, None
    p = sum(hits.values()) / total
    v = m / (m - 1) * sum((x - p * n) ** 2 for x, n in units) / total**2
    b = p * (1 - p) / total
    trials, t = total / (max(1, v / b) if b else 1), stats.t.ppf(0.975, m - 1)
    centre = p + t**2 / (2 * trials)
    reach = t * sqrt(p * (1 - p) / trials + t**2 / (4 * trials**2))
    return tuple((centre + side * reach) / (1 + t**2 / trials) * scale for side in (-1, 1))
