"""Small numpy idioms that every layer uses."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_INT32_MAX = 2**31 - 1


def index_dtype(largest: int) -> np.dtype[Any]:
    """The narrowest of scipy's two index types that holds `largest`."""
    return np.dtype(np.int32 if largest <= _INT32_MAX else np.int64)


def starts_of(lengths: Array) -> Array:
    """Where runs of these lengths start, then where the last ends: [2, 3] gives [0, 2, 5]."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=starts[1:])
    return starts


def ranges(starts: Array, lengths: Array) -> Array:
    """Several aranges end to end: starts [5, 0] and lengths [2, 3] give [5, 6, 0, 1, 2]."""
    bounds = starts_of(lengths)
    result: Array = np.repeat(starts - bounds[:-1], lengths)
    result += np.arange(len(result))
    return result


def changes(values: Array) -> Array:
    """True at the first of each run of equal values."""
    first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=first[1:])
    return first


def run_sums(values: Array, starts: Array, dtype: type = np.float64) -> Array:
    """The sum of values[starts[i]:starts[i + 1]] for each i; `starts` ends with len(values)."""
    sums: Array = np.zeros(len(starts) - 1, dtype)
    filled = np.flatnonzero(starts[1:] > starts[:-1])
    sums[filled] = np.add.reduceat(values, starts[filled], dtype=dtype)
    return sums


def blocks(starts: Array, size: int) -> list[tuple[int, int]]:
    """Cut rows into (first, end) spans of at most `size` cells. A larger row stands alone."""
    cuts = [0]
    while cuts[-1] < len(starts) - 1:
        limit = min(int(starts[cuts[-1]]) + size, int(starts[-1]))
        end = int(np.searchsorted(starts, starts.dtype.type(limit), "right")) - 1
        cuts.append(max(end, cuts[-1] + 1))
    return list(pairwise(cuts))
