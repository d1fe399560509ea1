"""Themes: groups of documents that use the same words, by spherical k-means on tf-idf vectors.

From a random start, k-means sorts such vectors badly, because a document is far nearer to itself
than to any other and so stays where it was put. The start therefore comes from a sample in a few
dimensions (latent semantic analysis), where only what documents share is left.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, plural
from termtool.base.messages import warn
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.language import language_of
from termtool.linalg import kmeans
from termtool.linalg.kmeans import UNLABELLED, unit_rows
from termtool.linalg.sparse import Sparse
from termtool.linalg.top import top_k
from termtool.questions.clusters.clusters import check_clusters, numbered
from termtool.questions.counts.language import content_words
from termtool.stats.weights import tfidf
from termtool.vectors.screening import Screen

_SAMPLE = 1_000  # documents from which the start comes
_STEPS = 10  # of k-means on every document
_NAMING_TERMS = 10
_ROUNDING = 1e-4  # a shorter projection is 0


@dataclass(frozen=True)
class ThemeMember:
    doc: str
    cluster: int  # from 1, the largest; 0 holds the documents that share no word with any theme
    score: float  # the tf-idf cosine with the theme's mean


@dataclass(frozen=True)
class ThemeSummary:
    cluster: int
    size: int
    doc: str  # the most typical
    terms: str = field(metadata={"own_line": True})


def cluster_themes(index: Index, k: int, *, seed: int = 0) -> Iterator[ThemeMember]:
    """Every document, theme by theme, the most typical first."""
    _, clusters, scores = _themes(index, k, seed)
    ids = list(index.documents.take(np.flatnonzero(index.selected)))
    return (
        ThemeMember(ids[row], cluster, float(scores[row]))
        for cluster, rows in clusters.items()
        for row in rows.tolist()
    )


def summarize_themes(index: Index, k: int, *, seed: int = 0) -> list[ThemeSummary]:
    """Each theme's size, its most typical document, and the terms that set it apart."""
    units, clusters, _ = _themes(index, k, seed)
    documents = np.flatnonzero(index.selected)
    screen = content_words(index, language_of(index.terms, index.term_counts))
    return [
        ThemeSummary(
            cluster,
            len(rows),
            index.documents[documents[rows[0]]],
            ", ".join(_naming_terms(index, units, rows, screen)) if cluster else "",
        )
        for cluster, rows in clusters.items()
    ]


def theme_labels(units: Any, k: int, seed: int = 0) -> Array:
    """The theme, from 0 up to `k`, of each of these sparse unit rows, or else UNLABELLED."""
    random, filled = np.random.default_rng(seed), np.flatnonzero(np.diff(units.indptr))
    if not len(filled):
        return np.full(units.shape[0], UNLABELLED)
    sample = units[random.permutation(filled)[:_SAMPLE]]
    points = _latent(sample, 2 * k)
    shown = np.flatnonzero(np.linalg.norm(points, axis=1) > _ROUNDING)
    sample, points = sample[shown], unit_rows(points[shown])
    labels = kmeans.nearest_means(points, kmeans.spherical_kmeans(points, k, random))
    return kmeans.settle(units, unit_rows(kmeans.sums_by_label(sample, labels, k)), _STEPS)[1]


def _latent(rows: Any, dims: int) -> Array:
    """The rows along their main directions: U Σ, from the eigenvectors of their dot products."""
    values, vectors = np.linalg.eigh((rows @ rows.T).toarray().astype(np.float64))
    return np.asarray(vectors[:, -dims:] * np.sqrt(np.maximum(values[-dims:], 0)))


def typicality(units: Any, labels: Array) -> Array:
    """Each row's cosine with the mean of the rows that have its label, and 0 if it has none."""
    means = Sparse.from_scipy(unit_rows(kmeans.sums_by_label(units, labels, labels.max() + 1)))
    scores = np.zeros(len(labels))
    for label in range(means.height):
        rows = np.flatnonzero(labels == label)
        scores[rows] = units[rows] @ means.dense_row(label)
    return scores.round(6).clip(max=1)  # float32 has no more digits


def _themes(index: Index, k: int, seed: int) -> tuple[Any, dict[int, Array], Array]:
    """The selected documents' unit vectors, each cluster's rows in order, and the rows' scores."""
    documents = np.flatnonzero(index.selected)
    remedy = "make more and shorter documents with `termtool index --split`"
    check_clusters(k, seed, len(documents), plural(len(documents), "document"), remedy)
    units = _document_vectors(index)
    if not units.nnz:
        raise DataError(
            "no word is in only some of these documents, so nothing tells them apart; "
            "index more of them, or cut them up with `termtool index --split`"
        )
    labels = theme_labels(units, k, seed)
    scores = typicality(units, labels)
    clusters = numbered(index, documents, labels, scores, k)
    if 0 in clusters:
        warn(f"cluster 0 holds {plural(len(clusters[0]), 'document')} with no word of any theme")
    return units, clusters, scores


def _document_vectors(index: Index) -> Any:
    """Selected documents × terms: tf-idf, with each row at length 1."""
    from scipy.sparse import vstack

    index.expect_full_scan()
    spans, count, parts = index.term_blocks(), index.document_count, []
    for span in track(spans, "Weighting", len(spans)):
        counts = index.term_documents(*span)
        weights = tfidf(counts.data, counts.row_lengths, count).astype(np.float32)
        parts.append(counts.with_data(weights).keeping(weights > 0).to_scipy())
    return unit_rows(vstack(parts).T.tocsr()[index.selected])


def _naming_terms(index: Index, units: Any, rows: Array, screen: Screen) -> list[str]:
    """The best words by (mean weight in these rows − that in the others) × n / (n + 5).

    n counts these rows that hold the word, so that one document's names do not stand for all.
    """
    shares = np.full(units.shape[0], -1 / max(units.shape[0] - len(rows), 1))
    shares[rows] = 1 / len(rows)
    holders = units[rows].getnnz(axis=0)
    ranked = top_k(index.terms, shares @ units * holders / (holders + 5), 0)
    words = (term for n in ranked if screen.allows(term := index.terms[n]))
    return list(islice(words, _NAMING_TERMS))
