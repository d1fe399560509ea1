"""Counting n-grams exactly, in bounded memory.

An n-gram is a run of n tokens inside one sentence, and goes by the position at which it starts.
The starts are dealt into batches by their first term, as cards are dealt by suit. A batch that is
too large for memory and has one first term, such as "the", is dealt again by the second, and so
on. Equal n-grams thus always share a batch, and each batch is sorted and counted by itself.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array, blocks, changes, index_dtype, run_sums, starts_of
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.lexicon.ngram_counts import NgramCounts
from termtool.parallel.runtime import Runtime, affordable_jobs, ordered_map
from termtool.store.scratch import temporary_folder
from termtool.store.spool import Spool
from termtool.tokens.breaks import FLAGS, SENTENCE

_SMALLEST_BATCH, _LARGEST_BATCH = 1 << 13, 1 << 19  # starts; a larger one falls out of the cache
_BYTES_A_START = 240  # while it is counted, and while its count waits to be read
_SHARE = 1 << 10  # starts that a pile gets at a time; more piles would mean many small writes


@dataclass(frozen=True)
class _Pile:
    """Ascending starts, which `read` gives in pieces. Their first `shared` terms are the same."""

    read: Callable[[], Iterable[Array]]
    size: int  # at most
    shared: int = 0


class Ngrams:
    """The n-grams within some spans of one index, or of each of several `parts`.

    The parts are laid end to end, so that the positions and the documents of the second are
    numbered after those of the first. Several parts need `numbers`: for each, the numbers of its
    terms in a vocabulary that has them all.
    """

    def __init__(
        self,
        parts: Sequence[tuple[Index, Spans]],
        n: int,
        boundary: str = "sentence",
        numbers: Sequence[Array] = (),
    ) -> None:
        self.n, self._parts, self._numbers = n, parts, numbers
        self.least = 1  # rarer n-grams are not counted; a reader of `counted` may raise it
        self._break = SENTENCE | FLAGS[boundary]
        indexes = [index for index, _ in parts]
        self._vocabulary_size = max([len(indexes[0].terms), *(int(own[-1]) + 1 for own in numbers)])
        self._first_positions = starts_of(np.array([index.doc_starts[-1] for index in indexes]))
        self._first_documents = starts_of(np.array([len(index.selected) for index in indexes]))

    def totals(self) -> Array:
        """How many n-grams each part has, repeats and all."""
        pieces = (self._starts(part, _SMALLEST_BATCH << 3) for part in range(len(self._parts)))
        return np.array([sum(map(len, starts)) for starts in pieces])

    def counted(self, runtime: Runtime) -> Iterator[NgramCounts]:
        """Every n-gram that occurs `least` times in all, in one batch or more, in term order."""
        jobs = affordable_jobs(runtime, _BYTES_A_START * _SMALLEST_BATCH)
        size = runtime.memory // (_BYTES_A_START * (jobs + 1))
        size = min(max(size, _SMALLEST_BATCH), _LARGEST_BATCH)
        whole = _Pile(
            lambda: (s for part in range(len(self._parts)) for s in self._starts(part, size)),
            sum(spans.size for _, spans in self._parts),
        )
        if whole.size <= size:
            yield self._count(whole, size)
            return

        with temporary_folder() as scratch:
            batches = self._batches(whole, size, scratch)
            with closing(ordered_map(partial(self._count, size=size), batches, jobs)) as results:
                yield from track(results, "Counting")

    def _starts(self, part: int, size: int) -> Iterator[Array]:
        """Where a part's n-grams start, `size` at a time or fewer."""
        index, spans = self._parts[part]
        roomy = spans.ends - spans.starts >= self.n
        if roomy.any():
            for piece in Spans(spans.starts[roomy], spans.ends[roomy] - (self.n - 1)).pieces(size):
                starts = piece.positions()
                for offset in range(1, self.n):
                    starts = starts[index.breaks[starts + offset] & self._break == 0]
                yield starts + self._first_positions[part]

    def _terms_at(self, positions: Array) -> Array:
        if len(self._parts) == 1:
            return np.asarray(self._parts[0][0].tokens[positions])
        terms = np.empty(len(positions), np.int32)
        for part, inside, own in self._by_part(positions):
            terms[inside] = self._numbers[part][self._parts[part][0].tokens[own]]
        return terms

    def _terms_of(self, starts: Array) -> Array:
        """n × starts: the terms of these n-grams."""
        return np.stack([self._terms_at(starts + offset) for offset in range(self.n)])

    def _by_part(self, positions: Array) -> Iterator[tuple[int, Array, Array]]:
        """Each part, which of these positions lie in it, and those as its own index has them."""
        for part in range(len(self._parts)):
            first, end = self._first_positions[part : part + 2]
            inside = np.flatnonzero((positions >= first) & (positions < end))
            yield part, inside, positions[inside] - first

    def _batches(self, pile: _Pile, size: int, scratch: Path) -> Iterator[_Pile]:
        """The pile in batches of at most `size`. Only the repeats of one n-gram make a larger."""
        if pile.size <= size or pile.shared == self.n:
            yield pile
            return
        for smaller in self._deal(pile, size, scratch):
            yield from self._batches(smaller, size, scratch)

    def _deal(self, pile: _Pile, size: int, scratch: Path) -> list[_Pile]:
        """Part the pile by the first term that its n-grams do not all share."""
        starts = Spool(scratch, index_dtype(int(self._first_positions[-1])))
        tally = np.zeros(self._vocabulary_size, np.int64)
        for piece in pile.read():
            starts.append(piece)
            np.add.at(tally, self._terms_at(piece + pile.shared), 1)
        most_piles = max(size // _SHARE, 2)
        spans = blocks(starts_of(tally), max(size, starts.length // most_piles))
        pile_of = np.repeat(np.arange(len(spans), dtype=np.uint16), [b - a for a, b in spans])
        spools = [Spool(scratch, starts.dtype) for _ in spans]
        for piece in starts.drain(size):
            piles = pile_of[self._terms_at(piece + pile.shared)]
            cuts = np.cumsum(np.bincount(piles, minlength=len(spans)))[:-1]
            dealt = np.split(piece[np.argsort(piles, kind="stable")], cuts)
            for spool, share in zip(spools, dealt, strict=True):
                spool.append(share)
        one_term = [np.count_nonzero(tally[first:end]) == 1 for first, end in spans]
        return [
            _Pile(partial(spool.drain, size), spool.length, pile.shared + int(alike))
            for spool, alike in zip(spools, one_term, strict=True)
        ]

    def _count(self, batch: _Pile, size: int) -> NgramCounts:
        if batch.size > size:
            return self._count_repeats(batch)
        starts, kinds = self._sorted(np.concatenate([np.zeros(0, np.int64), *batch.read()]))
        opens_kind = changes(kinds)
        firsts = np.flatnonzero(opens_kind)
        edges = np.append(firsts, len(starts))
        counts, docs = np.zeros((2, len(self._parts), len(firsts)), np.int64)
        for part, inside, own in self._by_part(starts):
            documents = self._parts[part][0].document_of(own)
            opens_document = changes(documents) | changes(kinds[inside])
            counts[part] = np.diff(np.searchsorted(inside, edges))
            docs[part] = np.diff(np.searchsorted(inside[opens_document], edges))
        return NgramCounts(self._terms_of(starts[firsts]), counts, docs)

    def _sorted(self, starts: Array) -> tuple[Array, Array]:
        """The starts by their n-grams and then by position, and a number that equal n-grams share.

        They are sorted by one term after another. If "of mice" is already too rare, then so is
        every n-gram that begins with it, and they are dropped before the next sort.
        """
        kinds = np.zeros(len(starts), np.int64)
        for offset in range(self.n):
            keys = kinds * self._vocabulary_size + self._terms_at(starts + offset)
            order = np.argsort(keys, kind="stable")
            starts, kinds = starts[order], np.cumsum(changes(keys[order]))
            if self.least > 1:
                frequent = np.bincount(kinds)[kinds] >= self.least
                starts, kinds = starts[frequent], kinds[frequent]
        return starts, kinds

    def _count_repeats(self, batch: _Pile) -> NgramCounts:
        """The counts of a single n-gram that occurs too often to hold its starts at once."""
        by_document, firsts = np.zeros(self._first_documents[-1], np.int64), []
        for piece in batch.read():
            firsts.append(int(piece[0]))
            for part, _, own in self._by_part(piece):
                documents = self._parts[part][0].document_of(own)
                np.add.at(by_document, documents + self._first_documents[part], 1)
        counts, docs = (
            run_sums(values, self._first_documents, np.int64)[:, None]
            for values in (by_document, by_document > 0)
        )
        return NgramCounts(self._terms_of(np.array(firsts[:1])), counts, docs)
