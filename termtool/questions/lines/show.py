"""The question behind `termtool show`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from termtool.base.common_options import fields_field
from termtool.base.conditions import is_given, only, rivals
from termtool.base.errors import UsageError
from termtool.base.options import argument, option
from termtool.patterns.options import MatchOptions
from termtool.questions.corpus import Corpus
from termtool.questions.question import HitsQuestion

if TYPE_CHECKING:
    from termtool.questions.lines.reading import Reading


def is_expression(text: str, names: Collection[str] = ()) -> bool:
    """Whether the text is an eraser, and no pattern: it has an E(...), or only names erasers."""
    words = set(re.findall(r"[\w-]+", text)) - {"and", "or", "not", "then"}
    is_named = bool(words) and words <= set(names) and '"' not in text
    return is_named or bool(re.search(r"(?<!\w)[Ee](?:\(|\s+\(.*,\s*\d)", text))


def _range_of_paragraphs(text: str) -> str:
    match = re.fullmatch(r"([1-9]\d{0,11})(?:-([1-9]\d{0,11}))?", text := text.replace(" ", ""))
    if not match or int(match[2] or match[1]) < int(match[1]):
        raise UsageError(f"--paragraphs takes a number from 1, or a range as in 3-7, not {text}")
    return text


@dataclass(frozen=True, kw_only=True)
class Show(MatchOptions, HitsQuestion):
    """Read a document, or the paragraph round one of its lines.

    DOC is an id, as the column doc has it, or the name of its file. With --from and no DOC, it
    shows each hit in its paragraph. With --format or -o, it gives a row for each line.
    """

    command = "show"

    doc: str | None = argument("A document's id, or the name of its file.", default=None)
    line: int | None = option(None, "Only the paragraph at this line; in a PDF, page.", least=1)
    at: int | None = option(
        None, "Only the paragraph at this token, as the column start has it.", "START", least=0
    )
    end: int | None = option(None, "With --at, where the hit ends.", least=1, rare=True)
    paragraphs: str | None = option(
        None,
        "Only these paragraphs, as in 3-7.",
        "FIRST-LAST",
        parse=_range_of_paragraphs,
        rare=True,
    )
    context: int = option(0, "Add N paragraphs on each side.", least=0)
    mark: str | None = option(
        None, "Highlight this pattern's hits, or dim what this eraser erases.", "PATTERN"
    )
    fields: Sequence[str] = fields_field()

    conditions = (
        *rivals("line", "at", "paragraphs"),
        *only("line at paragraphs", lambda o: o.doc, "needs a DOC; name one, or drop it"),
        *only("end", lambda o: o.at is not None and o.end > o.at, "needs an --at that is less"),
        *only(
            "context",
            lambda o: not o.doc or any(map(is_given, (o.line, o.at, o.paragraphs))),
            "widens a paragraph; add --line N or --at START, or drop it",
        ),
        *only("boundary hits layer", lambda o: o.mark, "is for --mark; add that, or drop it"),
        *only("where", lambda o: o.from_file, "chooses among the hits of --from; drop it"),
    )

    def answer(self, corpus: Corpus) -> "Reading":
        from termtool.questions.lines.reading import of_document, of_hits

        hits = self.hit_set(corpus) if self.from_file else None
        if self.doc is not None:
            return of_document(self, corpus, hits)
        if hits is None:
            raise UsageError("name a DOC, as `termtool documents` lists them, or give --from FILE")
        return of_hits(self, corpus, hits)
