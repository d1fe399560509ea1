"""A second opinion on the lemmas that look wrong, from simplemma's dictionary.

spaCy's English rules give "taxis" for taxes. A corpus that has taxes will have tax, and seldom
taxis. So the dictionary's lemma is taken where that occurs as a word and the tagger's never does.
"""

from typing import NamedTuple

from termtool.base.errors import UsageError
from termtool.parallel.runtime import ordered_map
from termtool.tokens.lemmas import checked_lemma_language, lemmas_of


class Reading(NamedTuple):
    word: str
    lemma: str
    pos: str


# The dictionary cannot help here, since it knows no word classes and "well" occurs in any corpus.
_KNOWN_FAULTS = {"en": {Reading("better", "well", "ADJ"): "good"}}


def mended_lemmas(
    readings: list[Reading], language: str, scheduler: str | None
) -> dict[Reading, str]:
    """Better lemmas for some of these, which are all that a corpus has."""
    known = _KNOWN_FAULTS.get(language, {})
    mends = {
        each: lemma
        for each in readings
        if (lemma := known.get(Reading(each.word.lower(), each.lemma, each.pos)))
    }
    try:
        language = checked_lemma_language(language)
    except UsageError:  # there is no dictionary
        return mends
    words = {each.word.lower() for each in readings}
    if doubted := [each for each in readings if each.lemma and each.lemma.lower() not in words]:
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
    return lemmas_of(*task)
