"""A document as the mean of the vectors of its tokens."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from termtool.arrays import Array, blocks, starts_of
from termtool.errors import DataError
from termtool.linalg.sparse import Sparse
from termtool.parallel.runtime import ordered_map, usable_cores
from termtool.progress import track
from termtool.store.labels import Labels
from termtool.vectors.model import Matrix, Model, Vectors
from termtool.vectors.spaces import DenseSpace, Space, normalized


def centroids(model: Model) -> tuple[Labels, Space]:
    """The documents and their centroids. A cosine ignores scale, so sums stand in for means."""
    model.archive.verify()  # scipy checks no bounds
    labels, counts = _document_counts(model)
    if isinstance(model, Vectors):
        sums = counts @ model.vectors.astype(np.float64)
        return labels, DenseSpace(sums, np.linalg.norm(sums, axis=1))
    assert isinstance(model, Matrix)
    return labels, _SparseCentroids(counts, model.cells().to_scipy().astype(np.float64))


def _document_counts(model: Model) -> tuple[Labels, Any]:
    """Documents × the model's terms."""
    if isinstance(model, Matrix) and model.kind == "tfidf":
        return model.columns, model.cells("count_").transposed().to_scipy().astype(np.float64)
    if "index" not in model.options:
        raise DataError(f"{model.archive.path} comes from a count table, so it knows no documents")
    index = model.index
    index.expect_full_scan()
    rows = {term: number for number, term in enumerate(index.terms)}
    counts = index.term_documents(0, len(rows)).take(np.array([rows[t] for t in model.terms]))
    documents = np.flatnonzero(index.selected)
    counts = counts.with_data(counts.data.astype(np.float64))
    return index.documents.take(documents), counts.transposed().take(documents).to_scipy()


class _SparseCentroids:
    """Centroids are dense and wide, so they are never all held: the factors are."""

    def __init__(self, counts: Any, words: Any) -> None:
        self._counts, self._words = counts, words

    def vector(self, number: int) -> Array:
        return np.asarray((self._counts[[number]] @ self._words).toarray()[0])

    @cached_property
    def norms(self) -> Array:
        def of_block(span: tuple[int, int]) -> Array:
            return Sparse.from_scipy(self._counts[slice(*span)] @ self._words).row_norms()

        counts = Sparse.from_scipy(self._counts)
        work = counts.with_data(np.diff(self._words.indptr)[counts.indices]).row_sums(np.int64)
        spans = blocks(starts_of(np.minimum(work, self._words.shape[1]) + 1), 1 << 20)
        parts = track(ordered_map(of_block, spans, usable_cores()), "Centroids", len(spans))
        return np.concatenate(list(parts))

    def cosines_with(self, vector: Array) -> Array:
        products = self._counts @ (self._words @ vector)
        return normalized(products, self.norms, float(np.linalg.norm(vector)))

    def cosines(self, numbers: Sequence[int]) -> Iterator[tuple[Array, Array]]:
        for number in numbers:
            products = self._counts @ (self._words @ self.vector(number))
            yield np.arange(len(products)), normalized(products, self.norms, self.norms[number])
