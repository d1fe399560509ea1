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
from termtool.linalg.spooled import Span, SpooledRows, map_spans
from termtool.parallel.runtime import Runtime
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
    scratch = counts.rows.scratch
    spans = blocks(starts_of(np.diff(counts.rows.indptr) + extra_cells), _IN_CACHE)
    rows, norms = SpooledRows(scratch, counts.rows.width, "<f4"), []
    work = partial(_weigh_rows, counts.rows, formula)
    with closing(map_spans(work, spans, scratch, runtime)) as weighed:
        for part, part_norms in track(weighed, "Weighting", len(spans)):
            rows.extend(part)
            norms.append(part_norms)
    if counts.symmetric and isinstance(formula, Association):
        columns = _mirrored(counts.rows, formula.transposed(), spans, runtime)
    else:
        columns = ((block, block.row_norms()) for block in rows.transposed(runtime))
    return Weighted(rows, np.concatenate(norms), columns)


def _weights_of(counts: Sparse, formula: Formula, span: Span) -> Sparse:
    weights = formula(counts, slice(*span))
    return weights.with_data(weights.data.astype(np.float32))


def _weigh_rows(counts: SpooledRows, formula: Formula, span: Span) -> tuple[SpooledRows, Array]:
    """A block's weights, and the norms of its rows."""
    block = _weights_of(counts.block(*span), formula, span)
    rows = SpooledRows(counts.scratch, counts.width, "<f4")
    rows.append(block)
    return rows, block.row_norms()


def _mirrored(
    counts: SpooledRows, formula: Formula, spans: list[Span], runtime: Runtime
) -> Iterator[tuple[Sparse, Array]]:
    """The columns of weights, from the rows of symmetric counts, which are then discarded."""
    terms = spans[-1][1]
    parts = [(n + first, n + end) for n in range(0, counts.width, terms) for first, end in spans]
    work = partial(_weigh_columns, counts, formula, terms)
    yield from map_spans(work, parts, counts.scratch, runtime)
    counts.discard()


def _weigh_columns(
    counts: SpooledRows, formula: Formula, terms: int, span: Span
) -> tuple[Sparse, Array]:
    side, first = divmod(span[0], terms)
    block = counts.block(first, span[1] - side * terms)
    if counts.width > terms:  # the column left:b is the right half of b's row, and the reverse
        half = block.keeping(block.indices < terms if side else block.indices >= terms)
        block = Sparse(half.indptr, half.indices - (0 if side else terms), half.data, terms)
    weights = _weights_of(block, formula, span)
    return weights, weights.row_norms()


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
