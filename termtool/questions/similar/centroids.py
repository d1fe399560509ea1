"""A document as the mean of the vectors of its tokens."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from termtool.base.arrays import Array, blocks, starts_of
from termtool.base.errors import DataError
from termtool.base.progress import track
from termtool.linalg.sparse import Sparse
from termtool.parallel.runtime import ordered_map, usable_cores
from termtool.store.labels import Labels
from termtool.vectors.model import Matrix, Model, Vectors
from termtool.vectors.spaces import DenseSpace, Space, normalized

_BLOCK_CELLS = 1 << 20
_PAIR_COST = 10  # a pair of terms takes about as long as this many multiplications


def centroids(model: Model) -> tuple[Labels, Space]:
    """The documents and their centroids. A cosine ignores scale, so sums stand in for means."""
    model.archive.verify()  # scipy checks no bounds
    labels, counts = _document_counts(model)
    if isinstance(model, Vectors):
        sums = counts @ model.vectors.astype(np.float64)
        return labels, DenseSpace(sums, np.linalg.norm(sums, axis=1))
    assert isinstance(model, Matrix)
    return labels, _SparseCentroids(counts, model.cells().to_scipy().astype(np.float64))


def centroid_of(model: Model, counts: Array) -> Array:
    """The same for one text, from its count of each of the model's terms."""
    terms = np.flatnonzero(counts)
    if isinstance(model, Matrix):
        return np.asarray(counts[terms].astype(np.float64) @ model.cells().take(terms).to_scipy())
    assert isinstance(model, Vectors)
    return np.asarray(counts[terms] @ model.vectors[terms].astype(np.float64))


def _document_counts(model: Model) -> tuple[Labels, Any]:
    """Documents × the model's terms."""
    if isinstance(model, Matrix) and model.kind == "tfidf":
        return model.columns, model.cells("count_").transposed().to_scipy().astype(np.float64)
    if "index" not in model.options:
        raise DataError(f"{model.archive.path} comes from a count table, so it knows no documents")
    index = model.index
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
        return centroid_norms(self._counts, self._words)

    def cosines_with(self, vector: Array) -> Array:
        products = self._counts @ (self._words @ vector)
        return normalized(products, self.norms, float(np.linalg.norm(vector)))

    def cosines(self, numbers: Sequence[int]) -> Iterator[tuple[Array, Array]]:
        for number in numbers:
            products = self._counts @ (self._words @ self.vector(number))
            yield np.arange(len(products)), normalized(products, self.norms, self.norms[number])


def centroid_norms(counts: Any, words: Any) -> Array:
    """The length of each row of counts @ words, without making those rows whole.

    A term that is in many short documents would have its long vector added to every one. It is
    cheaper to multiply that vector by each other term's, once. So with a the sum of a document's
    common terms and b that of its others, |a + b|² = a·(a + 2b) + |b|², and only b is made.
    """
    by_term, contexts = counts.T.tocsr(), words.T.tocsr()
    adding = np.diff(by_term.indptr).astype(np.int64) * np.diff(words.indptr)
    pairing = _work(words, contexts) + _PAIR_COST * _work(by_term, counts)
    is_common, cells = pairing < adding, Sparse.from_scipy(counts)
    in_a = is_common[cells.indices]
    a_and_2b = cells.with_data(cells.data * (2 - in_a))
    squares = _squares(cells.keeping(~in_a).to_scipy(), words)
    common = np.flatnonzero(is_common)
    for documents, parts in _pair_sums(by_term[common], words[common], contexts, a_and_2b):
        np.add.at(squares, documents, parts)
    return np.asarray(np.sqrt(squares))


def _squares(counts: Any, words: Any) -> Array:
    """The squared length of each row of counts @ words, a block of rows at a time."""

    def of_block(span: tuple[int, int]) -> Array:
        return Sparse.from_scipy(counts[slice(*span)] @ words).row_norms() ** 2

    spans = blocks(starts_of(_product_lengths(counts, words) + 1), _BLOCK_CELLS)
    parts = track(ordered_map(of_block, spans, usable_cores()), "Centroids", len(spans))
    return np.concatenate(list(parts))


def _pair_sums(
    by_term: Any, words: Any, contexts: Any, others: Sparse
) -> Iterator[tuple[Array, Array]]:
    """For each of some terms s and each document d with it: d, and its part of d's a·(a + 2b).

    That part is count(s, d) × Σ others[d, t] × v(s)·v(t), over the terms t of d.
    """

    def of_block(span: tuple[int, int]) -> tuple[Array, Array]:
        dots = Sparse.from_scipy((words[slice(*span)] @ contexts).sorted_indices())  # v(s)·v(t)
        uses = Sparse.from_scipy(by_term[slice(*span)])  # a cell for each s and d
        pairs = others.take(uses.indices)  # a row for each of those cells, with the t of its d
        s = pairs.by_cell(uses.by_cell(np.arange(uses.height)))
        products = dots.at(s, pairs.indices) * pairs.data
        return uses.indices, uses.data * pairs.with_data(products).row_sums()

    work = _product_lengths(words, contexts) + _work(by_term, others.to_scipy())
    spans = blocks(starts_of(work + 1), _BLOCK_CELLS)
    return iter(track(ordered_map(of_block, spans, usable_cores()), "Centroids", len(spans)))


def _work(left: Any, right: Any) -> Array:
    """The multiplications for each row of left @ right."""
    rows = Sparse.from_scipy(left)
    return rows.with_data(np.diff(right.indptr)[rows.indices]).row_sums(np.int64)


def _product_lengths(left: Any, right: Any) -> Array:
    """The most cells that each row of left @ right can have."""
    return np.asarray(np.minimum(_work(left, right), right.shape[1]))
