"""What two erasers and their combinations keep, drawn over the corpus and under a few words."""

from dataclasses import dataclass

import numpy as np

from termtool.erasers.compare.comparison import Pair
from termtool.erasers.strips import cells, strips
from termtool.index.spans import Spans
from termtool.index.text.passages import Passages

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
    index, a, b = pair.index, pair.a.spans, pair.b.spans
    names = "A", "B", "A & B", "A | B", "A >> B", "B >> A"
    sets = [a, b, pair.meet, a | b, pair.a_then_b, pair.b_then_a]
    whole, passages = index.extent(), Passages(index)
    if not whole.size:
        return Picture([], "", [])
    starts, ends = cells(whole.size)
    counts = [spans.before(whole.at(ends)) - spans.before(whole.at(starts)) for spans in sets]
    densities = np.array(counts) / (ends - starts)
    shown = np.arange(*_telling_stretch(pair, sets, whole))
    return Picture(
        [
            Band(name, spans.size, strip, spans.holds(shown).tolist())
            for name, spans, strip in zip(
                names, sets, strips(densities, densities.max()), strict=True
            )
        ],
        f"{index.documents[index.document_of(shown)[0]]}:{passages.line(shown[0])}",
        list(map(passages.between, *passages.byte_spans(shown))),
    )


def _telling_stretch(pair: Pair, sets: list[Spans], whole: Spans) -> tuple[int, int]:
    """Of the stretches near an edge of the meet or the join, the first where most sets differ."""
    index = pair.index
    near = [side[:_CANDIDATES] for s in (*sets[2:4], whole) for side in (s.starts, s.ends - 1)]
    middles = np.concatenate(near)
    documents = index.document_of(middles)
    firsts, lasts = index.doc_starts[documents], index.doc_starts[documents + 1]
    starts = np.maximum(np.minimum(middles - _WORDS // 2, lasts - _WORDS), firsts)
    ends = np.minimum(starts + _WORDS, lasts)
    positions = np.minimum(starts[:, None] + np.arange(_WORDS), ends[:, None] - 1)
    # Sets × candidates: the words that each keeps, as the bits of a number.
    bits = 1 << np.arange(_WORDS)
    patterns = [spans.holds(positions.ravel()).reshape(positions.shape) @ bits for spans in sets]
    best = np.count_nonzero(np.diff(np.sort(patterns, axis=0), axis=0, prepend=0), axis=0).argmax()
    return int(starts[best]), int(ends[best])
