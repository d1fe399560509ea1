"""A table of counted n-grams, and the rows of it that are listed. A lone term is a 1-gram."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.linalg.sparse import Sparse
from termtool.questions.counts.variances import Units
from termtool.store.labels import Labels
from termtool.vectors.screening import Screen

_PIECE = 1 << 18  # tokens


class NgramCounts(NamedTuple):
    """Distinct n-grams, with their counts and documents in each part of a corpus."""

    terms: Array  # n × n-grams
    counts: Array  # parts × n-grams
    docs: Array  # parts × n-grams
    variances: Array  # of the rate between units: parts × n-grams, or no rows if it is not wanted

    @staticmethod
    def of(terms: Array, counts: Array, docs: Array) -> "NgramCounts":
        return NgramCounts(terms, counts, docs, np.zeros((0, terms.shape[1])))

    @staticmethod
    def of_terms(counts: Array, docs: Array) -> "NgramCounts":
        """The terms that occur, from counts and documents of parts × the whole vocabulary."""
        terms = np.flatnonzero(counts.any(axis=0))
        return NgramCounts.of(terms[None], counts.take(terms, axis=1), docs.take(terms, axis=1))

    @staticmethod
    def summed(terms: Array, parts: Sequence[Sparse], units: Sequence[Units]) -> "NgramCounts":
        """From each part's matrix of n-grams × documents, with variances if `units` are given."""
        variances = [own.variances(part) for part, own in zip(parts, units, strict=False)]
        return NgramCounts(
            terms,
            np.stack([part.row_sums(np.int64) for part in parts]),
            np.stack([part.row_lengths for part in parts]),
            np.reshape(variances, (len(units), terms.shape[1])),
        )

    @staticmethod
    def joined(tables: Iterable["NgramCounts"]) -> "NgramCounts":
        return NgramCounts(*(np.concatenate(each, axis=1) for each in zip(*tables, strict=True)))

    def take(self, chosen: Array | slice) -> "NgramCounts":
        return NgramCounts(*(column[:, chosen] for column in self))

    def listed(self, screen: Screen, min_count: int, min_docs: int) -> "NgramCounts":
        """The rows of a table of one part that pass the screen, and reach these floors."""
        enough = (self.counts[0] >= min_count) & (self.docs[0] >= min_docs)
        passing = enough & screen.passes(self.terms)
        return self if passing.all() else self.take(passing)

    def labels(self, vocabulary: Labels) -> list[str]:
        """Each n-gram's terms, joined by spaces."""
        columns = self.terms.tolist()
        words = {term: vocabulary[term] for term in set().union(*columns)}
        spelt = (map(words.__getitem__, column) for column in columns)
        return list(map(" ".join, zip(*spelt, strict=True)))


def terms_within(index: Index, spans: Spans) -> NgramCounts:
    """The single terms at these positions. No other token is read."""
    counts, docs = np.zeros((2, len(index.terms)), np.int64)
    met_until = np.zeros(len(index.terms), np.int64)  # a term's documents so far lie before this
    for piece in spans.pieces(_PIECE) if spans.size else ():
        positions = piece.positions()
        tokens = index.tokens[positions].astype(np.int64)
        np.add.at(counts, tokens, 1)
        pairs = np.sort(tokens << 32 | index.document_of(positions))
        terms, documents = np.divmod(pairs[changes(pairs)], 1 << 32)
        np.add.at(docs, terms[documents >= met_until[terms]], 1)
        np.maximum.at(met_until, terms, documents + 1)
    return NgramCounts.of_terms(counts[None], docs[None])
