"""All that the page says of one topic. Each part comes from the code of a command."""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from termtool.base.errors import DataError
from termtool.base.messages import held_messages
from termtool.index.index import Index
from termtool.index.schema import LEMMA, WORD
from termtool.questions.collocates.collocates import Collocates
from termtool.questions.collocates.measures import MeasuredCollocate, associations
from termtool.questions.collocates.sketch.grammar import Grammar
from termtool.questions.collocates.sketch.rows import SketchRow
from termtool.questions.collocates.span import CollocateSpan
from termtool.questions.corpus import Corpus
from termtool.questions.counts.freq import Freq
from termtool.report.fields import Division
from termtool.report.options import ReportOptions
from termtool.report.topics import Topic, lines_of, strips_of
from termtool.report.trend import trend_of
from termtool.report.word_map import WordMap, map_of_keywords, map_of_neighbours
from termtool.vectors.model import Matrix

_LEAST_TOGETHER = 3
_ROWS = 15  # of collocates, and of matches


@dataclass(frozen=True)
class Sketch:
    relations: list[tuple[str, list[SketchRow]]]
    notes: list[str]


class Sections:
    """A topic's section depends on no other topic."""

    def __init__(
        self,
        index: Index,
        ppmi: Matrix | None,
        by: Division | None,
        language: str | None,
        options: ReportOptions,
    ) -> None:
        self._index, self._ppmi, self._by = index, ppmi, by
        self._rules: dict[str, Any] = {"boundary": options.boundary, "hits": options.hits}
        self._sketching = Collocates.of(None, no_names=options.no_names, **self._rules)
        self.near = replace(
            self._sketching,
            min_count=_LEAST_TOGETHER,
            stop_list=[language] if language else [],
            top=_ROWS,
        )

    def of(self, topic: Topic) -> dict[str, Any]:
        index = self._index
        section = {
            "name": topic.name,
            "kind": topic.kind,
            "count": int(topic.counts.sum()),
            "docs": int(np.count_nonzero(topic.counts)),
        }
        if not section["count"]:
            return section
        unit = "hits" if topic.query else "tokens kept"
        return section | {
            "trend": self._by and trend_of(index, self._by, topic.counts, unit),
            "map": self._map(topic),
            "matches": self._matches(topic),
            "has_hits": len(topic.hits.starts) > 0,
            "is_marked": bool(topic.query and topic.query.is_marked),
            "collocates": self._collocates(topic),
            "sketch": self._sketch(topic),
            "strips": strips_of(index, topic),
            "lines": lines_of(index, topic),
        }

    def _map(self, topic: Topic) -> WordMap | str | None:
        """The map, or the reason why there is none. A pattern has no vector, and so neither."""
        if topic.query and not topic.word:
            return None
        if self._ppmi is None:
            return "the corpus has too few frequent words to compare their contexts"
        if topic.word:
            return map_of_neighbours(self._index, self._ppmi, topic.word)
        return map_of_keywords(self._index, self._ppmi, topic.spans)

    def _matches(self, topic: Topic) -> list[Any]:
        """What a pattern matched most often, if that is not always the same."""
        if topic.word or not topic.query:
            return []
        rows = self._rows(Freq(patterns=[topic.query.text], by="match", top=_ROWS, **self._rules))
        return rows if len(rows) > 1 else []

    def _rows(self, question: Freq | Collocates) -> list[Any]:
        return list(question.answer(Corpus.of(self._index)).rows)

    def _collocates(self, topic: Topic) -> list[MeasuredCollocate]:
        if topic.query:
            return self._rows(Collocates.of(self.near, pattern=topic.query.text))
        span = CollocateSpan(self._index, topic.spans - topic.hits.spans, topic.hits)
        return list(associations(self.near, span).rows) if len(topic.hits.starts) else []

    def _sketch(self, topic: Topic) -> Sketch | None:
        """None unless the corpus is parsed, and the topic is about words and not their tags."""
        if not topic.query or topic.query.index.layer not in (WORD, LEMMA):
            return None
        try:
            Grammar(self._index)
        except DataError:
            return None
        with held_messages() as told:
            rows = self._rows(
                Collocates.of(self._sketching, pattern=topic.query.text, by="relation")
            )
        relations = groupby(rows, lambda row: row.relation)
        return Sketch(
            [(name, list(own)) for name, own in relations],
            [str(m) for m in told if m.kind == "note"],
        )
