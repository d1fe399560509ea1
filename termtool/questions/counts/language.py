"""The words that describe a text."""

from termtool.index.index import Index
from termtool.vectors.options import TermOptions
from termtool.vectors.screening import Screen


def content_words(index: Index, language: str | None, no_names: bool = False) -> Screen:
    """The screen for words that describe a text: no function word of the language, or number."""
    stops = TermOptions(stop_list=[language] if language else [])
    return Screen.of(index, stops, no_names=no_names, no_numbers=True)
