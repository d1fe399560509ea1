"""Counting every pair of words within a window."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.schema import GAP
from termtool.index.text.units import opens_unit
from termtool.linalg.sparse import Sparse
from termtool.linalg.spooled import SpooledRows
from termtool.parallel.runtime import Runtime, affordable_jobs, ordered_map
from termtool.store.labels import Labels
from termtool.store.spool import Spool
from termtool.vectors.counting.row_counter import RowCounter
from termtool.vectors.counting.window import Window

# Blocks depend on the corpus alone, so sums round alike whatever --jobs and --memory are.
_BLOCK_CELLS = 1 << 18
_TASK_CELLS = 1 << 22


class Contexts(NamedTuple):
    """The terms that get columns. They are of this layer, which need not be that of the rows."""

    layer: Index
    terms: Array

    def labels(self, window: Window) -> Labels:
        """The names of the columns: the terms, or with the sides apart, left:a ... right:a ..."""
        terms = self.layer.terms.take(self.terms)
        if window.sides == 1:
            return terms
        lines = b"\n" + terms.packed.tobytes()
        both = lines.replace(b"\n", b"\nleft:") + lines.replace(b"\n", b"\nright:")
        return Labels(np.frombuffer(both[1:], np.uint8))


def count_pairs(
    index: Index,
    terms: Array,
    window: Window,
    scratch: Path,
    runtime: Runtime,
    contexts: Contexts | None = None,
) -> SpooledRows:
    """The co-occurrence counts of these terms with the contexts, or else with each other."""
    counts, contexts = index.term_counts[terms], contexts or Contexts(index, terms)
    counter = RowCounter.fitting(counts, len(contexts.terms), window, _BLOCK_CELLS)
    spool = _context_stream(contexts, counter, scratch)
    stream = spool if runtime.scheduler else spool.mapped()
    cuts = counter.cuts(counts)
    step = max(min(runtime.memory // (64 * runtime.jobs), _TASK_CELLS) // counter.block_size, 1)
    step *= 4 if runtime.scheduler else 1
    groups = [cuts[n : n + step + 1] for n in range(0, len(cuts) - 1, step)]

    def task(group: list[int]) -> _RowsTask:
        first, end = group[0], group[-1]
        low, high = terms[first], terms[end - 1] + 1
        postings = index.postings(low, high)
        if high - low > end - first:
            chosen = np.isin(np.arange(low, high), terms[first:end])
            postings = postings[np.repeat(chosen, index.term_counts[low:high])]
        own_cuts = [n - first for n in group]
        return _RowsTask(counter, stream, postings, counts[first:end], own_cuts, scratch)

    rows = SpooledRows(scratch, counter.width, counter.dtype)
    jobs = affordable_jobs(runtime, 64 * counter.block_size)
    results = ordered_map(_count_rows, map(task, groups), jobs, scheduler=runtime.scheduler)
    with closing(results):
        for part in track(results, "Counting pairs", len(groups)):
            rows.extend(part)
    stream = spool  # Windows deletes no file that is still mapped
    spool.discard()
    return rows


def count_sequence(tokens: Array, terms: int, window: Window) -> Sparse:
    """The same for one run of text in memory, whose tokens are numbers under `terms`, or GAP."""
    known = np.flatnonzero(tokens != GAP)
    counts = np.bincount(tokens[known], minlength=terms)
    counter = RowCounter.fitting(counts, terms, window, _BLOCK_CELLS)
    before, after = counter.padding
    stream = np.concatenate([before, np.where(tokens == GAP, counter.width, tokens), after])
    postings = known[np.argsort(tokens[known], kind="stable")]
    parts = counter.rows(
        stream.astype(counter.stream_dtype), postings, counts, counter.cuts(counts)
    )
    return Sparse.stacked(list(parts))


def _context_stream(contexts: Contexts, counter: RowCounter, scratch: Path) -> Spool:
    """The corpus as the counter reads it."""
    index, terms = contexts
    columns = np.full(len(index.terms) + 1, counter.width, np.int32)
    columns[terms] = np.arange(len(terms))
    tokens, boundary = index.tokens, counter.window.boundary
    stream, (before, after) = Spool(scratch, counter.stream_dtype), counter.padding
    stream.append(before)
    unit = 0
    for start in range(0, len(tokens), _BLOCK_CELLS):
        piece = slice(start, start + _BLOCK_CELLS)
        own = columns.take(tokens[piece])
        firsts = np.flatnonzero(opens_unit(index, boundary, piece))
        lengths = np.diff(firsts, prepend=0, append=len(own))
        stream.append(counter.streamed(own, unit + np.arange(len(lengths)), lengths))
        unit += len(firsts)
    stream.append(after)
    return stream


class _RowsTask(NamedTuple):
    counter: RowCounter
    # Threads share one map. A Dask worker outlives the file, so it maps it for one task at a time.
    stream: Array | Spool
    postings: Array
    counts: Array
    cuts: list[int]
    scratch: Path


def _count_rows(task: _RowsTask) -> SpooledRows:
    stream = task.stream.mapped() if isinstance(task.stream, Spool) else task.stream
    rows = SpooledRows(task.scratch, task.counter.width, task.counter.dtype)
    for block in task.counter.rows(stream, task.postings, task.counts, task.cuts):
        rows.append(block)
    return rows
