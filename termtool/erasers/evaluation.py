"""What an eraser keeps of an index, worked out from the postings of its terms."""

import operator
from collections.abc import Mapping
from functools import reduce

import numpy as np

from termtool.arrays import Array
from termtool.erasers.algebra import Chain, Complement, E, Eraser, Join, Then, Window, bind, windows
from termtool.erasers.boundaries import check_boundary, units_of, widened
from termtool.erasers.hits import Hits
from termtool.erasers.parser import parse
from termtool.errors import listing, warn
from termtool.index.index import Index
from termtool.index.lookup import suggestions
from termtool.index.spans import Spans
from termtool.store.labels import Labels

_SUGGESTED = 5  # missing words that each get a warning of their own


def as_eraser(eraser: Eraser | str, names: Mapping[str, str] | None = None) -> Eraser:
    """An eraser as it is, or parsed from text that may use these named expressions."""
    return eraser if isinstance(eraser, Eraser) else parse(eraser, names)


def share(part: int, whole: int) -> float | None:
    """A probability, which a zero denominator leaves undefined."""
    return part / whole if whole else None


def pattern_eraser(text: str, width: int) -> Eraser:
    """E(PATTERN,width), for a pattern that was typed on its own."""
    return E(text, width)


def kept(index: Index, eraser: Eraser | str, boundary: str = "document") -> Spans:
    """The positions that an eraser keeps of the selected documents."""
    return apply(index, bound_to(index, eraser, boundary), index.survivors())


def kept_and_hits(
    index: Index, eraser: Eraser | str, boundary: str = "document"
) -> tuple[Spans, Hits]:
    """What `kept` gives, and the hits that survive in it. A complement has no hits."""
    spans, hits = _evaluate(index, bound_to(index, eraser, boundary), index.survivors(), True)
    return spans, Hits.merged(hits)


def find_hits(index: Index, pattern: str, boundary: str = "document") -> Hits:
    """The matches of a pattern in the selected documents."""
    return kept_and_hits(index, pattern_eraser(pattern, 0), boundary)[1]


def bound_to(index: Index, eraser: Eraser | str, boundary: str = "document") -> Eraser:
    """The eraser in the index's own terms, with a warning for each word that is not there."""
    check_boundary(boundary)
    bound = bind(as_eraser(eraser), index.tokenizer.terms, boundary)
    missing = {
        name: None
        for window in windows(bound)
        for name, numbers in _slots(index.terms, window)
        if not _occurs(index, numbers)
    }
    for name in list(missing)[:_SUGGESTED]:
        hint = suggestions(name.removesuffix("*"), index.terms, index.term_counts)
        warn(f"{name} is not in the {index.scope}{hint}")
    if rest := list(missing)[_SUGGESTED:]:
        warn(f"also not in the {index.scope}: {listing(rest)}")
    return bound


def apply(index: Index, bound: Eraser, alive: Spans) -> Spans:
    """What a bound eraser keeps of `alive`, which must lie within `index.survivors()`."""
    return _evaluate(index, bound, alive, False)[0]


def _evaluate(index: Index, bound: Eraser, alive: Spans, noting: bool) -> tuple[Spans, list[Hits]]:
    """The meaning of each kind of eraser: what it keeps of `alive` and, if `noting`, its hits."""
    hits: list[Hits] = []
    match bound:
        case Window():
            starts = occurrences(index, bound, alive)
            ends = starts + len(bound.terms)
            reach = widened(index, starts, ends, bound.width, bound.width, bound.boundary)
            return Spans.of(*reach) & alive, [Hits(starts, ends, *reach)] if noting else []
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


def occurrences(index: Index, window: Window, alive: Spans) -> Array:
    """Where a window's word or phrase starts, wholly alive and within one document; ascending."""
    slots = [numbers for _, numbers in _slots(index.terms, window)]
    term_starts = index.term_starts
    counts = [term_starts[numbers.stop] - term_starts[numbers.start] for numbers in slots]
    rarest = int(np.argmin(counts))
    starts = index.postings(slots[rarest].start, slots[rarest].stop).astype(np.int64) - rarest
    if len(slots[rarest]) > 1:
        starts.sort()
    starts = starts[alive.holds(starts, len(slots))]
    if len(slots) == 1:
        return starts
    for offset, numbers in enumerate(slots):
        found = index.tokens[starts + offset]
        starts = starts[(found >= numbers.start) & (found < numbers.stop)]
    whole: Array = starts + len(slots) <= units_of(index, starts, window.boundary)[1]
    return starts[whole]


def _slots(terms: Labels, window: Window) -> list[tuple[str, range]]:
    """Each word of a window, with the numbers of the terms that it matches."""
    slots = []
    for term in window.terms[: -1 if window.prefix else None]:
        number = terms.find(term)
        slots.append((term, range(0) if number is None else range(number, number + 1)))
    if window.prefix:
        slots.append((f"{window.terms[-1]}*", terms.with_prefix(window.terms[-1])))
    return slots


def _occurs(index: Index, numbers: range) -> bool:
    return len(index.postings(numbers.start, numbers.stop)) > 0
