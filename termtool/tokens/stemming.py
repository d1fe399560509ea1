"""Snowball's stemmers, which are imported only if an index uses one."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from termtool.tokens.languages import choose_language


@lru_cache
def stemmer(language: str) -> Any:
    import Stemmer

    with suppress(KeyError, ValueError):  # Snowball has names of its own, such as porter
        return Stemmer.Stemmer(language.lower(), 0)
    name = choose_language(language, Stemmer.algorithms(), "there is no stemmer")
    return Stemmer.Stemmer(name, 0)


def stemmer_version() -> str:
    """Snowball's rules change from one release to the next."""
    import Stemmer

    return str(Stemmer.version())


def checked_language(language: str) -> str:
    if language:
        stemmer(language)
    return language
