"""Raw counts on their way to being weighted, and the choice of the terms that get a row."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from termtool.arrays import Array
from termtool.errors import DataError
from termtool.index.index import Index
from termtool.linalg.sparse import SpooledRows
from termtool.sources.decoding import file_lines
from termtool.store.labels import Labels
from termtool.vectors.options import TermOptions


@dataclass(frozen=True)
class Counts:
    """A matrix of counts on disk, with what is known of its rows."""

    rows: SpooledRows
    row_labels: Labels
    col_labels: Labels
    row_counts: Array  # how often each term occurs
    row_docs: Array  # and in how many documents


Settled = TypeVar("Settled", bound=TermOptions)


def settled(options: Settled, min_count: int) -> Settled:
    """The options as a file records them: with their defaults, and the stop file's words."""
    words = [*options.stop_words]
    if options.stop_file:
        words += [line.partition("#")[0] for line in file_lines(options.stop_file)]
    words = [part.strip() for word in words for part in word.replace("\t", ",").split(",")]
    return replace(
        options,
        min_count=min_count if options.min_count is None else options.min_count,
        stop_words=tuple(sorted(set(words) - {""})),
        stop_file=None,
    )


def choose(labels: Labels, counts: Array, stops: Iterable[str], min_count: int | None) -> Array:
    chosen = (counts >= (min_count or 0)) & (counts > 0)
    chosen[[number for term in stops if (number := labels.find(term)) is not None]] = False
    if not chosen.any():
        raise DataError(
            f"no term is left: none outside the stop words occurs {min_count} times or more; "
            "lower --min-count"
        )
    return np.flatnonzero(chosen)


def chosen_terms(index: Index, options: TermOptions) -> Array:
    if not index.term_counts.any():
        raise DataError("the selected documents hold no tokens; choose others with --where")
    stops = index.tokenizer.terms("\n".join(options.stop_words))
    return choose(index.terms, index.term_counts, stops, options.min_count)


def counts_of_terms(
    index: Index, terms: Array, rows: SpooledRows, columns: Labels | None
) -> Counts:
    """Counts with a row for each of these terms; with no `columns`, the terms are those too."""
    labels = index.terms.take(terms)
    columns = labels if columns is None else columns
    return Counts(rows, labels, columns, index.term_counts[terms], index.term_docs[terms])
