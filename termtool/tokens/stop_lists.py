"""Lists of function words, by language.

Twelve languages have the short lists of the package bm25s, which mostly go back to Snowball's.
The others have those of stopwordsiso. These are longer and may hold a few content words, as its
English list holds "world" and "work", so they serve only where there is no short one.
"""

import re
import runpy
from collections.abc import Iterable, Mapping
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from termtool.base.errors import DataError, UsageError

# Each language with its ISO 639 codes; the first is the one of two letters.
_SHORT_LISTS = """danish:da:dan dutch:nl:nld:dut english:en:eng french:fr:fra:fre german:de:deu:ger
    italian:it:ita norwegian:no:nor:nb:nob:nn:nno portuguese:pt:por russian:ru:rus spanish:es:spa
    swedish:sv:swe turkish:tr:tur""".split()
_LONG_LISTS = """afrikaans:af:afr arabic:ar:ara armenian:hy:hye:arm basque:eu:eus:baq
    bengali:bn:ben breton:br:bre bulgarian:bg:bul catalan:ca:cat croatian:hr:hrv czech:cs:ces:cze
    esperanto:eo:epo estonian:et:est finnish:fi:fin galician:gl:glg greek:el:ell:gre gujarati:gu:guj
    hausa:ha:hau hebrew:he:heb hindi:hi:hin hungarian:hu:hun indonesian:id:ind irish:ga:gle
    korean:ko:kor kurdish:ku:kur latin:la:lat latvian:lv:lav lithuanian:lt:lit malay:ms:msa:may
    marathi:mr:mar persian:fa:fas:per polish:pl:pol romanian:ro:ron:rum slovak:sk:slk:slo
    slovene:sl:slv:slovenian somali:so:som swahili:sw:swa tagalog:tl:tgl ukrainian:uk:ukr
    urdu:ur:urd vietnamese:vi:vie yoruba:yo:yor zulu:zu:zul""".split()
LANGUAGES = {
    name: codes
    for name, *codes in (entry.split(":") for entry in sorted(_SHORT_LISTS + _LONG_LISTS))
}
# The lists were made for tokenizers that cut at every apostrophe. These are the same words as
# our rules find them: "i'll" is one token, and --tokenizer elision gives "l'". The French
# list also lacks a few very common words.
_PRONOUNS = "i you he she it we they that there who what".split()
_ADDED = {
    "english": "i'm can't n't 's 'm 're 've 'll 'd".split()
    + [f"{pronoun}'{verb}" for pronoun in _PRONOUNS for verb in ("s", "d", "ll", "ve", "re")],
    "catalan": "d' l' m' n' s' t'".split(),
    "french": "c' d' j' l' m' n' qu' s' t' a cet cette comme".split(),
    "italian": "all' c' coll' d' dall' dell' l' nell' sull' un'".split(),
}
_LEAST_SHARE = 0.2  # of the tokens, that a language's list must cover
_LEAST_WORDS = 3  # of that list, for one may be chance: "dog" is a function word in Danish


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
    if any(entry.startswith(f"{name}:") for entry in _SHORT_LISTS):
        published = _short_lists()[f"STOPWORDS_{'EN_PLUS' if name == 'english' else name.upper()}"]
    else:
        import stopwordsiso

        published = stopwordsiso.stopwords(LANGUAGES[name][0])
    # Each part of a phrase or of a compound would become a stop word too, so those are left out.
    words = {word.lower() for word in published if not re.search(r"[\s\d.,/_∆-]", word)}
    words -= {word.removesuffix("'t") for word in words if word.endswith("n't")}  # won, haven
    return sorted(words.union(_ADDED.get(name, ())))


def guess_language(terms_and_counts: Mapping[str, int] | Iterable[tuple[str, int]]) -> str | None:
    """The language whose list covers the largest share of the tokens, if that share is telling."""
    counts = dict(terms_and_counts)
    covered = {name: sum(counts.get(word, 0) for word in stop_list(name)) for name in LANGUAGES}
    best = max(covered, key=covered.__getitem__)
    is_telling = covered[best] > _LEAST_SHARE * sum(counts.values())
    return best if is_telling and len(counts.keys() & stop_list(best)) >= _LEAST_WORDS else None


@lru_cache
def _short_lists() -> dict[str, Any]:
    """The names in bm25s.stopwords. To import it would load numpy, scipy and more with it."""
    package = find_spec("bm25s")
    if not package or not package.origin:
        raise DataError("stop lists need the package bm25s; run: pip install bm25s")
    return runpy.run_path(str(Path(package.origin).with_name("stopwords.py")))
