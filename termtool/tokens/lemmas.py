"""Lemmas for plain text, from simplemma's dictionaries. They see a word without its context."""

from importlib.util import find_spec

from termtool.base.errors import missing_extra
from termtool.tokens.languages import TABLE, choose_language

# Common words that simplemma's English dictionary gives to an old spelling or to another word, as
# "playing" to playe and "singing" to singe. They were found among the 30,000 commonest words.
_ENGLISH = """annexed:annex asses:ass attaches:attach bloke:bloke cancelled:cancel
    cancelling:cancel cf:cf crafted:craft crosses:cross deposited:deposit determining:determine
    developed:develop drenched:drench exemplified:exemplify fantasies:fantasy fixed:fix fixes:fix
    fixing:fix gone:go greed:greed growing:grow guarded:guard guarding:guard housewives:housewife
    inning:inning labelled:label labelling:label lenses:lens longed:long masses:mass
    midwives:midwife mixed:mix mixes:mix mixing:mix modelled:model modelling:model panicked:panic
    playing:play preferred:prefer preferring:prefer proclaiming:proclaim reed:reed
    signalling:signal singing:sing smoothing:smooth swearing:swear swinging:swing swore:swear
    thanked:thank thanking:thank thieves:thief thinking:think travelling:travel unfolded:unfold
    unfolding:unfold us:we wales:wales weed:weed winged:wing wives:wife worse:bad"""
_CORRECTIONS = {"english": dict(pair.split(":") for pair in _ENGLISH.split())}


def checked_lemma_language(language: str) -> str:
    known = [name for name, row in TABLE.items() if row.lemma_code]
    return choose_language(language, known, "there are no lemmas")


def lemmatizer_version() -> str:
    """The dictionaries change from one release to the next."""
    if not find_spec("simplemma"):
        raise missing_extra("lemma", "--lemma")
    from importlib.metadata import version

    return version("simplemma")


def lemmas_of(words: list[str], language: str) -> list[str]:
    """['Went', 'children'] gives ['go', 'child']. A word that is not known stays as it is."""
    from simplemma import Lemmatizer

    lemmatize, code = Lemmatizer(cache_max_size=0).lemmatize, TABLE[language].lemma_code
    corrections = _CORRECTIONS.get(language, {})

    def lemma_of(word: str) -> str:
        if word != "US" and (corrected := corrections.get(word.lower())):
            return corrected
        lemma = lemmatize(word, code)
        host, apostrophe, rest = word.partition("'")
        if host and apostrophe and rest and lemma.lower() == (host + rest).lower():
            return lemmatize(host, code) if language == "english" else word  # it's is not its
        return lemma

    return list(map(lemma_of, words))
