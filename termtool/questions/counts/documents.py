"""The question `documents`: what the corpus is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from termtool.base.conditions import only
from termtool.base.options import option
from termtool.questions.corpus import Corpus
from termtool.questions.counts.freq import HitCounting
from termtool.questions.question import Answer


def _has_patterns(o: Any) -> bool:
    return bool(o.count or o.lexicon or vars(o).get("categories"))  # only a program gives those


@dataclass(frozen=True, kw_only=True)
class Documents(HitCounting):
    """List the documents, with their sizes, fields and counts.

    `types` is a document's distinct terms, and `mattr` their mean share of a moving window of 100
    tokens.
    """

    command = "documents"

    by: str | None = option(
        None,
        "Give a row to each value of this field, or bin such as year:10, with its documents, its "
        "tokens and its share of all the tokens. Two fields give a cross table.",
        "FIELD[,FIELD]",
    )
    count: Sequence[str] = option((), "Add a column of this pattern's hits.", "PATTERN")
    fields: Sequence[str] = option(
        (), "Only these metadata fields: year,genre.  [default: all]", "NAMES"
    )
    skipped: bool = option(False, "List the files that `index` left out, and why.")

    conditions = (
        *only(
            "by count lexicon fields boundary hits layer where",
            lambda o: not o.skipped,
            "does not go with --skipped, since a skipped file is no document; keep one",
        ),
        *only(
            "fields",
            lambda o: o.by is None,
            "does not go with --by, whose rows are groups; to cross two fields, use --by A,B",
        ),
        *only(
            "boundary hits", _has_patterns, "is for patterns; add --count or --lexicon, or drop it"
        ),
        *only(
            "layer",
            lambda o: o.by is None or _has_patterns(o),
            "changes no group's size; add --count or --lexicon, or drop it",
        ),
    )

    def answer(self, corpus: Corpus) -> Answer:
        from termtool.index.skipped import SkippedFile, skipped_files
        from termtool.questions.counts.document_rows import by_document, by_group

        index = self.selection(corpus)
        if self.skipped:
            return Answer(SkippedFile, skipped_files(index), keys=("file",))
        return by_document(self, index) if self.by is None else by_group(self, index)
