"""Covering widths: how wide the windows round one word must be to take in every use of another.

In one document, c(a,b) is the largest distance from any b to the a that is nearest to it. So
E(a,w) >= E(b,0) holds there exactly when w >= c(a,b). In

    position   0       1     2     3    4     5
    token      george  bush  said  the  word  bush

the first bush is 1 token from a george and the second is 5, so c(george,bush) = 5.

The uses of b are the *centres*. A *position* counts tokens from the start of the corpus. A *row*
counts the documents that hold a centre: if those are documents 4 and 9, they are rows 0 and 1.
With `passages`, each centre has a row of its own, and the text around it stands for the document.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from termtool.base.arrays import Array, blocks, changes, ranges, starts_of
from termtool.base.errors import DataError, UsageError
from termtool.base.messages import held_messages, tell
from termtool.base.progress import track
from termtool.erasers.algebra import E
from termtool.erasers.evaluation import kept_and_hits
from termtool.index.index import Index
from termtool.index.lengths import are_long
from termtool.index.text.units import units_of
from termtool.linalg.sparse import Sparse

_PASSAGE_REACH = 50  # tokens on each side of a centre
_LONG_DOCUMENT = 400  # tokens; a relation must hold throughout, so this is less than for search
_BLOCK_TOKENS = 1 << 18


@dataclass(frozen=True)
class Centres:
    """Where a word occurs, with a row for each document or passage that holds it."""

    word: str
    passages: bool
    is_own: Array  # for each term, whether the word stands for it
    documents: Array  # each row's document, ascending
    starts: Array  # row r's centres are positions[starts[r] : starts[r + 1]]
    positions: Array
    extents: Array  # 2 × rows: where each row's text starts and ends. Passages may overlap.

    def __len__(self) -> int:
        return len(self.documents)

    @property
    def counts(self) -> Array:
        return np.diff(self.starts)

    @property
    def noun(self) -> str:
        """What a message calls a row."""
        return "passage" if self.passages else "document"

    def take(self, rows: Array) -> "Centres":
        """Only these rows, which must ascend."""
        counts = self.starts[rows + 1] - self.starts[rows]
        positions = self.positions[ranges(self.starts[rows], counts)]
        return replace(
            self,
            documents=self.documents[rows],
            starts=starts_of(counts),
            positions=positions,
            extents=self.extents[:, rows],
        )

    def joined(self) -> "Centres":
        """With one row for passages that overlap, up to the length of a short document."""
        starts, ends = self.extents
        is_first = changes(starts // _LONG_DOCUMENT)
        is_first[1:] |= starts[1:] >= ends[:-1]
        firsts = np.flatnonzero(is_first)
        return replace(
            self,
            documents=self.documents[firsts],
            starts=np.append(self.starts[firsts], len(self.positions)),
            extents=np.array([starts[firsts], np.maximum.reduceat(ends, firsts)]),
        )


def find_centres(index: Index, word: str, passages: bool | None = None) -> Centres:
    """What E(word,0) keeps. The rows are passages if the documents are long, unless one chooses."""
    positions = _uses(index, word := word.strip())
    documents = index.document_of(positions)
    firsts = np.flatnonzero(changes(documents))
    if passages is None:
        passages = are_long(index.doc_lengths[documents[firsts]], _LONG_DOCUMENT)
    if passages:
        firsts = np.arange(len(positions))
        reach = positions - _PASSAGE_REACH, positions + 1 + _PASSAGE_REACH
        extents = np.clip(reach, *units_of(index, positions, "paragraph"))
    else:
        extents = index.doc_starts[np.array([documents[firsts], documents[firsts] + 1])]
    is_own = np.zeros(len(index.terms), bool)
    is_own[index.tokens[positions]] = True
    starts = np.append(firsts, len(positions))
    return Centres(word, passages, is_own, documents[firsts], starts, positions, extents)


def _uses(index: Index, word: str) -> Array:
    if not index.tokenizer.terms(word):
        raise UsageError(f"{word!r} holds no word; give one, such as king or king*")
    if len(word.split()) > 1:
        raise UsageError(f"{word!r} is a phrase; give one word, which may have a wildcard")
    with held_messages() as told:
        _, hits = kept_and_hits(index, E(word, 0))
    if not len(hits.starts):  # the warning says why
        raise DataError("; ".join(told) or f"no word in these documents matches {word}")
    if len(long := np.flatnonzero(hits.ends - hits.starts > 1)):
        tokens = index.tokens[hits.starts[long[0]] : hits.ends[long[0]]]
        raise UsageError(
            f"this index has {word} as several tokens "
            f"({' '.join(index.terms[n] for n in tokens)}); give one word of those"
        )
    for message in told:
        tell(message)
    return hits.starts.astype(np.int64)


def covering_widths(index: Index, centres: Centres, most: int | None = None) -> Iterator[Sparse]:
    """A matrix of rows × terms, in blocks of rows: c(term, word) for each other term of a row.

    With `most`, wider ones are left out, so only the tokens that close to a centre need be read.
    """
    sizes = centres.extents[1] - centres.extents[0]
    if most is not None:
        sizes = np.minimum(sizes, centres.counts * (2 * most + 1))
    spans = blocks(starts_of(sizes), _BLOCK_TOKENS)
    for span in track(spans, "Measuring covering widths", len(spans)):
        part = centres.take(np.arange(*span))
        widths = _widths(index, part, len(index.tokens) if most is None else most)
        yield widths if most is None else widths.keeping(widths.data <= most)


def surroundings(centres: Centres, reach: int) -> tuple[Array, Array]:
    """Each row's positions that are within `reach` of its centres, ascending, and their rows."""
    rows = np.repeat(np.arange(len(centres)), centres.counts)
    windows = centres.positions - reach, centres.positions + 1 + reach
    starts, ends = np.clip(windows, *centres.extents[:, rows])
    later = np.flatnonzero(~changes(rows))  # a row's windows overlap
    starts[later] = np.maximum(starts[later], ends[later - 1])
    return ranges(starts, ends - starts), np.repeat(rows, ends - starts)


def _widths(index: Index, centres: Centres, reach: int) -> Sparse:
    """The covering widths of every term that stands within `reach` of a centre.

    To try each centre against each token of a term would take quadratic time. Instead, the
    document is cut halfway between the term's tokens, which leaves each centre in one piece with
    its nearest token. Only the first and the last centre of a piece can be the farthest.

    Say that a term is at positions 2 and 10, and the centres are at 0, 3, 5 and 9. The cut is
    at 6. The token at 2 gets the centres 0, 3 and 5, and its farthest is 3 away. The token at 10
    gets the centre 9, which is 1 away. The term's width is the larger of the two, 3.
    """
    positions, rows = surroundings(centres, reach)
    terms, vocabulary = index.tokens[positions], len(index.terms)

    # Take the tokens that are neither centres nor gaps, sorted by row, term and position.
    others = np.flatnonzero((terms >= 0) & ~centres.is_own[terms])
    cells = rows[others] * vocabulary + terms[others]
    order = np.argsort(cells, kind="stable")
    others, opens_cell = others[order], changes(cells[order])
    positions, rows, terms = positions[others], rows[others], terms[others]

    # A token's piece holds centres.positions[low:high]. At first that is its whole row.
    low, high = centres.starts[rows], centres.starts[rows + 1]
    repeats = np.flatnonzero(~opens_cell)  # the tokens that follow another of the same term
    halfway = (positions[repeats - 1] + positions[repeats]) // 2
    cuts = np.searchsorted(centres.positions, halfway, "right")
    low[repeats] = high[repeats - 1] = cuts.clip(low[repeats], high[repeats])
    farthest = np.maximum(
        positions - centres.positions.take(low, mode="clip"),
        centres.positions[high - 1] - positions,
    )
    farthest[low == high] = 0  # the piece has no centre

    firsts = np.flatnonzero(opens_cell)
    indptr = np.searchsorted(rows[firsts], np.arange(len(centres) + 1))
    return Sparse(indptr, terms[firsts], np.maximum.reduceat(farthest, firsts), vocabulary)
