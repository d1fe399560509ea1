"""The statistics of weights.py, against SciPy and against sums written out unit by unit."""

import numpy as np
import pytest
from scipy import stats

from termtool.stats import association, intervals

DEGREES = [1, 2, 3, 7, 30, 232, 5000, 1_000_000]


def sums_of(x, n):
    x, n = np.atleast_2d(x).astype(float), np.asarray(n, float)
    return intervals.UnitSums(len(n), x.sum(1), n.sum(), (x * x).sum(1), x @ n, n @ n)


@pytest.mark.parametrize("degrees", DEGREES)
def test_the_tail_of_f_is_scipys(degrees):
    """F(1, m) is the square of t, whose tail older SciPys give more exactly."""
    scores = np.concatenate([[0], np.geomspace(1e-9, 1e3, 200), np.linspace(2, 4, 50)])
    assert intervals.f_tail(scores, degrees) == pytest.approx(
        2 * stats.t.sf(np.sqrt(scores), degrees), rel=1e-7, abs=0
    )


@pytest.mark.parametrize("tails", [0.05, 0.001])
def test_students_t_is_scipys(tails):
    degrees = np.array(DEGREES[::-1] + DEGREES)
    expected = stats.t.isf(tails / 2, degrees)
    assert intervals.student_t(degrees, tails) == pytest.approx(expected, rel=1e-7)
    assert intervals.student_t(7, tails) == pytest.approx(stats.t.isf(tails / 2, 7))


@pytest.mark.parametrize(("hits", "trials"), [(0, 20), (1, 29), (81, 263), (20, 20)])
def test_wilsons_interval_is_scipys(hits, trials):
    expected = stats.binomtest(hits, trials).proportion_ci(method="wilson")
    ends = intervals.wilson_interval(
        np.array(hits / trials), np.array(trials), stats.norm.isf(0.025)
    )
    assert ends == pytest.approx(tuple(expected), abs=1e-12)


def test_the_variance_between_units_is_the_sum_as_written():
    random = np.random.default_rng(0)
    n = random.integers(50, 5000, 12)
    x = random.binomial(n, random.beta(0.5, 30, (40, 12)))
    rate = x.sum(1) / n.sum()
    expected = 12 / 11 * ((x - rate[:, None] * n) ** 2).sum(1) / n.sum() ** 2
    assert intervals.unit_variance(sums_of(x, n)) == pytest.approx(expected)


def test_an_interval_is_widened_by_bursts_and_never_narrowed():
    n, t = [100] * 4, stats.t.isf(0.025, 3)
    low, high = intervals.rate_interval(sums_of([[10, 10, 10, 10], [40, 0, 0, 0], [0] * 4], n))
    # In the burst, V = 4/3 × (30² + 3 × 10²) / 400² = 0.01, so 0.09 / V = 9 trials are left.
    for row, rate, trials in (0, 0.1, 400), (1, 0.1, 9), (2, 0, 400):
        pull = t * t / trials
        ends = sorted(np.roots([1 + pull, -2 * rate - pull, rate**2]))
        assert [low[row], high[row]] == pytest.approx(ends)


def test_fewer_than_two_units_have_no_interval():
    columns = [0, 1, 2], [0, 3, 3], [0, 10, 20], [0, 9, 5], [0, 30, 30], [0, 100, 200]
    for end in intervals.rate_interval(intervals.UnitSums(*np.array(columns, float))):
        assert np.isnan(end).tolist() == [True, True, False]


def test_the_log_ratio_takes_no_hits_as_half_of_one():
    assert association.log_ratio(np.array([8, 2]), np.array([2, 0]), 100, 200).tolist() == [3, 3]
