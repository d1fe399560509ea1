"""Themes: groups of documents that use the same words, by spherical k-means on tf-idf vectors.

From a random start, k-means sorts such vectors badly, because a document is far nearer to itself
than to any other and so stays where it was put. The start therefore comes from a sample in a few
dimensions (latent semantic analysis), where only what documents share is left.
"""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, plural
from termtool.base.messages import note, warn
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.language import language_of
from termtool.linalg import kmeans
from termtool.linalg.kmeans import UNLABELLED, unit_rows
from termtool.linalg.sparse import Sparse
from termtool.linalg.top import top_k
from termtool.questions.clusters.cluster import Cluster
from termtool.questions.counts.language import content_words
from termtool.questions.question import Answer
from termtool.stats.weights import tfidf
from termtool.vectors.screening import Screen

_THEMES = 5  # unless --k is given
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


def themes(index: Index, question: Cluster) -> Answer:
    """Every document, theme by theme, the most typical first, or a summary of each theme."""
    documents = np.flatnonzero(index.selected)
    k = question.k or min(_THEMES, len(documents))
    if k > len(documents):
        raise DataError(
            f"--k {k} is more than the {plural(len(documents), 'document')}; lower --k, or make "
            "more and shorter documents with `termtool index --split`"
        )
    units, names = _document_vectors(index), list(index.documents.take(documents))
    if not units.nnz:
        raise DataError(
            "no word is in only some of these documents, so nothing tells them apart; "
            "index more of them, or cut them up with `termtool index --split`"
        )
    labels = theme_labels(units, k, question.seed)
    scores = typicality(units, labels)
    clusters = numbered(index, documents, labels, scores, k)
    if 0 in clusters:
        note(f"cluster 0 holds {plural(len(clusters[0]), 'document')} with no word of any theme")
    if not question.summary:
        members = (
            ThemeMember(names[row], cluster, float(scores[row]))
            for cluster, rows in clusters.items()
            for row in rows.tolist()
        )
        return Answer(ThemeMember, members, ("doc",))
    screen, summaries = content_words(index, language_of(index.terms, index.term_counts)), []
    for cluster, rows in clusters.items():
        terms = _naming_terms(index, units, rows, screen) if cluster else []
        summaries.append(ThemeSummary(cluster, len(rows), names[rows[0]], ", ".join(terms)))
    return Answer(ThemeSummary, summaries, ("cluster",), ranked_by="size")


def numbered(
    index: Index, documents: Array, labels: Array, scores: Array, k: int
) -> dict[int, Array]:
    """Each cluster's rows, best score first. Cluster 1 is the largest, and 0 has the unlabelled.

    A row is an index into `documents`, `labels` and `scores`.
    """
    ranked = np.array(top_k(index.documents, scores + 2, 0, documents))  # all above 0
    groups = [rows for label in range(k) if len(rows := ranked[labels[ranked] == label])]
    groups.sort(key=lambda rows: (-len(rows), index.documents[documents[rows[0]]]))
    if len(groups) < k:
        warn(f"the texts are so alike that they make only {plural(len(groups), 'cluster')}")
    clusters = dict(enumerate(groups, 1))
    if len(unlabelled := ranked[labels[ranked] == UNLABELLED]):
        clusters[0] = unlabelled
    return clusters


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


def _document_vectors(index: Index) -> Any:
    """Selected documents × terms: tf-idf, with each row at length 1."""
    from scipy.sparse import vstack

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
