"""The language of a corpus, told from its commonest words, and its function words."""

from termtool.base.arrays import Array
from termtool.index import schema
from termtool.index.index import Index
from termtool.linalg.top import top_k
from termtool.store.labels import Labels
from termtool.tokens.stop_lists import guess_language, stop_list

_TELLING_TERMS = 500


def language_of(terms: Labels, counts: Array) -> str | None:
    """The language whose function words these terms have, if there is one."""
    commonest = top_k(terms, counts, _TELLING_TERMS)
    rest = int(counts.sum() - counts[commonest].sum())
    return guess_language([*((terms[n], int(counts[n])) for n in commonest), ("", rest)])


def stop_list_of(language: str, index: Index | None = None) -> list[str]:
    """An index holds its own language's list, since the package that has it is slow to import."""
    if index is not None and language == index.language and schema.STOP_LIST in index.archive:
        return list(Labels(index.archive[schema.STOP_LIST]))
    return stop_list(language)
