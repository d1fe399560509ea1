"""From the stream of tokens to each term's positions."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, index_dtype
from termtool.base.progress import track
from termtool.index import schema
from termtool.index.locator import DocumentLocator
from termtool.index.schema import GAP
from termtool.linalg.sparse import Sparse
from termtool.parallel.runtime import Runtime, block_cells, ordered_map
from termtool.stats.weights import tfidf
from termtool.store.spool import Regrouper, Stream
from termtool.store.writer import Writer


class TokenRun(NamedTuple):
    """Consecutive tokens, in a numbering of their own, which is small enough to sort quickly."""

    tokens: Array  # places in `terms`, or GAP
    terms: Array  # ascending


def write_postings(
    writer: Writer,
    pieces: Iterable[TokenRun],
    doc_starts: Array,
    terms: int,
    runtime: Runtime,
    layer: int,
) -> Array:
    """Write a layer's tokens and all that follows from them, and return each term's count.

    Each piece has about `block_cells` tokens.
    """
    from scipy.sparse import csr_matrix

    total = int(doc_starts[-1])
    size, dtype = block_cells(runtime, 0, total), index_dtype(total)
    regrouper = Regrouper(writer.scratch, terms, [dtype])

    def numbered() -> Iterator[tuple[int, TokenRun]]:
        start = 0
        for piece in pieces:
            yield start, piece
            start += len(piece.tokens)

    def by_term(work: tuple[int, TokenRun]) -> tuple[Array, ...]:
        start, (kept, numbers) = work
        positions, tokens = np.arange(start, start + len(kept), dtype=dtype), numbers.take(kept)
        if kept.min(initial=0) == GAP:
            tokens[kept == GAP] = GAP
            positions, kept = positions[kept != GAP], kept[kept != GAP]
        # Turning one row into columns is a counting sort.
        columns = csr_matrix((positions, kept, [0, len(kept)]), shape=(1, len(numbers))).tocsc()
        return tokens, numbers, np.diff(columns.indptr), columns.data

    def sorted_on_the_way() -> Iterator[Array]:
        runs = ordered_map(by_term, numbered(), runtime.jobs)
        for tokens, *run in track(runs, "Sorting postings", -(-total // size)):
            regrouper.add(*run)
            yield tokens

    writer.add(schema.of_layer(schema.TOKENS, layer), Stream("<i4", total, sorted_on_the_way()))
    locator, documents = DocumentLocator(doc_starts), len(doc_starts) - 1
    term_docs, squares = [], np.zeros(documents)

    def weigh(block: tuple[Array, list[Array]]) -> tuple[Array, Sparse]:
        """The squared tf-idf weights, whose sums let `search` take cosines from the index alone."""
        starts, (positions,) = block
        counts = locator.counts(positions, starts)
        return positions, counts.with_data(tfidf(counts.data, counts.row_lengths, documents) ** 2)

    def counted_on_the_way() -> Iterator[Array]:
        for positions, cells in ordered_map(
            weigh, regrouper.merged(size, runtime.jobs), runtime.jobs
        ):
            term_docs.append(cells.row_lengths.astype("<i4"))
            np.add.at(squares, cells.indices, cells.data)  # in one order, whatever the blocks
            yield positions

    term_starts = regrouper.starts
    writer.add(
        schema.of_layer(schema.POSTINGS, layer),
        Stream(dtype, int(term_starts[-1]), counted_on_the_way()),
    )
    writer.add(schema.of_layer(schema.TERM_STARTS, layer), term_starts)
    writer.add(schema.of_layer(schema.TERM_DOCS, layer), np.concatenate(term_docs))
    writer.add(schema.of_layer(schema.DOC_NORMS, layer), np.sqrt(squares))
    counts = np.diff(term_starts)
    if not layer:
        writer.add(schema.DOC_STARTS, doc_starts)
        writer.summary.update(
            documents=documents, tokens=int(counts.sum()), terms=int((counts > 0).sum())
        )
    return counts
