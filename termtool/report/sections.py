"""All that the page says of one topic. Each part is the answer to a question."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from termtool.base.errors import TermtoolError
from termtool.index.index import Index
from termtool.index.schema import LEMMA, WORD
from termtool.questions.collocates.collocates import Collocates
from termtool.questions.corpus import Corpus
from termtool.questions.counts.freq import Freq
from termtool.questions.question import Question, ask
from termtool.report.fields import Division
from termtool.report.options import ReportOptions
from termtool.report.topics import Topic, lines_of, strips_of
from termtool.report.trend import Trend, kept_by_group, trend_of
from termtool.report.word_map import WordMap, map_of_keywords, map_of_neighbours
from termtool.vectors.model import Matrix

_LEAST_TOGETHER = 3
_ROWS = 15  # of collocates, and of matches


@dataclass(frozen=True)
class Sketch:
    question: Collocates
    relations: list[tuple[str, list[Any]]]
    sizes: Counter[str]  # how many different words each relation has in all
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
        self._index, self._ppmi, self._by, self._matching = index, ppmi, by, options.matching
        self._corpus = Corpus.of(index, options.names)
        self.near = Collocates(
            no_names=options.no_names,
            min_count=_LEAST_TOGETHER,
            stop_list=[language] if language else [],
            top=_ROWS,
            **options.matching,
        )

    def of(self, topic: Topic) -> dict[str, Any]:
        section = {
            "name": topic.name,
            "kind": topic.kind,
            "count": int(topic.counts.sum()),
            "docs": int(np.count_nonzero(topic.counts)),
        }
        if not section["count"]:
            return section
        return section | {
            "trend": self._by and self._trend(topic, self._by),
            "map": self._map(topic),
            "matches": self._matches(topic),
            "has_hits": len(topic.hits) > 0,
            "is_marked": topic.is_marked,
            "collocates": self._collocates(topic),
            "sketch": self._sketch(topic),
            "strips": strips_of(self._index, topic),
            "lines": lines_of(self._index, topic),
        }

    def _rows(self, question: Question) -> list[Any]:
        return list(ask(question, self._corpus).rows)

    def _trend(self, topic: Topic, by: Division) -> Trend:
        if topic.kind == "Eraser":
            return trend_of(by, kept_by_group(self._index, by, topic.counts), "tokens kept")
        question = Freq(patterns=[topic.text], by=by.field, interval=True, **self._matching)
        return trend_of(by, self._rows(question), "hits")

    def _map(self, topic: Topic) -> WordMap | str | None:
        """The map, or the reason why there is none. A pattern has no vector, and so neither."""
        if topic.kind == "Pattern":
            return None
        if self._ppmi is None:
            return "the corpus has too few frequent words to compare their contexts"
        if topic.word:
            return map_of_neighbours(self._index, self._ppmi, topic.word)
        return map_of_keywords(self._index, self._ppmi, topic.spans)

    def _matches(self, topic: Topic) -> list[Any]:
        """What a pattern matched most often, if that is not always the same."""
        if topic.kind != "Pattern":
            return []
        rows = self._rows(Freq(patterns=[topic.text], by="match", top=_ROWS, **self._matching))
        return rows if len(rows) > 1 else []

    def _collocates(self, topic: Topic) -> list[Any]:
        if topic.kind != "Eraser":
            return self._rows(replace(self.near, pattern=topic.text))
        return self._rows(replace(self.near, within=topic.text)) if len(topic.hits) else []

    def _sketch(self, topic: Topic) -> Sketch | None:
        """None unless the corpus is parsed, and the topic is about words and not their tags."""
        if topic.kind == "Eraser" or topic.hits.index.layer not in (WORD, LEMMA):
            return None
        question = Collocates(
            pattern=topic.text, by="relation", no_names=self.near.no_names, **self._matching
        )
        try:
            answer = ask(question, self._corpus)
        except TermtoolError:
            return None
        return Sketch(
            question,
            [(name, list(own)) for name, own in groupby(answer.rows, lambda row: row.relation)],
            Counter(row.relation for row in self._rows(replace(question, top=0, min_count=1))),
            [str(each) for each in answer.messages if each.kind == "note"],
        )
