"""Erasers bound by a tokenizer alone, for tests of the algebra that need no index."""

from termtool.erasers.algebra import E, Window, with_each_leaf
from termtool.patterns.words import phrase_terms


def bind(eraser, terms, boundary="document"):
    """Turn each word, prefix or phrase into a Window."""

    def window(leaf):
        if not isinstance(leaf, E) or not isinstance(leaf.term, str):
            return leaf
        return Window(*phrase_terms(leaf.term, terms), leaf.width, leaf.right, boundary)

    return with_each_leaf(eraser, window)
