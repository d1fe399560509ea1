"""A query in the terms of one index."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, listing
from termtool.base.limits import MAX_QUERY_WORDS
from termtool.index.index import Index
from termtool.index.lookup import suggestions
from termtool.index.text.spellings import has_own_tokens
from termtool.patterns.syntax import is_symbol
from termtool.questions.search.families import Families, is_unspaced
from termtool.questions.search.units import Unit

# a(u), the weight of each kind of unit.
ITSELF, FAMILY, PAIR = 0.3, 0.7, 0.3
UNKNOWN = -1  # the slot of a typed word that matches nothing


class QueryError(DataError):
    """A fault of one query, which need not stop a batch."""


class Word(NamedTuple):
    """A word of a query. If it has no relatives, its two units are one object."""

    term: str
    itself: Unit  # it may have no hits
    family: Unit

    @classmethod
    def of(cls, index: Index, typed: str, term: str, families: Families | None) -> "Word":
        number = index.terms.find(term)
        hits = np.zeros(0, np.int64) if number is None else index.postings(number)
        if number is None and (is_symbol(term[0]) or is_symbol(term[-1])):
            from termtool.patterns.query import Binder  # few queries need the matcher

            hits, families = Binder(index).bind(typed).matches().starts, None
        itself = Unit(index, ((typed,),), hits)
        relatives = [n for n in families.of(term) if n != number] if families else []
        if not relatives:
            return cls(term, itself, itself)
        forms = [index.terms[n] for n in relatives]
        pooled = list(map(index.postings, relatives))
        if len(hits):
            forms, pooled = [typed, *forms], [hits, *pooled]
        # A stable sort merges the sorted runs.
        family = Unit(index, (tuple(forms),), np.sort(np.concatenate(pooled), kind="stable"))
        return cls(term, itself, family)

    @property
    def units(self) -> list[tuple[Unit, float]]:
        """Those that have hits, each with its a(u)."""
        if self.itself is self.family:
            return [(self.itself, 1.0)]
        both = (self.itself, ITSELF), (self.family, FAMILY)
        return [(unit, weight) for unit, weight in both if len(unit.hits)]


@dataclass(frozen=True, eq=False, repr=False)
class Query:
    """The distinct words that match in the selected documents. A word's slot is its place here."""

    index: Index
    words: list[Word]
    counts: Array  # qtf: how often the query says each; feedback makes these fractions
    slots: list[int] = field(default_factory=list)  # of the tokens as they were typed
    unknown: list[str] = field(default_factory=list)  # the typed words that match nothing

    @classmethod
    def of(cls, index: Index, text: str, families: Families | None = None) -> "Query":
        tokens = _tokens(index, text)
        if families and has_own_tokens(index):
            # However a tagger has cut Chinese, its characters find what they do in plain text.
            joined = "".join(typed for typed, _ in tokens if len(typed) > 1)
            tokens += [(letter, letter) for letter in joined if is_unspaced(letter)]
        words: dict[str, Word] = {}
        for typed, term in tokens:
            if term not in words:
                words[term] = Word.of(index, typed, term, families)
        known = [word for word in words.values() if len(word.family.hits)]
        slot_of = {word.term: slot for slot, word in enumerate(known)}
        said = Counter(term for _, term in tokens)
        return cls(
            index,
            known,
            np.array([said[word.term] for word in known]),
            [slot_of.get(term, UNKNOWN) for _, term in tokens],
            list(dict.fromkeys(typed for typed, term in tokens if term not in slot_of)),
        )

    @property
    def idf(self) -> Array:
        """BM25's idf of each word's family."""
        return np.array([word.family.idf for word in self.words])

    def pairs(self) -> list[Unit]:
        """The distinct pairs of adjacent families that the selected documents have."""
        adjacent = dict.fromkeys(pair for pair in pairwise(self.slots) if UNKNOWN not in pair)
        pairs = (self.words[a].family.followed_by(self.words[b].family) for a, b in adjacent)
        return [pair for pair in pairs if len(pair.hits)]

    def absence(self) -> str:
        """What to tell the user about the unknown words."""
        index = self.index
        term = index.tokenizer.terms_of(self.unknown[:1])[0]
        verb = "is" if len(self.unknown) == 1 else "are"
        hint = suggestions(term, index.terms, index.term_counts)
        return f"{listing(self.unknown)} {verb} not in the {index.scope}{hint}"


def _tokens(index: Index, text: str) -> list[tuple[str, str]]:
    """Each token of a query as it was typed, which is unstemmed, and as a term of the index."""
    typed = replace(index.tokenizer, stem=None).terms(text)
    if not typed:
        raise QueryError("the query holds no word; punctuation is not a token")
    if len(typed) > MAX_QUERY_WORDS:
        raise QueryError(
            f"the query has {len(typed):,} words, over the limit of {MAX_QUERY_WORDS:,}; shorten "
            "it or, to find texts like a whole text, use `termtool similar`"
        )
    tokens = list(zip(typed, index.tokenizer.terms(text), strict=True))
    for number, written in _with_symbols(index, text, typed).items():
        tokens[number] = written, written
    return _cut_as_the_texts(index, text, tokens) if has_own_tokens(index) else tokens


def _with_symbols(index: Index, text: str, typed: list[str]) -> dict[int, str]:
    """By their numbers, the tokens that have symbols at an edge: "Why (C++)?" gives {1: "c++"}."""
    shape = "".join("+" if is_symbol(c) else "w" if c.isalnum() else " " for c in text)
    terms, found = index.tokenizer.terms, dict[int, str]()
    for run in re.finditer(r"(?<![w+])(\++)(?=w)|(?<=w)\++(?![w+])", shape):
        symbols, leads = text[run.start() : run.end()], bool(run[1])
        number = len(terms(text[: run.start()])) - (0 if leads else 1)
        # An emoji is a token itself, and some indexes have C++ as one.
        if 0 <= number < len(typed) and not terms(symbols) and symbols not in typed[number]:
            word = found.get(number, typed[number])
            found[number] = symbols + word if leads else word + symbols
    return found


def _cut_as_the_texts(
    index: Index, text: str, tokens: list[tuple[str, str]]
) -> list[tuple[str, str]]:
    """A word that files or a tagger have mostly cut, as in do n't, gives way to its pieces."""
    from termtool.index.layer_rule import LayerTokenizer
    from termtool.patterns.written import SplitWords

    rule, splits = index.tokenizer, SplitWords(index)
    assert isinstance(rule, LayerTokenizer)
    found: list[tuple[str, str]] = []
    for written, token in zip(rule.tokens(text), tokens, strict=True):
        split = None if any(map(is_unspaced, written)) else splits.commonest(written)
        if split and split.uses > split.whole:
            pieces = [index.terms[n] for n in index.tokens[split.positions].tolist()]
            found += zip(pieces, pieces, strict=True)
        else:
            found.append(token)
    return found
