"""Which pairs of positions count, and finding those of one word."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from termtool.base.arrays import Array
from termtool.index.index import Index
from termtool.index.text.units import opens_unit


class Window(NamedTuple):
    """Pairs up to `width` apart. The other fields are the options of `ppmi` with those names."""

    width: int
    decay: str = "flat"
    direction: str = "both"
    boundary: str = "document"

    @classmethod
    def from_record(cls, options: Mapping[str, Any]) -> "Window":
        return cls(*(options[key] for key in ("window", "decay", "direction", "boundary")))

    @property
    def offsets(self) -> range:
        """From the leftmost context to the rightmost, through the word itself at 0."""
        left = 0 if self.direction == "right" else -self.width
        return range(left, 1 if self.direction == "left" else self.width + 1)

    @property
    def sides(self) -> int:
        """How many columns a context has. If two, all the left ones come first."""
        return 2 if self.direction == "split" else 1


def pairs_with(
    index: Index, window: Window, term: int, contexts: Array, layer: Index | None = None
) -> tuple[Array, Array]:
    """The positions of a term, and of one of these contexts, in each pair that is counted.

    The contexts are terms of `layer`, which by default is the term's own.
    """
    layer = layer or index
    wanted = np.zeros(len(layer.terms) + 1, bool)  # the last stands for a gap
    wanted[contexts] = True
    postings = index.postings(term).astype(np.int64)
    found = [(postings[:0], postings[:0])]
    for step, reach in (-1, -window.offsets[0]), (1, window.offsets[-1]):
        centres = postings
        for distance in range(1, reach + 1):
            # The last position is followed by the first, which opens a unit like any document.
            crossed = (centres + step * distance + (step < 0)) % len(index.tokens)
            centres = centres[~opens_unit(index, window.boundary, crossed)]
            hits = centres[wanted[layer.tokens[centres + step * distance]]]
            found.append((hits, hits + step * distance))
    return np.concatenate([a for a, _ in found]), np.concatenate([b for _, b in found])
