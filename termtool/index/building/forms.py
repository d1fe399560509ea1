"""The forms of one shard, and the term that each has in every layer.

A form is a token as it is spelt, with the labels that its file gives it: in a treebank, `saw` the
noun and `saw` the verb are two forms. A shard stores only the form of each token, and a layer is
a table from forms to terms.
"""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array
from termtool.index.building.vocabulary import sorted_unique
from termtool.index.schema import LEMMA, NO_TAG, WORD
from termtool.sources.readers.document import Document
from termtool.store.labels import stored
from termtool.store.spool import Spool
from termtool.tokens.lemmas import lemmas_of
from termtool.tokens.rule import Tokenizer, normalize
from termtool.tokens.scanner import Tokens


class FormTable(NamedTuple):
    """One layer of one shard."""

    terms: Spool  # sorted, each ending in a newline
    form_terms: Spool  # by form: its term's number in that list
    capitals: Spool  # by term: how many of its tokens start with a capital

    @classmethod
    def of(cls, terms: list[str], capitals: Array, scratch: Path) -> "FormTable":
        """From each form's term, and its count of tokens that start with a capital."""
        lines, numbers = sorted_unique(stored("\0".join([*terms, ""])).replace(b"\0", b"\n"))
        table = cls(Spool(scratch, "u1"), Spool(scratch, "<i4"), Spool(scratch, "<i8"))
        for spool, values in zip(
            table, (lines, numbers, np.bincount(numbers, capitals)), strict=True
        ):
            spool.append(values)
        return table

    def untagged(self) -> "FormTable":
        """The same forms, in a layer of tags that only other shards' files have."""
        capitals = np.zeros(self.form_terms.length)
        capitals[:1] = self.capitals.read().sum()
        return FormTable.of([NO_TAG] * len(capitals), capitals, self.terms.path.parent)


class AnnotatedForms:
    """Numbers the forms that annotated files mark, in the same list as the scanner's own."""

    def __init__(self, spellings: list[str]) -> None:
        self._spellings = spellings
        self._numbers: dict[tuple[tuple[str, ...], ...], int] = {}
        self.labels: dict[str, dict[int, str]] = {}  # by layer, and then by form

    def tokens(self, document: Document, masked: bytes) -> tuple[Tokens, Array]:
        """The marked tokens that have a letter or digit and are not `masked` out, and the
        number of each in the annotation."""
        assert document.annotation
        spans, layers = document.annotation.spans, document.annotation.layers
        words = layers.get(WORD) or [document.text[start:end] for start, end in spans]
        names = tuple(name for name in layers if name != WORD)
        labels = [self.labels.setdefault(name, {}) for name in names]
        offsets = byte_offsets(document.text, np.array(spans, np.int64).reshape(-1, 2))
        found = []
        for own, (start, end), *form in zip(
            range(len(words)), offsets.tolist(), words, *map(layers.get, names), strict=True
        ):
            if masked[start:end].strip() and any(map(str.isalnum, form[0])):
                number = self._numbers.setdefault((names, tuple(form)), len(self._spellings))
                if number == len(self._spellings):
                    self._spellings.append(form[0])
                    for by_form, label in zip(labels, form[1:], strict=True):
                        by_form[number] = label
                found.append((number, start, end - start, own))
        *columns, kept = np.array(found, np.int32).reshape(-1, 4).T
        return Tokens(*columns), kept


def byte_offsets(text: str, characters: Array) -> Array:
    """Where these characters start in the text's UTF-8."""
    data = np.frombuffer(f"{text}\n".encode(errors="replace"), np.uint8)
    return np.asarray(np.flatnonzero(data & 0xC0 != 0x80)[characters])


def terms_by_layer(
    spellings: list[str], labels: dict[str, dict[int, str]], tokenizer: Tokenizer, lemma: str | None
) -> dict[str, list[str]]:
    """Each form's term in each layer. `lemma` is the language of --lemma."""
    layers = {WORD: tokenizer.terms_of(spellings)}
    for name, by_form in labels.items():
        layers[name] = [by_form.get(form) or NO_TAG for form in range(len(spellings))]
    if lemma or LEMMA in labels:
        # A lemma comes from the file, or else from --lemma, or else it is the word's own term.
        given, words = labels.get(LEMMA, {}), [normalize(word, True) or word for word in spellings]
        rule = replace(tokenizer, stem=None)
        layers[LEMMA] = rule.terms_of(lemmas_of(words, lemma)) if lemma else [*layers[WORD]]
        for form, label in given.items():
            if label:
                (layers[LEMMA][form],) = rule.terms_of([label])
    return layers
