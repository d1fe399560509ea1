"""The span: the tokens among which collocates are counted.

It is the hits' windows, less the hits' own tokens, or else the marked slot of each hit. A token
counts once, even if it lies in the windows of two hits.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError
from termtool.erasers.hits import Hits
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.units import windows
from termtool.patterns.options import MatchOptions
from termtool.patterns.query import bind_pattern
from termtool.questions.collocates.collocates import Collocates
from termtool.questions.counts.ngram_counts import ngram_evidence
from termtool.questions.evidence import Evidence

if TYPE_CHECKING:
    from termtool.questions.lines.hit_set import HitSet

_FURTHEST_SHOWN = 50  # tokens by which a collocate's line reaches towards its hit


@dataclass(frozen=True)
class CollocateSpan:
    index: Index
    tokens: Spans
    hits: Hits  # each with the window in which its collocates stand

    @classmethod
    def of_pattern(cls, question: Collocates, index: Index, pattern: str) -> "CollocateSpan":
        query = bind_pattern(index, pattern, question)
        found = query.matches()
        if not query.is_marked:
            return cls._of_windows(index, Hits.around(query, found, *question.widths))
        if question.span is not None:
            raise UsageError(
                f"--span does not go with {pattern}, whose marked slot is the span; "
                "drop the option or the @"
            )
        return cls(index, _union(*found.marked), Hits(found.starts, found.ends, *found.marked))

    @classmethod
    def of_set(cls, question: Collocates, hits: "HitSet") -> "CollocateSpan":
        boundary = question.boundary or question.window_boundary
        around = windows(hits.index, hits.starts, hits.ends, *question.widths, boundary)
        return cls._of_windows(hits.index, Hits(hits.starts, hits.ends, *around))

    @classmethod
    def _of_windows(cls, index: Index, hits: Hits) -> "CollocateSpan":
        near = _union(hits.window_starts, hits.window_ends) & index.survivors()
        return cls(index, near - hits.spans, hits)

    @classmethod
    def of_eraser(
        cls, question: Collocates, index: Index, names: Mapping[str, str]
    ) -> "CollocateSpan":
        """The eraser keeps what it does in `erase`, so its windows may cross sentences."""
        from termtool.erasers.evaluation import as_eraser, kept_and_hits  # a pattern needs neither

        rules = MatchOptions(boundary=question.boundary, hits=question.hits)
        kept, hits = kept_and_hits(index, as_eraser(question.within or "", names), rules)
        return cls(index, kept - hits.spans, hits)

    @property
    def node(self) -> Spans:
        """The hits' own tokens, but for a marked slot."""
        return self.hits.spans - self.tokens

    def without(self, tokens: Spans) -> "CollocateSpan":
        return replace(self, tokens=self.tokens - tokens)

    def evidence(self, term: str) -> Evidence:
        """A term's tokens in the span."""
        found = ngram_evidence(self.index, term, within=self.tokens)
        hits = self.hits
        sides = np.append(hits.starts - hits.window_starts, hits.window_ends - hits.ends)
        reach = min(int(sides.max(initial=0)), _FURTHEST_SHOWN)
        return replace(found, typical=lambda: self._typical_use(found.starts), reach=reach)

    def _typical_use(self, tokens: Array) -> list[int]:
        """The positions of a collocate and its hit, where they first stand as they most often do.

        If "of" comes straight after "freedom" more often than at any other distance, this is the
        first "freedom of". A token that is in no hit's window is cited alone.
        """
        hits = self.hits
        following = np.searchsorted(hits.starts, tokens, "right")
        # Each token is paired with the hit before it and the hit after, if their windows hold it.
        near, token = np.append(following - 1, following), np.tile(tokens, 2)
        real = (near >= 0) & (near < len(hits.starts))
        near, token = near[real], token[real]
        held = (hits.window_starts[near] <= token) & (token < hits.window_ends[near])
        starts, ends, token = hits.starts[near[held]], hits.ends[near[held]], token[held]
        if not len(token):
            return [int(tokens[0])]
        offsets = np.where(token < starts, token - starts, token - ends + 1)
        distinct, firsts, counts = np.unique(offsets, return_index=True, return_counts=True)
        pair = firsts[np.lexsort((np.abs(distinct), -counts))[0]]
        return [int(token[pair]), *range(starts[pair], ends[pair])]


def _union(starts: Array, ends: Array) -> Spans:
    """Of runs in any order, since a union is the same whichever end goes with which start."""
    return Spans.of(np.sort(starts, kind="stable"), np.sort(ends, kind="stable"))
