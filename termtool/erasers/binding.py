"""From the patterns that a user typed in an eraser to what they mean on an index."""

from termtool.erasers.algebra import E, Eraser, PatternWindow, Plain, Window, leaves, with_each_leaf
from termtool.index.index import Index
from termtool.index.text.units import PUNCTUATION
from termtool.patterns.options import DEFAULT_MATCHING, MatchOptions
from termtool.patterns.query import Binder
from termtool.patterns.words import layer_of_words


def with_queries(index: Index, eraser: Eraser, options: MatchOptions = DEFAULT_MATCHING) -> Eraser:
    """The eraser with each pattern bound to the index, and a warning for each missing word.

    An eraser that is bound already stays as it is, so a command can choose the rules once.
    """
    patterns = [leaf.term for leaf in leaves(eraser) if isinstance(leaf, E)]
    return _bound(Binder(layer_of_words(index, patterns), options), eraser)


def bound_to(index: Index, eraser: Eraser, options: MatchOptions = DEFAULT_MATCHING) -> Eraser:
    """The same with a Window wherever one will do, because only those can be reasoned about."""
    binder = Binder(index, options)

    def simplest(leaf: Plain) -> Eraser:
        assert isinstance(leaf, PatternWindow)
        found = binder.meanings.plain_terms(leaf.pattern)
        # Under these two boundaries, a mark that is typed between two words may be crossed.
        marks_count = options.boundary in (None, PUNCTUATION) and leaf.query.automaton.between
        return Window(*found, *leaf.widths, options.boundary) if found and not marks_count else leaf

    return with_each_leaf(_bound(binder, eraser), simplest)


def _bound(binder: Binder, eraser: Eraser) -> Eraser:
    def window(leaf: Plain) -> Eraser:
        if not isinstance(leaf, E):
            return leaf
        query = binder.bind(leaf.term)
        return PatternWindow(leaf.term, query, leaf.width, leaf.right)

    bound = with_each_leaf(eraser, window)
    binder.meanings.missing.warn()
    return bound
