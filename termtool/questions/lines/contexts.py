"""The text of a concordance's lines."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from termtool.base.marked import Marked
from termtool.erasers.hits import Hits
from termtool.index.index import Index
from termtool.index.text.passages import PAGE, Location, Passages
from termtool.index.text.spellings import texts_before

Line = tuple[Location, str, str, str]  # and the left, the centre and the right

# What stops a clause or closes a bracket. French puts a space before some of them.
_CLOSING = r"""(?:[])}.,;:!?…'"’”」』）、。，；：！？।॥،؛؟۔։።]|[^\S\n](?=[;:!?»]+(?!\S))|»){0,8}"""


def lines_of(index: Index, hits: Hits, labels: Index | None, closed: bool) -> Iterator[Line]:
    """Each hit between its contexts, and if `closed` with the punctuation that ends the right one.

    With a layer of `labels`, each token is followed by its own: dog/NOUN.
    """
    lines = _labelled(labels, hits) if labels else Passages(index).in_context(*hits)
    if not closed:
        return lines
    return (
        (location, left, centre, " ".join((right + closing).split()))
        for (location, left, centre, right), closing in zip(
            lines, _closings(index, hits), strict=True
        )
    )


def _closings(index: Index, hits: Hits) -> Iterator[str]:
    for first in range(0, len(hits.starts), PAGE):
        texts, which = texts_before(index, hits.window_ends[first : first + PAGE])
        closings = [match[0] if (match := re.match(_CLOSING, text)) else "" for text in texts]
        yield from map(closings.__getitem__, which.tolist())


def _labelled(layer: Index, hits: Hits) -> Iterator[Line]:
    passages = Passages(layer)
    locations = passages.locations(hits.starts, hits.ends)
    for location, start, end, first, last in zip(locations, *hits, strict=True):
        positions = np.arange(first, last)
        labels = [f"/{layer.terms[n]}" * (n >= 0) for n in layer.tokens[positions].tolist()]
        # The words of a contraction share their letters, so the later ones add a label alone.
        edges = np.maximum.accumulate(np.column_stack(passages.byte_spans(positions)).ravel())
        pieces = [passages.between(*span) for span in pairwise(edges.tolist())]
        pieces[::2] = map(str.__add__, pieces[::2], labels)
        cuts = 0, 2 * (start - first), 2 * (end - first) - 1, len(pieces)
        left, centre, right = (" ".join("".join(pieces[a:b]).split()) for a, b in pairwise(cuts))
        yield location, left, Marked(centre, [(0, len(centre))]), right
