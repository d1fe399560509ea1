"""A second opinion on the lemmas that look wrong, from simplemma's dictionary.

spaCy's English rules give "taxis" for taxes. A corpus that has taxes will have tax, and seldom
taxis. So the dictionary's lemma is taken where that occurs as a word and the tagger's never does.
"""

from termtool.base.errors import UsageError
from termtool.parallel.runtime import ordered_map
from termtool.tokens.lemmas import checked_lemma_language, lemmas_of


def mended_lemmas(
    lemmas: list[tuple[str, str]], language: str, scheduler: str | None
) -> dict[tuple[str, str], str]:
    """Better lemmas for some of a corpus's pairs of a word and the tagger's lemma."""
    try:
        language = checked_lemma_language(language)
    except UsageError:  # there is no dictionary
        return {}
    words = {word.lower() for word, _ in lemmas}
    doubted = sorted(pair for pair in lemmas if pair[1] and pair[1].lower() not in words)
    if not doubted:
        return {}
    task = [word for word, _ in doubted], language
    (opinions,) = ordered_map(_looked_up, [task], 1, scheduler=scheduler)
    return {
        pair: lemma
        for pair, lemma in zip(doubted, opinions, strict=True)
        if lemma.lower() in words and lemma.lower() != pair[0].lower()
    }


def _looked_up(task: tuple[list[str], str]) -> list[str]:
    return lemmas_of(*task)
