"""The symbols at the edges of a query's words, as in C++ and #apple, for a ranked search."""

import re
import unicodedata

from termtool.base.arrays import Array
from termtool.index.index import Index


def is_symbol(character: str) -> bool:
    """Whether it changes a word that it touches, as punctuation does not."""
    return character in "+#@%" or unicodedata.category(character) in ("Sc", "So")


def written_with_symbols(index: Index, text: str) -> dict[int, Array]:
    """For each token of the text that is typed with symbols, the positions where it has them.

    Tokens go by their numbers in `index.tokenizer.terms(text)`. Punctuation is not tested:
    "Why (C++)?" gives {1: the positions of each c that ++ follows}.
    """
    found: dict[int, Array] = {}
    if not any(map(is_symbol, text)):
        return found
    from termtool.patterns.query import Binder  # few queries need the matcher

    binder, terms = Binder(index), index.tokenizer.terms
    for chunk in re.finditer(r"[^\s/,;](?:[^\s/,;]|,\d)*", text):
        punctuation = "".join(c for c in chunk[0] if not (c.isalnum() or is_symbol(c)))
        word = chunk[0].strip(punctuation)
        own = terms(word)
        # An emoji is a token itself, and so is C++ in some indexes.
        edges = [c for c in word[:1] + word[-1:] if is_symbol(c) and c not in "".join(own)]
        if own and edges and "*" not in word:
            starts, first = binder.bind(word).matches().starts, len(terms(text[: chunk.start()]))
            found |= {first + offset: starts + offset for offset in range(len(own))}
    return found
