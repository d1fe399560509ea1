"""tf-idf: log10(count + 1) × log10(N / df), in a matrix of terms by documents."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from termtool.base.progress import track
from termtool.index.index import Index
from termtool.linalg.sparse import Sparse
from termtool.linalg.spooled import SpooledRows
from termtool.parallel.runtime import Runtime, ordered_map
from termtool.stats.weights import tfidf
from termtool.vectors.counting.count_table import CountTable
from termtool.vectors.counting.counts import Counts, chosen_terms, counts_of_terms
from termtool.vectors.model import Matrix
from termtool.vectors.stage_options import TfidfOptions
from termtool.vectors.weighting import matrix_output, weigh, write_matrix


def _weighted(counts: Sparse, rows: slice) -> Sparse:
    """The weights of whole rows; a row's length is its df, and the width is N."""
    weights = tfidf(counts.data, counts.row_lengths, counts.width)
    return counts.with_data(weights).keeping(weights > 0)


def build_tfidf(
    source: Index | CountTable,
    output: str | Path,
    options: TfidfOptions | None = None,
    *,
    runtime: Runtime | None = None,
) -> Matrix:
    """Weight the term-document counts of an index or a table, and write them to `output`."""
    options, runtime = options or TfidfOptions(), runtime or Runtime()
    settled = replace(options, min_count=1) if options.min_count is None else options
    target, options = matrix_output(output, "tfidf", source, options, settled)
    if not (runtime.reuse and target.is_current()):
        with target.writing() as writer:
            if isinstance(source, CountTable):
                counts = source.counts(options, writer.scratch, columns_are_terms=False)
            else:
                counts = _term_document_counts(source, options, writer.scratch, runtime)
            weights = weigh(counts, _weighted, replace(runtime, scheduler=None))
            write_matrix(writer, counts, weights, options.compact)
            counts.rows.write(writer, "count_")
    return Matrix(output)


def _term_document_counts(
    index: Index, options: TfidfOptions, scratch: Path, runtime: Runtime
) -> Counts:
    terms, documents = chosen_terms(index, options), np.flatnonzero(index.selected)
    columns = (np.cumsum(index.selected) - 1).astype(np.int32)

    def count(span: tuple[int, int]) -> Sparse:
        block = index.term_documents(*span)
        chosen = terms[slice(*np.searchsorted(terms, span))] - span[0]
        block = block if len(chosen) == block.height else block.take(chosen)
        return replace(block, indices=columns[block.indices]) if index.filters else block

    rows = SpooledRows(scratch, len(documents), "<i4")
    spans = index.term_blocks()
    for block in track(ordered_map(count, spans, runtime.jobs), "Counting", len(spans)):
        rows.append(block)
    return counts_of_terms(index, terms, rows, index.documents.take(documents))
