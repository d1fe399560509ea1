"""Which layer the bare words of an eraser belong to, when a command counts another than the words.

With lemmas, `E(go,5)` is about the lemma. With tags, `E(ADJ,0,1)` is about the tag, but
`E(woman,1,0)` asks for the tags before a word.
"""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from termtool.base.errors import warn
from termtool.erasers.algebra import E, Eraser, leaves
from termtool.index import schema
from termtool.index.index import Index
from termtool.patterns.syntax import Choice, Quotation


def matched_on(index: Index, eraser: Eraser) -> Index:
    """A layer of tags if every bare word is one of its tags, and otherwise the words."""
    if index.layer in (schema.WORD, schema.LEMMA):
        return index
    bare = list(_bare_words(eraser))
    words, tags = index.on_layer(schema.WORD), list(index.terms)
    if not all(any(fnmatchcase(tag.lower(), word.lower()) for tag in tags) for word in bare):
        return words
    for word in bare:
        if word not in tags and words.terms.find(word) is not None:
            warn(f"{word} is taken for a tag of {index.layer}; for the word, write [word={word}]")
    return index


def _bare_words(eraser: Eraser) -> Iterator[str]:
    """Those outside brackets, which name no layer: `[pos=ADJ] man|woman` has man and woman."""
    for term in (leaf.term for leaf in leaves(eraser) if isinstance(leaf, E)):
        for item in [Quotation(term)] if isinstance(term, str) else term.items:
            if isinstance(item, Choice):
                yield from item.words
            elif isinstance(item, Quotation):
                yield from item.text.split()
