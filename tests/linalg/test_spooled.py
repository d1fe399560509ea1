"""Spooled rows and their transpose equal the dense matrix."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from termtool.linalg.sparse import Sparse
from termtool.linalg.spooled import SpooledRows
from termtool.parallel.runtime import Runtime


@pytest.mark.parametrize("seed", range(5))
def test_any_span_of_rows(seed):
    rng = np.random.default_rng(seed)
    dense = rng.random((12, 7)) * (rng.random((12, 7)) < 0.4) * (rng.random((12, 1)) < 0.6)
    rows = SpooledRows(Path(), 7, "<f8")
    for first, end in pairwise([0, 1, 2, 5, 6, 11, 12]):
        block, part = Sparse.from_scipy(csr_matrix(dense[first:end])), SpooledRows(Path(), 7, "<f8")
        part.append(block)
        rows.extend(part)
    for first, end in zip(*np.triu_indices(13, 1), strict=True):
        assert (rows.block(first, end).to_scipy().toarray() == dense[first:end]).all()


def test_columns_come_in_blocks_that_fit_the_memory():
    rng = np.random.default_rng(0)
    dense = rng.random((300, 200)) * (rng.random((300, 200)) < 0.4) * (rng.random(200) < 0.8)
    rows = SpooledRows(Path(), 200, "<f8")
    rows.append(Sparse.from_scipy(csr_matrix(dense)))
    parts = list(rows.transposed(Runtime(jobs=2, memory=1 << 20)))
    columns = Sparse.stacked(parts).to_scipy()
    assert len(parts) > 2 and columns.has_sorted_indices and (columns.toarray() == dense.T).all()
