"""The layer of an eraser's bare words."""

from termtool.erasers.algebra import E, Eraser, leaves
from termtool.index.index import Index
from termtool.patterns.words import layer_of_words


def matched_on(index: Index, eraser: Eraser) -> Index:
    return layer_of_words(index, [leaf.term for leaf in leaves(eraser) if isinstance(leaf, E)])
