"""Raw counts on their way to being weighted, and the choice of the terms that get a row."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from termtool.base.arrays import Array, blocks
from termtool.base.errors import DataError
from termtool.index.index import Index
from termtool.linalg.spooled import Span, SpooledRows, map_spans
from termtool.parallel.runtime import Runtime
from termtool.store.labels import Labels
from termtool.vectors.options import TermOptions
from termtool.vectors.screening import Screen


@dataclass(frozen=True)
class Counts:
    """A matrix of counts on disk, with what is known of its rows."""

    rows: SpooledRows
    row_labels: Labels
    col_labels: Labels
    row_counts: Array  # how often each term occurs
    row_docs: Array  # and in how many documents
    # Whether the columns are the rows' own terms, counted on both sides. If the sides are apart,
    # the count of a with left:b is that of b with right:a.
    symmetric: bool = False

    def marginals(self, runtime: Runtime) -> tuple[Array, Array]:
        """The sum of each row, and of each column."""
        rows, alike = self.rows, self.symmetric and self.rows.width == len(self.row_labels)
        sums = partial(_sums, rows, alike)
        parts, col_sums = [], np.zeros(rows.width)
        # The blocks depend on the counts alone, so the sums round alike whatever --jobs is.
        spans = blocks(rows.indptr, max(1 << 19, rows.width))
        for by_row, by_column in map_spans(sums, spans, rows.scratch, runtime):
            parts.append(by_row)
            col_sums += by_column
        row_sums = np.concatenate(parts)
        return row_sums, row_sums if alike else col_sums


def _sums(rows: SpooledRows, alike: bool, span: Span) -> tuple[Array, Array | int]:
    block = rows.block(*span)
    return block.row_sums(), 0 if alike else np.bincount(block.indices, block.data, rows.width)


class NoTermsLeft(DataError):
    """The stop words and --min-count leave no term, or no pair of terms in a window."""


def choose(labels: Labels, counts: Array, stops: Iterable[str], min_count: int | None) -> Array:
    chosen = (counts >= (min_count or 0)) & (counts > 0)
    chosen[[number for term in stops if (number := labels.find(term)) is not None]] = False
    if not chosen.any():
        raise NoTermsLeft(
            f"no term is left: none outside the stop words occurs {min_count} times or more; "
            "lower --min-count"
        )
    return np.flatnonzero(chosen)


def chosen_terms(index: Index, options: TermOptions) -> Array:
    if not index.term_counts.any():
        raise DataError("the selected documents hold no tokens; choose others with --where")
    return choose(
        index.terms, index.term_counts, Screen.of(index, options).stops, options.min_count
    )


def counts_of_terms(
    index: Index, terms: Array, rows: SpooledRows, columns: Labels, symmetric: bool = False
) -> Counts:
    """Counts with a row for each of these terms."""
    frequencies = index.term_counts[terms], index.term_docs[terms]
    return Counts(rows, index.terms.take(terms), columns, *frequencies, symmetric)
