"""Notes on the hits that another --hits or --boundary would leave out."""

import numpy as np

from termtool.base.arrays import Array, changes, ranges
from termtool.base.messages import note
from termtool.index.spans import Spans
from termtool.index.text.units import PUNCTUATION, opens_unit
from termtool.patterns.matching.walk import Matches, PatternMatcher

# To tell whether a hit crosses punctuation reads its text, which a look-up in a large corpus can
# afford in only so many places. So there it tests a sample, of a few runs of hits.
_SMALL_CORPUS = 5_000_000  # tokens
_SAMPLE = 2_000  # hits
_RUN = 25
_TESTED_TOGETHER = 500
_MOST_TOLD = 5  # patterns that get a note of one kind
_NESTING = "lie inside others; --hits outer drops them, as CQP does"
_CROSSING = "cross punctuation; --boundary punctuation drops them"


class Told:
    """The patterns that have had each kind of note, so that a long list gets only a few."""

    def __init__(self) -> None:
        self._patterns: dict[str, set[str]] = {_NESTING: set(), _CROSSING: set()}

    def is_full(self, kind: str) -> bool:
        return len(self._patterns[kind]) >= _MOST_TOLD

    def tell(self, kind: str, pattern: str, hits: str) -> None:
        if not self.is_full(kind):
            self._patterns[kind].add(pattern)
            rest = ". Later patterns get no such note" * self.is_full(kind)
            note(f"{hits} of '{pattern}' {kind}{rest}")


class Doubts:
    """Is shown a pattern's hits block by block, and then gives its notes."""

    def __init__(
        self, text: str, matcher: PatternMatcher, of_punctuation: bool, told: Told
    ) -> None:
        self.nested = 0  # the hits that lie inside others
        self._text, self._matcher, self._told = text, matcher, told
        self._of_punctuation = of_punctuation and not (matcher.is_strict or told.is_full(_CROSSING))
        self._hits, self._crossing, self._is_estimate = 0, 0.0, False
        self._untested: list[tuple[Matches, Array]] = []  # with how many hits each stands for

    def add(self, found: Matches) -> None:
        count, total = len(found.starts), self._matcher.total
        self._hits += count
        if not self._of_punctuation or not count:
            return
        runs = max(_SAMPLE * int(found.ends[-1] - found.starts[0]) // total // _RUN, 2)
        if total > _SMALL_CORPUS and count > runs * _RUN:
            firsts = np.arange(runs) * count // runs
            found, self._is_estimate = found.take(ranges(firsts, np.full(runs, _RUN))), True
        self._untested.append((found, np.full(len(found.starts), count / len(found.starts))))
        if sum(len(weights) for _, weights in self._untested) >= _TESTED_TOGETHER:
            self._test()

    def _test(self) -> None:
        parts, weights = zip(*self._untested, strict=True)
        found, index, self._untested = Matches.joined(parts), self._matcher.index, []
        inner = Spans.of(found.starts + 1, np.maximum.accumulate(found.ends)).positions()
        opening = np.append(inner[opens_unit(index, PUNCTUATION, inner)], self._matcher.total)
        crosses = opening[np.searchsorted(opening, found.starts + 1)] < found.ends
        if self._matcher.automaton.between and crosses.any():
            crosses[crosses] = ~self._spells_its_marks(found.take(crosses))
        self._crossing += np.concatenate(weights)[crosses].sum()
        if self._is_estimate:  # or else the sample leaves all the text in memory
            index.archive.release()

    def _spells_its_marks(self, found: Matches) -> Array:
        """Which of these hits are found again with the boundary `punctuation`."""
        own, ends = self._matcher, np.sort(found.ends)
        strict = PatternMatcher(own.index, own.automaton, own.alive, {PUNCTUATION}, own.longest)
        again = strict.ending_at(ends[changes(ends)])
        places = np.searchsorted(again.starts, found.starts)
        starts, ends = (np.append(side, -1)[places] for side in (again.starts, again.ends))
        return np.asarray((starts == found.starts) & (ends == found.ends))

    def give_notes(self) -> None:
        if self._untested:
            self._test()
        of = f"of the {self._hits:,} hits"
        if self.nested:
            self._told.tell(_NESTING, self._text, f"{self.nested:,} {of}")
        if crossing := round(self._crossing):
            roughly = float(f"{crossing:.2g}")
            figure = f"about {roughly:,.0f}" if self._is_estimate else f"{crossing:,}"
            self._told.tell(_CROSSING, self._text, f"{figure} {of}")
