"""Lemmas for plain text, from simplemma's dictionaries. They see a word without its context."""

from importlib.util import find_spec

from termtool.base.errors import UsageError, did_you_mean, missing_extra

_LANGUAGES = """
    albanian:sq ancient-greek:grc arabic:ar armenian:hy asturian:ast bulgarian:bg catalan:ca
    croatian:hbs czech:cs danish:da dutch:nl english:en esperanto:eo estonian:et finnish:fi
    french:fr galician:gl georgian:ka german:de greek:el hebrew:he hindi:hi hungarian:hu
    icelandic:is indonesian:id irish:ga italian:it latin:la latvian:lv lithuanian:lt
    luxembourgish:lb macedonian:mk malay:ms malayalam:ml manx:gv middle-english:enm
    northern-sami:se norwegian:nb nynorsk:nn persian:fa polish:pl portuguese:pt romanian:ro
    russian:ru scottish-gaelic:gd serbian:hbs slovak:sk slovene:sl spanish:es swahili:sw swedish:sv
    tagalog:tl turkish:tr ukrainian:uk welsh:cy
"""
_CODES = dict(pair.split(":") for pair in _LANGUAGES.split())


def checked_lemma_language(language: str) -> str:
    """A language's name, from its name or its code in any letter case."""
    wanted = "-".join(language.lower().split())
    for name, code in _CODES.items():
        if wanted in (name, code):
            return name
    hint = did_you_mean(wanted, _CODES) or f"; choose from {', '.join(_CODES)}"
    raise UsageError(f"there are no lemmas for {language}{hint}")


def lemmatizer_version() -> str:
    """The dictionaries change from one release to the next."""
    if not find_spec("simplemma"):
        raise missing_extra("lemma", "--lemma")
    from importlib.metadata import version

    return version("simplemma")


def lemmas_of(words: list[str], language: str) -> list[str]:
    """['Went', 'children'] gives ['go', 'child']. A word that is not known stays as it is."""
    from simplemma import Lemmatizer

    lemmatize, code = Lemmatizer(cache_max_size=0).lemmatize, _CODES[language]
    return [lemmatize(word, code) for word in words]
