"""How often our terms or n-grams occur on two sides. The second may have another vocabulary.

Terms go by their numbers on our side, since what we lack is no keyword of ours.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.base.errors import DataError
from termtool.index.index import Index
from termtool.linalg.sparse import Sparse
from termtool.parallel.runtime import Runtime
from termtool.questions.compare.keywords import KeywordOptions
from termtool.questions.counts.ngram_counts import NgramCounts, Units
from termtool.questions.counts.ngrams import Ngrams

Table = Counter[tuple[str, ...]]  # a reference's count of each n-gram

_PIECE = 1 << 20  # tokens


class SideCounts:
    """For each side that is an index, `unit_numbers` has the unit of each document."""

    def __init__(
        self,
        ours: Index,
        theirs: Index | Table,
        options: KeywordOptions,
        unit_numbers: Sequence[Array],
    ) -> None:
        self.ours, self._theirs = ours, theirs
        parts = [ours, theirs] if isinstance(theirs, Index) else [ours]
        self._is_one_index = isinstance(theirs, Index) and theirs.archive is ours.archive
        if options.ngram == 1:
            sizes = [part.doc_lengths * part.selected for part in parts]
        else:
            spans = [(part, part.survivors()) for part in parts]
            numbers = [self._our_numbers(part) for part in parts]
            self._ngrams = Ngrams(spans, options.ngram, options.boundary, numbers)
            sizes = [self._ngrams.sizes(side) for side in range(len(parts))]
        self.units = list(map(Units, unit_numbers, sizes))
        size_b = sizes[1].sum() if isinstance(theirs, Index) else theirs.total()
        self.sizes = np.array([sizes[0].sum(), size_b], np.float64)  # tokens, or n-grams
        if not self.sizes.all():
            raise DataError(f"one side has no run of {options.ngram} tokens; lower --ngram")

    def ngrams(self, least: int, runtime: Runtime) -> Iterator[NgramCounts]:
        """Batches of the n-grams that our side has `least` times or more."""
        self._ngrams.least, self._ngrams.units = least, self.units
        for batch in self._ngrams.counted(runtime):
            yield self._with_table(batch.take(batch.counts[0] >= least))

    def totals(self, least: int) -> NgramCounts:
        """The terms that our side has `least` times or more, with no documents or variances.

        No postings are read, and of two sides that make up one index, only the smaller's tokens.
        """
        ours, theirs = self.ours, self._theirs
        if not isinstance(theirs, Index):
            counts = _term_counts(ours)[None]
        elif self._is_one_index and (ours.selected ^ theirs.selected).all():
            smaller = min(ours, theirs, key=lambda part: part.token_count)
            few = _term_counts(smaller)
            many = np.diff(ours.term_starts) - few
            counts = np.stack([few, many] if smaller is ours else [many, few])
        else:
            in_theirs = np.append(_term_counts(theirs), 0)[self._their_numbers]
            counts = np.stack([_term_counts(ours), in_theirs])
        terms = np.flatnonzero(counts[0] >= least)
        unknown = np.zeros((len(counts), len(terms)), np.int64)
        return self._with_table(NgramCounts(terms[None], counts[:, terms], unknown, unknown))

    def spread(self, terms: Array) -> NgramCounts:
        """The counts, documents and variances of these terms, from their postings."""
        ours, theirs = self.ours, self._theirs
        counts = _by_document(ours, terms)
        selected = [counts.keeping(ours.selected[counts.indices])]
        if isinstance(theirs, Index):
            if not self._is_one_index:
                counts = _by_document(theirs, self._their_numbers[terms])
            selected.append(counts.keeping(theirs.selected[counts.indices]))
        return self._with_table(NgramCounts.summed(terms[None], selected, self.units))

    def _with_table(self, own: NgramCounts) -> NgramCounts:
        """If the second side is a table, its counts are looked up. It has no documents."""
        if isinstance(self._theirs, Index):
            return own
        words = (map(self._words.__getitem__, row) for row in own.terms.tolist())
        listed = np.array([self._theirs[ngram] for ngram in zip(*words, strict=True)], np.float64)
        return own._replace(counts=np.stack([own.counts[0], listed]))

    @cached_property
    def _words(self) -> list[str]:
        return list(self.ours.terms)

    def _our_numbers(self, part: Index) -> Array:
        """Our number for each term of a side. All that we lack share the one after our last."""
        count = len(self.ours.terms)
        if part.archive is self.ours.archive:
            return np.arange(count, dtype=np.int32)
        number_of = {word: number for number, word in enumerate(self._words)}
        return np.array([*(number_of.get(word, count) for word in part.terms), count], np.int32)

    @cached_property
    def _their_numbers(self) -> Array:
        """The second side's number for each of our terms, or -1."""
        assert isinstance(self._theirs, Index)
        as_ours, numbers = self._our_numbers(self._theirs), np.full(len(self.ours.terms) + 1, -1)
        numbers[as_ours] = np.arange(len(as_ours))
        return numbers[:-1]


def _term_counts(part: Index) -> Array:
    """From the selection's tokens. They lie together, and its postings are all over the file."""
    if not part.filters:
        return np.diff(part.term_starts)
    counts = np.zeros(len(part.terms), np.int64)
    with part.archive.cache.for_a_stage():  # each block is read once, so none need be kept
        for piece in part.survivors().pieces(_PIECE):
            counts += np.bincount(piece.take(part.tokens), minlength=len(counts))
    return counts


def _by_document(index: Index, terms: Array) -> Sparse:
    """Terms × documents, whatever the selection. A term of -1 has an empty row."""
    known = terms[terms >= 0]
    lengths = np.where(terms >= 0, index.term_starts[terms + 1] - index.term_starts[terms], 0)
    if len(known) == 1:  # it may be "the", whose postings are far cheaper to slice than to gather
        positions = index.postings_between(int(known[0]), 0, int(index.doc_starts[-1]))
    else:
        positions = index.postings_of(known)
    return index.document_of.counts(positions, starts_of(lengths))
