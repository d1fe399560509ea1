"""Pairs of documents that share wording: exact Jaccard and containment of their shingle sets."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import starmap

import numpy as np

from termtool.base.arrays import Array, blocks, starts_of
from termtool.base.errors import DataError, listing, plural
from termtool.base.limits import MAX_PAIRS
from termtool.base.messages import warn
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.text.passages import Passages
from termtool.linalg.sparse import Sparse
from termtool.linalg.top import top_k
from termtool.questions.compare.duplicates import DuplicateOptions
from termtool.questions.compare.shingles import Shingles

BLOCK_CELLS = 1 << 22
_QUOTED_TOKENS = 40


@dataclass(frozen=True)
class Duplicate:
    doc_a: str
    doc_b: str
    jaccard: float
    a_in_b: float
    b_in_a: float
    shared: int  # distinct shingles


@dataclass(frozen=True)
class SharedPassage(Duplicate):
    tokens: int
    line_a: int
    line_b: int
    text_a: str = field(metadata={"own_line": True})
    text_b: str = field(metadata={"own_line": True})


Pair = tuple[int, int, Duplicate]  # the numbers of the two documents, and their row


def longest_passages(
    index: Index, shingles: Shingles, pairs: Iterator[Pair], passages: int
) -> Iterator[SharedPassage]:
    """The longest `passages` (0 is all) that each pair shares."""
    source = Passages(index)
    for a, b, row in pairs:
        runs = sorted(shingles.common_runs(a, b), key=lambda run: -run[2])
        for in_a, in_b, length in runs[: passages or None]:
            x, y = int(index.doc_starts[a]) + in_a, int(index.doc_starts[b]) + in_b
            yield SharedPassage(
                **vars(row),
                tokens=length,
                line_a=source.line(x),
                line_b=source.line(y),
                text_a=_quoted(source, x, x + length),
                text_b=_quoted(source, y, y + length),
            )


def _quoted(source: Passages, start: int, end: int) -> str:
    half = _QUOTED_TOKENS // 2
    whole = end - start <= _QUOTED_TOKENS
    spans = [(start, end)] if whole else [(start, start + half), (end - half, end)]
    return " … ".join(source.text(*span, flat=True) for span in spans)


def ranked_pairs(index: Index, shingles: Shingles, options: DuplicateOptions) -> Iterator[Pair]:
    """The pairs whose larger containment reaches the threshold, highest first."""
    # Rows are in the order of their labels, so that ties break by row.
    documents = np.array(top_k(index.documents, index.selected, 0))
    labels = list(map(list(index.documents).__getitem__, documents.tolist()))
    sets = shingles.sets(documents)
    sizes = sets.row_lengths.astype(np.int64)
    if short := [labels[n] for n in np.flatnonzero(sizes == 0).tolist()]:
        warn(
            f"left out {plural(len(short), 'document')} with no {shingles.width} tokens in a row "
            f"({listing(short, 3)}); a smaller --shingle compares shorter texts"
        )
    pairs = _ranked(_overlaps(sets, labels, options), sizes, options)

    def row(a: int, b: int, shared: int) -> Pair:
        size_a, size_b = int(sizes[a]), int(sizes[b])
        figures = shared / (size_a + size_b - shared), shared / size_a, shared / size_b, shared
        return int(documents[a]), int(documents[b]), Duplicate(labels[a], labels[b], *figures)

    rows = track(pairs.T, "Listing pairs", pairs.shape[1])
    return (row(*pair.tolist()) for pair in rows)


def _ranked(found: Iterator[Array], sizes: Array, options: DuplicateOptions) -> Array:
    """These blocks of pairs as one, best first. With --top, only that many are ever held."""

    def containment(pairs: Array) -> Array:
        return np.asarray(pairs[2] / np.minimum(sizes[pairs[0]], sizes[pairs[1]]))

    def best(blocks: list[Array]) -> Array:
        a, b, shared = pairs = np.concatenate(blocks, axis=1)
        jaccard = shared / (sizes[a] + sizes[b] - shared)
        return pairs[:, np.lexsort([b, a, -jaccard, -containment(pairs)])[: options.top or None]]

    held: list[Array] = []
    floor = 0.0  # the containment of the last of the best pairs, once there are --top of them
    for pairs in found:
        held.append(pairs[:, containment(pairs) >= floor])
        count = sum(block.shape[1] for block in held)
        if min(count, options.top or count) > MAX_PAIRS:
            raise DataError(
                f"over {MAX_PAIRS:,} pairs, the limit, reach --threshold {options.threshold:g}; "
                "ask for the --top 100, raise --threshold or --shingle, or lower --max-docs"
            )
        if 0 < 2 * options.top <= count:
            held = [best(held)]
            floor = containment(held[0])[-1]
    return best(held)


def _overlaps(sets: Sparse, labels: list[str], options: DuplicateOptions) -> Iterator[Array]:
    """Blocks of 3 × pairs: two rows, and how many shingles they share.

    A shingle in d documents links d² pairs, so boilerplate nominates none: a pair must reach half
    of the threshold without it. Then it is counted in, and the figures are exact.
    """
    docs = np.bincount(sets.indices, minlength=sets.width).astype(np.int32)[sets.indices]  # by cell
    boilerplate = sets.keeping(docs > options.max_docs)
    sizes, set_aside = sets.row_lengths, boilerplate.row_lengths
    needed = _at_least(options.threshold / 2, sizes - set_aside)
    unsure = (set_aside > 0) & (_at_least(options.threshold, sizes) - set_aside < needed)
    if heavy := [labels[n] for n in np.flatnonzero(unsure).tolist()]:
        warn(
            f"boilerplate (shingles in over {options.max_docs:,} documents) weighs on "
            f"{plural(len(heavy), 'document')} ({listing(heavy, 3)}): the figures count it, but "
            "pairs that share little else are not listed; raise --max-docs to see them"
        )
    yield _copies(sets, np.flatnonzero(unsure & (set_aside == sizes)), labels)
    linking = (docs > 1) & (docs <= options.max_docs)
    if options.top:
        linking &= ~sets.by_cell(_late_copies(sets, docs, options.top))
    for a, b, shared in _products(sets.keeping(linking)):
        smaller = np.minimum(sizes[a], sizes[b])
        at_most = shared + np.minimum(set_aside[a], set_aside[b])
        close = shared >= np.minimum(needed[a], needed[b])
        close &= at_most / smaller >= options.threshold
        a, b, shared = a[close], b[close], shared[close]
        shared += _in_both(boilerplate, a, b)
        yield np.stack([a, b, shared])[:, shared / smaller[close] >= options.threshold]


def _late_copies(sets: Sparse, docs: Array, top: int) -> Array:
    """Which rows have the very shingles of over `top` earlier ones. `docs` is each cell's df.

    Such a row is in none of the `top` best pairs: an earlier copy in its stead gives the same
    figures and wins the tie. So 950 retweets of a text cost no more than `top` + 1 of them.
    """
    rare = sets.with_data(docs <= top + 1).row_sums(np.int64)
    late, seen = np.zeros(sets.height, bool), Counter[bytes]()
    for row in np.flatnonzero(rare == 0).tolist():
        shingles = sets.row(row)[0].tobytes()
        late[row] = seen[shingles] > top
        seen[shingles] += 1
    return late


def _at_least(share: float, sizes: Array) -> Array:
    """The fewest shingles that make up this share, and never none."""
    return np.asarray(np.maximum(np.ceil(share * sizes - 1e-9), 1))


def _copies(sets: Sparse, rows: Array, labels: list[str]) -> Array:
    """Documents that are all boilerplate, each paired with the first that has the same shingles."""
    firsts: dict[bytes, int] = {}
    pairs = [(firsts.setdefault(sets.row(n)[0].tobytes(), n), n) for n in rows.tolist()]
    a, b = np.array([pair for pair in pairs if pair[0] != pair[1]], np.int64).reshape(-1, 2).T
    if len(a):
        originals = listing([labels[n] for n in np.unique(a).tolist()], 3)
        warn(
            f"found {len(b):,} more with just the shingles of {originals}; "
            "each is paired with that first one only"
        )
    return np.stack([a, b, sets.row_lengths[b]])


def _products(sets: Sparse) -> Iterator[tuple[Array, Array, Array]]:
    """(a, b, shared columns) for rows a < b that share any, a block of rows at a time."""
    used, columns = np.unique(sets.indices, return_inverse=True)
    sets = Sparse(sets.indptr, columns, np.ones(len(columns), np.int32), len(used))
    transpose = sets.transposed()
    work = sets.with_data(transpose.row_lengths[columns]).row_sums(np.int64)
    spans = blocks(starts_of(np.minimum(work, sets.height)), BLOCK_CELLS)
    left, right = sets.to_scipy(), transpose.to_scipy()
    for first, end in track(spans, "Comparing", len(spans)):
        block = (left[first:end] @ right).tocoo()
        upper = block.row + first < block.col
        yield block.row[upper] + first, block.col[upper], block.data[upper]


def _in_both(sets: Sparse, a: Array, b: Array) -> Array:
    """How many columns rows a[n] and b[n] share."""
    counts, matrix, sizes = np.zeros(len(a), np.int32), sets.to_scipy(), sets.row_lengths
    for span in starmap(slice, blocks(starts_of(sizes[a] + sizes[b]), BLOCK_CELLS)):
        counts[span] = matrix[a[span]].multiply(matrix[b[span]]).getnnz(axis=1)
    return counts
