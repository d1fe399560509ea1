"""The counts and the PPMI of the two parts of a corpus that `contrast` compares."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array, blocks
from termtool.base.errors import DataError
from termtool.index.index import Index
from termtool.linalg.sparse import Sparse
from termtool.parallel.runtime import Runtime
from termtool.questions.compare.contrast import Contrast
from termtool.questions.compare.sides import two_parts
from termtool.store.scratch import temporary_folder
from termtool.vectors.counting.cooccurrence import count_pairs
from termtool.vectors.counting.window import Window
from termtool.vectors.ppmi import Ppmi
from termtool.vectors.screening import Screen

_BLOCK_CELLS = 1 << 20


class SideVectors:
    """Two selections with no document in common. `counts` and `docs` are 2 × terms."""

    def __init__(self, index: Index, question: Contrast, runtime: Runtime | None) -> None:
        self.question, self._runtime = question, runtime or Runtime()
        self.min_count = question.min_count or (20 if question.word is None else 3)
        self.weighting = Window(question.window, boundary=question.boundary)
        self.parts = two_parts(index, question.a, question.b)
        self._screen = Screen.of(
            index, question, no_names=question.no_names, no_numbers=question.no_numbers
        )
        self.terms = index.terms
        self.counts = np.stack([part.term_counts for part in self.parts]).astype(np.int64)
        self.docs = np.stack([part.term_docs for part in self.parts])

    def supported(self, counts: Array, docs: Array) -> Array:
        """Where the evidence reaches --min-count and --min-docs."""
        return (counts >= self.min_count) & (docs >= self.question.min_docs)

    def allowed(self, terms: Array) -> Array:
        """Which of these terms --no-names and the stop words let through."""
        return self._screen.passes(terms)

    @contextmanager
    def ppmi(self, terms: Array) -> Iterator[list["Weights"]]:
        """Each side's PPMI of these terms with each other. The counts wait on disk."""
        with temporary_folder() as scratch:
            yield [
                Weights(part, terms, self.weighting, scratch, self._runtime) for part in self.parts
            ]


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
