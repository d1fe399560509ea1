"""A pattern's words and tests, looked up in the vocabularies of one index."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError, listing, warn
from termtool.index.index import Index
from termtool.patterns.advice import (
    REGEX_SIGNS,
    SPELT_LAYERS,
    hint_for_missing,
    warn_of_misreading,
    warn_of_stems,
)
from termtool.patterns.matching import Segment, Slot, TermSet
from termtool.patterns.syntax import (
    Bracket,
    Choice,
    Gap,
    LayerTest,
    Pattern,
    Quotation,
    phrase_terms,
)
from termtool.patterns.wildcards import fitting_regex, fitting_wildcard
from termtool.store.labels import Labels, pack
from termtool.tokens.rule import Tokenizer

# What CQP and Sketch Engine call a layer, with the layers that may stand for it here.
_OTHER_NAMES = {"tag": ("xpos", "pos"), "upos": ("pos",), "lc": ("word",), "form": ("word",)}
_SUGGESTED = 5  # missing words that each get a warning of their own
_PLAIN_REGEX = re.compile(r"(?:[\w'|-]|\.\*)+")  # these can be matched as wildcards, far faster


def phrase_segment(index: Index, terms: tuple[str, ...], prefix: bool) -> Segment:
    """Adjacent terms of the index, of which the last may be a prefix."""
    segment = Segment()
    for offset, term in enumerate(terms, 1):
        found = _numbers(index.terms, term, prefix and offset == len(terms))
        segment.add(Slot([[TermSet(index, found)]]))
    return segment


def _numbers(terms: Labels, term: str, prefix: bool = False) -> Array:
    if prefix:
        found = terms.with_prefix(term)
        return np.arange(found.start, found.stop)
    number = terms.find(term)
    return np.array([] if number is None else [number], np.int64)


class Resolver:
    """Looks up the words of one eraser, and notes those that the selected documents lack."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._missing: dict[str, tuple[Index, str]] = {}  # by name: its layer and its spelling

    def segments(self, pattern: Pattern) -> list[Segment]:
        segments = [Segment()]
        for item in pattern.items:
            last = segments[-1]
            if item == Choice(("*",)):
                last.length += 1
            elif not isinstance(item, Gap):
                for slot in self._slots(item):
                    last.add(slot)
            elif item.least == item.most:
                last.length += item.least
            elif last.length:
                segments.append(Segment(item.least, item.most))
            else:  # two gaps in a row are one
                last.least, last.most = last.least + item.least, last.most + item.most
        return segments

    def check_phrase(self, text: str, terms: tuple[str, ...], prefix: bool) -> Segment:
        """The terms of literal text, with a warning if it seems to be meant as something else."""
        segment = phrase_segment(self.index, terms, prefix)
        for offset, term in enumerate(terms):
            name = term + "*" * (prefix and offset == len(terms) - 1)
            self._note(name, self.index, term, segment.slots[offset].branches[0][0].numbers)
        warn_of_misreading(self.index, text, terms, prefix)
        return segment

    def warn_of_missing(self) -> None:
        names = list(self._missing)
        for name in names[:_SUGGESTED]:
            layer, word = self._missing[name]
            warn(f"{name} is not in the {layer.scope}{hint_for_missing(layer, word)}")
        if rest := names[_SUGGESTED:]:
            warn(f"also not in the {self.index.scope}: {listing(rest)}")

    def _note(self, name: str, layer: Index, word: str, numbers: Array) -> Array:
        if len(numbers) == 1:
            occurs = len(layer.postings(int(numbers[0]))) > 0
        elif layer.filters:
            occurs = bool(layer.selected[layer.document_of(layer.postings_of(numbers))].any())
        else:
            occurs = TermSet(layer, numbers).count > 0
        if not occurs:
            self._missing[name] = layer, word
        return numbers

    def _slots(self, item: Choice | Quotation | Bracket) -> Iterator[Slot]:
        """One slot for an item, but several for text that is several tokens, as well-met is."""
        if isinstance(item, Bracket):
            yield Slot([list(map(self._tested, tests)) for tests in item.branches])
        elif isinstance(item, Quotation):
            yield from self._phrase(item.text).slots.values()
        elif len(item.words) == 1 and not self._is_wildcard(item.words[0]):
            yield from self._phrase(item.words[0]).slots.values()
        else:
            numbers = np.unique(np.concatenate(list(map(self._alternative, item.words))))
            yield Slot([[TermSet(self.index, numbers)]])

    def _phrase(self, text: str) -> Segment:
        return self.check_phrase(text, *phrase_terms(text, self.index.tokenizer.terms))

    def _is_wildcard(self, word: str) -> bool:
        return word == "*" or "*" in word[:-1] or (word[-1] == "*" and self.spells_prefix(word))

    def spells_prefix(self, text: str) -> bool:
        """Whether a prefix* is matched as it is spelt, and not passed through the tokenizer.

        The tokenizer would make go* of the lemma went*, and e* of e-* where e-mail is one token.
        """
        has_own_tokens = len(self.index.layers) > 1
        return self.index.layer != "word" or (has_own_tokens and not text[-2].isalnum())

    def _alternative(self, word: str) -> Array:
        """The terms that one bare word stands for, where it has to be a single token."""
        if self._is_wildcard(word):
            found = self._note(word, self.index, word, self._fitting(self.index, word))
            sample = word.replace("*", "x")
            if not len(found) and self._rule.terms(sample) != [self._spelling(sample)]:
                raise UsageError(
                    f"{word} cannot match: a * stands inside one token, and punctuation is no part "
                    'of one; write `* like` for *-like, and a regular expression as [word=".*ness"]'
                )
            return found
        segment = self._phrase(word)
        if segment.length > 1:
            raise UsageError(
                f"{word} is {segment.length} tokens, and | joins single ones; "
                "give it a pattern or an eraser of its own"
            )
        return segment.slots[0].branches[0][0].numbers

    def _tested(self, test: LayerTest) -> TermSet:
        layer, value = self._layer(test.layer), test.value
        if isinstance(value, Choice):
            names = {word: f"[{test.layer}={word}]" for word in value.words}
            parts = [
                self._note(name, layer, word, self._fitting(layer, word, test.any_case))
                for word, name in names.items()
            ]
            numbers = np.unique(np.concatenate(parts))
        else:
            name = f"[{test._replace(negated=False)}]"
            word = "" if REGEX_SIGNS.search(value) or "|" in value else value
            numbers = self._note(name, layer, word, self._by_regex(layer, value, test.any_case))
        if test.negated:
            numbers = np.delete(np.arange(len(layer.terms)), numbers)
        return TermSet(layer, numbers)

    def _layer(self, name: str) -> Index:
        layers = self.index.layers
        if name not in layers and (same := [n for n in _OTHER_NAMES.get(name, ()) if n in layers]):
            warn(f"this index has no layer {name}, so {same[0]} stands for it")
            name = same[0]
        return self.index.on_layer(name)

    def _by_regex(self, layer: Index, regex: str, any_case: bool) -> Array:
        if _PLAIN_REGEX.fullmatch(regex):
            words = regex.replace(".*", "*").split("|")
            return np.unique(np.concatenate([self._fitting(layer, w, any_case) for w in words]))
        warn_of_stems(layer)
        if layer.layer in SPELT_LAYERS:
            # The terms are normalised and perhaps folded. Only ASCII can be regex syntax.
            regex = re.sub(r"[^\x00-\x7f]+", lambda m: self._spelling(f"a{m[0]}a")[1:-1], regex)
            any_case = any_case or not self._rule.keep_case
        return fitting_regex(layer.terms, regex, any_case or layer.layer not in SPELT_LAYERS)

    def _fitting(self, layer: Index, word: str, any_case: bool = False) -> Array:
        """The terms of a layer that fit one word, which may hold stars."""
        is_spelt = layer.layer in SPELT_LAYERS
        if "*" in word:
            warn_of_stems(layer)
        if layer.layer == "word" and "*" not in word:
            pieces = layer.tokenizer.terms_of([word])
        else:
            pieces = (self._spelling(word) if is_spelt else word).split("*")
        if not is_spelt or (any_case and self._rule.keep_case):
            terms = Labels(pack(term.casefold() for term in layer.terms))
            pieces = [piece.casefold() for piece in pieces]
            if len(pieces) == 1:
                return np.flatnonzero([term == pieces[0] for term in terms])
            return fitting_wildcard(terms, pieces)
        if len(pieces) == 1:
            return _numbers(layer.terms, pieces[0])
        return fitting_wildcard(layer.terms, pieces)

    @cached_property
    def _rule(self) -> Tokenizer:
        """The index's rule for words, without its stemmer."""
        return replace(self.index.on_layer("word").tokenizer, stem=None)

    def _spelling(self, text: str) -> str:
        """The text in lower case and folded, as far as the index's terms are."""
        return self._rule.terms_of([text])[0]
