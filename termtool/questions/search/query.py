"""A query in the terms of one index."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.base.errors import DataError, listing
from termtool.base.messages import warn
from termtool.index.index import Index
from termtool.index.lookup import suggestions
from termtool.index.text.spellings import has_own_tokens
from termtool.linalg.sparse import Sparse
from termtool.stats.weights import bm25_idf

OTHER, ERASED = -1, -2  # the slots of a token that is no query term, and of an erased one


class QueryError(DataError):
    """A fault of one query, which need not stop a batch."""


@dataclass(frozen=True, eq=False, repr=False)
class Query:
    """The query's terms that occur in the selected documents. A term's slot is its index here."""

    index: Index
    terms: Array  # their numbers in the index, ascending
    counts: Array  # qtf: how often the query says each; feedback makes these fractions
    postings: list[Array]  # each one's positions in the selected documents
    words: list[str]  # the tokens that were typed, unstemmed
    slots: Array  # and the slot of each

    @classmethod
    def of(cls, index: Index, text: str) -> "Query":
        words = replace(index.tokenizer, stem=None).terms(text)
        if not words:
            raise QueryError("the query holds no word; punctuation is not a token")
        numbers = [index.terms.find(term) for term in index.tokenizer.terms(text)]
        if has_own_tokens(index):
            words, numbers = _cut_as_the_texts(index, text, words, numbers)
        query = cls.weighted(index, Counter(n for n in numbers if n is not None))
        slot_of = {number: slot for slot, number in enumerate(query.terms.tolist())}
        slots = np.array([slot_of.get(number, OTHER) for number in numbers])
        query = replace(query, words=words, slots=slots)
        if not slot_of:
            raise QueryError(_absence(index, query.unknown, "; `termtool terms` lists its words"))
        return query

    @classmethod
    def weighted(cls, index: Index, weights: Mapping[int, float]) -> "Query":
        """A query that has no text, from the weights of some terms by their numbers."""
        found = {n: positions for n in sorted(weights) if len(positions := index.postings(n))}
        terms, qtf = np.array(list(found)), np.array([weights[number] for number in found])
        return cls(index, terms, qtf, list(found.values()), [], np.zeros(0, np.int64))

    @cached_property
    def matches(self) -> Sparse:
        """Slots × documents: counts."""
        starts = starts_of(np.array(list(map(len, self.postings))))
        return self.index.document_of.counts(np.concatenate(self.postings), starts)

    @property
    def unknown(self) -> list[str]:
        """The typed words that the selected documents lack."""
        typed = zip(self.words, self.slots, strict=True)
        return list(dict.fromkeys(word for word, slot in typed if slot == OTHER))

    def warn_of_unknown_words(self) -> None:
        if self.unknown:
            warn(_absence(self.index, self.unknown))

    @property
    def bm25_idf(self) -> Array:
        return bm25_idf(self.matches.row_lengths, self.index.document_count)

    def slots_of(self, tokens: Array) -> Array:
        """The slot of each of these tokens of the index."""
        slots = np.where(tokens < 0, np.int32(ERASED), np.int32(OTHER))
        hits = np.flatnonzero(np.isin(tokens, self.terms))
        slots[hits] = np.searchsorted(self.terms, tokens[hits])
        return slots

    def sum_by_document(self, cells: Array) -> Array:
        """Add up a value for each cell of `matches`."""
        return np.bincount(self.matches.indices, cells, self.matches.width)


def _cut_as_the_texts(
    index: Index, text: str, words: list[str], numbers: list[int | None]
) -> tuple[list[str], list[int | None]]:
    """A word that files or a tagger have mostly cut, as in do n't, gives way to its pieces."""
    from termtool.index.layer_rule import LayerTokenizer
    from termtool.patterns.written import SplitWords

    rule, splits = index.tokenizer, SplitWords(index)
    assert isinstance(rule, LayerTokenizer)
    found: list[tuple[str, int | None]] = []
    for token, word, number in zip(rule.tokens(text), words, numbers, strict=True):
        if (split := splits.commonest(token)) and split.uses > split.whole:
            found += [(index.terms[n], n) for n in index.tokens[split.positions].tolist()]
        else:
            found.append((word, number))
    return [word for word, _ in found], [number for _, number in found]


def _absence(index: Index, words: list[str], remedy: str = "") -> str:
    hint = suggestions(index.tokenizer.terms_of(words[:1])[0], index.terms, index.term_counts)
    verb = "is" if len(words) == 1 else "are"
    return f"{listing(words)} {verb} not in the {index.scope}{hint or remedy}"
