"""The leading singular vectors of a sparse matrix, by block Lanczos on its Gram matrix.

Threads share out fixed spans of rows and sums are taken in their order, so the number of jobs
changes no bit.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from termtool.base.arrays import Array
from termtool.base.progress import track
from termtool.linalg.sparse import Sparse
from termtool.linalg.tiles import Tiles
from termtool.parallel.runtime import Runtime, ordered_map

_BLOCK = 32  # vectors a step: narrower needs fewer products, and wider makes each cheaper
_SPAN_ROWS = 1 << 13
_NEGLIGIBLE = 1e-3  # of the largest singular value; the Gram matrix in float32 resolves no less
_JITTER = 1e-6  # of the largest eigenvalue, which is just above float32's rounding


@dataclass(frozen=True)
class Operator:
    """A matrix that is held both ways: as it is if it is small, and otherwise in tiles."""

    rows: Sparse | Tiles
    columns: Sparse | Tiles
    jobs: int

    @property
    def T(self) -> "Operator":
        return Operator(self.columns, self.rows, self.jobs)

    def __matmul__(self, dense: Array) -> Array:
        if isinstance(self.rows, Tiles):
            return self.rows @ dense
        return np.asarray(self.rows.to_scipy() @ dense.astype(np.float32))


def right_vectors(
    matrix: Operator, count: int, seed: int, scratch: Path, runtime: Runtime
) -> Array:
    """V of the truncated SVD, as columns × `count`, or fewer if the rank is lower."""
    with threadpool_limits(1, "blas"):  # its threads change how sums round
        return _right_vectors(matrix, count, seed, scratch, runtime)


def _right_vectors(
    matrix: Operator, count: int, seed: int, scratch: Path, runtime: Runtime
) -> Array:
    wide = matrix.rows.width > matrix.rows.height
    tall = matrix.T if wide else matrix
    steps = 3 * count // _BLOCK + 8
    if tall.rows.width <= 1.5 * steps * _BLOCK:  # so small that the exact answer costs less
        size = tall.rows.width
        panels = (np.eye(size, min(_BLOCK, size - n), -n) for n in range(0, size, _BLOCK))
        gram = np.hstack([tall.T @ (tall @ panel) for panel in panels], dtype=np.float64)
        values, vectors = _leading(gram, count)
    else:
        basis = _room((steps * _BLOCK, tall.rows.width), scratch, runtime)
        values, mixes = _leading(_lanczos(tall, basis, seed), count)
        vectors = _combine(basis, mixes.astype(np.float32), matrix.jobs)
    return tall @ (vectors / np.sqrt(values).astype(vectors.dtype)) if wide else vectors


def _leading(gram: Array, count: int) -> tuple[Array, Array]:
    """The largest eigenvalues and their vectors, from the lower triangle."""
    values, vectors = np.linalg.eigh(gram)
    best = np.flatnonzero(values > values[-1] * _NEGLIGIBLE**2)[::-1][:count]
    return values[best], vectors[:, best]


def _room(shape: tuple[int, int], scratch: Path, runtime: Runtime) -> Array:
    size = 4 * shape[0] * shape[1]
    if size <= runtime.memory // 2:
        return np.empty(shape, np.float32)
    with open(scratch / "basis", "wb") as file:  # a full disk must fail here, not in the map
        file.writelines(bytes(4 * shape[1]) for _ in range(shape[0]))
    return np.memmap(scratch / "basis", np.float32, "r+", shape=shape)


def _lanczos(matrix: Operator, basis: Array, seed: int) -> Array:
    """Fill `basis` with orthonormal rows Q that span a Krylov space of AᵀA; return Q AᵀA Qᵀ."""
    size, width = basis.shape
    random, jobs = np.random.default_rng(seed), matrix.jobs

    def noise() -> Array:
        return (random.random((width, _BLOCK), np.float32) - 0.5) * math.sqrt(12 / width)

    projected = np.zeros((size, size))
    block = _orthonormal(noise())
    for first in track(range(0, size, _BLOCK), "Factorising", size // _BLOCK):
        end = first + _BLOCK
        basis[first:end] = block.T
        image = matrix.T @ (matrix @ block)
        recent = slice(max(first - _BLOCK, 0), end)  # but for rounding, the rest are orthogonal
        overlaps = _overlaps(basis[recent], image, jobs)
        projected[first:end, recent] = overlaps.T
        image -= _combine(basis[recent], overlaps, jobs)
        # Jitter brings new directions once the rank, or a repeated value's space, is used up.
        block = _orthonormal(image + noise() * float(_JITTER * projected.max()))
        block -= _combine(basis[:end], _overlaps(basis[:end], block, jobs), jobs)
        block = _orthonormal(block)
    return projected


def _orthonormal(block: Array) -> Array:
    wide = block.astype(np.float64)
    values, vectors = np.linalg.eigh(wide.T @ wide)
    return np.asarray(block @ (vectors / np.sqrt(values)).astype(np.float32))


def _by_spans(function: Callable[[slice], Array], length: int, jobs: int) -> list[Array]:
    spans = (slice(first, first + _SPAN_ROWS) for first in range(0, length, _SPAN_ROWS))
    return list(ordered_map(function, spans, jobs))


def _overlaps(basis: Array, block: Array, jobs: int) -> Array:
    """basis @ block."""
    parts = _by_spans(lambda span: basis[:, span] @ block[span], len(block), jobs)
    return np.asarray(np.sum(parts, axis=0))


def _combine(basis: Array, mixes: Array, jobs: int) -> Array:
    """basis.T @ mixes."""
    return np.concatenate(_by_spans(lambda span: basis[:, span].T @ mixes, basis.shape[1], jobs))
