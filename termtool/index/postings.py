"""From the stream of tokens to each term's positions."""

from collections.abc import Iterable, Iterator

import numpy as np

from termtool.arrays import Array, changes, index_dtype, run_sums
from termtool.index.locator import DocumentLocator
from termtool.parallel.runtime import Runtime, block_cells, ordered_map
from termtool.progress import track
from termtool.store.spool import Regrouper, Stream
from termtool.store.writer import Writer

GAP = -1  # stands in the token stream for an erased token


def write_postings(
    writer: Writer, tokens: Iterable[Array], doc_starts: Array, terms: int, runtime: Runtime
) -> Array:
    """Write the tokens and all that follows from them, and return each term's count.

    `tokens` comes in pieces of about `block_cells(runtime, terms)`.
    """
    from scipy.sparse import csr_matrix

    total, size = int(doc_starts[-1]), block_cells(runtime, terms)
    dtype = index_dtype(total)
    regrouper = Regrouper(writer.scratch, terms, [dtype])

    def numbered() -> Iterator[tuple[int, Array]]:
        start = 0
        for piece in tokens:
            yield start, piece
            start += len(piece)

    def by_term(work: tuple[int, Array]) -> tuple[Array, Array, Array]:
        start, piece = work
        positions, kept = np.arange(start, start + len(piece), dtype=dtype), piece
        if piece.min(initial=0) == GAP:
            positions, kept = positions[piece != GAP], piece[piece != GAP]
        # Turning one row into columns is a counting sort.
        columns = csr_matrix((positions, kept, [0, len(kept)]), shape=(1, terms)).tocsc()
        return piece, columns.indptr, columns.data

    def sorted_on_the_way() -> Iterator[Array]:
        runs = ordered_map(by_term, numbered(), runtime.jobs)
        for piece, starts, positions in track(runs, "Sorting postings", -(-total // size)):
            regrouper.add(starts, positions)
            yield piece

    writer.add("tokens", Stream("<i4", total, sorted_on_the_way()))
    locator = DocumentLocator(doc_starts)
    term_docs = []

    def count_documents(block: tuple[Array, list[Array]]) -> tuple[Array, Array]:
        starts, (positions,) = block
        first = changes(locator(positions))
        first[starts[:-1][starts[1:] > starts[:-1]]] = True
        return positions, run_sums(first, starts, np.int32)

    def counted_on_the_way() -> Iterator[Array]:
        merged = regrouper.merged(size, runtime.jobs)
        for positions, docs in ordered_map(count_documents, merged, runtime.jobs):
            term_docs.append(docs)
            yield positions

    term_starts = regrouper.starts
    writer.add("postings", Stream(dtype, int(term_starts[-1]), counted_on_the_way()))
    writer.add("term_starts", term_starts)
    writer.add("term_docs", np.concatenate(term_docs))
    writer.add("doc_starts", doc_starts)
    counts = np.diff(term_starts)
    writer.summary.update(
        documents=len(doc_starts) - 1, tokens=int(counts.sum()), terms=int((counts > 0).sum())
    )
    return counts
