"""A pattern's way to its hits: it is parsed, bound to an index, and matched.

reading.py parses, words.py says what each word means, and matching/ finds the hits.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import inf

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.units import PUNCTUATION
from termtool.patterns.advice import check_quoted_capitals, other_notation
from termtool.patterns.cursor import error_at
from termtool.patterns.matching.automaton import Automaton, Mark, MarkedPart, Node, either, repeated
from termtool.patterns.matching.slots import NoneOf, Slot, all_of, any_of
from termtool.patterns.matching.walk import Matches, PatternMatcher
from termtool.patterns.options import DEFAULT_MATCHING, MatchOptions
from termtool.patterns.reading import NO_TOKEN, parse_pattern
from termtool.patterns.syntax import (
    UNITS,
    Bracket,
    Choice,
    Item,
    LayerTest,
    Pattern,
    Quotation,
    Repeat,
    Sequences,
    Target,
    UnitEdge,
)
from termtool.patterns.words import SPELT_LAYERS, WordMeanings, layer_of_words

__all__ = ["Binder", "BoundPattern", "Matches", "bind_pattern", "bind_patterns"]

_BY_SIZE = ("document", "paragraph", "line", "sentence", PUNCTUATION)


def bind_patterns(
    index: Index, patterns: Iterable[str], options: MatchOptions = DEFAULT_MATCHING
) -> list["BoundPattern"]:
    """The patterns on this index. All are read first, so that a mistake wastes no work."""
    parsed = [(text, parse_pattern(text)) for text in patterns]
    binders: dict[str, Binder] = {}
    queries = []
    for text, pattern in parsed:
        layer = layer_of_words(index, [pattern])
        if layer.layer not in binders:
            binders[layer.layer] = Binder(layer, options)
        queries.append(binders[layer.layer].bind(pattern, text))
    for binder in binders.values():
        binder.meanings.missing.warn()
    return queries


def bind_pattern(
    index: Index, pattern: str, options: MatchOptions = DEFAULT_MATCHING
) -> "BoundPattern":
    return bind_patterns(index, [pattern], options)[0]


class Binder:
    """Binds parsed patterns to one layer of an index, all under the same rules."""

    def __init__(self, index: Index, options: MatchOptions = DEFAULT_MATCHING) -> None:
        self.index, self.options = index, options
        self.meanings = WordMeanings(index)

    @cached_property
    def survivors(self) -> Spans:
        return self.index.survivors()

    def bind(self, term: str | Pattern, text: str | None = None) -> "BoundPattern":
        pattern = self.meanings.as_pattern(term) if isinstance(term, str) else term
        query = BoundPattern(self, self._nodes(pattern.items), text or str(term), pattern.within)
        if not query.automaton.least:
            remedy = (
                "a mark is no token, so give it one that must be there, or write + for *"
                if query.automaton.states
                else "it holds no word; punctuation is not a token, so put one beside a mark, "
                'as in * ","'
            )
            raise error_at(text or str(pattern), 0, "the pattern", f"{NO_TOKEN}: {remedy}")
        if self.meanings.ignores_case and self.index.layer in SPELT_LAYERS:
            check_quoted_capitals(pattern)
        if self.meanings.contractions and query.automaton.most > 1:
            word = self.meanings.contractions[0].lower()
            raise UsageError(
                f"{word} is several tokens in this index, and its form is that of the first alone; "
                f"to take them all, write the bare word {word}"
            )
        self.meanings.contractions.clear()
        return query

    def _nodes(self, items: tuple[Item, ...]) -> list[Node]:
        return [node for item in items for node in self._bound(item)]

    def _bound(self, item: Item) -> list[Node]:
        match item:
            case Choice(words):
                options = [self._literal(word, self.meanings.word(word)) for word in words]
                return options[0] if len(options) == 1 else [either(options)]
            case Quotation(text):
                return self._literal(text, self.meanings.quotation(text))
            case Bracket():
                return [self._slot(item)]
            case UnitEdge():
                return [item]
            case Sequences(sequences):
                return [either(list(map(self._nodes, sequences)))]
            case Repeat(inner, least, most):
                return [repeated(either([self._bound(inner)]), least, most or inf)]
            case Target(inner):
                nodes = self._bound(inner)
                if not Automaton(nodes).states:
                    raise UsageError(f"{item} marks no token; put the @ before one")
                return [MarkedPart(either([nodes]))]

    def _literal(self, text: str, nodes: list[Node]) -> list[Node]:
        """Text with marks that looks like another notation is refused, unless the corpus has it."""
        has_marks = len(nodes) > 1 and any(isinstance(node, Mark) for node in nodes)
        if has_marks and (remedy := other_notation(self.index, text)):
            everything = Spans.of([0], self.index.doc_starts[-1:])
            blocks = BoundPattern(Binder(self.index), nodes, text).blocks(everything)
            if not any(len(block.starts) for block in blocks):
                raise UsageError(f'"{text}" is literal text, which the corpus lacks; {remedy}')
        return nodes

    def _slot(self, test: Bracket | LayerTest) -> Slot:
        if isinstance(test, LayerTest):
            return self.meanings.test(test)
        if not test.branches:
            return Slot(self.index)
        slot = any_of([all_of(list(map(self._slot, tests))) for tests in test.branches])
        return NoneOf(slot) if test.negated else slot


class BoundPattern:
    """A bound pattern, with the rules for its hits."""

    def __init__(
        self, binder: Binder, nodes: Sequence[Node], text: str, within: str | None = None
    ) -> None:
        self._binder, self.index, self.text = binder, binder.index, text
        self.automaton = Automaton(nodes)
        self.is_marked = self.automaton.is_marked
        options = binder.options
        # What the user has chosen, by --boundary or by `within`.
        self._boundaries = {unit for unit in (options.boundary, UNITS.get(within or "")) if unit}
        # What the windows round the hits do not cross.
        self.boundary = max(self._boundaries, key=_BY_SIZE.index, default=options.window_boundary)
        self._hits = options.hits or ("longest" if self.automaton.ends_open else "outer")

    def matches(self, alive: Spans | None = None) -> Matches:
        """The hits in the selected documents, or in this part of their surviving tokens."""
        return Matches.joined(list(self.blocks(alive)))

    def blocks(self, alive: Spans | None = None) -> Iterator[Matches]:
        """The same in order, a bounded number at a time."""
        automaton = self.automaton
        alive = self._binder.survivors if alive is None else alive
        longest = self._hits == "longest"
        matcher = PatternMatcher(self.index, automaton, alive, self._boundaries, longest)
        reached = 0  # by the hits of earlier blocks
        for found in matcher.blocks():
            if automaton.least < automaton.most and self._hits != "all":
                furthest = np.maximum.accumulate(np.append(reached, found.ends))
                reached, found = int(furthest[-1]), found.take(found.ends > furthest[:-1])
            yield found

    def passes(self, positions: Array) -> Array:
        """Which of these tokens pass a pattern of one slot."""
        automaton = self.automaton
        if automaton.most > 1 or automaton.between:
            raise UsageError(f"{self.text} must test one token, as [pos=ADJ] does")
        return any_of([state.slot for state in automaton.states.values()]).holds(positions)
