"""The two parts of a corpus that `contrast` compares, and the PPMI of each."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array, blocks
from termtool.base.errors import DataError, UsageError, listing, plural
from termtool.index.index import Index
from termtool.linalg.sparse import Sparse
from termtool.parallel.runtime import Runtime
from termtool.questions.compare.options import ContrastOptions
from termtool.store.scratch import temporary_folder
from termtool.vectors.counting.cooccurrence import count_pairs
from termtool.vectors.counting.window import Window
from termtool.vectors.ppmi import Ppmi
from termtool.vectors.screening import Screen

Filters = str | Sequence[str]
_BLOCK_CELLS = 1 << 20


class Sides:
    """Two selections with no document in common. `counts` and `docs` are 2 × terms."""

    def __init__(
        self, index: Index, a: Filters, b: Filters, options: ContrastOptions | None, min_count: int
    ) -> None:
        self.options = options = options or ContrastOptions()
        if options.ngram > 1:
            raise UsageError("--ngram compares frequencies; add --by frequency, and give no WORD")
        self.min_count = min_count if options.min_count is None else options.min_count
        self.weighting = Window(options.window, boundary=options.boundary)
        index.expect_full_scan()  # scipy checks no bounds
        self.parts = two_parts(index, a, b)
        self._screen = Screen.of(
            index, options, no_names=options.no_names, no_numbers=options.no_numbers
        )
        self.terms = index.terms
        self.counts = np.stack([part.term_counts for part in self.parts]).astype(np.int64)
        self.docs = np.stack([part.term_docs for part in self.parts])

    def supported(self, counts: Array, docs: Array) -> Array:
        """Where the evidence reaches --min-count and --min-docs."""
        return (counts >= self.min_count) & (docs >= self.options.min_docs)

    def support(self, term: int) -> tuple[int, int, int, int]:
        """count_a, count_b, docs_a and docs_b."""
        return (*self.counts[:, term].tolist(), *self.docs[:, term].tolist())

    def allowed(self, terms: Array) -> Array:
        """Which of these terms --no-names and the stop words let through."""
        return self._screen.passes(terms)

    @contextmanager
    def ppmi(self, terms: Array, runtime: Runtime | None) -> Iterator[list["Weights"]]:
        """Each side's PPMI of these terms with each other. The counts wait on disk."""
        with temporary_folder() as scratch:
            yield [
                Weights(part, terms, self.weighting, scratch, runtime or Runtime())
                for part in self.parts
            ]


def two_parts(index: Index, a: Filters, b: Filters) -> tuple[Index, Index]:
    """The documents that pass `a`, and those that pass `b` or, with no `b`, all the others."""
    if not a:
        raise UsageError("--a needs a filter, as in: --a folder=comedies --b folder=tragedies")
    first = part_of(index, "--a", a)
    if not b:
        rest = index.without(first)
        if not rest.doc_lengths[rest.selected].any():
            raise DataError("--a selects all the text, so there is no rest to compare; narrow it")
        return first, rest
    second = part_of(index, "--b", b)
    if len(both := np.flatnonzero(first.selected & second.selected)):
        raise DataError(
            f"--a and --b both select {plural(len(both), 'document')} "
            f"({listing([index.documents[n] for n in both.tolist()], 3)}); "
            "choose filters that exclude each other, or leave out --b to compare with the rest"
        )
    return first, second


def part_of(index: Index, flag: str, filters: Filters) -> Index:
    try:
        part = index.where(*([filters] if isinstance(filters, str) else filters))
    except DataError as error:
        raise DataError(f"{flag} is empty: {error}") from None
    if not part.doc_lengths[part.selected].any():
        raise DataError(f"the documents of {flag} hold no tokens; choose others")
    return part


class Weights:
    """One side's PPMI matrix, computed a block of rows at a time."""

    def __init__(
        self, part: Index, terms: Array, window: Window, scratch: Path, runtime: Runtime
    ) -> None:
        self._counts = counts = count_pairs(part, terms, window, scratch, runtime)
        if not counts.indptr[-1]:
            raise DataError(
                f"no two terms share a window where {' and '.join(part.filters)}; "
                "lower --min-count, or widen --window"
            )
        sums = np.concatenate([counts.block(*span).row_sums() for span in spans_of(self)])
        self._formula = Ppmi(sums, sums)  # the counts are symmetric

    @property
    def indptr(self) -> Array:
        return self._counts.indptr

    def pairs(self, row: int) -> Array:
        """One row of the raw counts, dense."""
        return self._counts.block(row, row + 1).dense_row(0)

    def row(self, row: int) -> Array:
        return self.rows(row, row + 1).dense_row(0)

    def rows(self, first: int, end: int) -> Sparse:
        return self._formula(self._counts.block(first, end), slice(first, end))


def spans_of(*matrices: Weights) -> list[tuple[int, int]]:
    """Spans of rows that fit in memory for all these matrices at once."""
    return blocks(np.sum([matrix.indptr for matrix in matrices], axis=0), _BLOCK_CELLS)
