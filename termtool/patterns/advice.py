"""Warnings for patterns that are valid, but may not mean what their author thinks."""

import re

from termtool.base.errors import listing, warn
from termtool.index.index import Index
from termtool.index.lookup import suggestions

SPELT_LAYERS = ("word", "lemma")  # any other layer holds tags
REGEX_SIGNS = re.compile(r"[][{}?+^$\\]|\.\*")
_ONE_DOT = re.compile(r"[a-z]+\.[a-z]+")  # as in the regular expression s.ng
_CLITIC = re.compile(r"(?i)['’](?:s|d|m|ll|re|ve)|n['’]t")


def warn_of_misreading(index: Index, text: str, terms: tuple[str, ...], prefix: bool) -> None:
    """The tokenizer drops punctuation from literal text, even where it was meant as syntax."""
    read = " ".join(terms) + "*" * prefix
    signs = REGEX_SIGNS.findall(text) + ["."] * bool(_ONE_DOT.fullmatch(text))
    literally = f'"{text}" is literal text, read as "{read}"'
    if "|" in text and "|" not in read:
        warn(f"{literally}; for alternatives, drop the quotes")
    elif any(sign not in read for sign in signs):
        warn(f'{literally}; a regular expression goes in brackets, as in [word="colou?r"]')
    elif prefix and text.endswith("-*") and not read.endswith("-*"):
        warn(f"{literally}; a hyphen parts tokens, so for the next one write {read[:-1]} *")
    for word in filter(_CLITIC.fullmatch, text.split()):
        if index.terms.find(word.lower().replace("’", "'")) is None:
            warn(f"{word} is no token of its own in this index; for words that end so, *{word}")


def warn_of_stems(layer: Index) -> None:
    if layer.layer == "word" and layer.tokenizer.stem:
        warn(
            "this index holds stems, so wildcards and regular expressions match stems, "
            "not whole words; to search endings, index without --stem"
        )


def hint_for_missing(layer: Index, word: str) -> str:
    """A clause that says what to write for a word that the layer lacks, or ""."""
    if REGEX_SIGNS.search(word):
        return '; a regular expression goes in quotes, as in [pos="N.*"]'
    if layer.layer not in SPELT_LAYERS:
        return f"; the values of {layer.layer} are {listing(list(layer.terms), 20)}"
    if "*" in word or not word:
        return ""
    parts = layer.tokenizer.terms(word)
    if len(parts) != 1:
        return f"; write it as {' '.join(parts)}" if parts else "; punctuation is not a token"
    if layer.layer == "lemma" and parts != [word] and layer.terms.find(parts[0]) is not None:
        return f"; its lemma is {parts[0]}"
    if (clitic := _CLITIC.search(word, 1)) and layer.terms.find(clitic[0]) is not None:
        return f"; write it as {word[: clitic.start()]} {word[clitic.start() :]}"
    return suggestions(word, layer.terms, layer.term_counts)
