"""What is counted: patterns, and the categories of a lexicon."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array, changes, starts_of
from termtool.base.errors import DataError, UsageError, listing, plural
from termtool.base.messages import held_messages
from termtool.index.index import Index
from termtool.index.metadata.rates import as_row
from termtool.linalg.sparse import Sparse
from termtool.patterns.query import BoundPattern, bind_patterns

# A file, several files, or each category's patterns.
Lexicon = str | Path | Iterable[str | Path] | Mapping[str, str | Iterable[str]]
Runs = tuple[Array, Array]  # where some hits start and end

_BLOCK = 1 << 19  # hits
_LENGTH_BITS = 28  # no document has more tokens


class Queries:
    """Each pattern once, and then each category. `unchosen` is as for `bind_patterns`."""

    def __init__(
        self,
        index: Index,
        patterns: str | Iterable[str],
        lexicon: Lexicon,
        boundary: str,
        hits: str,
        unchosen: Collection[str] = (),
    ) -> None:
        self.index, self._rules, self._unchosen = index, (boundary, hits), unchosen
        self._patterns = list(dict.fromkeys([patterns] if isinstance(patterns, str) else patterns))
        self._categories: dict[str, list[str]] = {}
        if lexicon:
            from termtool.questions.counts.lexicons import (
                categories_of,  # it loads the table reader
            )

            self._categories = categories_of(lexicon)
        if both := [name for name in self._patterns if name in self._categories]:
            raise UsageError(f"{both[0]} is both a pattern and a category; rename the category")
        self.names = [*self._patterns, *self._categories]

    def matches(self) -> Iterator[Iterable[Runs]]:
        """Each query's hits, a block at a time. Where a pattern marks a slot, that is the hit."""
        # All are bound first, so that a mistake in the last wastes no work. Each is let go once
        # it is used, since it may then hold tables as long as the vocabulary.
        bound = deque(bind_patterns(self.index, self._patterns, *self._rules, self._unchosen))
        bound += self._bound_entries()
        for _ in self._patterns:
            yield _marked(bound.popleft())
        for own in self._categories.values():
            yield _disjoint(block for _ in own for block in _marked(bound.popleft()))

    def _bound_entries(self) -> list[BoundPattern]:
        """The lexicon's patterns. A refusal names all that are at fault, to be mended at once."""
        entries = [entry for own in self._categories.values() for entry in own]
        with suppress(UsageError):
            return bind_patterns(self.index, entries, *self._rules)
        faults = {}
        with held_messages():
            for entry in entries:
                try:
                    bind_patterns(self.index, [entry], *self._rules)
                except UsageError as error:
                    faults[entry] = error
        raise DataError(
            f"mend or delete {plural(len(faults), 'pattern')} of the lexicon: "
            f"{listing(list(faults), 30)}\n{next(iter(faults.values()))}"
        )

    def by_document(self) -> Sparse:
        """The counts of hits: queries × selected documents."""
        index, rows = self.index, []
        for blocks in self.matches():
            counts = np.zeros(len(index.selected), np.int64)
            for starts, _ in blocks:
                counts += np.bincount(index.document_of(starts), minlength=len(counts))
            rows.append(as_row(counts[index.selected]))
        return stacked(rows)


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
        kept = starts >= np.maximum.accumulate(np.append(reached, ends[:-1]))
        sure = np.maximum.accumulate(np.where(kept, ends, reached))
        unsure = np.flatnonzero(~kept & (starts >= sure))
        for n, start, end in np.column_stack((unsure, starts[unsure], ends[unsure])).tolist():
            if start >= reached:
                kept[n], reached = True, end
        reached = max(reached, int(sure[-1]))
        yield starts[kept], ends[kept]


def stacked(parts: Sequence[Sparse]) -> Sparse:
    """The rows of several matrices, one below another."""
    columns = zip(*((part.row_lengths, part.indices, part.data) for part in parts), strict=True)
    lengths, indices, data = map(np.concatenate, columns)
    return Sparse(starts_of(lengths), indices, data, parts[0].width)
