"""What tf-idf and PPMI share: taking counts through a formula, block by block, into a file."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from termtool.base.arrays import Array, blocks, index_dtype, starts_of
from termtool.base.progress import track
from termtool.index import schema
from termtool.index.index import Index
from termtool.linalg.sparse import Sparse
from termtool.linalg.spooled import (
    ColumnRun,
    Span,
    SpooledRows,
    column_starts,
    map_spans,
    merged_columns,
)
from termtool.parallel.runtime import Runtime, block_cells
from termtool.store.writer import Output, Writer
from termtool.vectors.counting.count_table import CountTable
from termtool.vectors.counting.counts import Counts
from termtool.vectors.screening import listed_stop_words, own_stop_words
from termtool.vectors.stage_options import MatrixOptions

Kind = TypeVar("Kind", bound=MatrixOptions)
# Takes a block of counts and the span of its rows, and returns the weights above zero.
Formula = Callable[[Sparse, slice], Sparse]
ABOVE_ONE = 1 + 1e-12  # a ratio that is 1 but for rounding must not become a cell
_IN_CACHE = 1 << 18  # cells


class Association(ABC):
    """A Formula that scores the cells whose count is higher than expected, and drops the rest.

    A cell's expected count is its row's factor times its column's.
    """

    def __init__(self, row_factors: Array, col_factors: Array) -> None:
        self.row_factors, self.col_factors = row_factors, col_factors

    @abstractmethod
    def score(self, observed: Array, expected: Array) -> Array: ...

    def __call__(self, counts: Sparse, rows: slice) -> Sparse:
        expected = counts.by_cell(self.row_factors[rows])
        expected *= self.col_factors.take(counts.indices)
        np.maximum(expected, 1e-300, out=expected)
        scores = counts.with_data(self.score(counts.data, expected))
        return scores.keeping(counts.data > expected * ABOVE_ONE)

    def transposed(self) -> "Association":
        """The same formula, for counts that have a row for each of its columns."""
        other = copy.copy(self)
        other.row_factors, other.col_factors = self.col_factors, self.row_factors
        return other


@dataclass(frozen=True)
class Weighted:
    """A matrix of weights on disk. Its `columns` come as blocks of rows, and only once."""

    rows: SpooledRows
    norms: Array  # of the rows
    columns: Iterator[tuple[Sparse, Array]]  # each block with its norms


def matrix_output(
    path: str | Path, kind: str, source: Index | CountTable, given: Kind, settled: Kind
) -> tuple[Output, Kind]:
    """The file to write, and the options to make it with, in which the stop file has been read.

    The file records the `settled` options, and the words of the stop lists, since a list may
    change. Its command has only what was `given`, so that it suits an index that has grown.
    """
    stop_file, words = given.stop_file, own_stop_words(given)
    # The last comma tells a lone word such as "french" from the name of a stop list.
    typed = [",".join(words) + ("," if len(words) == 1 else "")] if words else []
    given, options = (replace(each, stop_words=typed, stop_file=None) for each in (given, settled))
    record = options.record() | {"stop_words": words}
    del record["stop_file"]
    if options.stop_list:
        record["stop_list_words"] = listed_stop_words(options)
    if isinstance(source, CountTable):
        record["counts"] = f"{source.fingerprint:x}"
        return Output(path, kind, record, reads=[source.path, stop_file]), options
    record.update(where=source.stored_filters, index=source.tokenizer.record())
    command = [kind, *given.flags(source.filters)]
    if source.layer != schema.WORD:
        record["layer"] = source.layer
        command += ["--layer", source.layer]
    return Output(path, kind, record, source.archive, command, [stop_file]), options


def weigh(
    counts: Counts, formula: Formula, runtime: Runtime, extra_cells: Array | int = 0
) -> Weighted:
    """Apply a formula to every row. `extra_cells` is how many cells it may add to each.

    The columns come from sorting the weights on disk. Symmetric counts spare that work: they are
    their own transpose, so weighting them a second time gives the columns, and uses them up.
    """
    height, width, scratch = len(counts.row_labels), counts.rows.width, counts.rows.scratch
    mirror = formula.transposed() if counts.symmetric and isinstance(formula, Association) else None
    starts = starts_of(np.diff(counts.rows.indptr) + extra_cells)
    size = _IN_CACHE if mirror else block_cells(runtime, width, int(starts[-1]))
    spans = blocks(starts, size)

    rows, norms, runs = SpooledRows(scratch, width, "<f4"), [], []
    work = partial(_weigh_rows, counts.rows, formula, not mirror)
    with closing(map_spans(work, spans, scratch, runtime)) as weighed:
        for part, part_norms, own_runs in track(weighed, "Weighting", len(spans)):
            rows.extend(part)
            norms.append(part_norms)
            runs += own_runs

    def columns() -> Iterator[tuple[Sparse, Array]]:
        if mirror:
            read = partial(_mirrored, counts.rows, mirror, height)
            parts = [(n + first, n + end) for n in range(0, width, height) for first, end in spans]
        else:
            read, parts = partial(merged_columns, runs, height), blocks(column_starts(runs), size)
        yield from map_spans(partial(_with_norms, read), parts, scratch, runtime)
        for used in [counts.rows] if mirror else runs:
            used.discard()

    return Weighted(rows, np.concatenate(norms), columns())


def _weights_of(counts: Sparse, formula: Formula, span: Span) -> Sparse:
    weights = formula(counts, slice(*span))
    return weights.with_data(weights.data.astype(np.float32))


def _mirrored(counts: SpooledRows, formula: Formula, terms: int, span: Span) -> Sparse:
    """These columns of weights, from the rows of symmetric counts."""
    side, first = divmod(span[0], terms)
    block = counts.block(first, span[1] - side * terms)
    if counts.width > terms:  # the column left:b is the right half of b's row, and the reverse
        half = block.keeping(block.indices < terms if side else block.indices >= terms)
        block = Sparse(half.indptr, half.indices - (0 if side else terms), half.data, terms)
    return _weights_of(block, formula, span)


def _weigh_rows(
    counts: SpooledRows, formula: Formula, by_column: bool, span: Span
) -> tuple[SpooledRows, Array, list[ColumnRun]]:
    """A block's weights, the norms of its rows, and if wanted the same weights by column."""
    block, scratch = _weights_of(counts.block(*span), formula, span), counts.scratch
    rows = SpooledRows(scratch, counts.width, "<f4")
    rows.append(block)
    return rows, block.row_norms(), [ColumnRun.of(block, span[0], scratch)] if by_column else []


def _with_norms(read: Callable[[Span], Sparse], span: Span) -> tuple[Sparse, Array]:
    block = read(span)
    return block, block.row_norms()


def write_matrix(writer: Writer, counts: Counts, weights: Weighted, compact: bool) -> None:
    """Write the weights by rows, as scipy reads them, and unless `compact` again by columns."""
    height, width, cells = len(counts.row_labels), weights.rows.width, int(weights.rows.indptr[-1])
    writer.add("format", np.array(b"csr"))
    writer.add("shape", np.array([height, width], "<i8"))
    weights.rows.write(writer, "")
    writer.add("row_labels", counts.row_labels.packed)
    writer.add("col_labels", counts.col_labels.packed)
    writer.add("row_counts", counts.row_counts)
    writer.add("row_docs", counts.row_docs.astype("<i8"))
    writer.add("row_norms", weights.norms)
    columns = track(weights.columns, "Writing columns")
    norms = [norms for _, norms in columns] if compact else _write(writer, columns, width, cells)
    writer.add("col_norms", np.concatenate(norms))
    writer.summary.update(rows=height, columns=width, cells=cells)


def _write(
    writer: Writer, columns: Iterator[tuple[Sparse, Array]], width: int, cells: int
) -> list[Array]:
    """Copy the blocks of columns into the file, and return their norms."""
    indices = writer.reserve("col_indices", "<i4", cells)
    indptr = writer.reserve("col_indptr", index_dtype(cells), width + 1)
    data, lengths, norms = writer.reserve("col_data", "<f4", cells), [], []
    for block, block_norms in columns:
        indices.append(block.indices)
        data.append(block.data)
        lengths.append(block.row_lengths)
        norms.append(block_norms)
    indptr.append(starts_of(np.concatenate(lengths)))
    return norms
