"""The raw counts and the source lines behind the cells of a matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.base.errors import DataError
from termtool.base.messages import warn
from termtool.index.index import Index
from termtool.index.text.passages import Passages
from termtool.vectors.counting.window import Window, pairs_with
from termtool.vectors.model import Matrix, whole

_SAMPLE = 500  # tokens whose lines are compared
_LABEL_TOKENS = 10  # fewer than this on one line may well be a refrain


@dataclass(frozen=True)
class Evidence:
    count: float  # of pairs before any decay, or of tokens in a document
    docs: int | None  # that hold them
    examples: Array | None = None  # one a row: a token's position, or a pair's positions


def evidence(matrix: Matrix, row: int, columns: Sequence[int]) -> list[Evidence]:
    """What was counted in these cells of one row."""
    if "index" not in matrix.options:
        counts = matrix.cells("count_").dense_row(row)
        return [Evidence(whole(counts[column]), None) for column in columns]
    index = matrix.index
    term = _term(matrix, index, matrix.terms[row])
    if matrix.kind == "tfidf":
        postings = index.postings(term)
        documents = np.flatnonzero(index.selected)[list(columns)]
        spans = np.searchsorted(postings, index.doc_starts[[documents, documents + 1]]).T
        return [Evidence(int(b - a), 1, postings[a:b, None]) for a, b in spans]
    window = Window.from_record(matrix.options)
    layer = matrix.context_index
    sides = np.array(columns, np.int64) // (len(matrix.columns) // window.sides)
    contexts = np.array([_term(matrix, layer, matrix.context_term(c)) for c in columns], np.int64)
    centres, others = pairs_with(index, window, term, contexts, layer)
    # A context goes by twice its term's number, plus 1 if it is on the right and that counts.
    wanted = 2 * contexts + sides
    found = 2 * layer.tokens[others].astype(np.int64) + ((others > centres) & matrix.is_split)
    order = np.lexsort((centres, found))
    centres, others, found = centres[order], others[order], found[order]
    starts, ends = np.searchsorted(found, wanted), np.searchsorted(found, wanted, "right")
    documents = index.document_of(centres)
    return [
        _of_pairs(centres[a:b], others[a:b], documents[a:b])
        for a, b in zip(starts.tolist(), ends.tolist(), strict=True)
    ]


def _term(matrix: Matrix, layer: Index, label: str) -> int:
    term = layer.terms.find(label)
    if term is None:
        raise DataError(f"{matrix.archive.path} does not match its index; rebuild it")
    return term


def _of_pairs(centres: Array, others: Array, documents: Array) -> Evidence:
    docs = int(np.count_nonzero(changes(documents)))
    return Evidence(len(centres), docs, np.stack([centres, others], axis=1))


def _sample(values: Array) -> Array:
    return values[:: len(values) // _SAMPLE + 1]


def citation(matrix: Matrix, found: Evidence) -> str | None:
    if found.examples is None or not len(found.examples):  # a table, or a weight from add-k
        return None
    return typical_line(matrix.index, found.examples)


def typical_line(index: Index, examples: Array) -> str:
    """One of the examples: on a recurring line if there is one, and then the closest pair."""
    passages, examples = Passages(index), _sample(examples)
    best = np.lexsort((np.ptp(examples, axis=1), ~passages.on_repeated_line(examples[:, 0])))[0]
    return passages.citation(examples[best].tolist())


def warn_if_label(matrix: Matrix, row: int) -> None:
    """A word that mostly stands on one recurring line is a label or a heading, not usage."""
    if "index" not in matrix.options:
        return
    index = matrix.index
    passages, postings = Passages(index), index.postings(_term(matrix, index, matrix.terms[row]))
    if passages.on_repeated_line(_sample(postings)).mean() > 0.5:
        labels = postings[passages.on_repeated_line(postings)]
        if len(labels) >= _LABEL_TOKENS:
            warn(
                f"{len(labels):,} of the {len(postings):,} tokens of {matrix.terms[row]} are one "
                f"recurring line, {passages.citation([int(labels[0])])}; "
                "if that is a label, leave it out with `index --exclude`"
            )
