"""The documents in groups, by the values of a metadata field."""

import re
from collections.abc import Sequence

import numpy as np

from termtool.arrays import Array
from termtool.index.index import Index


def grouped(index: Index, field: str) -> tuple[list[str | None], Array]:
    """The selected documents' values in natural order, None last, and each one's place there."""
    codes, values = index.field(field)
    used, places = np.unique(codes[index.selected], return_inverse=True)
    names = [values[code] if code >= 0 else None for code in used.tolist()]
    keys = [(name is None, _natural(name or ""), name) for name in names]
    order = sorted(range(len(names)), key=keys.__getitem__)
    return [names[n] for n in order], np.argsort(order)[places]


def pooled(counts: Array, places: Array) -> Array:
    """Rows × documents, summed into rows × groups."""
    return np.array([np.bincount(places, row) for row in counts], np.int64)


def _natural(value: str) -> Sequence[str | tuple[int, str]]:
    parts = re.split(r"0*([0-9]+)", value.casefold())
    return [(len(part), part) if place % 2 else part for place, part in enumerate(parts)]
