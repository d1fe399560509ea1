"""Tokens as they are written: their capitals, and the words that an index has cut into several."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, ranges
from termtool.index.index import Index
from termtool.index.schema import WORD
from termtool.index.spans import Spans
from termtool.index.text.passages import Passages
from termtool.index.text.spellings import (
    contractions_of,
    distinct_texts,
    first_bytes,
    has_own_tokens,
    unstemmed_rule,
)
from termtool.patterns.matching.slots import Listed, Slot, TermSet, united
from termtool.patterns.syntax import Choice
from termtool.patterns.wildcards import REGEX_SIGNS, TermList, fitting_regex, initials_of
from termtool.tokens.cleaning import without_padding
from termtool.tokens.folding import folded

_MOST_PIECES = 3  # of one written word, as in should n't 've
_LONGEST = 40  # characters of a word that may be in pieces
# Han and Hiragana, in which plain text has a token for each character.
_UNSPACED = re.compile("[\u3040-\u309f\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_IS_ALNUM = np.array([bytes([byte]).isalnum() for byte in range(256)])


class Form(Slot):
    """A token whose own text fits.

    The words of a contraction have no letters of their own. So each is spelt as its term, with
    the contraction's capitals: "Du" is De le. The first is also the whole, if that is asked for.
    """

    def __init__(self, words: Index, value: Choice | str, any_case: bool, is_folded: bool) -> None:
        super().__init__(words)
        if isinstance(value, Choice):
            value = "|".join(".*".join(map(re.escape, word.split("*"))) for word in value.words)
        elif not re.search(REGEX_SIGNS, value):
            value = re.escape(value)
        self._any_case, self._is_folded = any_case, is_folded
        self._regex = self._composed(value)
        self.literals = _literals(self._regex)
        initials = initials_of(self._regex, any_case)
        self._fits: dict[str, bool] = {}  # by text
        self._may_start = ~_IS_ALNUM if initials is not None else np.ones(256, bool)
        self._may_start[list((initials or "").encode())] = True

    def holds(self, positions: Array) -> Array:
        starts, ends = Passages(self.index).byte_spans(positions)
        passed: Array = self._may_start.take(first_bytes(self.index, starts))
        chosen = np.flatnonzero(passed)
        texts, which = distinct_texts(self.index, starts[chosen], ends[chosen])
        passed[chosen] = self._fit(texts)[which]
        inside, passing = self._in_contractions
        if inside.count:
            chosen = np.flatnonzero(inside.holds(positions))
            passed[chosen] = passing.holds(positions[chosen])
        return passed

    def _composed(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text).replace("’", "'")
        return folded(text, True) if self._is_folded else text

    def _cleaned(self, text: str) -> str:
        rule = self.index.tokenizer
        is_plain = text.isascii() and text.isalnum()  # as most tokens are
        return without_padding(rule.prepared(text)) if rule.clean and not is_plain else text

    def _fit(self, texts: list[str]) -> Array:
        if new := [text for text in dict.fromkeys(texts) if text not in self._fits]:
            composed = TermList.of(self._composed(self._cleaned(text)) for text in new)
            found = fitting_regex(composed.labels, self._regex, self._any_case)
            self._fits |= dict.fromkeys(new, False) | {new[n]: True for n in found.tolist()}
        return np.array([self._fits[text] for text in texts], bool)

    @cached_property
    def contractions(self) -> list[str]:
        """Those that it asks for whole, by spelling them out, as [Dd]u does and d.* does not."""
        if re.search(r"[.*+{^\\]|\[[^]]*-", re.sub(r"\\\W", "", self._regex)):
            return []
        texts = list(contractions_of(self.index).texts) if has_own_tokens(self.index) else []
        return [text for text, fits in zip(texts, self._fit(texts), strict=True) if fits]

    @cached_property
    def _in_contractions(self) -> tuple[Slot, Slot]:
        """The words of all contractions, and those of them that pass."""
        starts, lengths, texts, which = contractions_of(self.index)
        positions, firsts = ranges(starts, lengths), np.cumsum(lengths) - lengths
        spellers = str, str.capitalize, str.upper, str.upper  # by each word's casing, from 0 to 3
        casings = np.repeat(np.array([2 if t.isupper() else 0 for t in texts], int)[which], lengths)
        casings[firsts] |= np.array([t[:1].isupper() for t in texts], bool)[which]
        terms = self.index.tokens[positions].astype(np.int64)
        kinds, places = np.unique(terms * 4 + casings, return_inverse=True)
        passed = self._fit([spellers[k % 4](self.index.terms[k // 4]) for k in kinds.tolist()])
        passed = passed[places]
        passed[firsts] |= np.isin(texts, self.contractions)[which]
        return Listed(self.index, positions), Listed(self.index, positions[passed])


def _literals(regex: str) -> list[str]:
    """The words of a regular expression that is no more than US|U\\.S, or else none."""
    if re.search(r"[][(){}.*+?^$\\]", re.sub(r"\\\W", "", regex)):
        return []
    return [re.sub(r"\\(.)", r"\1", word) for word in re.findall(r"(?:\\.|[^|])+", regex)]


class Split(NamedTuple):
    """The commonest way in which an index has cut one written word."""

    positions: Array  # of the tokens of one such use
    terms: list[str]  # that these are, as words
    uses: int  # that are cut in any way
    whole: int  # the uses that are one token


class SplitWords:
    """Finds a word where the index has it as several tokens: do n't, or the à le of "au"."""

    def __init__(self, index: Index) -> None:
        self._words = words = index.on_layer(WORD)
        self._rule = unstemmed_rule(index)
        self._contractions = contractions_of(words)
        self._spelt: dict[str, list[int]] = {}
        for number, text in enumerate(self._contractions.texts):
            self._spelt.setdefault(self._spelling(text), []).append(number)

    def find(self, word: str, usual: list[str]) -> dict[int, Array]:
        """Where it starts, by the number of its tokens. The `usual` terms are sought anyway."""
        if _UNSPACED.search(word):
            return self._across_tokens(word)
        readings = set(self._readings(word, _MOST_PIECES)) if len(word) <= _LONGEST else set()
        numbers = [tuple(map(self._number, each)) for each in (self._rule.terms(word), usual)]
        found: dict[int, list[Array]] = {}
        for terms in (readings | {numbers[0]}) - {numbers[1]}:
            if len(terms) > 1 and min(terms) >= 0 and len(starts := self._written(word, terms)):
                found.setdefault(len(terms), []).append(starts)
        return {length: united(starts) for length, starts in sorted(found.items())}

    def _across_tokens(self, text: str) -> dict[int, Array]:
        """The runs of tokens that spell text with no spaces, however a tagger has cut it.

        Unless the text is a term, a run may also start and end inside a token, so that it is found
        wherever an index of plain text would find it.
        """
        words, terms = self._words, TermList(self._words.terms)
        is_term, total = self._number(text) >= 0, int(words.doc_starts[-1])
        before, after = (
            [""] if _UNSPACED.match(c) and not is_term else [] for c in (text, text[-1])
        )

        def slot(first: int, end: int) -> TermSet:
            pieces = [*(before if not first else []), text[first:end]]
            return TermSet(words, terms.fitting(pieces + after if end == len(text) else pieces))

        # By the characters that they have spelt, and then by their tokens: where the runs start.
        runs: dict[int, dict[int, list[Array]]] = {}
        for end in range(1, len(text) + 1):
            own = runs[end] = {}
            opening = slot(0, end) if end <= _LONGEST else None
            if opening and opening.count and not (is_term and end == len(text)):
                own[1] = [opening.within(Spans.of([0], [total]))]
            for first in range(max(end - _LONGEST, 1), end):
                if runs[first] and (following := slot(first, end)).count:
                    for length, parts in runs[first].items():
                        starts = united(parts)
                        starts = starts[starts + length < total]
                        if len(starts := starts[following.holds(starts + length)]):
                            own.setdefault(length + 1, []).append(starts)
        return {length: united(parts) for length, parts in sorted(runs[len(text)].items())}

    def commonest(self, word: str) -> Split | None:
        """None if the word is never cut, or if one of its pieces has the stem of the whole."""
        if not (found := self.find(word := self._spelling(word), [])):
            return None
        words, number = self._words, self._number(word)
        length = max(found, key=lambda length: len(found[length]))
        runs = found[length][:, None] + np.arange(length)
        ways, firsts, counts = np.unique(
            words.tokens[runs], return_index=True, return_counts=True, axis=0
        )
        if number in (way := ways[counts.argmax()].tolist()):
            return None
        return Split(
            runs[firsts[counts.argmax()]],
            [words.terms[n] for n in way],
            sum(map(len, found.values())),
            len(words.postings(number)) if number >= 0 else 0,
        )

    def _spelling(self, text: str) -> str:
        return self._rule.terms_of([text])[0]

    def _number(self, token: str) -> int:
        number = self._words.terms.find(self._words.tokenizer.terms_of([token])[0])
        return -1 if number is None else number

    def _readings(self, text: str, pieces: int) -> Iterator[tuple[int, ...]]:
        """The runs of terms that spell the text, in at most so many terms or contractions."""
        for cut in range(1 if pieces > 1 else len(text), len(text) + 1):
            if heads := self._piece(text[:cut]):
                tails = list(self._readings(text[cut:], pieces - 1)) if text[cut:] else [()]
                yield from (head + tail for head in heads for tail in tails)

    def _piece(self, text: str) -> list[tuple[int, ...]]:
        number = self._number(text)
        found: list[tuple[int, ...]] = [(number,)] if number >= 0 else []
        if text in self._spelt:
            starts, lengths, _, which = self._contractions
            chosen = np.isin(which, self._spelt[text])
            for length in set(lengths[chosen].tolist()):
                positions = starts[chosen & (lengths == length), None] + np.arange(length)
                found += set(map(tuple, self._words.tokens[positions].tolist()))
        return found

    def _written(self, word: str, terms: tuple[int, ...]) -> Array:
        """Where these terms stand in a row and are written as the word."""
        words, slots = self._words, [TermSet(self._words, np.array([term])) for term in terms]
        rarest = min(range(len(slots)), key=lambda offset: slots[offset].count)
        starts: Array = words.postings(terms[rarest]).astype(np.int64) - rarest
        starts = starts[(starts >= 0) & (starts + len(terms) <= words.doc_starts[-1])]
        for offset, slot in enumerate(slots):
            starts = starts[slot.holds(starts + offset)]
        if not len(starts):
            return np.zeros(0, np.int64)
        passages = Passages(words)
        spans = passages.byte_spans(starts)[0], passages.byte_spans(starts + len(terms) - 1)[1]
        texts, which = distinct_texts(words, *spans)
        return np.asarray(starts[np.array([self._spelling(t) == word for t in texts])[which]])
