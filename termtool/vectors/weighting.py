"""What tf-idf and PPMI share: taking counts through a formula, block by block, into a file."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from termtool.arrays import Array, blocks, index_dtype, starts_of
from termtool.index.index import Index
from termtool.linalg.sparse import Sparse, SpooledRows
from termtool.parallel.runtime import Runtime, block_cells, ordered_map
from termtool.progress import track
from termtool.store.spool import Regrouper
from termtool.store.writer import Output, Writer
from termtool.vectors.counting.count_table import CountTable
from termtool.vectors.counting.counts import Counts
from termtool.vectors.options import TermOptions

# Takes a block of counts and the span of its rows, and returns the weights above zero.
Formula = Callable[[Sparse, slice], Sparse]
_IN_CACHE = 1 << 18  # cells


def matrix_output(
    path: str | Path, kind: str, options: TermOptions, source: Index | CountTable
) -> Output:
    record = options.record()
    del record["stop_file"]
    if isinstance(source, CountTable):
        return Output(path, kind, {**record, "counts": f"{source.fingerprint:x}"})
    source.archive.warn_if_stale()
    record.update(where=source.filters, index=source.tokenizer.record())
    return Output(path, kind, record, source.archive, [kind, *options.flags(source.filters)])


def write_matrix(
    writer: Writer,
    counts: Counts,
    formula: Formula,
    runtime: Runtime,
    extra_cells: Array | int = 0,
    column_formula: Formula | None = None,
) -> None:
    """Write the weights by rows, as scipy reads them, and again by columns for look-ups.

    `extra_cells` is how many cells the formula may add to each row. Symmetric counts are their
    own transpose, so a `column_formula` makes the columns from them, and uses them up.
    """
    height, width = len(counts.row_labels), counts.rows.width
    starts = starts_of(np.diff(counts.rows.indptr) + extra_cells)
    size = _IN_CACHE if column_formula else block_cells(runtime, width, int(starts[-1]))
    spans = blocks(starts, size)

    def weigh(formula: Formula, span: tuple[int, int]) -> Sparse:
        weights = formula(counts.rows.block(*span), slice(*span))
        return weights.with_data(weights.data.astype(np.float32))

    def weigh_rows(span: tuple[int, int]) -> tuple[Sparse, Array, Sparse | None]:
        block = weigh(formula, span)
        return block, block.row_norms(), None if column_formula else block.transposed()

    rows, norms = SpooledRows(writer.scratch, width, "<f4"), []
    by_column = Regrouper(writer.scratch, width, ["<i4", "<f4"])
    weighed = track(ordered_map(weigh_rows, spans, runtime.jobs), "Weighting", len(spans))
    for (block, block_norms, run), (first, _) in zip(weighed, spans, strict=True):
        rows.append(block)
        norms.append(block_norms)
        if run:
            by_column.add(np.arange(width), run.row_lengths, run.indices + first, run.data)

    writer.add("format", np.array(b"csr"))
    writer.add("shape", np.array([height, width], "<i8"))
    rows.write(writer, "")
    writer.add("row_labels", counts.row_labels.packed)
    writer.add("col_labels", counts.col_labels.packed)
    writer.add("row_counts", counts.row_counts)
    writer.add("row_docs", counts.row_docs.astype("<i8"))
    writer.add("row_norms", np.concatenate(norms))

    def columns() -> Iterator[Sparse]:
        if column_formula:
            yield from ordered_map(partial(weigh, column_formula), spans, runtime.jobs)
            counts.rows.discard()
        else:
            for starts, (indices, data) in by_column.merged(size, runtime.jobs):
                yield Sparse(starts, indices, data, height)

    _write_columns(writer, columns(), width, int(rows.indptr[-1]))
    writer.summary.update(rows=height, columns=width, cells=int(rows.indptr[-1]))


def _write_columns(writer: Writer, columns: Iterator[Sparse], width: int, cells: int) -> None:
    indices = writer.reserve("col_indices", "<i4", cells)
    indptr = writer.reserve("col_indptr", index_dtype(cells), width + 1)
    data, lengths, norms = writer.reserve("col_data", "<f4", cells), [], []
    for block in track(columns, "Writing columns"):
        indices.append(block.indices)
        data.append(block.data)
        lengths.append(block.row_lengths)
        norms.append(block.row_norms())
    indptr.append(starts_of(np.concatenate(lengths)))
    writer.add("col_norms", np.concatenate(norms))
