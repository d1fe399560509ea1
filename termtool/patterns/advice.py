"""Messages for patterns that are valid, but may not mean what their author thinks."""

import re
from collections.abc import Callable

import numpy as np

from termtool.base.errors import listing, plural, quoted
from termtool.base.messages import note, notes_are_heard, warn
from termtool.index.index import Index
from termtool.index.lookup import suggestions
from termtool.index.schema import LEMMA, WORD
from termtool.index.text.spellings import has_own_tokens
from termtool.patterns.matching.slots import Slot, TermSet
from termtool.patterns.syntax import (
    Bracket,
    Choice,
    Item,
    LayerTest,
    Pattern,
    Quotation,
    Sequences,
    sequences_in,
)
from termtool.tokens.rule import Tokenizer

_TOLD_IN_FULL = 5  # words of one kind that each get a warning of their own
_FIRST_LOOK = 1 << 16  # tokens in which a test is tried at a time, to see if anything passes
_REGEX_SIGNS = r"[][{}+^$\\]|\.\*|\?(?!\s*$|\s+\w)|\w\(|\)\w|(?<!\.)\.\.(?!\.)"
_DOTS = r"[a-z]*\.[a-z]+"  # as in the regular expressions s.ng and .ing
_CLITIC = r"(?i)['’](?:s|d|m|ll|re|ve)|n['’]t"
_NO_TOKEN = '; punctuation is not a token, but a mark in quotes finds it, as in * ","'
_STRAY = 0.1  # of a word's uses; a lemma that fewer have is likely a slip of the tagger
_IN_CQP = "CQP would read it as a regular expression"


class Remarks:
    """Gathers what is to be said of many patterns, so that a long list gets a few messages."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.contractions: list[str] = []  # that the pattern in hand asks for by their form
        self._missing: dict[str, tuple[Index, str]] = {}  # by name: its layer and its spelling
        self._ignored: dict[str, tuple[str, Pattern]] = {}  # by text: its marks, and their test
        self._capitalised: dict[str, Pattern] = {}  # by word: the test of its form

    def check_found(self, name: str, word: str, slot: Slot) -> None:
        layer = slot.index
        if isinstance(slot, TermSet) and not layer.filters:
            occurs = slot.count > 0
        elif slot.count < layer.doc_starts[-1]:
            occurs = len(slot.within(layer.survivors())) > 0
        else:
            occurs = any(len(slot.within(part)) for part in layer.survivors().pieces(_FIRST_LOOK))
        if not occurs and layer.selected.any():
            self._missing[name] = layer, word

    def check_stems(self, layer: Index) -> None:
        if layer.layer == WORD and layer.tokenizer.stem:
            warn(
                "this index holds stems, so wildcards and regular expressions match stems, "
                'not whole words; to search endings, test the form, as in [form=".*ness"]'
            )

    def check_mark(self, text: str) -> None:
        if re.search(r"\[.+\]|\(.+\)|\S\|\S|\.[*+]", text) and "\\" not in text:
            warn(f'"{text}" is a literal mark; {_IN_CQP}; for one of several, write ("." | "?")')

    def check_text(self, text: str, tokens: list[str], marks: list[str]) -> None:
        """Literal text has these tokens, and marks before, between and after them."""
        read = " ".join(tokens)
        literally = f'"{text}" is literal text, read as "{read}"'
        clitics = [word for word in text.split() if re.fullmatch(_CLITIC, word)]
        if not any(marks):
            return
        if "|" in "".join(marks):
            warn(f"{literally}; {_IN_CQP}; for alternatives, drop the quotes")
        elif re.fullmatch(_DOTS, text) or any(
            s not in read for s in re.findall(_REGEX_SIGNS, text)
        ):
            remedy = f'[word="{text}"]'
            if repeat := re.fullmatch(r"(\w+)\+", text):
                remedy += f"; to repeat the word, write ({repeat[1]})+"
            warn(f"{literally}; {_IN_CQP}, which goes in brackets, as in {remedy}")
        elif read.endswith("*") and marks[-1] == "-":
            warn(f"{literally}; a hyphen parts tokens, so for the next one write {read[:-1]} *")
        elif clitics and self.index.terms.find(clitics[0].lower().replace("’", "'")) is None:
            ending = clitics[0]
            warn(f"{ending} is no token of its own in this index; for words that end so, *{ending}")
        elif marks[0] or marks[-1] or set(marks) - {"", "-"}:
            items: list[Item] = []
            for mark, token in zip(marks, [*tokens, ""], strict=True):
                items += [Quotation(mark.replace("\\", "\\\\"))] * bool(mark)
                items += [Choice((token,)) if token.isalnum() else Quotation(token)] * bool(token)
            self._ignored[text] = " ".join(filter(None, marks)), Pattern(tuple(items))

    def check_test(self, test: LayerTest, layer: Index, rule: Tokenizer, path: str) -> None:
        value, shown = test.value, f"[{path}{test}]"
        options = value.words if isinstance(value, Choice) else value.split("|")
        if layer.layer not in (WORD, LEMMA):
            if "PUNCT" in options and not test.negated and layer.terms.find("PUNCT") is not None:
                warn(f"{shown} finds only mistagged words{_NO_TOKEN}")
            features = {option.partition("=")[0] for option in options if "=" in option}
            if len(features) > 1:
                both = " & ".join(f'{path}{test.layer}="{option}"' for option in options)
                warn(f"in {shown}, | means or; for all of these at once, write [{both}]")
            tag = re.search(r"(\w+)\$(?=[|)]|$)", value) if isinstance(value, str) else None
            if tag and "|" in value and layer.terms.find(tag[0]) is not None:
                warn(f"in {shown}, as in CQP, $ is the end; for the tag, write {tag[1]}\\$")
            return
        if self.check_written(test, path):
            return
        if value in (Choice((WORD,)), Choice((LEMMA,))) and str(value) != test.layer:
            warn(
                f'{shown} tests for the term "{value}", where CQP would compare two layers; '
                f"put {value} in quotes if you mean the term"
            )
        letters = re.sub(r"\\[pP]\{(?!L[lu]\})\w+\}|\\[A-Z]", "", str(value))
        letters = letters.replace("[:upper:]", "A-Z")
        if letters != letters.lower() and not rule.keep_case and not test.any_case:
            form = test._replace(layer="form")
            warn(
                f"{shown} ignores capitals, as this index does; "
                f"for tokens that are written so, write [{path}{form}]"
            )

    def check_written(self, test: LayerTest, path: str = "") -> bool:
        """Whether a test of words asks for punctuation, which is no token nor a part of one."""
        value, shown = test.value, f"[{path}{test}]"
        if not isinstance(value, str) or test.negated:
            return False
        if "|" in value and re.search(r"(?:^|\|)(?:[,;:!]|\\[.?])(?:\||$)", value):
            warn(f'{shown} cannot match its mark; write that in quotes, as in ("," | and)')
        elif re.fullmatch(r"(?:[A-Z][a-z]*\.)+", value) and not has_own_tokens(self.index):
            spelt = " ".join(f'[form="{part}"] "."' for part in value.split(".")[:-1])
            warn(f"in {shown}, a dot is any character; for full stops, write {quoted(spelt)}")
        else:
            return False
        return True

    def check_lemma(self, word: str, term: str) -> None:
        """One stray tag makes "taxes" a lemma of its own, and the word then stands for that."""
        lemmas, words = self.index, self.index.on_layer(WORD)
        number, own = (
            words.terms.find("".join(words.tokenizer.terms(word))),
            lemmas.terms.find(term),
        )
        if number is None or own is None or not len(uses := words.postings(number)):
            return
        counts = np.bincount(lemmas.tokens[uses], minlength=own + 1)
        if counts[own] < _STRAY * len(uses) and counts.argmax() != own:
            usual = lemmas.terms[int(counts.argmax())]
            warn(
                f"{word} is taken for the lemma {term}, but the word has the lemma {usual} in "
                f"{counts.max():,} of its {plural(len(uses), 'use')}; for that, ask for {usual}"
            )

    def check_contractions(self, is_phrase: bool) -> None:
        if is_phrase and self.contractions:
            word = self.contractions[0].lower()
            warn(
                f"{word} is several tokens in this index, and its form is that of the first alone; "
                f"to take them all, write the bare word {word}"
            )
        self.contractions = []

    def check_capitals(self, pattern: Pattern, typed: str) -> None:
        """A word in quotes of its own has most likely come from CQP, which minds its capitals."""
        if self.index.tokenizer.keep_case or self.index.layer not in (WORD, LEMMA):
            return
        for item in (item for sequence in sequences_in(pattern.items) for item in sequence):
            for word in item.text.split() if isinstance(item, Quotation) else ():
                if word.isalnum() and word != word.lower() and f'"{word}"' in typed:
                    self._capitalised[word] = Pattern((Bracket(((LayerTest("form", word),),)),))

    def give(self, count: Callable[[str | Pattern], int]) -> None:
        """Say what has been gathered. `count` gives the number of a pattern's hits."""
        missing, ignored = list(self._missing.items()), list(self._ignored.items())
        for text, (marks, pattern) in ignored[:_TOLD_IN_FULL]:
            hits, with_marks = count(text), count(pattern)
            if with_marks < hits or not hits:
                figures = f", and only {with_marks:,} of its {hits:,} hits are so written" * bool(
                    hits
                )
                warn(
                    f'the {marks} of "{text}" was ignored{figures}; '
                    f"to test for it, write {quoted(pattern)}{self._hint_for_tag(text)}"
                )
        if rest := [text for text, _ in ignored[_TOLD_IN_FULL:]]:
            warn(f"punctuation was also ignored in: {listing(rest)}")
        for word, form in list(self._capitalised.items())[: _TOLD_IN_FULL * notes_are_heard()]:
            if (written := count(form)) < (hits := count(word)):
                note(
                    f'"{word}" ignores capitals, unlike in CQP, and only {written:,} of its '
                    f"{plural(hits, 'use')} are so written; to mind them, write {form}"
                )
        for name, (layer, word) in missing[:_TOLD_IN_FULL]:
            warn(f"{name} is not in the {layer.scope}{_hint_for_missing(layer, word)}")
        if rest := [name for name, _ in missing[_TOLD_IN_FULL:]]:
            warn(f"also not in the {self.index.scope}: {listing(rest)}")

    def _hint_for_tag(self, text: str) -> str:
        """What else the marks may have meant. CQPweb writes can_MD, and many corpora can/MD."""
        if re.fullmatch(r"@\w+", text):
            return f", or to mark its slot {quoted(f'@({text[1:]})')}"
        if not (match := re.fullmatch(r"([^_/\s]+)[_/]([A-Z][A-Z\d$*]*)", text)):
            return ""
        layer = _layer_with(self.index, match[2]) or "pos"
        return f", or for a word with a tag {quoted(f'[word={match[1]} & {layer}={match[2]}]')}"


def note_readings(pattern: Pattern) -> None:
    """Say how a pattern is read, where its shape suggests that something else was meant."""
    for items in sequences_in(pattern.items):
        _note_choice(items)
    for item in pattern.items:
        words = item.text.split() if isinstance(item, Quotation) else getattr(item, "words", ())
        if "OR" in words and (len(words) > 2 or len(pattern.items) > 2):
            warn("OR is read as a word of the phrase; for either of two words, write a|b")


def _note_choice(items: tuple[Item, ...]) -> None:
    """`have to|must` is `have (to|must)`, which may not be what was meant."""
    for place, item in enumerate(items):
        if not isinstance(item, Choice) or len(item.words) < 2:
            continue
        before, after = items[:place], items[place + 1 :]
        if any(isinstance(n, Choice) and n.words != ("*",) for n in (*before[-1:], *after[:1])):
            sequences: list[tuple[Item, ...]] = [(Choice((word,)),) for word in item.words]
            sequences[0], sequences[-1] = before + sequences[0], sequences[-1] + after
            read = Pattern((*before, Sequences(((item,),)), *after))
            other = Sequences(tuple(sequences))
            note(f"{Pattern(items)} is read as {read}; for phrases, write {other}")
            return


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
    if (clitic := re.compile(_CLITIC).search(word, 1)) and layer.terms.find(clitic[0]) is not None:
        return f"; write it as {word[: clitic.start()]} {word[clitic.start() :]}"
    if has_own_tokens(layer):
        from termtool.patterns.written import SplitWords

        if split := SplitWords(layer).commonest(word):
            return f"; write it as {' '.join(split.terms)}"
    return suggestions(word, layer.terms, layer.term_counts)
