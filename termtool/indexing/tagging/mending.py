"""A second opinion on the lemmas that look wrong, from simplemma's dictionary.

spaCy's English rules give "taxis" for taxes. A corpus that has taxes will have tax, and seldom
taxis. So the dictionary's lemma is taken where that occurs as a word and the tagger's never does.
"""

from typing import NamedTuple

from termtool.parallel.runtime import ordered_map
from termtool.tokens.languages import name_of
from termtool.tokens.lemmas import lemmas_of


class Reading(NamedTuple):
    word: str
    lemma: str
    pos: str


# Against treebanks, the second opinion helps in these. In French and Spanish it does as much harm.
_HELPED = ("en", "de")
# The dictionary cannot help here, since it knows no word classes and "well" occurs in any corpus.
_KNOWN_FAULTS = {
    "en": {Reading("better", "well", "ADJ"): "good"},
    "fr": {
        Reading(word, lemma, "ADP"): word
        for word, lemma in [("entre", "entrer"), ("sous", "sou"), ("durant", "durer")]
    },
}


def mended_lemmas(
    readings: list[Reading], language: str, scheduler: str | None
) -> dict[Reading, str]:
    """Better lemmas for some of these, which are all that a corpus has."""
    known = _KNOWN_FAULTS.get(language, {})
    mends = {
        each: lemma
        for each in readings
        if (lemma := known.get(each._replace(word=each.word.lower())))
    }
    words = {each.word.lower() for each in readings}
    # A lemma of two words, such as "in der", is that of a contraction, and never occurs as a word.
    single = (each for each in readings if len(each.lemma.split()) == 1)
    doubted = [each for each in single if each.lemma.lower() not in words]
    if language in _HELPED and doubted:
        task = [each.word for each in doubted], language
        (opinions,) = ordered_map(_looked_up, [task], 1, scheduler=scheduler)
        for each, lemma in zip(doubted, opinions, strict=True):
            # A word always occurs, so that says little: the noun species is its own lemma, but
            # the verb rose is not.
            is_itself = lemma.lower() == each.word.lower()
            if lemma.lower() in words and (each.pos == "NOUN" or not is_itself):
                mends[each] = lemma
    return mends


def _looked_up(task: tuple[list[str], str]) -> list[str]:
    """Each word's lemma, or "" if the dictionary lacks the word."""
    from simplemma import is_known

    words, language = task
    pairs = zip(words, lemmas_of(words, name_of(language)), strict=True)
    return [lemma if is_known(word, language) else "" for word, lemma in pairs]
