"""A pattern as it was typed, before it meets an index. `str` gives text that parses back to it.

These are named tuples because every look-up loads them, and dataclasses are slow to define.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from termtool.base.errors import UsageError

SINGLE_QUOTES = "'‘’"
DOUBLE_QUOTES = '"“”„'
OPERATORS = "~¬&∧|∨<>=≥≤"
BARE_WORD = re.compile(rf"[^\s,(){DOUBLE_QUOTES}{OPERATORS}]+")


def is_bare(text: str) -> bool:
    """Whether the text can stand in E( ,5) as one word, with no quotes."""
    return bool(BARE_WORD.fullmatch(text)) and not text.startswith((*SINGLE_QUOTES, "[]"))


def is_wildcard(text: str) -> bool:
    """Whether this is a bare word with a * that makes it more than a prefix, as *ness is."""
    return is_bare(text) and (text == "*" or "*" in text[:-1])


def phrase_terms(text: str, terms: Callable[[str], list[str]]) -> tuple[tuple[str, ...], bool]:
    """The terms that a tokenizer makes of literal text, and whether the last is a prefix*."""
    words = text.strip()
    prefix = words.endswith("*") and bool(words[-2:-1].strip())
    words = words[:-1] if prefix else words
    found = tuple(terms(words))
    if not found:
        raise UsageError(f"{Quotation(text)} holds no word; punctuation is not a token")
    # A tokenizer that drops stars would silently turn "k*ng" into the phrase "k ng".
    if "*" in words and not any("*" in term for term in found):
        raise UsageError(
            f"{Quotation(text)} has a * out of place: in literal text it can only end the last "
            "word; write wildcards with no quotes, as in E(as * as,5), and a regular expression "
            'as [word=".*ness"]'
        )
    return found, prefix


class Choice(NamedTuple):
    """Bare words, of which one must fit: king, *ness or man|woman. A lone * is any token."""

    words: tuple[str, ...]

    def __str__(self) -> str:
        return "|".join(self.words)


class Quotation(NamedTuple):
    """Literal text, of one word or several. Only a * at its very end is special."""

    text: str

    def __str__(self) -> str:
        escaped = "".join(f"\\{c}" if c in f"\\{DOUBLE_QUOTES}" else c for c in self.text)
        return f'"{escaped}"'


class Gap(NamedTuple):
    """From `least` to `most` tokens of any kind: []{0,3}."""

    least: int
    most: int

    def __str__(self) -> str:
        if self.least == self.most:
            return "[]" if self.least == 1 else f"[]{{{self.least}}}"
        return f"[]{{{self.least},{self.most}}}"


class LayerTest(NamedTuple):
    """One test between brackets: pos!=NOUN, lemma=go|come or word="colou?r"%c."""

    layer: str
    value: Choice | str  # a str is a regular expression
    negated: bool = False
    any_case: bool = False

    def __str__(self) -> str:
        value = f'"{self.value}"' if isinstance(self.value, str) else self.value
        return f"{self.layer}{'!=' if self.negated else '='}{value}{'%c' * self.any_case}"


class Bracket(NamedTuple):
    """One token that passes all the tests of some branch: [lemma=go & pos=VERB | word=went]."""

    branches: tuple[tuple[LayerTest, ...], ...]

    def __str__(self) -> str:
        return f"[{' | '.join(' & '.join(map(str, tests)) for tests in self.branches)}]"


Item = Choice | Quotation | Gap | Bracket


class Pattern(NamedTuple):
    """Items that match one after another."""

    items: tuple[Item, ...]

    def __str__(self) -> str:
        return " ".join(map(str, self.items))
