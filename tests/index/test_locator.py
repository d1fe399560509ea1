"""Counting positions by document."""

from collections import Counter

import numpy as np
import pytest

from termtool.index.locator import DocumentLocator


@pytest.mark.parametrize("hits", [50, 40_000, 300_000])
def test_a_row_of_any_length_is_counted_as_by_hand(hits):
    random = np.random.default_rng(hits)
    lengths = random.integers(0, 2, 2_000) * random.integers(1, 800, 2_000)  # half are empty
    owners = np.repeat(np.arange(len(lengths)), lengths)
    positions = np.sort(random.choice(len(owners), hits, replace=False)).astype(np.int32)
    locator = DocumentLocator(np.append(0, np.cumsum(lengths)))
    row = locator.counts(positions, np.array([0, hits]))
    expected = sorted(Counter(owners[positions].tolist()).items())
    assert list(zip(row.indices.tolist(), row.data.tolist(), strict=True)) == expected
    assert row.indptr.tolist() == [0, len(expected)]
