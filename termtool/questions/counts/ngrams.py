"""Counting n-grams exactly, in bounded memory.

An n-gram is a run of n tokens that crosses no boundary, and goes by the position of its start.
The starts are dealt into batches by their first term, as cards are dealt by suit. A batch that is
too large for memory and has one first term, such as "the", is dealt again by the second, and so
on. Equal n-grams thus always share a batch, and each batch is sorted and counted by itself.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array, blocks, changes, index_dtype, starts_of
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.linalg.sparse import Sparse
from termtool.parallel.runtime import Runtime, affordable_jobs, ordered_map
from termtool.questions.counts.ngram_counts import NgramCounts, Units, unbroken
from termtool.store.scratch import temporary_folder
from termtool.store.spool import Spool

_SMALLEST_BATCH, _LARGEST_BATCH = 1 << 13, 1 << 19  # starts; a larger one falls out of the cache
_BYTES_A_START = 240  # while it is counted, and while its count waits to be read
_UNPACKED_BYTES = 32 << 20  # the most that a compact index holds meanwhile, terms and cache
_SHARE = 1 << 10  # starts that a pile gets at a time; more piles would mean many small writes


@dataclass(frozen=True)
class _Pile:
    """Ascending starts, which `read` gives in pieces. Their first `shared` terms are the same."""

    read: Callable[[], Iterable[Array]]
    size: int  # at most
    shared: int = 0


class Ngrams:
    """The n-grams within some spans of one index, or of each of several `parts`.

    The parts are laid end to end, so that the positions of the second are numbered after those of
    the first. Several parts need `numbers`: for each, the numbers of its terms in a vocabulary
    that has them all.
    """

    def __init__(
        self,
        parts: Sequence[tuple[Index, Spans]],
        n: int,
        boundary: str | None = None,
        numbers: Sequence[Array] = (),
    ) -> None:
        self.n, self._parts, self._numbers = n, parts, numbers
        self.least = 1  # rarer n-grams are not counted; a reader of `counted` may raise it
        self.units: Sequence[Units] = ()  # one for each part, if variances are wanted
        self._boundary = boundary
        indexes = [index for index, _ in parts]
        self._vocabulary_size = max([len(indexes[0].terms), *(int(own[-1]) + 1 for own in numbers)])
        self._first_positions = starts_of(np.array([index.doc_starts[-1] for index in indexes]))
        self._tokens = [index.tokens for index in indexes]

    def sizes(self, part: int) -> Array:
        """How many n-grams each document of a part has, repeats and all."""
        index = self._parts[part][0]
        sizes = np.zeros(len(index.selected), np.int64)
        with self._sparing_caches():
            for starts in self._starts(part, _SMALLEST_BATCH << 3):
                np.add.at(sizes, index.document_of(starts - self._first_positions[part]), 1)
        return sizes

    def counted(self, runtime: Runtime) -> Iterator[NgramCounts]:
        """Every n-gram that occurs `least` times in all, in one batch or more, in term order."""
        jobs = affordable_jobs(runtime, _BYTES_A_START * _SMALLEST_BATCH)
        packed = sum(not isinstance(tokens, np.ndarray) for tokens in self._tokens)
        size = (runtime.memory - packed * _UNPACKED_BYTES) // (_BYTES_A_START * (jobs + 1))
        size = min(max(size, _SMALLEST_BATCH), _LARGEST_BATCH)
        whole = _Pile(
            lambda: (s for part in range(len(self._parts)) for s in self._starts(part, size)),
            sum(spans.size for _, spans in self._parts),
        )
        if whole.size <= size:
            yield self._count(whole, size)
            return

        with temporary_folder() as scratch, self._sparing_caches():
            self._tokens = list(map(_mapped, self._tokens))
            batches = self._batches(whole, size, scratch)
            with closing(ordered_map(partial(self._count, size=size), batches, jobs)) as results:
                yield from track(results, "Counting")

    @contextmanager
    def _sparing_caches(self) -> Iterator[None]:
        """A compact index is read in order here, so it need not keep what it has unpacked."""
        with ExitStack() as stack:
            for index, _ in self._parts:
                stack.enter_context(index.archive.cache.for_a_stage())
            yield

    def _starts(self, part: int, size: int) -> Iterator[Array]:
        """Where a part's n-grams start, `size` at a time or fewer."""
        index, spans = self._parts[part]
        roomy = spans.ends - spans.starts >= self.n
        if roomy.any():
            for piece in Spans(spans.starts[roomy], spans.ends[roomy] - (self.n - 1)).pieces(size):
                starts = unbroken(index, piece.positions(), self.n, self._boundary)
                yield starts + self._first_positions[part]

    def _terms_at(self, positions: Array) -> Array:
        if len(self._parts) == 1:
            return np.asarray(self._tokens[0][positions])
        terms = np.empty(len(positions), np.int32)
        for part, inside, own in self._by_part(positions):
            terms[inside] = self._numbers[part][self._tokens[part][own]]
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
        firsts = np.flatnonzero(changes(kinds))
        edges = np.append(firsts, len(starts))
        by_document = [
            self._parts[part][0].document_of.counts(own, np.searchsorted(inside, edges))
            for part, inside, own in self._by_part(starts)
        ]
        return NgramCounts.summed(self._terms_of(starts[firsts]), by_document, self.units)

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
        counts, firsts = [np.zeros(len(index.selected), np.int64) for index, _ in self._parts], []
        for piece in batch.read():
            firsts.append(int(piece[0]))
            for part, _, own in self._by_part(piece):
                np.add.at(counts[part], self._parts[part][0].document_of(own), 1)
        by_document = [
            Sparse(np.array([0, len(row)]), np.arange(len(row)), row, len(row)).keeping(row > 0)
            for row in counts
        ]
        return NgramCounts.summed(self._terms_of(np.array(firsts[:1])), by_document, self.units)


def _mapped(tokens: Array) -> Array:
    """A compact index's tokens, unpacked once into a scratch file, since each batch needs them."""
    if isinstance(tokens, np.ndarray):
        return tokens
    from tempfile import TemporaryFile

    with TemporaryFile(prefix="termtool-") as file:  # it lasts as long as it is mapped
        for first in range(0, len(tokens), _LARGEST_BATCH):
            file.write(tokens[first : first + _LARGEST_BATCH].data)
        file.flush()
        return np.asarray(np.memmap(file, tokens.dtype, "r"))
