"""Spherical k-means: unit vectors, each with the mean direction nearest to it by cosine.

Points are the rows of a dense array or of a scipy matrix. The means of sparse points are sparse.
"""

from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.base.progress import track
from termtool.linalg.sparse import Sparse

UNLABELLED = -1  # the label of a point that belongs to no mean
_STARTS = 20  # with 5, an unlucky seed is often left in a poor optimum
_STEPS = 100
_SAME = 1e-5  # a cosine this near to 1 is 1, but for float32's rounding
_BLOCK_CELLS = 1 << 24  # of the means that are made dense together, and of their cosines


def unit_rows(vectors: Any) -> Any:
    """Each row at length 1, in float32; a row of zeros stays one."""
    if isinstance(vectors, np.ndarray):
        norms = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.asarray(vectors / np.where(norms > 0, norms, 1), np.float32)
    rows = Sparse.from_scipy(vectors.tocsr())
    lengths = rows.by_cell(rows.row_norms().astype(np.float32))
    return rows.with_data(np.divide(rows.data, lengths, dtype=np.float32)).to_scipy()


def spherical_kmeans(points: Array, k: int, random: np.random.Generator) -> Array:
    """The mean directions from the best of several starts: `k`, unless fewer points differ."""
    starts = track(range(_STARTS), "Clustering", _STARTS)
    fits = (settle(points, _spread(points, k, random))[0] for _ in starts)
    best: Array = max(fits, key=lambda means: (points @ means.T).max(axis=1).sum(dtype=np.float64))
    return best


def _spread(points: Array, k: int, random: np.random.Generator) -> Array:
    """k-means++: draw each next point by its squared distance from those drawn, 2 − 2 cos."""
    drawn: list[int] = []
    distances = np.full(len(points), 2.0)
    while len(drawn) < k and distances.any():
        drawn.append(random.choice(len(points), p=distances / distances.sum()))
        distances = np.minimum(distances, 1 - points @ points[drawn[-1]])
        distances[distances < _SAME] = 0
    return points[drawn]


def settle(points: Any, means: Any, steps: int = _STEPS) -> tuple[Any, Array]:
    """Give each point its nearest mean, move each mean to its points, and repeat until none moves.

    Returns the means, and the labels of the points from which they were made.
    """
    labels = np.full(points.shape[0], UNLABELLED)
    for _ in track(range(steps), "Clustering"):
        before, labels = labels, nearest_means(points, means)
        if np.array_equal(before, labels):
            break
        means = unit_rows(sums_by_label(points, labels, means.shape[0]))
    return means, labels


def nearest_means(points: Any, means: Any) -> Array:
    """The label of each point. A sparse one that has no positive cosine with a mean has none."""
    if isinstance(points, np.ndarray):
        return np.asarray((points @ means.T).argmax(axis=1))
    labels, best = np.full(points.shape[0], UNLABELLED), np.zeros(points.shape[0])
    step = max(_BLOCK_CELLS // max(points.shape), 1)
    for first in range(0, means.shape[0], step):
        # scipy multiplies by dense columns several times as fast as by sparse ones.
        cosines = points @ means[first : first + step].T.toarray(order="C")
        highest = cosines.max(axis=1)
        labels = np.where(highest > best, first + cosines.argmax(axis=1), labels)
        best = np.maximum(best, highest)
    return labels


def sums_by_label(points: Any, labels: Array, k: int) -> Any:
    """A row for each of the labels 0 up to `k`: the sum of the points that have it."""
    ones = np.ones(len(labels), np.float32)
    membership = Sparse(np.arange(len(labels) + 1), labels, ones, k).keeping(labels != UNLABELLED)
    return membership.to_scipy().T.tocsr() @ points
