"""Snowball's stemmers, which are imported only if an index uses one."""

from functools import lru_cache
from typing import Any

from termtool.base.errors import UsageError, did_you_mean


@lru_cache
def stemmer(language: str) -> Any:
    import Stemmer

    try:
        return Stemmer.Stemmer(language.lower(), 0)
    except (KeyError, ValueError):
        known = Stemmer.algorithms()
        hint = did_you_mean(language, known) or f"; choose from {', '.join(known)}"
        raise UsageError(f"there is no stemmer for {language}{hint}") from None


def stemmer_version() -> str:
    """Snowball's rules change from one release to the next."""
    import Stemmer

    return str(Stemmer.version())


def checked_language(language: str) -> str:
    if language:
        stemmer(language)
    return language
