"""`search --why` for a terminal: each passage once, with its erasers under it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from termtool.questions.search.search import Hit, PassageShare


@dataclass(frozen=True)
class ExplainedHit(Hit):
    shares: str = field(metadata={"own_line": True})


def by_passage(rows: Iterable[PassageShare]) -> Iterator[ExplainedHit]:
    passage = attrgetter("query", "rank", "doc", "score", "line", "snippet")
    for (query, rank, doc, score, line, snippet), parts in groupby(rows, passage):
        shares = ", ".join(f"{part.eraser} {part.share:.0%}" for part in parts)
        yield ExplainedHit(query, rank, doc, score, line, snippet, shares)
