"""What a valid pattern may have been meant as: words that are missing, and habits from CQP."""

import re

from termtool.base.errors import UsageError, listing, quoted
from termtool.base.messages import warn
from termtool.index.index import Index
from termtool.index.lookup import suggestions
from termtool.index.schema import LEMMA, WORD
from termtool.index.text.spellings import has_own_tokens
from termtool.patterns.matching.slots import Slot, TermSet
from termtool.patterns.syntax import Bracket, Choice, LayerTest, Pattern, Quotation, items_in

_TOLD_IN_FULL = 5  # missing words that each get a warning of their own
_FIRST_LOOK = 1 << 16  # tokens in which a test is tried at a time, to see if anything passes
_REGEX_SIGNS = r"\[.+\]|\{[\d,]+\}|\\\w|\.[*+]|\w[?+]\w|\w\(|\)\??\w|(?<!\.)\.\.(?!\.)"
_REGEX_SIGNS += r"|^\^\w|[a-z]{2}\$$|^/\w+/$"
_CLITIC = r"(?i)['’](?:s|d|m|ll|re|ve)|n['’]t"
_NO_TOKEN = '; punctuation is not a token, but a mark in quotes finds it, as in * ","'


class MissingWords:
    """Gathers what many patterns miss in the index, so that a long list gets a few messages."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._missing: dict[str, tuple[Index, str]] = {}  # by name: its layer and its spelling

    def check(self, name: str, word: str, slot: Slot) -> None:
        layer = slot.index
        if isinstance(slot, TermSet) and not layer.filters:
            occurs = slot.count > 0
        elif slot.count < layer.doc_starts[-1]:
            occurs = len(slot.within(layer.survivors())) > 0
        else:
            occurs = any(len(slot.within(part)) for part in layer.survivors().pieces(_FIRST_LOOK))
        if not occurs and layer.selected.any():
            self._missing[name] = layer, word

    def warn(self) -> None:
        missing = list(self._missing.items())
        for name, (layer, word) in missing[:_TOLD_IN_FULL]:
            warn(f"{name} is not in the {layer.scope}{_hint_for_missing(layer, word)}")
        if rest := [name for name, _ in missing[_TOLD_IN_FULL:]]:
            warn(f"also not in the {self.index.scope}: {listing(rest)}")


def other_notation(index: Index, text: str) -> str | None:
    """How to write what literal text may mean, if it looks like another tool's notation."""
    if re.search(r"\w\|\w", text):
        return f"for alternatives, drop the quotes: {quoted(text)}"
    if re.search(_REGEX_SIGNS, text):
        test = f'[word="{text.strip("/")}"]'
        return f"a regular expression goes in brackets: {quoted(test)}"
    if re.fullmatch(_CLITIC, text):
        return f"for the words that end so, write {quoted(f'*{text}')}"
    tagged = re.fullmatch(r"([^_/\s]+)[_/]([A-Z][A-Z\d$*]*)", text)
    if tagged and (layer := _layer_with(index, tagged[2])):
        return f"for a word with a tag, write {quoted(f'[word={tagged[1]} & {layer}={tagged[2]}]')}"
    return None


def check_mark(text: str) -> None:
    if re.search(r"\[.+\]|\(.+\)|\S\|\S|\.[*+]", text) and "\\" not in text:
        literal = Quotation(f"\\{text}")
        raise UsageError(
            f'a mark is no regular expression; for one of several, write ("." | "?"), and for '
            f"{text} itself, {literal}"
        )


def check_tag_test(test: LayerTest, layer: Index, path: str) -> None:
    """Refuse a test of tags that would count something else than it seems to."""
    value, shown = test.value, f"[{path}{test}]"
    options = value.words if isinstance(value, Choice) else value.split("|")
    if "PUNCT" in options and not test.negated:
        raise UsageError(f"{shown} would find only mistagged words{_NO_TOKEN}")
    if len({option.partition("=")[0] for option in options if "=" in option}) > 1:
        tests = [f'{path}{test.layer}="{option}"' for option in options]
        raise UsageError(
            f"{shown} is ambiguous; for all of these features, write [{' & '.join(tests)}], "
            f"and for any of them, [{' | '.join(tests)}]"
        )
    tag = re.search(r"(\w+)\$(?=[|)]|$)", value) if isinstance(value, str) else None
    if tag and len(options) > 1 and layer.terms.find(tag[0]) is not None:
        raise UsageError(f"in {shown}, $ is the end of the tag; for {tag[0]}, write {tag[1]}\\$")


def check_word_test(test: LayerTest, path: str, ignores_case: bool) -> None:
    """The same for a test of words, lemmas or forms."""
    value, shown = test.value, f"[{path}{test}]"
    if isinstance(value, Choice):
        if value.words in ((WORD,), (LEMMA,)) and str(value) != test.layer:
            raise UsageError(
                f'{shown} cannot compare two layers; for the term {value}, write it as "{value}"'
            )
        return
    if "|" in value and not test.negated and re.search(r"(?:^|\|)(?:[,;:!]|\\[.?])(?:\||$)", value):
        raise UsageError(f'{shown} cannot match its mark; write that in quotes, as in ("," | and)')
    letters = re.sub(r"\\[pP]\{(?!L[lu]\})\w+\}|\\[A-Z]", "", value).replace("[:upper:]", "A-Z")
    if ignores_case and not test.any_case and letters != letters.lower():
        raise UsageError(
            f"{shown} has capitals, which this index does not keep; for tokens that are written "
            f"so, write [{path}{test._replace(layer='form')}], and for any letter case, "
            f"[{path}{test._replace(any_case=True)}]"
        )


def check_quoted_capitals(pattern: Pattern) -> None:
    """Beside brackets, "US" has come from CQP, which minds its capitals."""
    items = list(items_in(pattern.items))
    if any(isinstance(item, Bracket) for item in items):
        for item in items:
            if isinstance(item, Quotation) and item.text.isalnum():
                check_word_test(LayerTest(WORD, item.text), "", ignores_case=True)


def _layer_with(index: Index, tag: str) -> str | None:
    """The first layer of tags that has this one."""
    names = (name for name in index.layers if name not in (WORD, LEMMA))
    return next((n for n in names if index.on_layer(n).terms.find(tag) is not None), None)


def _hint_for_missing(layer: Index, word: str) -> str:
    """A clause that says what to write for a word that the layer lacks, or ""."""
    if word == "PUNCT" or (word and not any(map(str.isalnum, word)) and "*" not in word):
        return _NO_TOKEN
    if re.search(r"[][{}?+\\]|\.\*", word):
        return '; a regular expression goes in quotes, as in [pos="N.*"]'
    if layer.layer not in (WORD, LEMMA):
        if (other := _layer_with(layer, word)) not in (None, layer.layer):
            return f"; it is a value of {other}"
        return f"; the values of {layer.layer} are {listing(list(layer.terms), 20)}"
    if "*" in word or "|" in word or not word:
        return ""
    parts = layer.tokenizer.terms(word)
    if len(parts) != 1:
        return f"; write it as {' '.join(parts)}" if parts else ""
    if layer.layer == LEMMA and parts != [word] and layer.terms.find(parts[0]) is not None:
        return f"; its lemma is {parts[0]}"
    if has_own_tokens(layer):
        from termtool.patterns.written import SplitWords

        if split := SplitWords(layer).commonest(word):
            return f"; write it as {' '.join(split.terms)}"
    return suggestions(word, layer.terms, layer.term_counts)
