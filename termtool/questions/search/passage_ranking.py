"""Passage search: a position is good if improbable erasers keep it.

    score(x) = Σ over u, and w in 4, 16, 64, 256, of   a(u) × −ln F(E(u,w)) × 1.4 n / (n + 0.4)
               + 2 × the BM25 of x's document

A unit u is a word of the query, its family or a pair of adjacent families; query.py has each a(u).
F is the fraction of the selected tokens that an eraser keeps, and n counts the hits of u that are
within w tokens of x, in x's document.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.index.spans import Spans
from termtool.linalg.top import top_k
from termtool.questions.search.query import PAIR, Query
from termtool.questions.search.search import DOCUMENT
from termtool.questions.search.units import Unit

WIDTHS = np.array([4, 16, 64, 256])
REACH = 60  # tokens on each side of its position that a passage takes up
_SATURATION = 0.4
RARE = 300  # a unit is rare if it has less than one hit in so many tokens
_ROUNDING = 1e-9  # more than a sum of scores can be out by


class Share(NamedTuple):
    eraser: str
    hits: int | None
    fraction: float | None
    share: float
    forms: str | None


def saturated(counts: Array) -> Array:
    """0 for no hit and 1 for one. More hits never bring it to 1.4."""
    return (1 + _SATURATION) * counts / (counts + _SATURATION)


class PassageRanking:
    """The erasers of one query, and the positions that they score."""

    def __init__(self, query: Query, document_scores: Array) -> None:
        self.index, self.document_scores = query.index, document_scores
        weighted = [each for word in query.words for each in word.units]
        weighted += [(pair, PAIR) for pair in query.pairs()]
        self._within_families = {w.itself for w in query.words if w.itself is not w.family}
        self.units, a = [unit for unit, _ in weighted], np.array([[a] for _, a in weighted])
        # Both are units × widths.
        self.fractions = np.array([u.kept(WIDTHS) for u in self.units]) / self.index.token_count
        self.weights = a * np.log(1 / self.fractions)

    def best(self, top: int, required: Sequence[Spans], by_document: bool) -> tuple[Array, Array]:
        """The positions and scores of the `top` (0 is all) passages, best first.

        Each has a match of every `required` pattern in reach. With `by_document`, a passage takes
        up its whole document, so that no document comes twice.
        """
        positions, scores = self._contenders(self._tried(required), top, by_document)
        documents = self.index.document_of(positions)
        reach = int(self.index.doc_starts[-1]) if by_document else REACH
        # The passage at positions[i] takes up positions[firsts[i] : ends[i]].
        firsts, ends = np.searchsorted(
            positions, self.index.widened(positions, positions + 1, reach)
        )
        needed = top * int((ends - firsts).max(initial=0))
        taken: list[int] = []
        is_free = np.ones(len(positions), bool)
        # In a very short text every eraser keeps everything, and a score of 0 is still an answer.
        for place in top_k(self.index.documents, scores + 1, needed, documents):
            if is_free[place]:
                is_free[firsts[place] : ends[place]] = False
                taken.append(place)
                if len(taken) == top:
                    break
        return positions[taken], scores[taken]

    def shares(self, positions: Array) -> Iterator[list[Share]]:
        """For each position, what its document and each unit near it add, the largest first."""
        bounds = self._documents_around(positions)
        spans = np.array([[u.near(positions, w, bounds) for w in WIDTHS] for u in self.units])
        from_documents = self.document_scores[self.index.document_of(positions)].tolist()
        for place, from_document in enumerate(from_documents):
            firsts, ends = spans[:, :, 0, place], spans[:, :, 1, place]  # units × widths
            added = (self.weights * saturated(ends - firsts)).sum(axis=1)
            score, shares = float(added.sum()) + from_document or 1, []
            for number in np.flatnonzero((ends > firsts).any(axis=1)).tolist():
                unit, narrowest = self.units[number], np.argmax(ends[number] > firsts[number])
                hits = unit.hits[firsts[number, narrowest] : ends[number, narrowest]]
                eraser = _eraser(unit, int(WIDTHS[narrowest]))
                figures = float(self.fractions[number, narrowest]), float(added[number] / score)
                shares.append(Share(eraser, len(hits), *figures, _forms(unit, hits)))
            if from_document:
                shares.append(Share(DOCUMENT, None, None, from_document / score, None))
            yield sorted(shares, key=lambda each: -each.share)

    def _tried(self, required: Sequence[Spans]) -> Array:
        """The hits of the rare units, among those that have every required pattern in reach.

        The rarest family or pair is always rare, so that a word's other forms are tried too.
        """
        index, hits = self.index, [unit.hits for unit in self.units]
        for matches in required:
            near = Spans.of(*index.widened(*matches.cut(index.doc_starts), REACH))
            hits = [each[near.holds(each)] for each in hits]
        found = {u: each for u, each in zip(self.units, hits, strict=True) if len(each)}
        least = min((len(u.hits) for u in found.keys() - self._within_families), default=0)
        most = max(least, (index.token_count - 1) // RARE)
        rare = [each for unit, each in found.items() if len(unit.hits) <= most]
        positions = np.sort(np.concatenate([np.zeros(0, np.int64), *rare]), kind="stable")
        return positions[changes(positions)]

    def _contenders(self, positions: Array, top: int, by_document: bool) -> tuple[Array, Array]:
        """Those of the positions that may be among the `top` passages, and their scores.

        The document's score comes first, and then the rarest units. A position is dropped once the
        other units could not bring it up to the leaders, so "the" is counted around very few.
        """
        most = self.weights.sum(axis=1) * (1 + _SATURATION)  # that each unit can add
        to_come, scores = most.sum(), self.document_scores[self.index.document_of(positions)]
        bounds = self._documents_around(positions)
        for number in np.argsort([len(u.hits) for u in self.units], kind="stable").tolist():
            for places, added in _terms(
                self.units[number], self.weights[number], positions, bounds
            ):
                scores[places] += added
            to_come -= most[number]
            if top and to_come < scores.max(initial=0):
                # A passage takes up parts of at most two cells of its own size.
                cells = bounds[0] if by_document else positions // (2 * REACH + 1)
                floor = _nth_best(scores, cells, top if by_document else 2 * top)
                left = np.flatnonzero(scores + to_come >= floor - _ROUNDING)
                positions, scores, bounds = positions[left], scores[left], bounds[:, left]
        return positions, scores

    def _documents_around(self, positions: Array) -> Array:
        """2 × positions: where the document of each starts and ends."""
        documents, starts = self.index.document_of(positions), self.index.doc_starts
        return np.array([starts[documents], starts[documents + 1]])


def _terms(
    unit: Unit, weights: Array, positions: Array, bounds: Array
) -> Iterator[tuple[Array, Array]]:
    """For each of a unit's erasers, the indices of the positions that it keeps, and what it adds.

    The widest comes first, since a narrower one keeps nothing that a wider one erases.
    """
    places = unit.maybe_near(positions, WIDTHS[-1])
    for width, weight in zip(WIDTHS[::-1], weights[::-1], strict=True):
        first, end = unit.near(positions[places], width, bounds[:, places])
        places, n = places[end > first], (end - first)[end > first]
        yield places, weight * saturated(n)


def _eraser(unit: Unit, width: int) -> str:
    """E(u,w) as `erase` reads it, with a choice for a family: E(watch|watches,4)."""
    from termtool.erasers.algebra import E  # a search without --why starts sooner without these
    from termtool.patterns.syntax import Choice, Pattern

    if all(len(words) == 1 for words in unit.words):
        return str(E(" ".join(word for (word,) in unit.words), width))
    return str(E(Pattern(tuple(map(Choice, unit.words))), width))


def _forms(unit: Unit, hits: Array) -> str:
    """The different words, or pairs of words, that these hits are: "watches, witch"."""
    index = unit.index
    runs = index.tokens[(hits[:, None] + np.arange(len(unit.words))).ravel()].reshape(len(hits), -1)
    return ", ".join(dict.fromkeys(" ".join(index.terms[n] for n in run) for run in runs.tolist()))


def _nth_best(scores: Array, cells: Array, n: int) -> float:
    """The highest score that `n` different cells reach, or 0. Equal cells are adjacent."""
    highest = np.maximum.reduceat(scores, np.flatnonzero(changes(cells)))
    return float(np.partition(highest, -n)[-n]) if n <= len(highest) else 0
