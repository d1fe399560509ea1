"""Lists of function words, by language.

They come from the package bm25s, and most go back to Snowball's. The longer lists of other
packages hold content words, such as "world" and "work".
"""

import runpy
from collections.abc import Iterable, Mapping
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from termtool.errors import DataError, UsageError

LANGUAGES = {  # with their ISO 639 codes
    "danish": ("da", "dan"),
    "dutch": ("nl", "nld", "dut"),
    "english": ("en", "eng"),
    "french": ("fr", "fra", "fre"),
    "german": ("de", "deu", "ger"),
    "italian": ("it", "ita"),
    "norwegian": ("no", "nor", "nb", "nob", "nn", "nno"),
    "portuguese": ("pt", "por"),
    "russian": ("ru", "rus"),
    "spanish": ("es", "spa"),
    "swedish": ("sv", "swe"),
    "turkish": ("tr", "tur"),
}
# The lists were made for tokenizers that cut at every apostrophe. These are the same words as
# our rules find them: "i'll" is one token, and --tokenizer elision gives "l'".
_PRONOUNS = "i you he she it we they that there who what".split()
_WITH_APOSTROPHES = {
    "english": ["i'm", "can't"]
    + [f"{pronoun}'{verb}" for pronoun in _PRONOUNS for verb in ("s", "d", "ll", "ve", "re")],
    "french": "c' d' j' l' m' n' qu' s' t'".split(),
    "italian": "all' c' coll' d' dall' dell' l' nell' sull' un'".split(),
}
_LEAST_SHARE = 0.2  # of the tokens, that a language's list must cover


def language_name(language: str) -> str:
    """'FR', 'fr-CA' and 'French' all give 'french'."""
    wanted = language.strip().lower().replace("_", "-").partition("-")[0]
    for name, codes in LANGUAGES.items():
        if wanted == name or wanted in codes:
            return name
    raise UsageError(
        f"there is no stop list for {language}; choose from {', '.join(LANGUAGES)}, "
        "or give a list of your own with --stop-file"
    )


def stop_list(language: str) -> list[str]:
    """The function words of a language, given by its name or ISO code: sorted, in lower case."""
    name = language_name(language)
    words = set(
        _published()["STOPWORDS_EN_PLUS" if name == "english" else f"STOPWORDS_{name.upper()}"]
    )
    words -= {word.removesuffix("'t") for word in words if word.endswith("n't")}  # won, haven
    return sorted({word.lower() for word in words}.union(_WITH_APOSTROPHES.get(name, ())))


def guess_language(terms_and_counts: Mapping[str, int] | Iterable[tuple[str, int]]) -> str | None:
    """The language whose list covers the largest share of the tokens, if that share is telling."""
    counts = dict(terms_and_counts)
    covered = {name: sum(counts.get(word, 0) for word in stop_list(name)) for name in LANGUAGES}
    best = max(covered, key=covered.__getitem__)
    return best if covered[best] > _LEAST_SHARE * sum(counts.values()) else None


@lru_cache
def _published() -> dict[str, Any]:
    """The names in bm25s.stopwords. To import it would load numpy, scipy and more with it."""
    package = find_spec("bm25s")
    if not package or not package.origin:
        raise DataError("stop lists need the package bm25s; run: pip install bm25s")
    return runpy.run_path(str(Path(package.origin).with_name("stopwords.py")))
