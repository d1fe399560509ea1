"""An atom is what one token has to be for a window to match: a term, or a prefix of one."""

from termtool.erasers.algebra import Eraser, Window, leaves

Atom = tuple[str, bool]  # a term, and whether it is a prefix


def windows(bound: Eraser) -> list[Window]:
    """The leaves of a tree that has only words, prefixes and phrases."""
    return [leaf for leaf in leaves(bound) if isinstance(leaf, Window)]


def atoms(window: Window) -> list[Atom]:
    """The window of "my lo*" gives [("my", False), ("lo", True)]."""
    *words, last = window.terms
    return [*((word, False) for word in words), (last, window.prefix)]


def implies(narrow: Atom, broad: Atom) -> bool:
    """Whether every token that matches `narrow` matches `broad`, as king does kin*."""
    return narrow[0].startswith(broad[0]) if broad[1] else narrow == broad
