"""What two erasers and their combinations keep, drawn over the corpus and under a few words."""

from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.erasers.compare.comparison import Kept, Pair
from termtool.erasers.strips import cells, strips
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.passages import Passages

_NAMES = "A", "B", "A & B", "A | B", "A >> B", "B >> A"  # of the sets in Kept
_WORDS = 12  # in a close-up
_CANDIDATES = 200  # places that are tried for it


@dataclass(frozen=True)
class Band:
    name: str
    kept: int
    strip: str  # over the selected documents, end to end
    close_up: list[bool]  # by word


@dataclass(frozen=True)
class Picture:
    bands: list[Band]
    place: str  # of the close-up, as doc:line
    words: list[str]


def picture(pair: Pair) -> Picture:
    """A, B, their meet, their join and both sequences, on one scale."""
    index, whole, passages = pair.index, pair.index.extent(), Passages(pair.index)
    if not whole.size:
        return Picture([], "", [])
    starts, ends = cells(whole.size)
    counts, sizes = np.zeros((len(_NAMES), len(starts))), np.zeros(len(_NAMES), np.int64)
    most_differing, shown, close_ups = -1, np.arange(0), []
    for block, kept in pair.blocks():
        counts += [spans.before(whole.at(ends)) - spans.before(whole.at(starts)) for spans in kept]
        sizes += [spans.size for spans in kept]
        part = whole & Spans.of(index.doc_starts[[block.start]], index.doc_starts[[block.stop]])
        if part.size:
            differing, stretch = _telling_stretch(index, kept, part)
            if differing > most_differing:
                most_differing, shown = differing, stretch
                close_ups = [spans.holds(shown).tolist() for spans in kept]
    densities = counts / (ends - starts)
    return Picture(
        list(map(Band, _NAMES, sizes.tolist(), strips(densities, densities.max()), close_ups)),
        f"{index.documents[index.document_of(shown)[0]]}:{passages.line(shown[0])}",
        list(map(passages.between, *passages.byte_spans(shown))),
    )


def _telling_stretch(index: Index, sets: Kept, whole: Spans) -> tuple[int, Array]:
    """Of the stretches near an edge of the meet or the join, the first where most sets differ.

    It gives how many do, and the stretch's positions.
    """
    edged = sets.meet, sets.join, whole
    near = [side[:_CANDIDATES] for spans in edged for side in (spans.starts, spans.ends - 1)]
    middles = np.concatenate(near)
    documents = index.document_of(middles)
    firsts, lasts = index.doc_starts[documents], index.doc_starts[documents + 1]
    starts = np.maximum(np.minimum(middles - _WORDS // 2, lasts - _WORDS), firsts)
    ends = np.minimum(starts + _WORDS, lasts)
    positions = np.minimum(starts[:, None] + np.arange(_WORDS), ends[:, None] - 1)
    # Sets × candidates: the words that each keeps, as the bits of a number.
    bits = 1 << np.arange(_WORDS)
    patterns = [spans.holds(positions.ravel()).reshape(positions.shape) @ bits for spans in sets]
    differing = np.count_nonzero(np.diff(np.sort(patterns, axis=0), axis=0, prepend=0), axis=0)
    best = differing.argmax()
    return int(differing[best]), np.arange(starts[best], ends[best])
