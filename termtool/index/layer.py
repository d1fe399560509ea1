"""One labelling of a corpus's positions: its terms, its tokens and their postings."""

from functools import cached_property

import numpy as np

from termtool.base.arrays import Array, blocks, ranges
from termtool.base.errors import DataError
from termtool.index import schema
from termtool.index.locator import DocumentLocator
from termtool.index.lookup import one_term, suggestions
from termtool.linalg.sparse import Sparse
from termtool.stats.weights import tfidf
from termtool.store.archive import Archive
from termtool.store.closing import Closable
from termtool.store.labels import Labels
from termtool.tokens.rule import Tokenizer

_NAME_SHARE = np.float32(0.9)  # of a name's tokens start with a capital
_BLOCK_POSTINGS = 1 << 18


class Layer(Closable):
    """A layer as the `selected` documents have it.

    A position counts tokens from the start of the corpus. Terms and documents go by their
    numbers, which a selection does not change.
    """

    def __init__(self, archive: Archive, tokenizer: Tokenizer, number: int = 0) -> None:
        self.archive = archive
        self.doc_starts = np.asarray(archive[schema.DOC_STARTS])  # positions: documents + 1
        self.document_of = DocumentLocator(self.doc_starts)
        self._select(np.ones(len(self.doc_starts) - 1, bool), ())
        self._switch(number, tokenizer)

    def _switch(self, number: int, tokenizer: Tokenizer) -> None:
        """Become the layer with this number, whose terms the tokenizer gives."""
        self._number, self.tokenizer = number, tokenizer
        self.terms = Labels(self._own(schema.TERM_LABELS), ordered=True)
        self._select(self.selected, self.filters)

    def _select(self, selected: Array, filters: tuple[str, ...]) -> None:
        self.selected, self.filters = selected, filters
        for cached in "_frequencies", "doc_norms":
            self.__dict__.pop(cached, None)

    def _own(self, member: str) -> Array:
        return self.archive[schema.of_layer(member, self._number)]

    @property
    def scope(self) -> str:
        """What a message calls the selection: "corpus", or "documents with folder=war"."""
        return f"documents with {' and '.join(self.filters)}" if self.filters else "corpus"

    @property
    def document_count(self) -> int:
        """How many documents are selected."""
        return int(self.selected.sum())

    @property
    def tokens(self) -> Array:
        """The term at each position; GAP where an eraser has left one."""
        return self._own(schema.TOKENS)

    @property
    def term_starts(self) -> Array:
        """Where each term's postings start, whatever the selection: terms + 1."""
        return self._own(schema.TERM_STARTS)

    def postings(self, first: int, end: int | None = None) -> Array:
        """A term's positions in order, or those of terms `first` up to `end`, term by term."""
        start, stop = self.term_starts[[first, first + 1 if end is None else end]]
        positions = self._own(schema.POSTINGS)[start:stop]
        return positions[self.selected[self.document_of(positions)]] if self.filters else positions

    def postings_of(self, terms: Array) -> Array:
        """The positions of these terms, term by term, whatever the selection."""
        starts = self.term_starts[terms]
        return self._own(schema.POSTINGS)[ranges(starts, self.term_starts[terms + 1] - starts)]

    def term_documents(self, first: int, end: int) -> Sparse:
        """Rows `first` up to `end` of the term-document matrix of counts."""
        starts = self.term_starts[first : end + 1]
        positions = self._own(schema.POSTINGS)[starts[0] : starts[-1]]
        counts = self.document_of.counts(positions, starts - starts[0])
        return counts.keeping(self.selected[counts.indices]) if self.filters else counts

    def term_blocks(self) -> list[tuple[int, int]]:
        """Every term, in (first, end) spans that are small enough for `term_documents`."""
        return blocks(self.term_starts, _BLOCK_POSTINGS)

    @property
    def term_counts(self) -> Array:
        return self._frequencies[0]

    @property
    def term_docs(self) -> Array:
        """Each term's document frequency."""
        return self._frequencies[1]

    @cached_property
    def _frequencies(self) -> tuple[Array, Array]:
        if not self.filters:
            return np.diff(self.term_starts), self._own(schema.TERM_DOCS)
        parts = (self.term_documents(*span) for span in self.term_blocks())
        counts, docs = zip(*((p.row_sums(np.int64), p.row_lengths) for p in parts), strict=True)
        return np.concatenate(counts), np.concatenate(docs)

    @cached_property
    def doc_norms(self) -> Array:
        """The length of each document's tf-idf vector."""
        if self.selected.all():
            return self._own(schema.DOC_NORMS)
        squares, documents = np.zeros(len(self.selected)), self.document_count
        for span in self.term_blocks():
            counts = self.term_documents(*span)
            weights = tfidf(counts.data, counts.row_lengths, documents)
            np.add.at(squares, counts.indices, weights**2)
        return np.sqrt(squares)

    def is_name(self, terms: Array | slice = slice(None)) -> Array:
        """Which of these terms, or of all, almost always start with a capital."""
        return np.asarray(self._own(schema.TERM_CAPITALS)[terms] >= _NAME_SHARE)

    def find_term(self, word: str) -> int:
        """The number of the one term that a word stands for; it must occur in the selection."""
        term = one_term(self.tokenizer, word)
        number = self.terms.find(term)
        if number is None or not len(self.postings(number)):
            hint = suggestions(term, self.terms, self.term_counts)
            raise DataError(f"{word} is not in the {self.scope}{hint}")
        return number
