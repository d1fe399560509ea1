"""What tf-idf and PPMI share: taking counts through a formula, block by block, into a file."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from termtool.arrays import Array, blocks, index_dtype, starts_of
from termtool.index.index import Index
from termtool.parallel.runtime import Runtime, block_cells, ordered_map
from termtool.progress import track
from termtool.store.sparse import Sparse, SpooledRows
from termtool.store.spool import Regrouper, Spool, Stream
from termtool.store.writer import Output, Writer, flags_of
from termtool.vectors.count_table import CountTable
from termtool.vectors.counts import Counts, TermOptions

# Takes a block of counts and the span of its rows, and returns the weights above zero.
Formula = Callable[[Sparse, slice], Sparse]


def matrix_output(
    path: str | Path, kind: str, options: TermOptions, source: Index | CountTable
) -> Output:
    record = asdict(options)
    del record["stop_file"]
    if isinstance(source, CountTable):
        return Output(path, kind, {**record, "counts": f"{source.fingerprint:x}"})
    source.archive.warn_if_stale()
    record.update(where=source.filters, index=asdict(source.tokenizer))
    return Output(path, kind, record, source.archive, [kind, *flags_of(options, source.filters)])


def write_matrix(
    writer: Writer, counts: Counts, formula: Formula, runtime: Runtime, extra_cells: Array | int = 0
) -> None:
    """Write the weights by rows, as scipy reads them, and again by columns for look-ups.

    `extra_cells` is how many cells the formula may add to each row.
    """
    height, width = len(counts.row_labels), counts.rows.width
    size = block_cells(runtime, width)
    spans = blocks(starts_of(np.diff(counts.rows.indptr) + extra_cells), size)

    def weigh(span: tuple[int, int]) -> tuple[Sparse, Array, Sparse]:
        weights = formula(counts.rows.block(*span), slice(*span))
        columns = weights.with_data(weights.data.astype(np.float32)).transposed()
        rows = columns.transposed()  # which sorts each row
        np.add(columns.indices, span[0], out=columns.indices)
        return rows, rows.row_norms(), columns

    rows = SpooledRows(writer.scratch, width, "<f4")
    by_column = Regrouper(writer.scratch, width, ["<i4", "<f4"])
    row_norms = []
    for block, norms, columns in track(
        ordered_map(weigh, spans, runtime.jobs), "Weighting", len(spans)
    ):
        rows.append(block)
        row_norms.append(norms)
        by_column.add(columns.indptr, columns.indices, columns.data)

    writer.add("format", np.array(b"csr"))
    writer.add("shape", np.array([height, width], "<i8"))
    rows.write(writer, "")
    writer.add("row_labels", counts.row_labels.packed)
    writer.add("col_labels", counts.col_labels.packed)
    writer.add("row_counts", counts.row_counts)
    writer.add("row_docs", counts.row_docs.astype("<i8"))
    writer.add("row_norms", np.concatenate(row_norms))
    _write_columns(writer, by_column, height, size, runtime.jobs)
    writer.summary.update(rows=height, columns=width, cells=int(rows.indptr[-1]))


def _write_columns(writer: Writer, by_column: Regrouper, height: int, size: int, jobs: int) -> None:
    indptr = by_column.starts
    data, norms = Spool(writer.scratch, "<f4"), []

    def indices() -> Iterator[Array]:
        for starts, (rows, values) in track(by_column.merged(size, jobs), "Writing columns"):
            data.append(values)
            norms.append(Sparse(starts, rows, values, height).row_norms())
            yield rows

    writer.add("col_indptr", indptr.astype(index_dtype(int(indptr[-1]))))
    writer.add("col_indices", Stream("<i4", int(indptr[-1]), indices()))
    writer.add("col_data", data.stream())
    writer.add("col_norms", np.concatenate(norms))
