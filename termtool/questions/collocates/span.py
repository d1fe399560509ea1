"""The span: the tokens that keep a pattern's hits company, and among which collocates are counted.

It is the hits' windows, less the hits' own tokens, or else the marked slot of each hit. A token
counts once, even if it lies in the windows of two hits.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError, plural
from termtool.base.messages import warn
from termtool.erasers.hits import Hits
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.patterns.query import bind_pattern
from termtool.questions.collocates.options import CollocateOptions
from termtool.questions.counts.ngram_counts import NgramCounts, terms_within

_PIECE = 1 << 18  # tokens


@dataclass(frozen=True)
class Company:
    index: Index
    question: str  # the pattern or eraser, for messages
    span: Spans
    hits: Hits  # each with the window in which its collocates stand

    @classmethod
    def of(
        cls, index: Index, pattern: str, options: CollocateOptions, unchosen: Collection[str] = ()
    ) -> "Company":
        """`unchosen` is as for `bind_pattern`."""
        query = bind_pattern(index, pattern, options.boundary, options.hits, unchosen)
        found = query.matches()
        if query.is_marked:
            if options.span is not None:
                raise UsageError(
                    f"--span does not go with {pattern}, whose marked slot is the span; "
                    "drop the option or the @"
                )
            hits = Hits(found.starts, found.ends, *found.marked)
            return cls(index, pattern, _union(*found.marked), hits)
        hits = Hits.around(query, found, *options.widths)
        windows = _union(hits.window_starts, hits.window_ends) & index.survivors()
        return cls(index, pattern, windows - hits.spans, hits)

    @property
    def node(self) -> Spans:
        """The hits' own tokens, but for a marked slot."""
        return self.hits.spans - self.span

    def without(self, tokens: Spans) -> "Company":
        return replace(self, span=self.span - tokens)

    def counted(self) -> NgramCounts:
        return terms_within(self.index, self.span)

    def citation(self, term: int) -> str:
        from termtool.index.text.passages import Passages  # only --why pays for the import

        return Passages(self.index).citation(self._typical_use(term))

    def _typical_use(self, term: int) -> list[int]:
        """The positions of a collocate and its hit, where they first stand as they most often do.

        If "of" comes straight after "freedom" more often than at any other distance, this is the
        first "freedom of". A token that is in no hit's window is cited alone.
        """
        postings, hits = self.index.postings(term), self.hits
        tokens = postings[self.span.holds(postings)].astype(np.int64)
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


def mostly_passing(companies: Sequence[Company], test: str | None, terms: Array) -> Array:
    """Which of these terms --only lists: those of whose tokens in the spans half or more pass."""
    if test is None:
        return np.ones(len(terms), bool)
    index, span = companies[0].index, Spans.union(company.span for company in companies)
    query = bind_pattern(index, test)
    lead = np.zeros(len(index.terms), np.int64)  # the tokens that pass, less those that fail
    for piece in span.pieces(_PIECE) if span.size else [span]:
        positions = piece.positions()
        np.add.at(lead, index.tokens[positions], np.where(query.passes(positions), 1, -1))
    return np.asarray(lead[terms] >= 0)


def explain_absence(companies: Sequence[Company], options: CollocateOptions) -> None:
    """Say why no collocate is listed."""
    hits = sum(len(company.hits.starts) for company in companies)
    if not hits:
        warn("there are no hits, and so no collocates")
    elif not any(company.span.size for company in companies):
        warn(f"no token lies in the span of the {plural(hits, 'hit')}; widen it, or the --boundary")
    else:
        only = ", or change --only, in which a tag is written as [pos=ADJ]" * bool(options.only)
        warn(
            f"no term near the {plural(hits, 'hit')} passes the filters; lower --min-count "
            f"({options.least_count}) or --min-docs{only}"
        )


def _union(starts: Array, ends: Array) -> Spans:
    """Of runs in any order, since a union is the same whichever end goes with which start."""
    return Spans.of(np.sort(starts, kind="stable"), np.sort(ends, kind="stable"))
