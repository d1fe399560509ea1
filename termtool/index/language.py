"""The language of a corpus, told from its commonest words."""

from termtool.base.arrays import Array
from termtool.linalg.top import top_k
from termtool.store.labels import Labels
from termtool.tokens.stop_lists import guess_language

_TELLING_TERMS = 500


def language_of(terms: Labels, counts: Array) -> str | None:
    """The language whose function words these terms have, if there is one."""
    commonest = top_k(terms, counts, _TELLING_TERMS)
    rest = int(counts.sum() - counts[commonest].sum())
    return guess_language([*((terms[n], int(counts[n])) for n in commonest), ("", rest)])
