"""The highest scores, in an order that does not depend on the machine."""

from collections.abc import Callable

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import check_top
from termtool.store.labels import Labels


def highest(scores: Array, top: int, tie_keys: Callable[[Array], Array] = np.asarray) -> Array:
    """The indices of the `top` (0 is all) highest scores, of any sign.

    Ties keep their order, unless `tie_keys` gives other keys for their indices.
    """
    check_top(top)
    # Equal scores must tie even if their sums were taken in another order.
    keys, found = -np.round(scores.astype(np.float64), 12), np.arange(len(scores))
    if 0 < top < len(keys):
        found = np.flatnonzero(keys <= np.partition(keys, top - 1)[top - 1])
    return found[np.lexsort((tie_keys(found), keys[found]))][: top or None]


def top_k(labels: Labels, scores: Array, top: int, numbers: Array | None = None) -> list[int]:
    """The indices of the `top` (0 is all) highest positive scores. Ties break by label.

    `numbers` says whose each score is, where there is not one for every label.
    """
    found = np.flatnonzero(scores > 0)
    owners = found if numbers is None else numbers[found]
    best = highest(scores[found], top, lambda close: labels.sort_keys(owners[close]))
    ranked: list[int] = found[best].tolist()
    return ranked
