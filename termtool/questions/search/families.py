"""Word families, by which a query forgives an ending, a slip or an old spelling.

A word's family is itself and

1. the terms with its Snowball stem, if the index's language is known;
2. the terms that share with it a start of 4 letters or more, which is 60% or more of the longer;
3. for a word of 5 letters or more, the terms one slip away that have its first letter;
4. only if there is still none, and it has 4 letters or more, the terms one slip away anywhere.

Rules 2 to 4 skip a word that starts with a digit. The terms are sorted, so each rule but the last
reads only those that start in a certain way.

Chinese has no endings or slips of this kind, but a tagger may have cut a word out or left it in a
longer one. So there a family is the terms that hold the word.
"""

import re
from functools import cached_property
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError
from termtool.index.index import Index
from termtool.index.text.spellings import has_own_tokens
from termtool.tokens.rule import Tokenizer
from termtool.tokens.stemming import stemmer

# Their stemmers also take off prefixes, so a term with a given stem may start in any way.
_PREFIXING = ("arabic", "dutch", "indonesian", "irish", "tamil", "yiddish")
_ALPHABETS = range(0xC0, 0x530)  # Latin with its accents, Greek and Cyrillic


class Families:
    """The families of words among the terms that an index's selected documents have."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._found: dict[str, list[int]] = {}
        self._stems: dict[str, dict[str, list[str]]] = {}  # by a start, the terms of each stem

    def of(self, word: str) -> list[int]:
        """The numbers of the terms in a word's family, ascending."""
        if word not in self._found:
            self._found[word] = self._family(word)
        return self._found[word]

    def _family(self, word: str) -> list[int]:
        if has_own_tokens(self._index) and all(map(is_unspaced, word)):
            return self._occurring({term for term in self._all_terms if word in term})
        terms, is_spelt = {word, *self._with_its_stem(word)}, not word[0].isdigit()
        if is_spelt:
            terms.update(self._with_its_start(word))
        if is_spelt and len(word) >= 5:
            terms.update(self._slips(word, word[0]))
        found = self._occurring(terms)
        if not found and is_spelt and len(word) >= 4:
            return self._occurring(set(self._slips(word, "")))
        return found

    @cached_property
    def _all_terms(self) -> list[str]:
        return list(self._index.terms)

    def _occurring(self, terms: set[str]) -> list[int]:
        numbers = (n for n in map(self._index.terms.find, terms) if n is not None)
        return sorted(n for n in numbers if len(self._index.postings(n)))

    def _with_its_stem(self, word: str) -> list[str]:
        if self._stemmer is None:
            return []
        stem = self._stemmer.stemWord(word)
        # A stemmer may rewrite the end of what it leaves: happy gives happi, and dying die.
        letters = "" if self._index.language in _PREFIXING else stem[: max(len(stem) - 3, 2)]
        starts = [""]
        for letter in letters:
            longer = (start + each for start in starts for each in self._spellings(letter))
            starts = [start for start in longer if self._index.terms.with_prefix(start)]
        starts.append(word[: len(letters)])
        return [term for start in set(starts) for term in self._by_stem(start).get(stem, ())]

    def _by_stem(self, start: str) -> dict[str, list[str]]:
        if start not in self._stems:
            terms, groups = self._starting(start).split("\n"), self._stems.setdefault(start, {})
            for term, stem in zip(terms, self._stemmer.stemWords(terms), strict=True):
                groups.setdefault(stem, []).append(term)
        return self._stems[start]

    @cached_property
    def _stemmer(self) -> Any:
        """None if the language is not known, or if Snowball has no stemmer for it."""
        try:
            return stemmer(self._index.language) if self._index.language else None
        except UsageError:
            return None

    def _spellings(self, letter: str) -> list[str]:
        """The letters of a term that may have become this letter of its stem: ä gives a."""
        return [letter, *self._rewritten.get(letter, ())]

    @cached_property
    def _rewritten(self) -> dict[str, list[str]]:
        letters = [letter for letter in map(chr, _ALPHABETS) if letter.islower()]
        sources = {"i": ["y"]}
        stems = self._stemmer.stemWords([f"{letter}kkkk" for letter in letters])
        for letter, stem in zip(letters, stems, strict=True):
            if stem[0] != letter:
                sources.setdefault(stem[0], []).append(letter)
        return sources

    def _with_its_start(self, word: str) -> list[str]:
        if len(word) < 4:
            return []
        terms = self._starting(word[: _shared(len(word))]).split("\n")
        return [t for t in terms if len(word) >= (n := _shared(len(t))) and t.startswith(word[:n])]

    def _slips(self, word: str, start: str) -> list[str]:
        """The terms with this start that are one slip away, which leaves one half unchanged."""
        middle, lengths = len(word) // 2, f"{len(word) - 1},{len(word) + 1}"
        head, tail = re.escape(word[:middle]), re.escape(word[middle + 1 :])
        close = re.compile(rf"\n(?=.{{{lengths}}}\n)({head}.*|.*{tail})(?=\n)")
        return [t for t in close.findall(f"\n{self._starting(start)}\n") if _is_slip(word, t)]

    def _starting(self, start: str) -> str:
        """The terms that start so, one on each line."""
        numbers = self._index.terms.with_prefix(start)
        first, end = self._line_ends[[numbers.start, numbers.stop]].tolist()
        return self._index.terms.packed[first + 1 : max(end, 0)].tobytes().decode()

    @cached_property
    def _line_ends(self) -> Array:
        packed = self._index.terms.packed
        return np.concatenate(([-1], np.flatnonzero(packed == ord("\n")), [len(packed)]))


def is_unspaced(letter: str) -> bool:
    """Whether plain text has a token for each such letter, as it has in Han and Hiragana."""
    return letter.isalpha() and len(Tokenizer().terms(letter + letter)) == 2


def _shared(length: int) -> int:
    """How many letters of its start a word of this length must share: 60%, and at least 4."""
    return max(4, -(-3 * length // 5))


def _is_slip(a: str, b: str) -> bool:
    """Whether to add, drop or change a letter, or to swap two neighbours, makes one the other."""
    same = next((n for n, letter in enumerate(a) if letter != b[n : n + 1]), len(a))
    a, b = a[same:], b[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
