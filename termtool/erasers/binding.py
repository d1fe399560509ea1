"""From the words that a user typed in an eraser to the terms that a tokenizer makes of them."""

from collections.abc import Callable

from termtool.base.errors import UsageError
from termtool.erasers.algebra import E, Eraser, Window, leaves, with_each_e
from termtool.patterns.syntax import is_wildcard, phrase_terms


def bind(eraser: Eraser, terms: Callable[[str], list[str]], boundary: str = "document") -> Eraser:
    """Turn each word, prefix or phrase into a Window, through an index's tokenizer.

    Other patterns need the index's vocabulary too, and stay as they are; see `bound_to`.

    >>> bind(E("Well-met*", 1), lambda text: text.lower().split("-")).terms
    ('well', 'met')
    """

    def window(leaf: E) -> Eraser:
        if leaf.text is None:
            return leaf
        if (
            leaf.text == leaf.term
            and is_wildcard(leaf.text)
            and "*" not in "".join(terms(leaf.text))
        ):
            return leaf  # but to a tokenizer that keeps stars, d*mn is a word
        return Window(*phrase_terms(leaf.text, terms), leaf.width, leaf.right, boundary)

    return with_each_e(eraser, window)


def windows(bound: Eraser) -> list[Window]:
    """The leaves of a bound tree that has only words, prefixes and phrases."""
    found = []
    for leaf in leaves(bound):
        if not isinstance(leaf, Window):
            fault = "has a * out of place" if "*" in str(leaf) else "is out of place"
            raise UsageError(
                f"{leaf} {fault}: a pattern will not do here; give a word or a prefix*"
            )
        found.append(leaf)
    return found
