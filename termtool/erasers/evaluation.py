"""What an eraser keeps of an index, worked out from the postings of its terms."""

import operator
from collections.abc import Mapping
from functools import reduce

import numpy as np

from termtool.arrays import Array
from termtool.erasers.algebra import Chain, Complement, Eraser, Join, Then, Window, bind, windows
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


def kept(index: Index, eraser: Eraser | str, surviving: Spans | None = None) -> Spans:
    """The positions that an eraser keeps of the selected documents, or of those `surviving`."""
    alive = index.survivors() if surviving is None else index.survivors() & surviving
    return apply(index, bound_to(index, eraser), alive)


def bound_to(index: Index, eraser: Eraser | str) -> Eraser:
    """The eraser in the index's own terms, with a warning for each word that is not there."""
    bound = bind(as_eraser(eraser), index.tokenizer.terms)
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
    match bound:
        case Window():
            return Spans.of(*reach(index, bound, occurrences(index, bound, alive))) & alive
        case Complement(operand):
            return alive - apply(index, operand, alive)
        case Then(steps):
            for step in steps:
                alive = apply(index, step, alive)
            return alive
    assert isinstance(bound, Chain)
    parts = (apply(index, operand, alive) for operand in dict.fromkeys(bound.operands))
    return Spans.union(parts) if isinstance(bound, Join) else reduce(operator.and_, parts)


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
    whole: Array = index.document_of(starts) == index.document_of(starts + len(slots) - 1)
    return starts[whole]


def reach(index: Index, window: Window, starts: Array) -> tuple[Array, Array]:
    """Where the window round each of these occurrences starts and ends, within its document."""
    return index.widened(starts, starts + len(window.terms), window.width)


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
