"""The question `relations`: the erasers that cover a word."""

from dataclasses import dataclass
from typing import Any

from termtool.base.common_options import top_field
from termtool.base.options import argument, option
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer, SelectionQuestion


def passages_field() -> Any:
    return option(
        None,
        "Take each use of WORD with its paragraph, in place of whole documents.  "
        "[default: if the documents are long]",
        negatable=True,
    )


@dataclass(frozen=True, kw_only=True)
class Relations(SelectionQuestion):
    """Find the erasers that cover a word.

    It lists the relations E(term,width) >= E(WORD,0) that hold far more often than chance.
    WORD may have a wildcard, as in crown*.
    """

    command = "relations"

    word: str = argument("A word, which may have a wildcard.")
    passages: bool | None = passages_field()
    top: int = top_field(20)

    def answer(self, corpus: Corpus) -> Answer:
        from termtool.questions.clusters.covering import find_centres
        from termtool.questions.clusters.support import Relation, best_relations

        index = self.selection(corpus)
        rows = []
        if index.document_count:
            rows = best_relations(index, find_centres(index, self.word, self.passages), self.top)
        return Answer(Relation, rows, ("term",), ranked_by="score")
