"""A table of counted n-grams, and the rows of it that are listed. A lone term is a 1-gram."""

from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.units import opens_unit
from termtool.linalg.sparse import Sparse
from termtool.questions.evidence import Evidence
from termtool.stats.intervals import UnitSums, unit_variance
from termtool.store.labels import Labels
from termtool.vectors.screening import Screen

_PIECE = 1 << 18  # tokens


class Units:
    """The units of one part of a corpus, such as its documents, between which rates vary.

    For every document of the index, `units` has the number of its unit, and `sizes` has its tokens
    or n-grams, or 0 if it is outside the part.
    """

    def __init__(self, units: Array, sizes: Array) -> None:
        self._units, self._sizes = units, np.bincount(units, sizes)
        self.count = int(np.count_nonzero(self._sizes))
        self._are_documents = self.count == np.count_nonzero(sizes)

    def variances(self, by_document: Sparse) -> Array:
        """V for each row of a matrix of counts, whose columns are the part's documents."""
        counts, sizes = self._by_unit(by_document), self._sizes
        x = counts.data.astype(np.float64)
        hits, squares, products = (
            counts.with_data(cells).row_sums() for cells in (x, x * x, x * sizes[counts.indices])
        )
        sums = UnitSums(self.count, hits, sizes.sum(), squares, products, float(sizes @ sizes))
        return unit_variance(sums)

    def _by_unit(self, counts: Sparse) -> Sparse:
        units, width = self._units[counts.indices], len(self._sizes)
        if self._are_documents or not len(units):
            return Sparse(counts.indptr, units, counts.data, width)
        cells = counts.by_cell(np.arange(counts.height, dtype=np.int64) * width) + units
        order = np.argsort(cells, kind="stable")  # each row stays where it is
        firsts = np.flatnonzero(changes(cells[order]))
        sums = np.add.reduceat(counts.data[order], firsts)
        return Sparse(np.searchsorted(firsts, counts.indptr), units[order[firsts]], sums, width)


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
        by_place = (map(words.__getitem__, column) for column in columns)
        return list(map(" ".join, zip(*by_place, strict=True)))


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


def unbroken(index: Index, starts: Array, n: int, boundary: str | None) -> Array:
    """The starts from which n tokens do not cross the boundary, which by default is a sentence."""
    for offset in range(1, n):
        starts = starts[~opens_unit(index, boundary or "sentence", starts + offset)]
    return starts


def occurrences(index: Index, terms: Sequence[int], boundary: str | None) -> Array:
    """Where one n-gram starts in the selected documents."""
    rarest = int(np.argmin([index.term_starts[t + 1] - index.term_starts[t] for t in terms]))
    starts = index.postings(terms[rarest]).astype(np.int64) - rarest
    starts = starts[(starts >= 0) & (starts + len(terms) <= index.doc_starts[-1])]
    for offset, term in enumerate(terms):
        if offset != rarest:
            starts = starts[index.tokens[starts + offset] == term]
    return unbroken(index, starts, len(terms), boundary)


def ngram_evidence(
    index: Index, label: str, n: int = 1, boundary: str | None = None, within: Spans | None = None
) -> Evidence:
    """The occurrences of the n-gram that is listed so, in the selection or `within` some spans."""
    words, found = label.split(" "), [np.zeros(0, np.int64)]
    # A term may itself hold a space, as the lemma New York does, so each way to cut is tried.
    for cuts in combinations(range(1, len(words)), n - 1):
        parts = (" ".join(words[start:end]) for start, end in pairwise([0, *cuts, len(words)]))
        terms = [term for term in map(index.terms.find, parts) if term is not None]
        if len(terms) == n:
            found.append(occurrences(index, terms, boundary))
    starts = np.sort(np.concatenate(found))
    if within is not None:
        starts = starts[within.holds(starts, n)]
    return Evidence(index, starts, starts + n)
