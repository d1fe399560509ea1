"""Covering widths: c(a,b) is the largest distance, in one document, from any b to its nearest a.

E(a,w) >= E(b,0) holds there exactly when w >= c(a,b).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from termtool.arrays import Array, blocks, changes, ranges, starts_of
from termtool.erasers.algebra import E, bind, windows
from termtool.errors import DataError, UsageError, warn
from termtool.index.index import Index
from termtool.index.lookup import suggestions
from termtool.linalg.sparse import Sparse
from termtool.progress import track

_LONG_DOCUMENT = 400  # tokens
_BLOCK_TOKENS = 1 << 18


@dataclass(frozen=True)
class Centres:
    """Where a word or a prefix* occurs."""

    word: str
    terms: range  # the numbers of the terms that it stands for
    documents: Array  # those that hold it, ascending
    starts: Array  # of each one's positions: documents + 1
    positions: Array

    def __len__(self) -> int:
        return len(self.documents)

    @property
    def counts(self) -> Array:
        return np.diff(self.starts)

    def take(self, places: Array) -> "Centres":
        """Only the documents at these ascending places."""
        counts = self.starts[places + 1] - self.starts[places]
        positions = self.positions[ranges(self.starts[places], counts)]
        return Centres(self.word, self.terms, self.documents[places], starts_of(counts), positions)


def find_centres(index: Index, word: str) -> Centres:
    if not index.tokenizer.terms(word.strip().removesuffix("*")):
        raise UsageError(f"{word!r} holds no word; give one, such as king, or a prefix, as king*")
    (window,) = windows(bind(E(word, 0), index.tokenizer.terms))
    if len(window.terms) > 1:
        raise UsageError(f"{word!r} is {len(window.terms)} tokens; give one word, or a prefix*")
    if window.prefix:
        terms = index.terms.with_prefix(window.terms[0])
    else:
        terms = range(number := index.find_term(word), number + 1)
    positions = np.sort(index.postings(terms.start, terms.stop)).astype(np.int64)
    if not len(positions):
        hint = suggestions(window.terms[0], index.terms, index.term_counts)
        raise DataError(f"no word in these documents matches {word}{hint or '; shorten it'}")
    documents = index.document_of(positions)
    firsts = np.flatnonzero(changes(documents))
    starts = np.append(firsts, len(positions))
    return Centres(word.strip(), terms, documents[firsts], starts, positions)


def warn_if_long(index: Index, documents: Array) -> None:
    lengths = np.sort(np.diff(index.doc_starts)[documents])
    if len(lengths) and (median := int(lengths[len(lengths) // 2])) > _LONG_DOCUMENT:
        warn(
            f"these documents are long (the median has {median:,} tokens), and a relation must "
            "hold throughout one; cut them up with `termtool index --split paragraph` or --split 50"
        )


def covering_widths(index: Index, centres: Centres, most: int | None = None) -> Iterator[Sparse]:
    """Blocks of rows, a row for each of the centres' documents: c for each other term in it.

    With `most`, only the widths up to that, for which only the tokens that near are read.
    """
    firsts, ends = index.doc_starts[centres.documents], index.doc_starts[centres.documents + 1]
    sizes = ends - firsts
    if most is not None:
        sizes = np.minimum(sizes, centres.counts * (2 * most + 1))
    spans = blocks(starts_of(sizes), _BLOCK_TOKENS)
    for span in track(spans, "Measuring covering widths", len(spans)):
        part = centres.take(np.arange(*span))
        widths = _widths(index, part, len(index.tokens) if most is None else most)
        yield widths if most is None else widths.keeping(widths.data <= most)


def surroundings(index: Index, centres: Centres, reach: int) -> tuple[Array, Array]:
    """The positions within `reach` of a centre, ascending, and the place of each one's document."""
    places = np.repeat(np.arange(len(centres)), centres.counts)
    starts, ends = index.widened(centres.positions, centres.positions + 1, reach)
    starts[1:] = np.maximum(starts[1:], ends[:-1])  # windows overlap
    return ranges(starts, ends - starts), np.repeat(places, ends - starts)


def _widths(index: Index, centres: Centres, reach: int) -> Sparse:
    """Each token of a term answers for the centres that are nearer to it than to its fellows.

    The farthest of those is the first or the last, so the work is linear however many there are.
    """
    positions, rows = surroundings(index, centres, reach)
    terms, width = index.tokens[positions], len(index.terms)
    other = np.flatnonzero((terms >= centres.terms.stop) | (terms < centres.terms.start))
    other = other[terms[other] >= 0]
    cells = rows[other] * width + terms[other]
    order = np.argsort(cells, kind="stable")
    cells, other = cells[order], other[order]
    positions, rows, opens = positions[other], rows[other], changes(cells)

    # A token's centres are centres.positions[low:high].
    low, high = centres.starts[rows], centres.starts[rows + 1]
    later = np.flatnonzero(~opens)
    halfway = (positions[later - 1] + positions[later]) // 2
    low[later] = high[later - 1] = np.searchsorted(centres.positions, halfway, "right")
    farthest = np.maximum(
        positions - centres.positions.take(low, mode="clip"),
        centres.positions[high - 1] - positions,
    )
    firsts = np.flatnonzero(opens)
    widths = np.maximum.reduceat(farthest * (low < high), firsts)
    indptr = np.searchsorted(rows[firsts], np.arange(len(centres) + 1))
    return Sparse(indptr, terms[other[firsts]], widths, width)
