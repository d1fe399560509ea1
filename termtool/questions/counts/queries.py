"""What is counted: patterns, and the categories of a lexicon."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.base.errors import DataError, UsageError, listing, plural
from termtool.base.messages import held_messages
from termtool.index.index import Index
from termtool.index.metadata.rates import as_row
from termtool.index.spans import Spans
from termtool.linalg.sparse import Sparse
from termtool.patterns.query import BoundPattern, bind_patterns
from termtool.questions.counts.freq import HitCounting
from termtool.questions.evidence import Evidence

Runs = tuple[Array, Array]  # where some hits start and end

_BLOCK = 1 << 19  # hits
_LENGTH_BITS = 28  # no document has more tokens


class Queries:
    """Each pattern once, and then each category of the question's lexicons."""

    def __init__(self, index: Index, patterns: Iterable[str], question: HitCounting) -> None:
        self.index, self._question = index, question
        self._patterns = list(dict.fromkeys(patterns))
        self._categories = {
            name: [own] if isinstance(own, str) else list(own)
            for name, own in question.categories.items()
        }
        if question.lexicon:
            from termtool.questions.counts.lexicons import read_lexicons  # and the table reader

            self._categories |= read_lexicons(question.lexicon)
        if both := [name for name in self._patterns if name in self._categories]:
            raise UsageError(f"{both[0]} is both a pattern and a category; rename the category")
        self.names = [*self._patterns, *self._categories]

    def hits(self) -> Iterator[Iterable[Runs]]:
        """Each query's hits, a block at a time. Where a pattern marks a slot, that is the hit."""
        # All are bound first, so that a mistake in the last wastes no work. Each is let go once
        # it is used, since it may then hold tables as long as the vocabulary.
        bound = deque(bind_patterns(self.index, self._patterns, self._question))
        bound += self._bound_entries()
        for _ in self._patterns:
            yield _marked(bound.popleft())
        for own in self._categories.values():
            yield _disjoint(block for _ in own for block in _marked(bound.popleft()))

    def hits_of(self, name: str) -> Iterable[Runs]:
        """One query's hits again, for its evidence."""
        with held_messages():  # they were given when it was counted
            bound = bind_patterns(self.index, self._categories.get(name, [name]), self._question)
        blocks = (block for query in bound for block in _marked(query))
        return _disjoint(blocks) if name in self._categories else blocks

    def evidence(self, hits: Iterable[Runs], documents: Array) -> Evidence:
        """Those of the hits that lie in these documents. An absent slot shows as one token."""
        spans = _extent(self.index, documents)
        blocks = [np.array(block, np.int64)[:, spans.holds(block[0])] for block in hits]
        starts, ends = np.hstack([np.zeros((2, 0), np.int64), *blocks])
        order = np.argsort(starts, kind="stable")  # marked slots need not come in order
        return Evidence(self.index, starts[order], np.maximum(ends, starts + 1)[order])

    def _bound_entries(self) -> list[BoundPattern]:
        """The lexicon's patterns. A refusal names all that are at fault, to be mended at once."""
        entries = [entry for own in self._categories.values() for entry in own]
        with suppress(UsageError):
            return bind_patterns(self.index, entries, self._question)
        faults = {}
        with held_messages():
            for entry in entries:
                try:
                    bind_patterns(self.index, [entry], self._question)
                except UsageError as error:
                    faults[entry] = error
        raise DataError(
            f"mend or delete {plural(len(faults), 'pattern')} of the lexicon: "
            f"{listing(list(faults), 30)}\n{next(iter(faults.values()))}"
        )

    def by_document(self) -> Sparse:
        """The counts of hits: queries × selected documents."""
        index, rows = self.index, []
        for blocks in self.hits():
            counts = np.zeros(len(index.selected), np.int64)
            for starts, _ in blocks:
                counts += np.bincount(index.document_of(starts), minlength=len(counts))
            rows.append(as_row(counts[index.selected]))
        return Sparse.stacked(rows)


def tokens_of(index: Index, documents: Array) -> Evidence:
    """The evidence for the size of these documents."""
    positions = (_extent(index, documents) & index.survivors()).positions()
    return Evidence(index, positions, positions + 1)


def _extent(index: Index, documents: Array) -> Spans:
    return Spans.of(index.doc_starts[documents], index.doc_starts[documents + 1])


def _marked(query: BoundPattern) -> Iterator[Runs]:
    """An optional slot that is absent stands at its hit's start, which is inside the document."""
    for block in query.blocks():
        starts, ends = block.marked
        if query.is_marked:
            starts, ends = np.where(starts < ends, (starts, ends), block.starts)
        yield starts, ends


def _disjoint(blocks: Iterable[Runs]) -> Iterator[Runs]:
    """Hits that share no token: from the left, the longest that starts where the last has ended.

    So "good", "good will" and "will power" have one hit in "good will power".
    """
    # One number for each hit, which sorts by start, and then the longest first.
    packed = bytearray()
    for starts, ends in blocks:
        packed += (((starts + 1) << _LENGTH_BITS) - (ends - starts))[starts < ends].data
    keys, reached = np.frombuffer(packed, np.int64), 0
    keys.sort()
    for first in range(0, len(keys), _BLOCK):
        block = keys[first : first + _BLOCK]
        block = block[changes(block >> _LENGTH_BITS)]
        starts = block >> _LENGTH_BITS
        ends = starts + (-block & (1 << _LENGTH_BITS) - 1)
        # A hit that starts after all those before it have ended is kept. Only the others depend
        # on which of their neighbours were.
        kept = starts >= np.maximum.accumulate(np.insert(ends[:-1], 0, reached))
        sure = np.maximum.accumulate(np.where(kept, ends, reached))
        unsure = np.flatnonzero(~kept & (starts >= sure))
        for n, start, end in np.column_stack((unsure, starts[unsure], ends[unsure])).tolist():
            if start >= reached:
                kept[n], reached = True, end
        reached = max(reached, int(sure[-1]))
        yield starts[kept], ends[kept]
