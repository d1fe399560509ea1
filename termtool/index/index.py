"""The index, as look-ups and later stages see it."""

import copy
from dataclasses import fields
from functools import cached_property
from pathlib import Path

import numpy as np

from termtool.arrays import Array, blocks
from termtool.errors import DataError, UsageError, did_you_mean, listing, warn
from termtool.index.locator import DocumentLocator
from termtool.index.lookup import one_term, suggestions
from termtool.linalg.sparse import Sparse
from termtool.store.archive import Archive
from termtool.store.labels import Labels
from termtool.tokens.rule import Tokenizer, stemmer_version


class Index:
    """An open index.npz, or the part of it that `where` has selected.

    A position counts tokens from the start of the corpus. Terms and documents go by their
    numbers in `terms` and `documents`, which a selection does not change.
    """

    def __init__(self, path: str | Path | Archive) -> None:
        self.archive = path if isinstance(path, Archive) else Archive(path, "index")
        self.filters: tuple[str, ...] = ()
        self.terms = Labels(self.archive["term_labels"], ordered=True)
        self.documents = Labels(self.archive["doc_labels"])
        self.doc_starts = self.archive["doc_starts"]  # positions: documents + 1
        self.selected = np.ones(len(self.doc_starts) - 1, bool)  # by document
        self.document_of = DocumentLocator(self.doc_starts)
        options = self.archive.meta["options"]
        self.tokenizer = Tokenizer(**{f.name: options[f.name] for f in fields(Tokenizer)})
        if (version := options.get("stemmer_version")) and version != stemmer_version():
            warn(
                f"{self.archive.path} was stemmed by PyStemmer {version}, and {stemmer_version()} "
                "may stem your words differently; index again"
            )

    def where(self, *filters: str) -> "Index":
        """The documents that pass every filter: index.where("folder=comedies", "year<1600")."""
        if not filters:
            return self
        from termtool.index.filters import Filter

        part = copy.copy(self)
        part.__dict__.pop("_frequencies", None)
        for condition in map(Filter.parse, filters):
            codes, values = self.field(condition.field)
            passing = condition.test(values)[codes]
            part.selected = part.selected & passing
            part.filters += (str(condition),)
            if not passing.any():
                raise DataError(
                    f"no document has {condition}; the values of {condition.field} are "
                    f"{listing(sorted(values)) or 'all empty'}"
                )
        if not part.selected.any():
            raise DataError(f"no document has {' and '.join(part.filters)}; drop a filter")
        return part

    @property
    def scope(self) -> str:
        """What a message calls the selection: "corpus", or "documents with folder=war"."""
        return f"documents with {' and '.join(self.filters)}" if self.filters else "corpus"

    @property
    def fields(self) -> list[str]:
        """The names of the metadata fields."""
        return list(Labels(self.archive["field_labels"]))

    def field(self, name: str) -> tuple[Array, list[str]]:
        """Each document's place among a field's values (-1 if it has none), and those values."""
        name, names = " ".join(name.split()).lower(), self.fields
        if name in names:
            member = f"field_{names.index(name)}"
            return self.archive[f"{member}_codes"], list(Labels(self.archive[f"{member}_labels"]))
        if name in ("doc", "id"):
            return np.arange(len(self.documents)), list(self.documents)
        hint = did_you_mean(name, names) or "; `termtool index --metadata TABLE` adds more"
        raise UsageError(
            f"there is no field {name}; the fields are {listing(['doc', *names], 30)}{hint}"
        )

    @property
    def tokens(self) -> Array:
        """The term at each position; -1 where an eraser has left a gap."""
        return self.archive["tokens"]

    def postings(self, first: int, end: int | None = None) -> Array:
        """A term's positions in order, or those of terms `first` up to `end`, term by term."""
        starts = self.archive["term_starts"]
        positions = self.archive["postings"][
            starts[first] : starts[first + 1 if end is None else end]
        ]
        return positions[self.selected[self.document_of(positions)]] if self.filters else positions

    def term_documents(self, first: int, end: int) -> Sparse:
        """Rows `first` up to `end` of the term-document matrix of counts."""
        starts = self.archive["term_starts"][first : end + 1]
        positions = self.archive["postings"][starts[0] : starts[-1]]
        counts = self.document_of.counts(positions, starts - starts[0])
        return counts.keeping(self.selected[counts.indices]) if self.filters else counts

    @property
    def term_counts(self) -> Array:
        return self._frequencies[0]

    @property
    def term_docs(self) -> Array:
        """Each term's document frequency."""
        return self._frequencies[1]

    @cached_property
    def _frequencies(self) -> tuple[Array, Array]:
        starts = self.archive["term_starts"]
        if not self.filters:
            return np.diff(starts), self.archive["term_docs"]
        parts = (self.term_documents(*span) for span in blocks(starts, 1 << 18))
        counts, docs = zip(*((p.row_sums(np.int64), p.row_lengths) for p in parts), strict=True)
        return np.concatenate(counts), np.concatenate(docs)

    @property
    def doc_lengths(self) -> Array:
        """How many tokens each document has, not counting gaps."""
        return self.archive["doc_kept"] if "doc_kept" in self.archive else np.diff(self.doc_starts)

    def find_term(self, word: str) -> int:
        """The number of the one term that a word stands for; it must occur in the selection."""
        term = one_term(self.tokenizer, word)
        number = self.terms.find(term)
        if number is None or not len(self.postings(number)):
            hint = suggestions(term, self.terms, self.term_counts)
            raise DataError(f"{word} is not in the {self.scope}{hint}")
        return number
