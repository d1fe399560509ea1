"""Documents in few enough groups for a heat map, with no all-pairs matrix of the documents."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.sparse import csr_matrix, diags
from scipy.spatial.distance import squareform

from termtool.arrays import Array
from termtool.linalg.sparse import Sparse
from termtool.vectors.model import Matrix

MOST_SINGLY = 60  # documents that get a row each
_GROUPS = 40
_SAMPLE = 1_000  # documents that are clustered outright, to seed the groups
_ROUNDS = 5


@dataclass(frozen=True)
class Groups:
    """In the order of a clustering, so that like stands beside like."""

    members: list[Array]  # columns of the tf-idf matrix, the most typical first
    sums: Sparse  # groups × terms: of the members' unit vectors
    cosines: Array  # the mean over pairs of different documents; NaN if there is none


def group_documents(tfidf: Matrix) -> Groups:
    tfidf.archive.verify()  # scipy checks no bounds
    norms = tfidf.documents.norms.astype(np.float64)
    units = diags(1 / np.where(norms > 0, norms, 1)) @ tfidf.cells("col_").to_scipy()
    homes = np.arange(len(norms)) if len(norms) <= MOST_SINGLY else _clustered(units)
    homes = np.unique(homes, return_inverse=True)[1]
    sums, sizes = _sums(units, homes), np.bincount(homes)
    products = (sums @ sums.T).toarray()
    order = _order(products)
    products -= np.diag(np.bincount(homes, norms > 0))  # each document's cosine with itself
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    cosines = np.maximum(products, 0) / np.where(pairs > 0, pairs, np.nan)
    typical = np.argsort(-(units @ sums.T.toarray())[np.arange(len(homes)), homes], kind="stable")
    members = [typical[homes[typical] == group] for group in order]
    return Groups(members, Sparse.from_scipy(sums[order]), cosines[np.ix_(order, order)])


def _clustered(units: Any) -> Array:
    """Ward's clustering of a sample, then rounds of spherical k-means on every document."""
    count = units.shape[0]
    sample = units[np.random.default_rng(0).permutation(count)[:_SAMPLE]]
    tree = linkage(np.sqrt(_distances((sample @ sample.T).toarray())), "ward")
    sums = _sums(sample, fcluster(tree, _GROUPS, "maxclust") - 1)
    for _ in range(_ROUNDS):
        centres = sums.T.toarray()
        scores = units @ centres / np.maximum(np.linalg.norm(centres, axis=0), 1e-12)
        homes: Array = np.where(scores.any(axis=1), scores.argmax(axis=1), _GROUPS)  # or strays
        sums = _sums(units, homes)
    return homes


def _sums(units: Any, homes: Array) -> Any:
    return csr_matrix((np.ones(len(homes)), (homes, np.arange(len(homes))))) @ units


def _order(products: Array) -> Array:
    if len(products) < 2:
        return np.arange(len(products))
    norms = np.maximum(np.sqrt(products.diagonal()), 1e-12)
    distances = _distances(products / np.outer(norms, norms))
    return leaves_list(linkage(distances, "average", optimal_ordering=True))


def _distances(cosines: Array) -> Array:
    return squareform(np.maximum(1 - cosines, 0), checks=False)
