import numpy as np
import pytest
from naive_rates import interval

from termtool.index.metadata.rates import as_row, defined, rates_by_cell


@pytest.mark.parametrize("seed", range(20))
def test_rates_and_intervals_follow_the_formulas(seed):
    rng = np.random.default_rng(seed)
    documents = rng.integers(4, 30)
    groups = rng.permutation(np.arange(documents) % 3)
    units = rng.integers(0, 6, documents)  # they reach across the groups
    sizes = rng.integers(0, 200, documents) * (rng.random(documents) < 0.8)
    counts = rng.binomial(sizes, rng.random(documents) ** 8 * (seed > 0))
    rates = rates_by_cell(as_row(counts), sizes, groups, np.arange(3), units)
    for group in range(3):
        x, n, unit = (each[groups == group] for each in (counts, sizes, units))
        figures = x.sum(), n.sum(), np.count_nonzero(x)
        assert tuple(column[group] for column in rates[:3]) == figures
        assert defined(rates.per(100))[group] == (x.sum() * 100 / n.sum() if n.any() else None)
        ends = defined(rates.low)[group], defined(rates.high)[group]
        assert ends == pytest.approx(interval(zip(unit, x, n, strict=True)))


def test_there_is_no_interval_without_units():
    rates = rates_by_cell(
        as_row(np.array([1, 2])), np.array([5, 5]), np.zeros(2, int), np.arange(1)
    )
    assert defined(rates.per()) == [0.3] and defined(rates.low) == defined(rates.high) == [None]
