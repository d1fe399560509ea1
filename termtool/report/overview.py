"""What a reader should know of a corpus first: its size, its fields and its commonest terms."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from termtool.base.messages import held_messages
from termtool.index.index import Index
from termtool.questions.corpus import Corpus
from termtool.questions.counts.terms import Terms
from termtool.questions.question import ask
from termtool.report.fields import Division, divisions, shown_fields, time_field


@dataclass(frozen=True)
class Overview:
    figures: dict[str, int]
    by: Division | None  # what a trend goes by
    fields: list[Division]  # those that are worth a column
    divisions: list[Division]  # those that part the documents into a few groups
    frequent: list[Any]  # rows of `terms`

    @classmethod
    def of(cls, index: Index, by: str | None = None) -> "Overview":
        """Without a field to go `by`, a trend goes by the year or date, if there is one."""
        lengths = index.doc_lengths[index.selected]
        figures = {
            "documents": len(lengths),
            "tokens": int(lengths.sum()),
            "terms": int(np.count_nonzero(index.term_counts)),
            "terms used once": int(np.count_nonzero(index.term_counts == 1)),
            "tokens in the median document": round(np.median(lengths)),
        }
        field = by or time_field(index)
        charted = Division.of(index, field) if field else None
        with held_messages():
            fields = shown_fields(index, charted)
        frequent = list(ask(Terms(top=15), Corpus.of(index)).rows)
        return cls(figures, charted, fields, divisions(fields, charted), frequent)
