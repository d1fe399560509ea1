"""What an eraser keeps of an index, worked out from the postings of its terms."""

import operator
from collections.abc import Mapping
from functools import reduce

import numpy as np

from termtool.erasers.algebra import Chain, Complement, Eraser, Join, PatternWindow, Then, Window
from termtool.erasers.binding import with_queries
from termtool.erasers.hits import Hits
from termtool.erasers.parser import parse
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.patterns.options import DEFAULT_MATCHING, MatchOptions
from termtool.patterns.query import Binder, BoundPattern


def as_eraser(eraser: Eraser | str, names: Mapping[str, str] | None = None) -> Eraser:
    """An eraser as it is, or parsed from text that may use these named expressions."""
    return eraser if isinstance(eraser, Eraser) else parse(eraser, names)


def share(part: int, whole: int) -> float | None:
    """A probability, which a zero denominator leaves undefined."""
    return part / whole if whole else None


def kept(index: Index, eraser: Eraser | str, options: MatchOptions = DEFAULT_MATCHING) -> Spans:
    """The positions that an eraser keeps of the selected documents."""
    bound = with_queries(index, as_eraser(eraser), options)
    return apply(index, bound, index.survivors())


def kept_and_hits(
    index: Index, eraser: Eraser | str, options: MatchOptions = DEFAULT_MATCHING
) -> tuple[Spans, Hits]:
    """What `kept` gives, and the centres that survive in it. A complement has none."""
    bound = with_queries(index, as_eraser(eraser), options)
    spans, found = _evaluate(index, bound, index.survivors(), True)
    return spans, Hits.merged(found)


def apply(index: Index, bound: Eraser, alive: Spans) -> Spans:
    """What a bound eraser keeps of `alive`, which must lie within `index.survivors()`."""
    return _evaluate(index, bound, alive, False)[0]


def _evaluate(index: Index, bound: Eraser, alive: Spans, noting: bool) -> tuple[Spans, list[Hits]]:
    """The meaning of each kind of eraser: what it keeps of `alive` and, if `noting`, its hits."""
    hits: list[Hits] = []
    match bound:
        case Window() | PatternWindow():
            query = _query_of(index, bound)
            own = Hits.around(query, query.matches(alive), *bound.widths)
            spans = Spans.of(own.window_starts, np.maximum.accumulate(own.window_ends)) & alive
            return spans, [own.in_order() if query.is_marked else own] if noting else []
        case Complement(Complement(operand)):
            return _evaluate(index, operand, alive, noting)
        case Complement(operand):
            return alive - apply(index, operand, alive), []
        case Then(steps):
            for step in steps:
                alive, found = _evaluate(index, step, alive, noting)
                hits = found or hits  # those of the last step that is not a complement
        case Chain(operands):
            parts = [_evaluate(index, each, alive, noting) for each in dict.fromkeys(operands)]
            sets, hits = [spans for spans, _ in parts], [h for _, found in parts for h in found]
            alive = Spans.union(sets) if isinstance(bound, Join) else reduce(operator.and_, sets)
    return alive, [each.within(alive) for each in hits]


def _query_of(index: Index, plain: Window | PatternWindow) -> BoundPattern:
    if isinstance(plain, PatternWindow):
        return plain.query
    binder = Binder(index, MatchOptions(boundary=plain.boundary))
    return BoundPattern(binder, binder.meanings.slots(plain.terms, plain.prefix), str(plain))
