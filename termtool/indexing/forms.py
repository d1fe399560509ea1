"""The forms of one shard, and the term that each has in every layer.

A form is a token as it is spelt. A shard stores the form of each token, and a layer is a table
from forms to terms. Where a file gives a token a label, as a treebank does, then in that layer
the label stands in the place of the form.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array
from termtool.index.schema import LEMMA, NO_TAG, WORD
from termtool.indexing.vocabulary import sorted_unique
from termtool.sources.readers.document import LabelColumn
from termtool.store.labels import stored
from termtool.store.spool import Spool
from termtool.tokens.cleaning import without_padding
from termtool.tokens.lemmas import lemmas_of
from termtool.tokens.rule import Tokenizer, normalize

_LABEL_BYTES = 250  # a label in a dict, and later as a term that is being sorted


class FormTable(NamedTuple):
    """One layer of one shard."""

    forms: Spool  # by token
    terms: Spool  # sorted, each ending in a newline
    form_terms: Spool  # by form: its term's number in that list
    capitals: Spool  # by term: how many of its tokens start with a capital

    @classmethod
    def of(cls, forms: Spool, terms: list[str], capitals: Array) -> "FormTable":
        """From each form's term, and its count of tokens that start with a capital."""
        lines, numbers = sorted_unique(stored("\0".join([*terms, ""])).replace(b"\0", b"\n"))
        table = cls(forms, *(Spool(forms.path.parent, dtype) for dtype in ("u1", "<i4", "<i8")))
        for spool, values in zip(
            table[1:], (lines, numbers, np.bincount(numbers, capitals)), strict=True
        ):
            spool.append(values)
        return table

    def untagged(self) -> "FormTable":
        """The same forms, in a layer of tags that only other shards' files have."""
        capitals = np.zeros(self.form_terms.length)
        capitals[:1] = self.capitals.read().sum()
        return FormTable.of(self.forms, [NO_TAG] * len(capitals), capitals)


def fill(spool: Spool, length: int) -> Spool:
    """Bring a spool that only some tokens add to up to this length, with zeros."""
    while spool.length < length:
        spool.append(np.zeros(min(length - spool.length, 1 << 20), spool.dtype))
    return spool


class ShardLayers:
    """Numbers the spellings and labels that files give, and at last makes every layer's table.

    `spellings` is the scanner's list of forms, and `forms` the shard's spool of each token's.
    """

    def __init__(self, spellings: list[str], forms: Spool) -> None:
        self._spellings, self._forms = spellings, forms
        self._marked: dict[str, int] = {}  # the forms of the spellings that files have marked
        # By layer: the number of each label, and each token's. 0 is no label.
        self._labels: dict[str, tuple[dict[str, int], Spool]] = {}

    @property
    def footprint(self) -> int:
        labels = sum(len(numbers) for numbers, _ in self._labels.values())
        return _LABEL_BYTES * (labels + len(self._marked) // 2)

    def forms_of(self, words: LabelColumn) -> Array:
        forms, new = _numbered(words, self._marked, len(self._spellings))
        self._spellings += new
        return forms

    def add_labels(self, layer: str, labels: LabelColumn, places: Array, tokens: int) -> None:
        """The labels of some of the shard's next `tokens`, at these places among them."""
        if layer not in self._labels:
            self._labels[layer] = {"": 0}, Spool(self._forms.path.parent, "<i4")
        numbers, spool = self._labels[layer]
        by_token = np.zeros(tokens, np.int32)
        by_token[places] = _numbered(labels, numbers, len(numbers))[0]
        fill(spool, self._forms.length).append(by_token)

    def tables(self, tokenizer: Tokenizer, lemma: str | None) -> Iterator[tuple[str, FormTable]]:
        """`lemma` is the language of --lemma."""
        spellings, rule = self._spellings, replace(tokenizer, stem=None)
        is_capital = np.frombuffer(bytes(map(str.istitle, map(itemgetter(0), spellings))), bool)
        capitals = _counts(self._forms, len(spellings)) * is_capital
        if lemma:
            spellings = [without_padding(form) or form for form in spellings]
        # A lemma comes from the file, or else from --lemma, or else it is the word's own term.
        lemmas = words = tokenizer.terms_of(spellings)
        yield WORD, FormTable.of(self._forms, words, capitals)
        if lemma:
            lemmas = rule.terms_of(lemmas_of([normalize(w, True) or w for w in spellings], lemma))
            if LEMMA not in self._labels:
                yield LEMMA, FormTable.of(self._forms, lemmas, capitals)
        for layer, (numbers, spool) in self._labels.items():
            labels = list(numbers)[1:]
            if layer == LEMMA:
                yield layer, self._labelled(spool, lemmas + rule.terms_of(labels), is_capital)
            else:
                yield layer, self._labelled(spool, [NO_TAG] * len(words) + labels, is_capital)

    def _labelled(self, labels: Spool, terms: list[str], is_capital: Array) -> FormTable:
        """`terms` has the term of each form, and then that of each label."""
        size = _piece_size(len(terms))
        fill(labels, self._forms.length)

        def pieces() -> Iterator[tuple[Array, Array]]:
            for forms, own in zip(self._forms.pieces(size), labels.pieces(size), strict=True):
                yield np.where(own, own + (len(is_capital) - 1), forms), is_capital[forms]

        is_used, capitals = np.zeros(len(terms), bool), np.zeros(len(terms), np.int64)
        for numbers, capital in pieces():
            is_used[numbers] = True
            capitals += np.bincount(numbers[capital], minlength=len(terms))
        used, among_used = np.flatnonzero(is_used), np.cumsum(is_used) - 1
        forms = Spool(labels.path.parent, "<i4")
        for numbers, _ in pieces():
            forms.append(among_used[numbers])
        labels.discard()
        return FormTable.of(forms, [terms[n] for n in used.tolist()], capitals[used])


def _numbered(column: LabelColumn, numbers: dict[str, int], first: int) -> tuple[Array, list[str]]:
    """Each token's number for its label, and the new labels, which are numbered from `first`."""
    used = np.flatnonzero(np.bincount(column.codes))
    labels = [column.labels[code] for code in used.tolist()]
    new = [label for label in dict.fromkeys(labels) if label not in numbers]
    numbers.update(zip(new, count(first)))
    by_code = np.zeros(len(column.labels), np.int32)
    by_code[used] = list(map(numbers.__getitem__, labels))
    return by_code[column.codes], new


def _piece_size(distinct: int) -> int:
    return max(1 << 19, distinct)


def _counts(forms: Spool, distinct: int) -> Array:
    counts = np.zeros(distinct, np.int64)
    for piece in forms.pieces(_piece_size(distinct)):
        counts += np.bincount(piece, minlength=distinct)
    return counts
