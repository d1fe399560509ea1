"""Documents in few enough groups for a heat map, with no all-pairs matrix of the documents."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from termtool.base.arrays import Array
from termtool.linalg.kmeans import sums_by_label, unit_rows
from termtool.linalg.sparse import Sparse
from termtool.questions.clusters.themes import theme_labels, typicality
from termtool.vectors.model import Matrix

MOST_SINGLY = 60  # documents that get a row each
_GROUPS = 40


@dataclass(frozen=True)
class Groups:
    """In the order of a clustering, so that like stands beside like."""

    members: list[Array]  # columns of the tf-idf matrix, the most typical first
    sums: Sparse  # groups × terms: of the members' unit vectors
    cosines: Array  # the mean over pairs of different documents; NaN if there is none


def group_documents(tfidf: Matrix) -> Groups:
    tfidf.archive.verify()  # scipy checks no bounds
    units = unit_rows(tfidf.cells("col_").to_scipy())
    count = units.shape[0]
    labels = np.arange(count) if count <= MOST_SINGLY else theme_labels(units, _GROUPS)
    labels = np.unique(labels, return_inverse=True)[1]  # documents of no theme make a group too
    sizes = np.bincount(labels)
    sums = sums_by_label(units, labels, len(sizes)).astype(np.float64)
    products = (sums @ sums.T).toarray()
    order = _order(products)
    products -= np.diag(np.bincount(labels, units.getnnz(axis=1) > 0))  # each cosine with itself
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    cosines = np.maximum(products, 0) / np.where(pairs > 0, pairs, np.nan)
    typical = np.argsort(-typicality(units, labels), kind="stable")
    members = [typical[labels[typical] == group] for group in order]
    return Groups(members, Sparse.from_scipy(sums[order]), cosines[np.ix_(order, order)])


def _order(products: Array) -> Array:
    """The groups in an order that puts like beside like, from the dot products of their sums."""
    if len(products) < 2:
        return np.arange(len(products))
    norms = np.maximum(np.sqrt(products.diagonal()), 1e-12)
    distances = squareform(np.maximum(1 - products / np.outer(norms, norms), 0), checks=False)
    return leaves_list(linkage(distances, "average", optimal_ordering=True))
