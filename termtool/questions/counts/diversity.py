"""How many distinct terms each document has, in all and in a moving window."""

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.index.index import Index

WINDOW = 100  # tokens


def types_and_mattr(index: Index) -> tuple[Array, Array]:
    """For each selected document, its types and its moving-average type-token ratio.

    MATTR is the mean, over every run of 100 tokens, of the run's types / 100. It is NaN for a
    shorter document. A run has as many types as tokens, less one for each token whose term last
    occurred inside the run. So it is enough to take each posting with the one before it, and to
    count the runs that hold both. In an erased index, a run is 100 surviving tokens.
    """
    lengths = index.doc_lengths * index.selected
    survivors = index.survivors()
    has_gaps = survivors.size < index.extent().size
    # Where each document's first and last runs start.
    first_runs = starts_of(lengths)[:-1] if has_gaps else index.doc_starts[:-1]
    last_runs = first_runs + lengths - WINDOW
    types, repeats = np.zeros(len(lengths), np.int64), np.zeros(len(lengths))
    for first, end in index.term_blocks():
        positions = index.postings_of(np.arange(first, end))
        term_starts = index.term_starts[first : end + 1] - index.term_starts[first]
        counts = index.document_of.counts(positions, term_starts)
        types += np.bincount(counts.indices, minlength=len(types))
        places = survivors.before(positions) if has_gaps else positions
        close = np.append(False, np.diff(places, append=0) < WINDOW)
        close[term_starts] = False
        later = np.flatnonzero(close)
        documents = index.document_of(positions[later])
        earliest = np.maximum(places[later] - (WINDOW - 1), first_runs[documents])
        latest = np.minimum(places[later - 1], last_runs[documents])
        # A token outside the selection has no place of its own, so it may seem to be in the run.
        is_own = positions[later - 1] >= index.doc_starts[documents]
        shared = np.maximum(latest - earliest + 1, 0) * is_own
        repeats += np.bincount(documents, shared, len(repeats))
    runs = np.where(lengths >= WINDOW, lengths - WINDOW + 1, np.nan)
    return types[index.selected], (1 - repeats / (runs * WINDOW))[index.selected]
