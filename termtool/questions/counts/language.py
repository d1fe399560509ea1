"""The language of a corpus, so that a list of its telling words can leave out function words."""

from termtool.index.index import Index
from termtool.linalg.top import top_k
from termtool.tokens.stop_lists import guess_language
from termtool.vectors.options import TermOptions
from termtool.vectors.screening import Screen

_TELLING_TERMS = 500  # the commonest, which tell the language


def language_of(index: Index) -> str | None:
    """The language whose function words the corpus has, if there is one."""
    counts = index.term_counts
    commonest = top_k(index.terms, counts, _TELLING_TERMS)
    rest = int(counts.sum() - counts[commonest].sum())
    return guess_language([*((index.terms[n], int(counts[n])) for n in commonest), ("", rest)])


def content_words(index: Index, language: str | None, no_names: bool = False) -> Screen:
    """The screen for words that describe a text: no function word of the language, or number."""
    stops = TermOptions(stop_list=[language] if language else [])
    return Screen.of(index, stops, no_names=no_names, no_numbers=True)
