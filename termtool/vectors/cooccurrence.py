"""Counting the pairs of words within a window, by blocks of rows.

A row is the windows around one term's postings, so rows come out in order with no sorting.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from termtool.arrays import Array, blocks, starts_of
from termtool.errors import UsageError
from termtool.index.index import Index
from termtool.limits import MAX_WINDOW
from termtool.parallel.runtime import Runtime, affordable_jobs, ordered_map
from termtool.progress import track
from termtool.store.sparse import Sparse, SpooledRows
from termtool.store.spool import Spool
from termtool.text.breaks import FLAGS

# Blocks depend on the corpus alone, so sums round alike whatever --jobs and --memory are.
_BLOCK_CELLS = 1 << 20
_OPENS_UNIT = np.int32(-(2**31))  # the sign bit of a context
_CHOICES = {
    "decay": ("flat", "linear", "harmonic"),
    "direction": ("both", "left", "right"),
    "boundary": tuple(FLAGS),
}


@dataclass(frozen=True, kw_only=True)
class Window:
    """Which pairs of positions count, and for how much."""

    window: int = 4
    decay: str = "flat"
    direction: str = "both"
    boundary: str = "document"

    def check(self) -> None:
        if not 1 <= self.window <= MAX_WINDOW:
            raise UsageError(f"--window runs from 1 to the limit of {MAX_WINDOW:,}")
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise UsageError(f"--{name} is one of {', '.join(choices)}")

    @property
    def offsets(self) -> range:
        """From the leftmost context to the rightmost, through the word itself at 0."""
        left = 0 if self.direction == "right" else -self.window
        return range(left, 1 if self.direction == "left" else self.window + 1)

    def weights(self) -> Array:
        distances: Array = np.maximum(np.abs(self.offsets), 1)
        if self.decay == "linear":
            return np.asarray((self.window - distances + 1) / self.window)
        return 1 / distances if self.decay == "harmonic" else np.ones(len(distances))


def pairs_with(index: Index, window: Window, term: int, contexts: Array) -> tuple[Array, Array]:
    """The positions of a term, and of one of these contexts, in each pair that is counted."""
    wanted = np.zeros(len(index.terms) + 1, bool)  # the last stands for a gap
    wanted[contexts] = True
    breaks, flag = index.archive["breaks"], FLAGS[window.boundary]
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
class _Task:
    contexts: Spool
    window: Window
    width: int
    postings: Array
    starts: Array  # of each row's postings


def count_pairs(
    index: Index, terms: Array, window: Window, scratch: Path, runtime: Runtime
) -> SpooledRows:
    """The co-occurrence counts of these terms with each other."""
    contexts = _context_stream(index, terms, window, scratch)
    counts = index.term_counts[terms]
    size = _block_size(len(terms))
    spans = blocks(starts_of(counts), size // len(window.offsets))

    def tasks() -> Iterator[_Task]:
        for first, end in spans:
            low, high = terms[first], terms[end - 1] + 1
            postings = index.postings(low, high)
            if high - low > end - first:
                chosen = np.isin(np.arange(low, high), terms[first:end])
                postings = postings[np.repeat(chosen, index.term_counts[low:high])]
            yield _Task(contexts, window, len(terms), postings, starts_of(counts[first:end]))

    rows = SpooledRows(scratch, len(terms), "<f8")
    jobs = affordable_jobs(runtime, 48 * size)
    with closing(ordered_map(_count_block, tasks(), jobs, scheduler=runtime.scheduler)) as results:
        for block in track(results, "Counting pairs", len(spans)):
            rows.append(block)
    _mapped.cache_clear()
    return rows


def _block_size(width: int) -> int:
    return max(_BLOCK_CELLS, 4 * width)  # each block pays once for every column


def _context_stream(index: Index, terms: Array, window: Window, scratch: Path) -> Spool:
    """Each position's column, flagged where a unit opens; a dropped word has column len(terms)."""
    columns = np.full(len(index.terms) + 1, len(terms), np.int32)
    columns[terms] = np.arange(len(terms))
    tokens, breaks, flag = index.tokens, index.archive["breaks"], FLAGS[window.boundary]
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
def _mapped(path: Path, window: Window, width: int) -> tuple[Array, Array, Any]:
    """What every block of a run shares: the windows, their weights, and a merging matrix."""
    from scipy.sparse import eye

    span = len(window.offsets)
    stream = np.memmap(path, np.int32, "r")
    # Item p is the whole window around position p, so one gather copies it.
    windows = np.ndarray(len(stream) - span + 1, f"V{4 * span}", stream, strides=(4,))
    weights = np.tile(window.weights(), _block_size(width) // span)
    return windows, weights, eye(width + 1, width, format="csr")


def _count_block(task: _Task) -> Sparse:
    windows, weights, identity = _mapped(task.contexts.path, task.window, task.width)
    span = len(task.window.offsets)
    if len(task.starts) > 2:
        cells = _gather(windows, task.postings, task)
        repeats = Sparse(task.starts * span, cells, weights[: len(cells)], task.width + 1)
        # The product adds up a row's repeats in one pass, and drops the extra column.
        return Sparse.from_scipy(repeats.to_scipy() @ identity)
    row = np.zeros(task.width + 1)  # a frequent term has a block to itself
    for start in range(0, len(task.postings), len(weights) // span):
        cells = _gather(windows, task.postings[start : start + len(weights) // span], task)
        row += np.bincount(cells, weights[: len(cells)], len(row))
    columns = np.flatnonzero(row[:-1])
    return Sparse(np.array([0, len(columns)]), columns, row[columns], task.width)


def _gather(windows: Array, positions: Array, task: _Task) -> Array:
    """The column of each context; the word itself and all past a boundary get the extra column."""
    span, centre = len(task.window.offsets), -task.window.offsets[0]
    cells: Array = windows[positions].view(np.int32)
    grid = cells.reshape(-1, span)
    cut = np.flatnonzero(cells < 0) // span
    cut = cut[np.diff(cut, prepend=-1) > 0]
    part = grid[cut]
    units = np.cumsum(part < 0, axis=1, dtype=np.int16)
    grid[cut] = np.where(units == units[:, [centre]], part & ~_OPENS_UNIT, task.width)
    grid[:, centre] = task.width
    return cells
