"""A word's senses, without labels: its documents, clustered by the terms that cover it.

A document is the sum of its other terms' vectors, each weighed by idf / covering width.
With `passages`, the text around each use of the word stands for a document. The senses are then
learnt with overlapping passages joined, or a paragraph that repeats the word would become one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, plural
from termtool.base.limits import MAX_FITTED_DOCUMENTS
from termtool.base.messages import note
from termtool.erasers.algebra import E, Join
from termtool.index.index import Index
from termtool.index.text.passages import Passages
from termtool.linalg.kmeans import UNLABELLED, spherical_kmeans, unit_rows
from termtool.linalg.sparse import Sparse
from termtool.questions.clusters.cluster import Cluster
from termtool.questions.clusters.covering import Centres, covering_widths, find_centres
from termtool.questions.clusters.local_vectors import local_vectors
from termtool.questions.clusters.support import Relation, as_argument, typical_relations
from termtool.questions.clusters.themes import numbered
from termtool.questions.question import Answer
from termtool.stats.weights import idf

_SENSES = 2  # unless --k is given
_TYPICAL = 5  # relations in a summary


@dataclass(frozen=True)
class SenseMember:
    doc: str
    cluster: int  # from 1, the largest; 0 holds the documents with nothing to go by
    score: float  # the cosine with the cluster's mean


@dataclass(frozen=True)
class SenseHit:
    doc: str
    line: int
    cluster: int
    score: float
    left: str = field(metadata={"right": True})  # the three parts make up the whole passage
    centre: str
    right: str


@dataclass(frozen=True)
class SenseSummary:
    cluster: int
    size: int
    relations: str  # the typical ones, joined: 'E(a,1) | E(b,4) >= E(word,0)'
    passage: str = field(metadata={"own_line": True})  # from the most typical document


def senses(index: Index, word: str, question: Cluster) -> Answer:
    """The word's documents or passages, cluster by cluster, the most typical first."""
    centres, k = find_centres(index, word, question.passages), question.k or _SENSES
    if k > len(centres):
        raise DataError(
            f"--k {k} is more than the {plural(len(centres), centres.noun)} with {centres.word}; "
            f"lower --k, or {'choose a commoner word' if centres.passages else 'add --passages'}"
        )
    labels, scores = _fit(index, centres, k, question.seed)
    clusters = numbered(index, centres.documents, labels, scores, k)
    if 0 in clusters:
        count = plural(len(clusters[0]), centres.noun)
        note(f"cluster 0 holds {count} with no other word to go by")
    if question.summary:
        return Answer(
            SenseSummary, list(_summaries(index, centres, clusters)), ("cluster",), ranked_by="size"
        )
    if centres.passages:
        return Answer(SenseHit, _hits(index, centres, clusters, scores))
    names = list(index.documents.take(centres.documents))
    members = [
        SenseMember(names[row], cluster, float(scores[row]))
        for cluster, rows in clusters.items()
        for row in rows.tolist()
    ]
    return Answer(SenseMember, members, ("doc",))


def _hits(
    index: Index, centres: Centres, clusters: dict[int, Array], scores: Array
) -> Iterator[SenseHit]:
    """One at a time, since the passages of a common word may be most of a corpus."""
    for cluster, rows in clusters.items():
        hits = centres.positions[rows]
        lines = Passages(index).in_context(hits, hits + 1, *centres.extents[:, rows])
        for score, ((doc, _, line, _, _), *text) in zip(scores[rows].tolist(), lines, strict=True):
            yield SenseHit(doc, line, cluster, score, *text)


def _summaries(
    index: Index, centres: Centres, clusters: dict[int, Array]
) -> Iterator[SenseSummary]:
    """For each cluster, the erasers that cover the word more there than elsewhere."""
    groups = [np.sort(rows) for rows in clusters.values()]
    typical = typical_relations(index, centres, groups, _TYPICAL)
    for (cluster, rows), relations in zip(clusters.items(), typical, strict=True):
        line = Passages(index).citation([int(centres.positions[centres.starts[rows[0]]])])
        yield SenseSummary(cluster, len(rows), _joined(relations, centres.word), line)


def _joined(relations: list[Relation], word: str) -> str:
    """One relation that holds wherever any of these does."""
    erasers = [E(relation.term, relation.width) for relation in relations]
    return as_argument(Join.of(erasers), E(word, 0)) if erasers else ""


def _fit(index: Index, centres: Centres, k: int, seed: int) -> tuple[Array, Array]:
    """Each row's nearest mean (UNLABELLED if it has no vector), and its cosine with that."""
    terms, vectors = local_vectors(index, centres, seed)
    random = np.random.default_rng(seed)
    fitted = joined if len(joined := centres.joined()) >= k else centres
    fitted = fitted.take(np.sort(random.permutation(len(fitted))[:MAX_FITTED_DOCUMENTS]))
    rarity = rarities(index, centres)[terms]
    points = np.concatenate(list(document_vectors(index, fitted, terms, vectors, rarity)))
    if not points.any():
        raise DataError(
            f"the {centres.noun}s with {centres.word} have too few other words that recur; "
            "index more text, or name the classes yourself with --relation"
        )
    means = spherical_kmeans(points[points.any(axis=1)], k, random)
    nearest, scores = [], []
    is_whole = len(fitted) == len(centres)
    for block in [points] if is_whole else document_vectors(index, centres, terms, vectors, rarity):
        cosines = block @ means.T
        nearest.append(np.where(block.any(axis=1), cosines.argmax(axis=1), UNLABELLED))
        scores.append(cosines.max(axis=1).clip(-1, 1))
    return np.concatenate(nearest), np.concatenate(scores)


def rarities(index: Index, centres: Centres) -> Array:
    """Each term's idf, or 0 if it is in one document only and so can join none to another.

    A long book has nearly every word, so with passages the idf is that of stretches of their
    length. A term that has λ tokens in the mean stretch is taken to be in 1 − exp(−λ) of them.
    """
    if centres.passages:
        rates = np.maximum(index.term_counts, 1) / index.token_count
        shares: Array = -np.expm1(-rates * np.diff(centres.extents, axis=0).mean())
        return np.asarray(-np.log10(shares))
    docs = index.term_docs
    return np.where(docs >= 2, idf(docs, index.document_count), 0)


def document_vectors(
    index: Index, centres: Centres, terms: Array, vectors: Array, rarity: Array
) -> Iterator[Array]:
    """Blocks of unit rows, one for each of the centres' rows, from these terms' vectors and idf."""
    rows = np.full(len(index.terms), -1)
    rows[terms] = np.arange(len(terms))
    for block in covering_widths(index, centres):
        widths = block.keeping(rows[block.indices] >= 0)
        columns = rows[widths.indices]
        weights = (rarity[columns] / widths.data).astype(np.float32)
        yield unit_rows(Sparse(widths.indptr, columns, weights, len(terms)).to_scipy() @ vectors)
