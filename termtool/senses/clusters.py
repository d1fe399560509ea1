"""A word's senses, without labels: its documents, clustered by the terms that cover it.

A document is the sum of its other terms' vectors, each weighed by idf / covering width.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError, plural, warn
from termtool.base.limits import MAX_CLUSTERS, MAX_FITTED_DOCUMENTS
from termtool.erasers.algebra import E, Join
from termtool.index.index import Index
from termtool.index.passages import Passages
from termtool.linalg.kmeans import UNLABELLED, spherical_kmeans, unit_rows
from termtool.linalg.sparse import Sparse
from termtool.linalg.top import top_k
from termtool.senses.covering import Centres, covering_widths, find_centres, warn_if_long
from termtool.senses.local_vectors import local_vectors
from termtool.senses.relations import Relation, as_argument, typical_relations
from termtool.weights import idf

_TYPICAL = 5  # relations in a summary


@dataclass(frozen=True)
class SenseMember:
    doc: str
    cluster: int  # from 1, the largest; 0 holds the documents with nothing to go by
    score: float  # the cosine with the cluster's mean


@dataclass(frozen=True)
class SenseSummary:
    cluster: int
    size: int
    relations: str  # the typical ones, joined: 'E(a,1) | E(b,4) >= E(word,0)'
    passage: str = field(metadata={"own_line": True})  # from the most typical document


def cluster_senses(index: Index, word: str, *, k: int = 2, seed: int = 0) -> list[SenseMember]:
    """The documents that hold a word or prefix*, cluster by cluster, the most typical first."""
    centres, clusters, scores = _senses(index, word, k, seed)
    labels = list(index.documents.take(centres.documents))
    return [
        SenseMember(labels[row], cluster, float(scores[row]))
        for cluster, rows in clusters.items()
        for row in rows.tolist()
    ]


def summarize_senses(index: Index, word: str, *, k: int = 2, seed: int = 0) -> list[SenseSummary]:
    """For each cluster, the erasers that cover the word more there than elsewhere."""
    centres, clusters, _ = _senses(index, word, k, seed)
    groups = [np.sort(rows) for rows in clusters.values()]
    typical = typical_relations(index, centres, groups, _TYPICAL)
    passages = Passages(index)
    return [
        SenseSummary(
            cluster,
            len(rows),
            _joined(relations, centres.word),
            passages.citation([int(centres.positions[centres.starts[rows[0]]])]),
        )
        for (cluster, rows), relations in zip(clusters.items(), typical, strict=True)
    ]


def _joined(relations: list[Relation], word: str) -> str:
    """One relation that holds wherever any of these does."""
    erasers = [E(relation.term, relation.width) for relation in relations]
    return as_argument(Join.of(erasers), E(word, 0)) if erasers else ""


def check_clusters(k: int, seed: int, documents: int, which: str = "") -> None:
    """Refuse a `k` or a `seed` that this many documents cannot be clustered with."""
    if k < 1 or seed < 0:
        raise UsageError("--k must be 1 or more, and --seed 0 or more")
    if k > documents:
        raise DataError(
            f"--k {k} is more than the {plural(documents, 'document')}{which}; "
            "lower --k, or make more and shorter documents with `termtool index --split`"
        )
    if k > MAX_CLUSTERS:
        raise UsageError(f"--k {k} is over the limit of {MAX_CLUSTERS} clusters; lower it")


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
        warn(f"the documents are so alike that they make only {plural(len(groups), 'cluster')}")
    clusters = dict(enumerate(groups, 1))
    if len(unlabelled := ranked[labels[ranked] == UNLABELLED]):
        clusters[0] = unlabelled
    return clusters


def _senses(index: Index, word: str, k: int, seed: int) -> tuple[Centres, dict[int, Array], Array]:
    """The word's documents, each cluster's rows among them in order, and the rows' scores."""
    centres = find_centres(index, word)
    check_clusters(k, seed, len(centres), f" with {centres.word}")
    warn_if_long(index, centres.documents)
    labels, scores = _fit(index, centres, k, seed)
    clusters = numbered(index, centres.documents, labels, scores, k)
    if 0 in clusters:
        warn(f"cluster 0 holds {plural(len(clusters[0]), 'document')} with no other word to go by")
    return centres, clusters, scores


def _fit(index: Index, centres: Centres, k: int, seed: int) -> tuple[Array, Array]:
    """Each document's nearest mean (UNLABELLED if it has no vector), and its cosine with that."""
    terms, vectors = local_vectors(index, centres, seed)
    random = np.random.default_rng(seed)
    fitted = centres.take(np.sort(random.permutation(len(centres))[:MAX_FITTED_DOCUMENTS]))
    points = np.concatenate(list(document_vectors(index, fitted, terms, vectors)))
    if not points.any():
        raise DataError(
            f"the documents with {centres.word} have too few other words that recur; "
            "index more text, or name the classes yourself with --relation"
        )
    means = spherical_kmeans(points[points.any(axis=1)], k, random)
    nearest, scores = [], []
    sampled = len(fitted) < len(centres)
    for block in document_vectors(index, centres, terms, vectors) if sampled else [points]:
        cosines = block @ means.T
        nearest.append(np.where(block.any(axis=1), cosines.argmax(axis=1), UNLABELLED))
        scores.append(cosines.max(axis=1).clip(-1, 1))
    return np.concatenate(nearest), np.concatenate(scores)


def document_vectors(
    index: Index, centres: Centres, terms: Array, vectors: Array
) -> Iterator[Array]:
    """Blocks of unit rows, a row for each of the centres' documents, from these terms' vectors."""
    docs = index.term_docs[terms]
    rarity = idf(docs, index.document_count) * (docs >= 2)
    rows = np.full(len(index.terms), -1)
    rows[terms] = np.arange(len(terms))
    for block in covering_widths(index, centres):
        widths = block.keeping(rows[block.indices] >= 0)
        columns = rows[widths.indices]
        weights = (rarity[columns] / widths.data).astype(np.float32)
        yield unit_rows(Sparse(widths.indptr, columns, weights, len(terms)).to_scipy() @ vectors)
