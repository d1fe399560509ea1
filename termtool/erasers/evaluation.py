"""What an eraser keeps of an index, worked out from the postings of its terms."""

import operator
from collections.abc import Mapping
from functools import reduce

import numpy as np

from termtool.erasers.algebra import (
    Chain,
    Complement,
    E,
    Eraser,
    Join,
    PatternWindow,
    Then,
    Window,
    with_each_e,
)
from termtool.erasers.bare_words import matched_on
from termtool.erasers.binding import bind
from termtool.erasers.hits import Hits
from termtool.erasers.parser import parse, parse_pattern
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.units import check_boundary, units_of
from termtool.patterns.matching import shortest_matches
from termtool.patterns.resolving import Resolver, phrase_segment
from termtool.patterns.syntax import Choice, Pattern, is_wildcard


def as_eraser(eraser: Eraser | str, names: Mapping[str, str] | None = None) -> Eraser:
    """An eraser as it is, or parsed from text that may use these named expressions."""
    return eraser if isinstance(eraser, Eraser) else parse(eraser, names)


def share(part: int, whole: int) -> float | None:
    """A probability, which a zero denominator leaves undefined."""
    return part / whole if whole else None


def pattern_eraser(text: str, width: int) -> Eraser:
    """E(PATTERN,width), for a pattern that was typed on its own."""
    return E(parse_pattern(text), width)


def kept(index: Index, eraser: Eraser | str, boundary: str = "document") -> Spans:
    """The positions that an eraser keeps of the selected documents."""
    index = matched_on(index, eraser := as_eraser(eraser))
    return apply(index, bound_to(index, eraser, boundary), index.survivors())


def kept_and_hits(
    index: Index, eraser: Eraser | str, boundary: str = "document"
) -> tuple[Spans, Hits]:
    """What `kept` gives, and the hits that survive in it. A complement has no hits."""
    index = matched_on(index, eraser := as_eraser(eraser))
    spans, hits = _evaluate(index, bound_to(index, eraser, boundary), index.survivors(), True)
    return spans, Hits.merged(hits)


def find_hits(index: Index, pattern: str, boundary: str = "document") -> Hits:
    """The matches of a pattern in the selected documents."""
    return kept_and_hits(index, pattern_eraser(pattern, 0), boundary)[1]


def bound_to(index: Index, eraser: Eraser | str, boundary: str = "document") -> Eraser:
    """The eraser in the index's own terms, with a warning for each word that is not there."""
    check_boundary(boundary)
    resolver = Resolver(index)
    bound = with_each_e(as_eraser(eraser), lambda leaf: _bound_leaf(resolver, leaf, boundary))
    resolver.warn_of_missing()
    return bound


def _bound_leaf(resolver: Resolver, leaf: E, boundary: str) -> Window | PatternWindow:
    """A Window wherever one will do, because only those can be reasoned about."""
    index, term = resolver.index, leaf.term
    window = bind(leaf, index.tokenizer.terms, boundary)
    if isinstance(window, Window):
        assert leaf.text is not None
        if isinstance(term, str) and is_wildcard(term):
            # This index keeps stars, so d*mn is that very word if the vocabulary has it.
            is_literal = phrase_segment(index, window.terms, window.prefix).count > 0
        else:
            is_literal = not (
                window.prefix and isinstance(term, str) and resolver.spells_prefix(term)
            )
        if is_literal:
            resolver.check_phrase(leaf.text, window.terms, window.prefix)
            return window
    if isinstance(term, str):
        term = Pattern(tuple(Choice((word,)) for word in term.split()))
    return PatternWindow(term, resolver.segments(term), leaf.width, leaf.right, boundary)


def apply(index: Index, bound: Eraser, alive: Spans) -> Spans:
    """What a bound eraser keeps of `alive`, which must lie within `index.survivors()`."""
    return _evaluate(index, bound, alive, False)[0]


def _evaluate(index: Index, bound: Eraser, alive: Spans, noting: bool) -> tuple[Spans, list[Hits]]:
    """The meaning of each kind of eraser: what it keeps of `alive` and, if `noting`, its hits."""
    hits: list[Hits] = []
    match bound:
        case Window() | PatternWindow():
            own = _hits_of(index, bound, alive)
            return Spans.of(own.window_starts, own.window_ends) & alive, [own] if noting else []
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


def _hits_of(index: Index, plain: Window | PatternWindow, alive: Spans) -> Hits:
    """E(t,w): each match of t that is wholly alive and inside one unit, and w tokens each side."""
    if isinstance(plain, Window):
        starts, ends = shortest_matches([phrase_segment(index, plain.terms, plain.prefix)], alive)
    else:
        starts, ends = shortest_matches(plain.segments, alive)
    unit_starts, unit_ends = units_of(index, starts, plain.boundary)
    # A width may be too large for an int64.
    left, right = (min(width, int(index.doc_starts[-1])) for width in plain.widths)
    hits = Hits(
        starts, ends, np.maximum(starts - left, unit_starts), np.minimum(ends + right, unit_ends)
    )
    inside = ends <= unit_ends
    return hits if inside.all() else hits.take(inside)
