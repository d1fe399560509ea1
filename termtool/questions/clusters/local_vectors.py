"""PPMI-SVD term vectors from the text around one word, at a cost that no corpus can raise."""

import numpy as np

from termtool.base.arrays import Array, ranges, starts_of
from termtool.base.limits import MAX_SAMPLE_TOKENS
from termtool.index.index import Index
from termtool.index.schema import GAP
from termtool.linalg.kmeans import unit_rows
from termtool.linalg.lanczos import Operator, right_vectors
from termtool.linalg.sparse import Sparse
from termtool.parallel.runtime import Runtime
from termtool.questions.clusters.covering import Centres, surroundings
from termtool.store.scratch import temporary_folder
from termtool.vectors.counting.cooccurrence import count_sequence
from termtool.vectors.counting.window import Window
from termtool.vectors.ppmi import Ppmi

_REACH = 200  # tokens on each side of the word: all of a passage, but not of a book
_STRETCH = 2 * _REACH + 1
_FEW_TERMS = 1_000
_WINDOW = 5
_DIMS = 100


def local_vectors(index: Index, centres: Centres, seed: int) -> tuple[Array, Array]:
    """The numbers of the terms that have a vector, and those vectors, U √Σ, at length 1."""
    positions = _sample(index, centres, np.random.default_rng(seed))
    terms, counts = _pair_counts(index, positions)
    weights = counts
    if len(counts.data):
        totals = counts.row_sums()  # the counts are symmetric
        weights = Ppmi(totals, totals)(counts, slice(None))
    if not len(weights.data):
        return terms[:0], np.zeros((0, 1), np.float32)
    weights = weights.with_data(weights.data.astype(np.float32))
    matrix = Operator(weights, weights.transposed(), jobs=1)
    with temporary_folder() as scratch:
        scaled = matrix @ right_vectors(matrix, _DIMS, seed, scratch, Runtime())  # U Σ
    return terms, unit_rows(scaled / np.sqrt(np.linalg.norm(scaled, axis=0)))


def _sample(index: Index, centres: Centres, random: np.random.Generator) -> Array:
    """Ascending positions: around the word, and while there is room, from elsewhere."""
    sizes = np.minimum(centres.extents[1] - centres.extents[0], centres.counts * _STRETCH)
    near = np.unique(surroundings(centres.take(np.sort(_drawn(sizes, random))), _REACH)[0])
    starts, ends = _elsewhere(index, centres)
    sizes = np.minimum(ends - starts, _STRETCH)
    drawn = _drawn(sizes, random)
    far = ranges(starts[drawn], sizes[drawn])
    return np.sort(np.concatenate((near, far[~np.isin(far, near)]))[:MAX_SAMPLE_TOKENS])


def _elsewhere(index: Index, centres: Centres) -> tuple[Array, Array]:
    """The documents without the word or, since one long book has none, stretches of all text."""
    if centres.passages:
        cuts = np.union1d(index.doc_starts, np.arange(0, len(index.tokens), _STRETCH))
        return index.extent().cut(cuts)
    others = np.setdiff1d(np.flatnonzero(index.selected), centres.documents, assume_unique=True)
    return index.doc_starts[others], index.doc_starts[others + 1]


def _drawn(sizes: Array, random: np.random.Generator) -> Array:
    """Places in random order, until their sizes fill the sample."""
    order = random.permutation(len(sizes))
    return order[starts_of(sizes[order])[:-1] < MAX_SAMPLE_TOKENS]


def _pair_counts(index: Index, positions: Array) -> tuple[Array, Sparse]:
    """The terms that are frequent enough at these positions, and their co-occurrence counts."""
    tokens = index.tokens[positions]
    terms, counts = np.unique(tokens[tokens >= 0], return_counts=True)
    # A term seen twice gets a noisy vector, but a small corpus has little else.
    terms = terms[counts >= (2 if np.count_nonzero(counts >= 3) < _FEW_TERMS else 3)]
    if not len(terms):
        return terms, Sparse(starts_of(terms), terms, terms, 0)
    known = np.isin(tokens, terms)
    # The sample is laid out as one text. A window's worth of gaps parts its documents and passages.
    apart = positions[known] + _WINDOW * index.document_of(positions[known]).astype(np.int64)
    closed_up = starts_of(np.minimum(np.diff(apart), _WINDOW + 1))
    text = np.full(closed_up[-1] + 1, GAP, np.int32)
    text[closed_up] = np.searchsorted(terms, tokens[known])
    return terms, count_sequence(text, len(terms), Window(_WINDOW))
