"""Counting the pairs of words within a window, by blocks of rows.

A row is the windows around one term's postings, so rows come out in order and memory stays small.
"""

from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from termtool.arrays import Array, blocks, changes, index_dtype, starts_of
from termtool.index.index import Index
from termtool.linalg.sparse import Sparse, SpooledRows
from termtool.parallel.runtime import Runtime, affordable_jobs, ordered_map
from termtool.progress import track
from termtool.store.spool import Spool
from termtool.tokens.breaks import FLAGS
from termtool.vectors.options import WindowOptions

# Blocks depend on the corpus alone, so sums round alike whatever --jobs and --memory are.
_BLOCK_CELLS = 1 << 18
_TASK_CELLS = 1 << 22
_OPENS_UNIT = np.int32(-(2**31))  # the sign bit of a context


def pairs_with(
    index: Index, window: WindowOptions, term: int, contexts: Array
) -> tuple[Array, Array]:
    """The positions of a term, and of one of these contexts, in each pair that is counted."""
    wanted = np.zeros(len(index.terms) + 1, bool)  # the last stands for a gap
    wanted[contexts] = True
    breaks, flag = index.breaks, FLAGS[window.boundary]
    postings = index.postings(term).astype(np.int64)
    found = [(postings[:0], postings[:0])]
    for step, reach in (-1, -window.offsets[0]), (1, window.offsets[-1]):
        centres = postings
        for distance in range(1, reach + 1):
            # The last position is followed by the first, which opens a unit like any document.
            crossed = breaks.take(centres + step * distance + (step < 0), mode="wrap")
            centres = centres[crossed & flag == 0]
            hits = centres[wanted[index.tokens[centres + step * distance]]]
            found.append((hits, hits + step * distance))
    return np.concatenate([a for a, _ in found]), np.concatenate([b for _, b in found])


@dataclass(frozen=True)
class _RowsTask:
    contexts: Spool
    window: WindowOptions
    width: int
    dtype: np.dtype[Any]  # of the counts
    postings: Array
    starts: Array  # of each row's postings
    cuts: list[int]  # the first row of each block, and then the end


def count_pairs(
    index: Index, terms: Array, window: WindowOptions, scratch: Path, runtime: Runtime
) -> SpooledRows:
    """The co-occurrence counts of these terms with each other."""
    contexts = _context_stream(index, terms, window, scratch)
    counts, size = index.term_counts[terms], _block_size(len(terms))
    dtype = np.dtype("<f8")
    if window.decay == "flat":
        dtype = index_dtype(int(counts.max()) * len(window.offsets))
    spans = blocks(starts_of(counts), size // len(window.offsets))
    cuts = [0, *(end for _, end in spans)]
    step = max(min(runtime.memory // (64 * runtime.jobs), _TASK_CELLS) // size, 1)
    step *= 4 if runtime.scheduler else 1
    groups = [cuts[n : n + step + 1] for n in range(0, len(spans), step)]

    def task(group: list[int]) -> _RowsTask:
        first, end = group[0], group[-1]
        low, high = terms[first], terms[end - 1] + 1
        postings = index.postings(low, high)
        if high - low > end - first:
            chosen = np.isin(np.arange(low, high), terms[first:end])
            postings = postings[np.repeat(chosen, index.term_counts[low:high])]
        starts = starts_of(counts[first:end])
        return _RowsTask(
            contexts, window, len(terms), dtype, postings, starts, [n - first for n in group]
        )

    rows = SpooledRows(scratch, len(terms), dtype)
    jobs = affordable_jobs(runtime, 64 * size)
    results = ordered_map(_count_rows, map(task, groups), jobs, scheduler=runtime.scheduler)
    with closing(results):
        for block in chain.from_iterable(track(results, "Counting pairs", len(groups))):
            rows.append(block)
    _windows.cache_clear()
    contexts.discard()
    return rows


def _decays(window: WindowOptions) -> Array:
    """The weight of a pair at each of the window's offsets, if the decay is not flat."""
    distances: Array = np.maximum(np.abs(window.offsets), 1)
    if window.decay == "linear":
        return np.asarray((window.window - distances + 1) / window.window)
    return 1 / distances


def _block_size(width: int) -> int:
    return max(_BLOCK_CELLS, width)  # a row that is counted densely pays for every column


def _context_stream(index: Index, terms: Array, window: WindowOptions, scratch: Path) -> Spool:
    """Each position's column, flagged where a unit opens; a dropped word has column len(terms)."""
    columns = np.full(len(index.terms) + 1, len(terms), np.int32)
    columns[terms] = np.arange(len(terms))
    tokens, breaks, flag = index.tokens, index.breaks, FLAGS[window.boundary]
    stream = Spool(scratch, np.int32)
    padding = np.full(window.window, len(terms), np.int32)
    stream.append(padding[: -window.offsets[0]])
    for start in range(0, len(tokens), 1 << 18):
        piece = columns.take(tokens[start : start + (1 << 18)])
        piece[breaks[start : start + (1 << 18)] & flag > 0] |= _OPENS_UNIT
        stream.append(piece)
    stream.append(padding)
    return stream


@lru_cache(maxsize=1)
def _windows(path: Path, span: int) -> Array:
    """Item p is the whole window around position p, so one gather copies it."""
    stream = np.memmap(path, np.int32, "r")
    return np.ndarray(len(stream) - span + 1, f"V{4 * span}", stream, strides=(4,))


def _count_rows(task: _RowsTask) -> list[Sparse]:
    counted = []
    for first, end in pairwise(task.cuts):
        starts = task.starts[first : end + 1]
        postings = task.postings[starts[0] : starts[-1]]
        block = (
            _by_sorting(postings, np.diff(starts), task)
            if end - first > 1
            else _by_tally(postings, task)
        )
        counted.append(block.with_data(block.data.astype(task.dtype)))
    return counted


def _by_tally(postings: Array, task: _RowsTask) -> Sparse:
    """The row of a frequent term, which has a block to itself."""
    step = _block_size(task.width) // len(task.window.offsets)
    weights = None if task.window.decay == "flat" else np.tile(_decays(task.window), step)
    row = np.zeros(task.width + 1)
    for start in range(0, len(postings), step):
        cells = _gather(postings[start : start + step], task)
        row += np.bincount(cells, None if weights is None else weights[: len(cells)], len(row))
    columns = np.flatnonzero(row[:-1] > 0)
    return Sparse(np.array([0, len(columns)]), columns, row[columns], task.width)


def _by_sorting(postings: Array, lengths: Array, task: _RowsTask) -> Sparse:
    """Several rows. Sorting (row, column, place in the window) as one number joins the repeats."""
    span, decays = len(task.window.offsets), task.window.decay != "flat"
    bits = span.bit_length() if decays else 0
    dtype = index_dtype(len(lengths) * (task.width + 1) << bits)
    row_keys = np.arange(len(lengths) + 1, dtype=dtype) * (task.width + 1)
    keys = np.repeat(row_keys[:-1], lengths * span)
    keys += _gather(postings, task)
    if decays:
        keys <<= bits
        keys |= np.tile(np.arange(span, dtype=dtype), len(postings))
    keys.sort()
    cells = keys >> bits if decays else keys
    firsts = np.flatnonzero(changes(cells))
    if decays:
        sums = np.add.reduceat(_decays(task.window).take(keys & (1 << bits) - 1), firsts)
    else:
        sums = np.diff(firsts, append=len(keys))
    cells = cells.take(firsts)
    indptr = np.searchsorted(cells, row_keys)
    cells -= np.repeat(row_keys[:-1], np.diff(indptr))
    # A row with any postings ends with the extra column, which holds at least the word itself.
    real = cells < task.width
    return Sparse(indptr - starts_of(lengths > 0), cells[real], sums[real], task.width)


def _gather(positions: Array, task: _RowsTask) -> Array:
    """The column of each context; the word itself and all past a boundary get the extra column."""
    span, centre = len(task.window.offsets), -task.window.offsets[0]
    cells: Array = _windows(task.contexts.path, span)[positions].view(np.int32)
    grid = cells.reshape(-1, span)
    cut = np.flatnonzero(cells < 0) // span
    cut = cut[changes(cut)]
    part = grid[cut]
    units = np.cumsum(part < 0, axis=1, dtype=np.int16)
    grid[cut] = np.where(units == units[:, [centre]], part & ~_OPENS_UNIT, task.width)
    grid[:, centre] = task.width
    return cells
