"""From cosines to ranks, for words and documents alike."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from termtool.base.arrays import Array
from termtool.base.progress import track
from termtool.linalg.top import top_k
from termtool.store.labels import Labels
from termtool.vectors.spaces import Space, cosine

# Takes a query and some rows, and gives what its cosines with them are multiplied by.
Factors = Callable[[int, Array | int], Array]


def ranked(
    space: Space,
    labels: Labels,
    queries: Sequence[int],
    top: int,
    target: int | None = None,
    factors: Factors | None = None,
) -> Iterator[tuple[int, int, int, float]]:
    """(query, rank, row, score) for the nearest rows to each query, or for the `target` alone."""
    rankings = track(space.cosines(queries), "Comparing", len(queries))
    for query, (rows, scores) in zip(queries, rankings, strict=True):
        scores[rows == query] = 0
        if factors:
            scores *= factors(query, rows)
        pair = None
        if target is not None:
            factor = float(factors(query, target)) if factors else 1
            pair = target, cosine(space, query, target) * factor
        yield from ((query, *found) for found in best_of(labels, rows, scores, top, pair))


def best_of(
    labels: Labels, rows: Array, scores: Array, top: int, pair: tuple[int, float] | None
) -> list[tuple[int, int, float]]:
    """(rank, row, score) for the `top` of these rows, or for the one row and score of `pair`."""
    if pair:
        return [(int(np.count_nonzero(scores > max(pair[1], 0) + 1e-12)) + 1, *pair)]
    best = top_k(labels, scores, top, rows)
    return [(rank, int(rows[n]), float(scores[n])) for rank, n in enumerate(best, 1)]
