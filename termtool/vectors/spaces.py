"""Cosines between stored vectors, summed in float64."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from termtool.base.arrays import Array, blocks, starts_of
from termtool.linalg.sparse import Sparse, Transpose
from termtool.parallel.runtime import ordered_map, usable_cores
from termtool.store.archive import Archive

_WORTH_SCIPY = 16  # queries; fewer are answered before scipy could be imported
_IN_CACHE = 1 << 16  # cells
_BLOCK_CELLS = 1 << 22


class Space(Protocol):
    @property
    def norms(self) -> Array: ...

    def vector(self, number: int) -> Array:
        """One vector, dense."""

    def cosines(self, numbers: Sequence[int]) -> Iterator[tuple[Array, Array]]:
        """For each of these vectors, the vectors that may score with it, and their cosines."""

    def cosines_with(self, vector: Array) -> Array:
        """The cosine of every vector with this dense one, which need not be among them."""


def cosine(space: Space, a: int, b: int) -> float:
    u, v = space.vector(a), space.vector(b)
    return float(normalized(np.array([u @ v]), np.sqrt([v @ v]), np.sqrt(u @ u))[0])


def normalized(products: Array, norms: Array, norm: float) -> Array:
    """Dot products as cosines; a zero vector scores 0 with everything."""
    scores: Array = np.divide(products, norms * norm, out=products, where=products != 0)
    return np.clip(scores, -1, 1, out=scores)


class SparseSpace(NamedTuple):
    """Only vectors that share a context with the query can score, so the transpose lists them."""

    vectors: Sparse | Transpose
    transpose: Sparse | Transpose
    norms: Array
    archive: Archive

    def vector(self, number: int) -> Array:
        return self.vectors.with_rows(np.array([number])).dense_row(number)

    def cosines(self, numbers: Sequence[int]) -> Iterator[tuple[Array, Array]]:
        many = len(numbers) >= _WORTH_SCIPY
        products = (self._many_products if many else self._few_products)(np.array(numbers))
        for number, (rows, values) in zip(numbers, products, strict=True):
            yield rows, normalized(values, self.norms[rows], self.norms[number])

    def cosines_with(self, vector: Array) -> Array:
        contexts = np.flatnonzero(vector)
        products = self._products(contexts, vector[contexts])
        return normalized(products, self.norms, float(np.linalg.norm(vector)))

    def _few_products(self, numbers: Array) -> Iterator[tuple[Array, Array]]:
        for number in numbers:
            query = self.vectors.with_rows(np.array([number])).row(number)
            yield np.arange(len(self.norms)), self._products(*query)

    def _products(self, contexts: Array, weights: Array) -> Array:
        weights, transpose = weights.astype(np.float64), self.transpose.with_rows(contexts)
        lengths = transpose.indptr[contexts + 1] - transpose.indptr[contexts]
        products = np.zeros(len(self.norms))
        for first, end in blocks(starts_of(lengths), _IN_CACHE):
            holders = transpose.take(contexts[first:end])
            terms = holders.by_cell(weights[first:end])
            terms *= holders.data
            np.add.at(products, holders.indices, terms)
        return products

    def _many_products(self, numbers: Array) -> Iterator[tuple[Array, Array]]:
        self.archive.verify()  # scipy checks no bounds
        stored, queries = self.transpose.with_rows(None), self.vectors.with_rows(None).take(numbers)
        transpose = stored.with_data(stored.data.astype(np.float64)).to_scipy()
        work = queries.with_data(stored.row_lengths[queries.indices]).row_sums(np.int64)

        def multiply(span: tuple[int, int]) -> Sparse:
            block = queries.take(np.arange(*span)).to_scipy().astype(np.float64)
            return Sparse.from_scipy(block @ transpose)

        spans = blocks(starts_of(np.minimum(work, len(self.norms)) + 1), _BLOCK_CELLS // 4)
        for products in ordered_map(multiply, spans, usable_cores()):
            yield from map(products.row, range(products.height))


class DenseSpace(NamedTuple):
    vectors: Array
    norms: Array

    def vector(self, number: int) -> Array:
        return np.asarray(self.vectors[number], np.float64)

    def cosines_with(self, vector: Array) -> Array:
        return normalized(self.vectors @ vector, self.norms, float(np.linalg.norm(vector)))

    def cosines(self, numbers: Sequence[int]) -> Iterator[tuple[Array, Array]]:
        height, width = self.vectors.shape
        step, rows = max(_BLOCK_CELLS // height, 1), max(_IN_CACHE // width, 1)
        for first in range(0, len(numbers), step):
            batch = list(numbers[first : first + step])
            queries = self.vectors[batch].astype(np.float64)
            products = np.empty((len(batch), height))
            for start in range(0, height, rows):  # widened a cache's worth at a time
                block = self.vectors[start : start + rows].astype(np.float64)
                products[:, start : start + rows] = queries @ block.T
            for number, row in zip(batch, products, strict=True):
                yield np.arange(height), normalized(row, self.norms, self.norms[number])
