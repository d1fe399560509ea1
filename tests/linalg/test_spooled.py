"""Spooled rows and their transpose equal the dense matrix."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from termtool.linalg.sparse import Sparse
from termtool.linalg.spooled import ColumnRun, SpooledRows, column_starts, merged_columns


@pytest.mark.parametrize("seed", range(5))
def test_any_span_of_rows_or_columns(seed):
    rng = np.random.default_rng(seed)
    dense = rng.random((12, 7)) * (rng.random((12, 7)) < 0.4) * (rng.random((12, 1)) < 0.6)
    rows, runs = SpooledRows(Path(), 7, "<f8"), []
    for first, end in pairwise([0, 1, 2, 5, 6, 11, 12]):
        block, part = Sparse.from_scipy(csr_matrix(dense[first:end])), SpooledRows(Path(), 7, "<f8")
        part.append(block)
        rows.extend(part)
        runs.append(ColumnRun.of(block, first, Path()))
    assert list(np.diff(column_starts(runs))) == list(np.count_nonzero(dense, axis=0))
    for first, end in zip(*np.triu_indices(13, 1), strict=True):
        assert (rows.block(first, end).to_scipy().toarray() == dense[first:end]).all()
        if end <= 7:
            columns = merged_columns(runs, 12, (first, end)).to_scipy()
            assert columns.has_sorted_indices and (columns.toarray() == dense.T[first:end]).all()
