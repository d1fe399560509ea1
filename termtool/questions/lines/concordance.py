"""The concordance: a line for each hit, with its left and right context."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, make_dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, overload

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.base.errors import UsageError
from termtool.base.marked import Marked
from termtool.erasers.hits import Hits
from termtool.index.index import Index
from termtool.index.schema import WORD
from termtool.index.spans import Spans
from termtool.index.text.passages import PAGE, Location, Passages
from termtool.index.text.units import windows
from termtool.questions.columns import field_names, widened_type
from termtool.questions.lines.hit_set import HitSet
from termtool.questions.lines.options import WIDTH, KwicOptions
from termtool.questions.question import Answer

if TYPE_CHECKING:  # the lines of a row's evidence need neither erasers nor patterns
    from termtool.erasers.algebra import Eraser
    from termtool.patterns.query import BoundPattern, Matches

_HELD = 1 << 21  # hits that are kept while they are counted for a sample
_KEYS = ("doc", "start", "end")
# Gives where the windows of the hits with these numbers start and end, if there is no --context.
_Contexts = Callable[[Array], tuple[Array, Array]]


@dataclass(frozen=True)
class KwicLine:
    doc: str
    file: str
    line: int
    start: int  # of the centre, in tokens from the start of the document
    end: int
    left: str = field(metadata={"right": True})
    centre: str
    right: str


class Concordance(Sequence[KwicLine]):
    """The lines of some hits. Only those that are read are made, so a slice is a cheap page."""

    def __init__(self, hits: HitSet, contexts: _Contexts, options: KwicOptions) -> None:
        index, chosen = hits.index, thinned(len(hits), options)
        self.hits, self.options = hits.take(chosen), options
        self._contexts = contexts if isinstance(chosen, slice) else lambda n: contexts(chosen[n])
        self._labels = _layer_of_labels(index) if options.tags else None
        names = field_names(options.fields)
        self.row_type = widened_type(KwicLine, names)
        self._fields = [(codes, [*values, None]) for codes, values in map(self.hits.field, names)]
        self._order = None
        if options.sort:
            from termtool.questions.lines.sorting import Order

            self._order = Order(self.hits, self._windows(np.arange(len(self))), options)

    @classmethod
    def of_hits(cls, hits: HitSet, options: KwicOptions, width: int = WIDTH) -> "Concordance":
        index, boundary = hits.index, options.boundary or "document"
        alive = index.survivors()

        def contexts(numbers: Array) -> tuple[Array, Array]:
            own = hits.starts[numbers], hits.ends[numbers]
            return _clipped(Hits(*own, *windows(index, *own, width, width, boundary)), alive)

        return cls(hits, contexts, options)

    @classmethod
    def of_pattern(cls, index: Index, query: "BoundPattern", options: KwicOptions) -> "Concordance":
        found, alive = _sampled(query, options), index.survivors()

        def contexts(numbers: Array) -> tuple[Array, Array]:
            return _clipped(Hits.around(query, found.take(numbers), WIDTH, WIDTH), alive)

        centres = Hits.around(query, found, 0, 0)
        return cls(HitSet(index, centres.starts, centres.ends), contexts, options)

    @classmethod
    def of_eraser(cls, index: Index, bound: "Eraser", options: KwicOptions) -> "Concordance":
        """A line for each centre that survives, with what is kept of its window.

        A centre that has no window, as in E(king,10) >> E(crown,0), gets the usual context.
        """
        from termtool.erasers.algebra import has_centres
        from termtool.erasers.evaluation import kept_and_hits

        if not has_centres(bound):
            raise UsageError("a complement has no centre to align on; drop --kwic for its passages")
        spans, found = kept_and_hits(index, bound)
        hits = HitSet(index, found.starts, found.ends)
        starts, ends = _clipped(found, spans)
        bare = (found.window_starts == found.starts) & (found.window_ends == found.ends)
        plain = cls.of_hits(hits, KwicOptions(boundary=options.boundary))
        starts[bare], ends[bare] = plain._contexts(np.flatnonzero(bare))
        return cls(hits, lambda numbers: (starts[numbers], ends[numbers]), options)

    def answer(self) -> Answer:
        return Answer(self.row_type, self, _KEYS)

    def __len__(self) -> int:
        return len(self.hits)

    def __iter__(self) -> Iterator[KwicLine]:
        numbers = self._numbers(0, len(self))
        for first in range(0, len(numbers), PAGE):
            yield from self._lines(numbers[first : first + PAGE])

    @overload
    def __getitem__(self, place: int) -> KwicLine: ...
    @overload
    def __getitem__(self, place: slice) -> list[KwicLine]: ...
    def __getitem__(self, place: int | slice) -> KwicLine | list[KwicLine]:
        places = range(len(self))[place]
        if isinstance(places, int):
            return self[places : places + 1][0]
        if not places:
            return []
        first, last = sorted((places[0], places[-1]))
        return list(self._lines(self._numbers(first, last + 1)[:: places.step]))

    def _numbers(self, first: int, end: int) -> Array:
        return self._order.lines(first, end) if self._order else np.arange(first, end)

    def _windows(self, numbers: Array) -> Hits:
        own, width = (self.hits.starts[numbers], self.hits.ends[numbers]), self.options.context
        around = self._contexts(numbers) if width is None else self.hits.index.widened(*own, width)
        return Hits(*own, *around)

    def _lines(self, numbers: Array) -> Iterator[KwicLine]:
        hits, whole = self._windows(numbers), self.options.punctuation
        if self._labels:
            texts = _labelled(self._labels, hits, whole)
        else:
            texts = Passages(self.hits.index).in_context(*hits, whole)
        cells = ([values[n] for n in codes[numbers].tolist()] for codes, values in self._fields)
        for (location, left, centre, right), *added in zip(texts, *cells, strict=True):
            yield self.row_type(*location, left, centre, right, *added)


def by_query(index: Index, queries: Sequence["BoundPattern"], options: KwicOptions) -> Answer:
    """The lines of several patterns in turn, with the pattern as their first column."""
    own = fields(widened_type(KwicLine, field_names(options.fields)))
    # A field of the documents may have the attribute `query`.
    first = "asked", str, field(metadata={"column": "query"})
    others = [(column.name, column.type, field(metadata=column.metadata)) for column in own]
    row_type = make_dataclass("KwicLine", [first, *others], frozen=True)
    rows = (
        row_type(query.text, *vars(line).values())
        for query in queries
        for line in Concordance.of_pattern(index, query, options)
    )
    return Answer(row_type, rows, ("asked", *_KEYS))


def thinned(count: int, options: KwicOptions) -> Array | slice:
    """Which of `count` rows a random sample takes, in their order."""
    sample, seed = options.sample, options.seed
    if sample is None or sample >= count:
        return slice(None)
    return np.sort(np.random.default_rng(seed).choice(count, sample, replace=False))


def _sampled(query: "BoundPattern", options: KwicOptions) -> "Matches":
    """The hits, or a sample of them. If they are too many to hold, they are found twice."""
    from termtool.patterns.query import Matches

    if options.sample is None:
        return query.matches()
    held, counts = [], []
    for block in query.blocks():
        counts.append(len(block.starts))
        if sum(counts) <= _HELD:
            held.append(block)
    chosen = thinned(sum(counts), options)
    blocks = held if len(held) == len(counts) else query.blocks()
    if isinstance(chosen, slice):
        return Matches.joined(list(blocks))
    firsts = starts_of(np.array(counts))
    shares = np.split(chosen, np.searchsorted(chosen, firsts[1:-1]))
    parts = zip(blocks, shares, firsts, strict=False)
    return Matches.joined([block.take(share - first) for block, share, first in parts])


def _clipped(hits: Hits, kept: Spans) -> tuple[Array, Array]:
    """Each hit's window, as far as the nearest erased token on either side."""
    firsts = np.searchsorted(kept.starts, hits.starts, "right") - 1
    lasts = np.searchsorted(kept.starts, hits.ends - 1, "right") - 1
    return (
        np.maximum(hits.window_starts, kept.starts[firsts]),
        np.minimum(hits.window_ends, kept.ends[lasts]),
    )


def _layer_of_labels(index: Index) -> Index:
    if index.layer != WORD:
        return index
    if len(index.layers) == 1:
        raise UsageError("this index has no tags; drop --tags, or index with --tag MODEL")
    return index.on_layer("pos" if "pos" in index.layers else index.layers[1])


def _labelled(layer: Index, hits: Hits, closed: bool) -> Iterator[tuple[Location, str, str, str]]:
    """Lines in which each token is followed by its label: dog/NOUN."""
    passages, lasts = Passages(layer), hits.window_ends
    closings = passages.in_context(lasts - 1, lasts, lasts - 1, lasts, closed)
    locations = passages.locations(hits.starts, hits.ends)
    for location, (*_, closing), *span in zip(locations, closings, *hits, strict=True):
        start, end, first, last = span
        positions = np.arange(first, last)
        labels = [f"/{layer.terms[n]}" if n >= 0 else "" for n in layer.tokens[positions].tolist()]
        # The words of a contraction share their letters, so the later ones add a label alone.
        edges = np.maximum.accumulate(np.column_stack(passages.byte_spans(positions)).ravel())
        pieces = [passages.between(*each) for each in pairwise(edges.tolist())]
        pieces[::2] = map(str.__add__, pieces[::2], labels)
        pieces.append(closing)
        cuts = 0, 2 * (start - first), 2 * (end - first) - 1, len(pieces)
        left, centre, right = (" ".join("".join(pieces[a:b]).split()) for a, b in pairwise(cuts))
        yield location, left, Marked(centre, [(0, len(centre))]), right
