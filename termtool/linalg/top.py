"""The highest scores, in an order that does not depend on the machine."""

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import check_top
from termtool.store.labels import Labels


def top_k(labels: Labels, scores: Array, top: int, numbers: Array | None = None) -> list[int]:
    """The indices of the `top` (0 is all) highest positive scores. Ties break by label.

    `numbers` says whose each score is, where there is not one for every label.
    """
    check_top(top)
    found = np.flatnonzero(scores > 0)
    # Equal scores must tie even if their sums were taken in another order.
    keys = -np.round(scores[found].astype(np.float64), 12)
    if 0 < top < len(found):
        close = keys <= np.partition(keys, top - 1)[top - 1]
        found, keys = found[close], keys[close]
    by_label = labels.sort_keys(found if numbers is None else numbers[found])
    ranked: list[int] = found[np.lexsort((by_label, keys))][: top or None].tolist()
    return ranked
