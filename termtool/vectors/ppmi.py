"""PPMI: max(0, log2(P(w,c) / (P(w) Pα(c))) − log2(shift)), in a matrix of words by contexts.

With f the counts after add-k, the totals cancel: P(w,c) / P(w) = f(w,c) / f(w).
"""

from dataclasses import fields
from pathlib import Path

import numpy as np

from termtool.arrays import Array, blocks, ranges, starts_of
from termtool.errors import DataError, UsageError
from termtool.index.index import Index
from termtool.limits import MAX_UNSEEN_CELLS
from termtool.linalg.sparse import Sparse, SpooledRows
from termtool.parallel.runtime import Runtime, ordered_map
from termtool.vectors.counting.cooccurrence import count_pairs
from termtool.vectors.counting.count_table import CountTable
from termtool.vectors.counting.counts import Counts, chosen_terms, counts_of_terms, settled
from termtool.vectors.model import Matrix
from termtool.vectors.options import PpmiOptions, WindowOptions
from termtool.vectors.weighting import matrix_output, write_matrix

_ABOVE_ONE = 1 + 1e-12  # a ratio that is 1 but for rounding must not become a cell


class Ppmi:
    """The formula, given the marginals of the raw counts."""

    def __init__(self, row_sums: Array, col_sums: Array, options: PpmiOptions) -> None:
        self._k = k = options.add_k
        self._word = row_sums + k * len(col_sums)  # f(w)
        context = col_sums + k * len(row_sums)
        smoothed = np.where(context > 0, (context / context.max()) ** options.alpha, 0)
        self._context = options.shift * smoothed / smoothed.sum()  # shift × Pα(c)
        # An unseen cell is positive where k / f(w) > shift × Pα(c): in a row's rarest contexts.
        self._rarest = np.argsort(self._context, kind="stable")
        self.unseen = np.zeros(len(row_sums), np.int64)
        if k and not options.observed_only:
            self.unseen = np.searchsorted(self._context[self._rarest], k / self._word / _ABOVE_ONE)

    def __call__(self, counts: Sparse, rows: slice) -> Sparse:
        counts = self._smoothed(counts, self.unseen[rows]) if self._k else counts
        return _positive_log_ratios(counts, self._word[rows], self._context)

    def by_context(self, counts: Sparse, contexts: slice) -> Sparse:
        """The same with no add-k, for counts that have a row for each context."""
        return _positive_log_ratios(counts, self._context[contexts], self._word)

    def _smoothed(self, counts: Sparse, unseen: Array) -> Sparse:
        """Add k to the seen cells, and to each unseen cell that will come out positive."""
        columns = self._rarest[ranges(np.zeros_like(unseen), unseen)]
        added = Sparse(starts_of(unseen), columns, np.full(len(columns), self._k), counts.width)
        seen = counts.with_data(counts.data + self._k)
        return Sparse.from_scipy(seen.to_scipy().maximum(added.to_scipy()).sorted_indices())


def _positive_log_ratios(counts: Sparse, row_factors: Array, col_factors: Array) -> Sparse:
    expected = counts.by_cell(row_factors) * col_factors.take(counts.indices)
    ratios = counts.with_data(counts.data / np.maximum(expected, 1e-300))
    positive = ratios.keeping(ratios.data > _ABOVE_ONE)
    return positive.with_data(np.log2(positive.data))


def build_ppmi(
    source: Index | CountTable,
    output: str | Path,
    options: PpmiOptions | None = None,
    *,
    runtime: Runtime | None = None,
) -> Matrix:
    """Weight the co-occurrence counts of an index or a table, and write them to `output`."""
    from_table, runtime = isinstance(source, CountTable), runtime or Runtime()
    options = settled(options or PpmiOptions(), min_count=1 if from_table else 5)
    for field in fields(WindowOptions) if from_table else ():
        if getattr(options, field.name) != field.default:
            raise UsageError(f"--{field.name} applies to an index; a table is already counted")
    target = matrix_output(output, "ppmi", options, source)
    if not (runtime.reuse and target.is_current()):
        with target.writing() as writer:
            counts = _counts(source, options, writer.scratch, runtime)
            symmetric = not from_table and options.direction == "both"
            formula = Ppmi(*_marginals(counts.rows, symmetric, runtime), options)
            if (unseen := int(formula.unseen.sum())) > MAX_UNSEEN_CELLS:
                raise DataError(
                    f"--add-k {options.add_k:g} makes about {unseen:,} unseen cells positive, over "
                    f"the limit of {MAX_UNSEEN_CELLS:,}; pass --observed-only, or raise --min-count"
                )
            by_context = formula.by_context if symmetric and not options.add_k else None
            write_matrix(writer, counts, formula, runtime, formula.unseen, by_context)
            if from_table:  # there is no index to ask for them later
                counts.rows.write(writer, "count_")
    return Matrix(output)


def _counts(
    source: Index | CountTable, options: PpmiOptions, scratch: Path, runtime: Runtime
) -> Counts:
    if isinstance(source, CountTable):
        return source.counts(options, scratch, columns_are_terms=True)
    terms = chosen_terms(source, options)
    rows = count_pairs(source, terms, options, scratch, runtime)
    if not rows.indptr[-1]:
        raise DataError("no two terms share a window; lower --min-count, or widen --window")
    return counts_of_terms(source, terms, rows, None)


def _marginals(rows: SpooledRows, symmetric: bool, runtime: Runtime) -> tuple[Array, Array]:
    def sums(span: tuple[int, int]) -> tuple[Array, Array | int]:
        block = rows.block(*span)
        return block.row_sums(), 0 if symmetric else np.bincount(
            block.indices, block.data, rows.width
        )

    parts, col_sums = [], np.zeros(rows.width)
    # These blocks too depend on the counts alone.
    spans = blocks(rows.indptr, max(1 << 19, rows.width))
    for by_row, by_column in ordered_map(sums, spans, runtime.jobs):
        parts.append(by_row)
        col_sums += by_column
    row_sums = np.concatenate(parts)
    return row_sums, row_sums if symmetric else col_sums
