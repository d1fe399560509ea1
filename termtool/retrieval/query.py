"""A query in the terms of one index."""

from dataclasses import dataclass, replace

import numpy as np

from termtool.arrays import Array, starts_of
from termtool.errors import DataError, listing, warn
from termtool.index.index import Index
from termtool.index.lookup import suggestions
from termtool.linalg.sparse import Sparse
from termtool.weights import bm25_idf

OTHER, ERASED = -1, -2  # the slots of a token that is no query term, and of an erased one


class QueryError(DataError):
    """A fault of one query, which need not stop a batch."""


@dataclass(frozen=True, eq=False)
class Query:
    """The query's terms that occur in the selected documents. A term's slot is its place here."""

    index: Index
    terms: Array  # their numbers in the index, ascending
    matches: Sparse  # slots × documents: counts
    slots: Array  # of the query's own tokens
    unknown: list[str]  # the other words, unstemmed

    @classmethod
    def of(cls, index: Index, text: str) -> "Query":
        words = replace(index.tokenizer, stem=None).terms(text)
        if not words:
            raise QueryError("the query holds no word; punctuation is not a token")
        numbers = [index.terms.find(term) for term in index.tokenizer.terms(text)]
        rows = {n: index.term_documents(n, n + 1) for n in set(numbers) if n is not None}
        terms = sorted(number for number, row in rows.items() if len(row.data))
        slot_of: dict[int | None, int] = {number: slot for slot, number in enumerate(terms)}
        slots = [slot_of.get(number, OTHER) for number in numbers]
        unknown = list(dict.fromkeys(w for w, s in zip(words, slots, strict=True) if s == OTHER))
        if not terms:
            raise QueryError(_absence(index, unknown, remedy="; `termtool terms` lists its words"))
        matches = Sparse(
            starts_of(np.array([len(rows[number].data) for number in terms])),
            np.concatenate([rows[number].indices for number in terms]),
            np.concatenate([rows[number].data for number in terms]),
            len(index.selected),
        )
        return cls(index, np.array(terms), matches, np.array(slots), unknown)

    def warn_of_unknown_words(self) -> None:
        if self.unknown:
            warn(_absence(self.index, self.unknown))

    @property
    def counts(self) -> Array:
        """How often the query says each term."""
        return np.bincount(self.slots[self.slots >= 0])

    @property
    def bm25_idf(self) -> Array:
        return bm25_idf(self.matches.row_lengths, int(self.index.selected.sum()))

    def slots_in(self, document: int) -> Array:
        """The slot of each token of a document."""
        tokens = self.index.tokens[slice(*self.index.doc_starts[document : document + 2])]
        slots = np.where(tokens < 0, np.int32(ERASED), np.int32(OTHER))
        hits = np.flatnonzero(np.isin(tokens, self.terms))
        slots[hits] = np.searchsorted(self.terms, tokens[hits])
        return slots

    def sum_by_document(self, cells: Array) -> Array:
        """Add up a value for each cell of `matches`."""
        return np.bincount(self.matches.indices, cells, self.matches.width)


def _absence(index: Index, words: list[str], remedy: str = "") -> str:
    hint = suggestions(index.tokenizer.terms_of(words[:1])[0], index.terms, index.term_counts)
    verb = "is" if len(words) == 1 else "are"
    return f"{listing(words)} {verb} not in the {index.scope}{hint or remedy}"
