"""Spherical k-means: unit vectors, each with the mean direction nearest to it by cosine."""

import numpy as np

from termtool.arrays import Array
from termtool.linalg.sparse import Sparse
from termtool.progress import track

_STARTS = 20  # with 5, an unlucky seed is often left in a poor optimum
_STEPS = 100
_SAME = 1e-5  # a cosine this near to 1 is 1, but for float32's rounding


def unit_rows(vectors: Array) -> Array:
    """Each row at length 1, in float32; a row of zeros stays one."""
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.where(norms > 0, norms, 1), np.float32)


def spherical_kmeans(points: Array, k: int, random: np.random.Generator) -> Array:
    """The mean directions from the best of several starts: `k`, unless fewer points differ."""
    starts = track(range(_STARTS), "Clustering", _STARTS)
    fits = (_settle(points, _spread(points, k, random)) for _ in starts)
    return max(fits, key=lambda means: (points @ means.T).max(axis=1).sum(dtype=np.float64))


def _spread(points: Array, k: int, random: np.random.Generator) -> Array:
    """k-means++: draw each next point by its squared distance from those drawn, 2 − 2 cos."""
    drawn: list[int] = []
    distances = np.full(len(points), 2.0)
    while len(drawn) < k and distances.any():
        drawn.append(random.choice(len(points), p=distances / distances.sum()))
        distances = np.minimum(distances, 1 - points @ points[drawn[-1]])
        distances[distances < _SAME] = 0
    return points[drawn]


def _settle(points: Array, means: Array) -> Array:
    labels = np.full(len(points), -1)
    rows, ones = np.arange(len(points) + 1), np.ones(len(points), np.float32)
    for _ in range(_STEPS):
        before, labels = labels, (points @ means.T).argmax(axis=1)
        if np.array_equal(before, labels):
            break
        means = unit_rows(Sparse(rows, labels, ones, len(means)).to_scipy().T @ points)
    return means
