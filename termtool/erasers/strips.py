"""Strips of bars that show where in a text an eraser keeps tokens."""

import numpy as np

from termtool.base.arrays import Array
from termtool.index.index import Index
from termtool.index.spans import Spans

CELLS = 40  # in a strip
_BARS = np.array(list("·▁▂▃▄▅▆▇█"))


def coverage(index: Index, spans: Spans, documents: Array, width: int) -> Array:
    """Documents × cells: the fraction of each cell of a strip that is kept."""
    origins = index.doc_starts[documents, None]
    starts, ends = cells(index.doc_starts[documents + 1, None] - origins, width)
    counts = spans.before(origins + ends) - spans.before(origins + starts)
    return np.asarray(counts / np.maximum(ends - starts, 1))


def cells(length: Array | int, width: int = CELLS) -> tuple[Array, Array]:
    """Where a strip's cells start and end. In a short text, a token takes several cells."""
    edges = np.arange(width + 1) * length // width
    return edges[..., :-1], np.minimum(np.maximum(edges[..., 1:], edges[..., :-1] + 1), length)


def strips(densities: Array, peak: float) -> list[str]:
    """Rows × cells as bars. Only a cell with nothing kept gets the dot."""
    heights = np.ceil(densities / (peak or 1) * (len(_BARS) - 1)).astype(int)
    drawn: list[str] = _BARS[heights].view(f"U{heights.shape[-1]}").ravel().tolist()
    return drawn
