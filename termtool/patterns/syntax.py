"""A pattern as it was typed, before it meets an index. `str` gives text that parses back to it.

These are named tuples because every look-up loads them, and dataclasses are slow to define.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

SINGLE_QUOTES = "'‘’"
DOUBLE_QUOTES = '"“”„'
OPERATORS = "~¬&∧|∨<>=≥≤"
# What <s> or `within s` calls each unit.
UNITS = {"s": "sentence", "p": "paragraph", "line": "line", "text": "document"}
BARE_WORD = re.compile(rf"[^\s,(){DOUBLE_QUOTES}{OPERATORS}]+")


def is_bare(text: str) -> bool:
    """Whether the text can stand in E( ,5) as one word, with no quotes."""
    return bool(BARE_WORD.fullmatch(text)) and not text.startswith((*SINGLE_QUOTES, "[]", "@[]"))


def is_symbol(character: str) -> bool:
    """Whether it changes a word that it touches, as in C++ and #apple. Punctuation does not."""
    return character in "+#@%" or unicodedata.category(character) in ("Sc", "So")


def is_wildcard(text: str) -> bool:
    """Whether this is a bare word with a * that makes it more than a prefix, as *ness is."""
    return is_bare(text) and (text == "*" or "*" in text[:-1])


class Choice(NamedTuple):
    """Bare words, of which one must fit: king, *ness or man|woman. A lone * is any token."""

    words: tuple[str, ...]

    def __str__(self) -> str:
        return "|".join(self.words)


class Quotation(NamedTuple):
    """Literal text, in which only a final * is special. If it holds no token, it is a mark."""

    text: str

    def __str__(self) -> str:
        escaped = "".join(f"\\{c}" if c in f"\\{DOUBLE_QUOTES}" else c for c in self.text)
        return f'"{escaped}"'


class LayerTest(NamedTuple):
    """One test between brackets: pos!=NOUN, lemma=go|come or word="colou?r"%c."""

    layer: str
    value: Choice | str  # a str is a regular expression
    negated: bool = False
    any_case: bool = False

    def __str__(self) -> str:
        value = f'"{self.value}"' if isinstance(self.value, str) else self.value
        relation, flag = "!=" if self.negated else "=", "%c" if self.any_case else ""
        return f"{self.layer}{relation}{value}{flag}"


class Bracket(NamedTuple):
    """One token that passes all the tests of some branch: [lemma=go & pos=VERB | word=went].

    A test may be another bracket, which is written in ( ). With no branch it is [], any token.
    """

    branches: tuple[tuple["LayerTest | Bracket", ...], ...]
    negated: bool = False

    def __str__(self) -> str:
        return f"[{self._inside()}]"

    def _inside(self) -> str:
        def written(test: LayerTest | Bracket) -> str:
            if isinstance(test, Bracket):
                return f"{'!' if test.negated else ''}({test._inside()})"
            return str(test)

        return " | ".join(" & ".join(map(written, tests)) for tests in self.branches)


class UnitEdge(NamedTuple):
    """The start or the end of a unit: <s> or </p>."""

    name: str  # a key of UNITS
    closes: bool

    def __str__(self) -> str:
        return f"</{self.name}>" if self.closes else f"<{self.name}>"


class Sequences(NamedTuple):
    """Sequences, of which one must match: (have to | must)."""

    sequences: tuple[tuple["Item", ...], ...]

    def __str__(self) -> str:
        return f"({' | '.join(' '.join(map(str, items)) for items in self.sequences)})"


class Repeat(NamedTuple):
    """An item from `least` to `most` times: []{0,3}. With no `most` it is open: [pos=ADJ]+."""

    item: "Item"
    least: int
    most: int | None

    def __str__(self) -> str:
        if self.most is None:
            return f"{self.item}{'*+'[self.least] if self.least < 2 else f'{{{self.least},}}'}"
        if self.least == self.most:
            return f"{self.item}{{{self.least}}}"
        if self.most == 1 and self.item != ANY_TOKEN:
            return f"{self.item}?"
        return f"{self.item}{{{self.least},{self.most}}}"


class Target(NamedTuple):
    """The marked slot: @[xpos=VBN]."""

    item: "Item"
    sign: str = "@"  # as tuples, it would otherwise equal a Choice

    def __str__(self) -> str:
        return f"{self.sign}{self.item}"


Item = Choice | Quotation | Bracket | UnitEdge | Sequences | Repeat | Target
ANY_TOKEN = Bracket(())


class Pattern(NamedTuple):
    """Items that match one after another."""

    items: tuple[Item, ...]
    within: str | None = None  # a key of UNITS

    def __str__(self) -> str:
        return " ".join(map(str, self.items)) + (f" within {self.within}" if self.within else "")


def items_in(items: tuple[Item, ...]) -> Iterator[Item]:
    """These items, and those inside them, however deep."""
    for item in items:
        yield item
        if isinstance(item, Sequences):
            for sequence in item.sequences:
                yield from items_in(sequence)
        elif isinstance(item, Repeat | Target):
            yield from items_in((item.item,))
