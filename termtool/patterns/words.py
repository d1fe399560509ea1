"""Which terms a typed word means. This is the one place where a pattern's words meet an index.

King, "my lord"        The terms that the index's rule makes of the text, so they are
                       lower-cased, folded and stemmed as its texts were.
went, on lemmas        That lemma or, if there is none, the commonest label of that word's tokens.
woman, on tags         The word, unless every bare word of the query is a tag of that layer.
well-met               Two terms. The hyphen may part them, even with --boundary punctuation.
C++, #apple, however,  A term, and the marks that are typed with it.
don't, au              Also the tokens that are written so, if files or a tagger have cut them.
","                    A mark, if the rule makes no term of it.
king*, "my lo*"        The terms that start so. On other layers than the words, as it is spelt.
*ness, un*able         The terms that fit. But d*mn alone is that very term, if there is one.
[lemma=go], [pos=N*]   The layer's terms that are spelt so. A tag fits in any letter case.
[pos="N.*"]            The terms that a regular expression matches; "PRP$" is none, so literal.
[feats="Tense=Past"]   On any layer but the words, also the terms with it among several values.
[form="US"]            No term, but the token as it is written.
[head.pos=VERB]        A token whose head passes the test.
[tag=NN]               The layer that _OTHER_NAMES gives, if none has that name.
"""

import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from termtool.base.errors import DataError, UsageError, quoted
from termtool.index.index import Index
from termtool.index.schema import LEMMA, WORD
from termtool.index.text.spellings import has_own_tokens, unstemmed_rule
from termtool.patterns.advice import MissingWords, check_mark, check_tag_test, check_word_test
from termtool.patterns.matching.automaton import Either, Mark, Node, Repeated
from termtool.patterns.matching.slots import Listed, NoneOf, Slot, TermSet, WithHead, all_of, united
from termtool.patterns.syntax import (
    Choice,
    LayerTest,
    Pattern,
    Quotation,
    is_symbol,
    is_wildcard,
    items_in,
)
from termtool.patterns.wildcards import REGEX_SIGNS, Fitting, TermList, fitting_regex
from termtool.tokens.rule import Tokenizer, normalize

if TYPE_CHECKING:
    from termtool.patterns.written import SplitWords

SPELT_LAYERS = (WORD, LEMMA)  # any other layer holds tags
# What CQP and Sketch Engine call a layer, with the layers that may stand for it here.
_OTHER_NAMES = {"tag": ("xpos", "pos"), "upos": ("pos",), "lc": (WORD,)}
_DASHES = re.compile("[-\u2010-\u2015]+")
_PLAIN_REGEX = r"(?:[\w'|-]|\.\*)+"  # these can be matched as wildcards, far faster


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


def layer_of_words(index: Index, patterns: Iterable[str | Pattern]) -> Index:
    """The layer of the bare words: E(ADJ,0,1) is about a tag, but E(woman,1,0) about a word."""
    if index.layer in SPELT_LAYERS:
        return index
    bare: list[str] = []
    for pattern in patterns:
        whole = (Quotation(pattern),) if isinstance(pattern, str) else pattern.items
        for item in items_in(whole):
            if isinstance(item, Choice):
                bare += item.words
            elif isinstance(item, Quotation) and any(map(str.isalnum, item.text)):
                bare += item.text.split()
    tags = [tag.lower() for tag in index.terms]
    are_tags = all(any(fnmatchcase(tag, word.lower()) for tag in tags) for word in bare)
    return index if are_tags else index.on_layer(WORD)


def _marks(gap: str, is_first: bool, is_last: bool) -> list[Node]:
    """What is typed before, between or after the tokens of literal text, as marks to test.

    Only a dash inside a word may be absent. A mark that is typed against its word must stand so,
    but for punctuation after it, which French sets off and which may follow a closing quote.
    """
    gap = normalize(re.sub("[\ufe0e\ufe0f]", "", gap))  # an emoji's selector is no mark
    parts = gap.split()
    if parts == [gap] and not (is_first or is_last):
        return [Repeated(Mark(gap), 0, 1) if _DASHES.fullmatch(gap) else Mark(gap)]
    marks = list(map(Mark, parts))
    if parts and not is_last and not gap[-1].isspace():
        marks[-1] = Mark(parts[-1], "right")
    if parts and not is_first and not gap[0].isspace() and is_symbol(gap[0]):
        marks[0] = Mark(parts[0], "left")
    return list(marks)


class WordMeanings:
    """Looks words up on one index, and notes those that are `missing`."""

    def __init__(self, index: Index) -> None:
        self.index, self.missing = index, MissingWords(index)
        self.contractions: list[str] = []  # that the pattern in hand asks for by their form
        self._layers = {index.layer: index}
        self._plain: dict[str, tuple[tuple[str, ...], bool]] = {}  # by literal text
        self._lists: dict[str, TermList] = {}

    def as_pattern(self, text: str) -> Pattern:
        """What text that stands on its own is: literal, or else words with stars."""
        if is_wildcard(text):
            terms = self.index.tokenizer.terms(text)
            is_literal = "*" in "".join(terms) and all(
                slot.count for slot in self.slots(*phrase_terms(text, self.index.tokenizer.terms))
            )
        else:
            is_literal = not self._spells_prefix(text.strip())
        return Pattern(
            (Quotation(text),) if is_literal else tuple(Choice((w,)) for w in text.split())
        )

    def plain_terms(self, term: str | Pattern) -> tuple[tuple[str, ...], bool] | None:
        """What `phrase_terms` gives, if the pattern means no more than those terms in a row."""
        match self.as_pattern(term) if isinstance(term, str) else term:
            case Pattern((Quotation(text),), None):
                return self._plain.get(text)
        return None

    def slots(self, terms: tuple[str, ...], prefix: bool) -> list[TermSet]:
        """Adjacent terms of the index, of which the last may be a prefix."""
        own = self._terms(self.index)
        pieces = [[term] for term in terms]
        if prefix:
            pieces[-1].append("")
        return [TermSet(self.index, own.fitting(each)) for each in pieces]

    def word(self, word: str) -> list[Node]:
        """A bare word."""
        if word == "*":
            return [Slot(self.index)]
        if "*" not in word[:-1] and not self._spells_prefix(word):
            return self.quotation(word)
        if self._holds_stems(self.index):
            return [self._form(LayerTest("form", Choice((word,))), as_term=True)]
        slot = TermSet(self.index, self._wildcard(self.index, word)(self._terms(self.index)))
        sample = word.replace("*", "x")
        if not len(slot.numbers) and self._rule.terms(sample) != [self._spelling(sample)]:
            raise UsageError(
                f"{word} cannot match: a * stands inside one token, and punctuation is no part "
                'of one; write `* like` for *-like, and a regular expression as [word=".*ness"]'
            )
        self.missing.check(word, word, slot)
        return [slot]

    def quotation(self, text: str) -> list[Node]:
        """Literal text: a phrase, a mark, or with #* any word that starts with that symbol."""
        terms, start = self.index.tokenizer.terms, text.strip()[:-1]
        if terms(text):
            return self._phrase(text)
        if text.strip().endswith("*") and start and is_symbol(start[-1]):
            if terms(f"{start}x") == terms("x"):
                return [Mark(start, "right"), Slot(self.index)]
            return [*self.slots((start,), prefix=True)]  # this index keeps it in its tokens
        check_mark(text)
        return [Mark(normalize(re.sub(r"\\(\S)", r"\1", text.strip())))]  # CQP writes "\?"

    def _phrase(self, text: str) -> list[Node]:
        terms, prefix = phrase_terms(text, self.index.tokenizer.terms)
        tokens, around = self._cut(text.strip()[: -1 if prefix else None], terms)
        any_token: list[Node] = []
        if prefix and around[-1] == ".":
            start = text.strip().removesuffix(".*")
            raise UsageError(
                f"{text} is ambiguous; for the words that start so, write {quoted(f'{start}*')}, "
                f"and for a full stop and any word, {quoted(f'{start}. *')}"
            )
        if prefix and around[-1]:  # well-* is well, a hyphen and any token
            prefix, any_token = False, [Slot(self.index)]
        slots = self.slots(terms, prefix)
        marks = [_marks(gap, n == 0, n == len(terms)) for n, gap in enumerate(around)]
        if self._split_words:  # the spaces of such a text may have been lost
            marks = [[Mark(m.text) if isinstance(m, Mark) else m for m in own] for own in marks]
        names = [*terms[:-1], f"{terms[-1]}*" if prefix else terms[-1]]
        nodes: list[Node] = []
        opens_word = [n for n in range(1, len(terms)) if _DASHES.sub("", around[n])]
        for first, end in pairwise([0, *opens_word, len(terms)]):
            word, usual = tokens[first], list[Node]([slots[first]])
            for n in range(first + 1, end):
                word, usual = word + around[n] + tokens[n], [*usual, *marks[n], slots[n]]
            split = [] if prefix and end == len(terms) else self._split(word, terms[first:end])
            nodes += [*marks[first], *([Either([usual, *split])] if split else usual)]
            for n in () if split else range(first, end):
                self.missing.check(names[n], terms[n], slots[n])
        nodes += [*marks[-1], *any_token]
        if not any(isinstance(node, Either | Mark) for node in nodes):
            self._plain[text] = terms, prefix
        return nodes

    def _cut(self, text: str, terms: tuple[str, ...]) -> tuple[list[str], list[str]]:
        """The tokens of literal text, and what stands before, between and after them."""
        spelt = self._spelling(text)
        if len(terms) == 1 and text.isalnum():
            return [spelt], ["", ""]
        rule = self.index.tokenizer
        cut = getattr(rule, "tokens", self._rule.terms)  # a layer's rule knows e-mail and PRP$
        tokens, around, done = list(map(self._spelling, cut(text))), [], 0
        for token in tokens:
            written = token if token in spelt[done:] else token.rstrip(".")  # U.S is u.s.
            if (start := spelt.find(written, done)) < 0:  # --clean has changed it
                return tokens, ["", *" " * (len(tokens) - 1), ""]
            around.append(spelt[done:start])
            done = start + len(written)
        return tokens, [*around, spelt[done:]]

    def _split(self, word: str, terms: tuple[str, ...]) -> list[list[Node]]:
        """The ways in which the index has one written word as several tokens."""
        if not self._split_words or self.index.layer not in SPELT_LAYERS:
            return []
        usual = list(terms) if self.index.layer == WORD else []
        found = self._split_words.find(word, usual)
        further: list[Node] = [Repeated(Mark(""), 0, 1), Slot(self.index)]
        return [[Listed(self.index, starts), *further * (n - 1)] for n, starts in found.items()]

    @cached_property
    def _split_words(self) -> "SplitWords | None":
        if not has_own_tokens(self.index):
            return None
        from termtool.patterns.written import SplitWords

        return SplitWords(self.index)

    def _spells_prefix(self, text: str) -> bool:
        """Whether this is a prefix* that is matched as it is spelt, and not after the rule.

        The rule would make go* of the lemma went*, and e* of e-* where e-mail is one token.
        """
        if not re.search(r"\S\*\Z", text):
            return False
        return self.index.layer != WORD or (len(self.index.layers) > 1 and not text[-2].isalnum())

    def test(self, test: LayerTest, path: str = "") -> Slot:
        """One test between brackets. `path` is what leads to its layer: "head."."""
        name, is_known = test.layer, test.layer in self.index.layers
        if name.startswith("head.") and not is_known:
            inner = test._replace(layer=name.removeprefix("head."), negated=False)
            slot: Slot = WithHead(self.test(inner, f"{path}head."))
            return NoneOf(slot) if test.negated else slot
        if name == "form" and not is_known:
            check_word_test(test, path, ignores_case=False)
            return self._form(test)
        layer = self._layer(name)
        if layer.layer in SPELT_LAYERS:
            check_word_test(test, path, self.ignores_case and layer.layer == WORD)
        else:
            check_tag_test(test, layer, path)
        if self._holds_stems(layer) and re.search(r"[][(){}.*+?\\]", str(test.value)):
            return self._form(test, as_term=True)
        terms, found = self._terms(layer), []
        for shown, word, fitting in self._values(layer, test):
            found.append(fitting(terms) if layer.layer == WORD else terms.holding(fitting))
            if not (test.negated and word == "PUNCT"):  # no token is punctuation, as was asked
                self.missing.check(f"[{path}{name}={shown}]", word, TermSet(layer, found[-1]))
        numbers = united(found)
        if test.negated:
            numbers = np.delete(np.arange(len(layer.terms)), numbers)
        return TermSet(layer, numbers)

    def _values(self, layer: Index, test: LayerTest) -> list[tuple[str, str, Fitting]]:
        """For each of a test's values: how it is written, its word if it is one, and what fits."""
        value, any_case = test.value, test.any_case
        if isinstance(value, Choice):
            return [(word, word, self._wildcard(layer, word, any_case)) for word in value.words]
        shown, is_spelt = f'"{value}"', layer.layer in SPELT_LAYERS
        if not re.search(REGEX_SIGNS, value):
            fitting = self._wildcard(layer, value, any_case)
            # No tag has both ^ and $, and hardly a word has either: "^king$" still finds king.
            if (is_spelt or value[:1] == "^") and not len(fitting(self._terms(layer))):
                fitting = self._wildcard(layer, value.lstrip("^").rstrip("$"), any_case)
            return [(shown, value, fitting)]
        if re.fullmatch(_PLAIN_REGEX, value):
            words = {each: each.replace(".*", "*") for each in value.split("|")}
            return [
                (f'"{each}"', word, self._wildcard(layer, word, any_case))
                for each, word in words.items()
            ]
        # The terms are normalised and perhaps folded. Only ASCII can be regex syntax.
        spelt = re.sub(r"[^\x00-\x7f]+", lambda m: self._spelling(f"a{m[0]}a")[1:-1], value)
        regex, any_case = (
            spelt if is_spelt else value,
            any_case or not (is_spelt and self._rule.keep_case),
        )
        marks = value if re.fullmatch(r"[^\w*]+", value) else ""  # for the hint, if nothing fits
        return [(shown, marks, lambda terms: fitting_regex(terms.labels, regex, any_case))]

    def _wildcard(self, layer: Index, word: str, any_case: bool = False) -> Fitting:
        """What fits one word of a layer, which may hold stars."""
        is_spelt = layer.layer in SPELT_LAYERS
        if layer.layer == WORD and "*" not in word:
            pieces = layer.tokenizer.terms_of([word])
        else:
            pieces = (self._spelling(word) if is_spelt else word).split("*")
        if not is_spelt or (any_case and self._rule.keep_case):
            return lambda terms: terms.folded.fitting([piece.casefold() for piece in pieces])
        return lambda terms: terms.fitting(pieces)

    def _holds_stems(self, layer: Index) -> bool:
        """If so, a wildcard has to fit the words themselves: *ness would fit no stem."""
        return layer.layer == WORD and bool(layer.tokenizer.stem)

    def _form(self, test: LayerTest, as_term: bool = False) -> Slot:
        """A test of the written token or, `as_term`, of the term that it has without a stemmer."""
        from termtool.patterns.written import Form

        words, any_case = self._layer(WORD), test.any_case or (as_term and self.ignores_case)
        form = Form(words, test.value, any_case, is_folded=as_term and self._rule.fold)
        if not test.negated:
            self.contractions += form.contractions
        slot: Slot = form
        if form.literals and not any_case and not has_own_tokens(words):
            terms = words.tokenizer.terms_of(form.literals)  # only these can be written so
            slot = all_of(
                [TermSet(words, united([self._terms(words).fitting([t]) for t in terms])), form]
            )
        name = str(test.value) if as_term else f"[{test._replace(negated=False)}]"
        self.missing.check(name, "|".join(form.literals), slot)
        return NoneOf(slot) if test.negated else slot

    def _layer(self, name: str) -> Index:
        layers = self.index.layers
        if name not in layers and (same := [n for n in _OTHER_NAMES.get(name, ()) if n in layers]):
            name = same[0]
        if name == "feats" and name not in layers and "deprel" in layers:
            raise DataError(
                f"{self.index.archive.path} has no features; build it again with `termtool index`, "
                "from files that give them"
            )
        if name not in self._layers:
            self._layers[name] = self.index.on_layer(name)
        return self._layers[name]

    def _terms(self, layer: Index) -> TermList:
        if layer.layer not in self._lists:
            self._lists[layer.layer] = TermList(layer.terms)
        return self._lists[layer.layer]

    @cached_property
    def _rule(self) -> Tokenizer:
        return unstemmed_rule(self.index)

    @property
    def ignores_case(self) -> bool:
        return not self.index.tokenizer.keep_case

    def _spelling(self, text: str) -> str:
        """The text in lower case and folded, as far as the index's terms are."""
        return self._rule.terms_of([text])[0]
