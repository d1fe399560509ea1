"""An eraser's centres: the occurrences of its terms that kept their window, and survive in it."""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from termtool.arrays import Array, changes
from termtool.erasers.algebra import Chain, Complement, Eraser, Join, Then, Window
from termtool.erasers.evaluation import apply, occurrences, reach
from termtool.index.index import Index
from termtool.index.spans import Spans


class Hits(NamedTuple):
    """Centres in the order of the corpus, each with the window round it. Ends are exclusive."""

    starts: Array
    ends: Array
    window_starts: Array
    window_ends: Array

    def take(self, chosen: Array | slice) -> "Hits":
        return Hits(*(column[chosen] for column in self))

    def within(self, spans: Spans) -> "Hits":
        return self.take(spans.holds(self.starts, self.ends - self.starts))

    @property
    def spans(self) -> Spans:
        return Spans.of(self.starts, np.maximum.accumulate(self.ends))


_NO_HITS = Hits(*np.zeros((4, 0), np.int64))


def has_centres(eraser: Eraser) -> bool:
    """A complement keeps what is far from its terms, so it has none."""
    match eraser:
        case Complement(operand):
            return isinstance(operand, Complement) and has_centres(operand.operand)
        case Chain(operands):
            return any(map(has_centres, operands))
    return True


def kept_with_hits(index: Index, bound: Eraser, alive: Spans) -> tuple[Spans, Hits]:
    """What `apply` gives, and its centres. A sequence's are those of its last step with any."""
    match bound:
        case Window():
            starts = occurrences(index, bound, alive)
            hits = Hits(starts, starts + len(bound.terms), *reach(index, bound, starts))
            return Spans.of(hits.window_starts, hits.window_ends) & alive, hits
        case Complement(Complement(operand)):
            return kept_with_hits(index, operand, alive)
        case Then(steps):
            hits = _NO_HITS
            for step in steps:
                alive, found = kept_with_hits(index, step, alive)
                hits = found if has_centres(step) else hits
            return alive, hits.within(alive)
        case Chain(operands):
            parts = [kept_with_hits(index, operand, alive) for operand in dict.fromkeys(operands)]
            spans, hits = [part[0] for part in parts], _merged([part[1] for part in parts])
            if isinstance(bound, Join):
                return Spans.union(spans), hits
            alive = reduce(operator.and_, spans)
            return alive, hits.within(alive)
    return apply(index, bound, alive), _NO_HITS


def _merged(parts: Sequence[Hits]) -> Hits:
    """A centre that several operands share counts once, with its widest window."""
    hits = Hits(*map(np.concatenate, zip(*parts, strict=True)))
    hits = hits.take(np.lexsort((hits.window_starts - hits.window_ends, hits.ends, hits.starts)))
    return hits.take(changes(hits.starts) | changes(hits.ends))
