"""The question behind `termtool erase`."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from termtool.base.conditions import is_given, only, rivals
from termtool.base.errors import UsageError, quoted
from termtool.base.options import argument, option
from termtool.questions.corpus import Corpus
from termtool.questions.lines.options import KwicOptions
from termtool.questions.question import Answer, LayerQuestion

if TYPE_CHECKING:
    from termtool.erasers.algebra import Eraser

# Each view but that of passages, with the options that ask for it.
_VIEWS = {
    "kwic": "kwic sort frequent_first context tags",
    "count": "count by total",
    "blanks": "blanks",
    "plot": "plot",
}


def view_of(o: Any) -> str:
    """Which view these options ask for."""
    for view, names in _VIEWS.items():
        if any(is_given(getattr(o, name)) for name in names.split()):
            return view
    return "passages"


@dataclass(frozen=True, kw_only=True)
class Erase(KwicOptions, LayerQuestion):
    """Keep only the tokens near a word or pattern.

    It shows passages, a concordance or counts or, with -o FILE.npz, writes an index.
    E(word,w) keeps w tokens on each side of a word, a phrase or any pattern that `kwic` takes,
    and E(word,l,r) keeps l on the left and r on the right.
    Combine erasers with ~ (not), & (and), | (or) and >> (then), or name them in a config.
    """

    command = "erase"

    expression: str = argument("An eraser, such as E(king,5) & ~E(queen,5).")
    kwic: bool = option(False, "A line for each centre, aligned on it.")
    blanks: bool = option(False, "The whole text, with erased tokens blanked.")
    plot: bool = option(False, "A strip that shows where in each document.")
    count: bool = option(False, "How many tokens are kept in each document.")
    by: str | None = option(None, "Count by a metadata field.", "FIELD")
    total: bool = option(False, "Count the whole corpus.")

    conditions = (
        *rivals(*_VIEWS.values()),
        *rivals("by", "total"),
        *only(
            "sample",
            lambda o: view_of(o) in ("passages", "kwic"),
            "thins out passages or --kwic lines; drop it here",
        ),
        *only(
            "punctuation",
            lambda o: o.punctuation or view_of(o) == "kwic",
            "is for the lines of --kwic; add that, or drop it",
        ),
        *only(
            "fields",
            lambda o: o.by is None and not o.total,
            "adds columns to rows that name a document; drop it here",
        ),
    )

    def eraser(self, corpus: Corpus) -> "Eraser":
        """The expression, parsed. Whoever gives a bare word most likely wants its concordance."""
        from termtool.erasers.parser import parse

        try:
            return parse(self.expression, corpus.erasers)
        except UsageError as error:
            if re.search(r"[(~]|>>|^\s*$", self.expression):  # it was meant as an eraser
                raise
            remedy = f"termtool kwic {quoted(self.expression)}"
            raise UsageError(
                f"{error}\nfor the lines of a word or a pattern, use: {remedy}"
            ) from None

    def answer(self, corpus: Corpus) -> Answer:
        from termtool.erasers.algebra import PatternWindow, leaves
        from termtool.erasers.binding import with_queries
        from termtool.questions.columns import fielded

        eraser, index, view = self.eraser(corpus), self.selection(corpus), view_of(self)
        eraser = with_queries(index, eraser, self)
        if view == "kwic":
            from termtool.questions.lines.concordance import Concordance

            return Concordance.of_eraser(index, eraser, self).answer()
        if view in ("passages", "blanks"):
            from termtool.questions.lines.excerpts import blanked, passages

            answer = blanked(index, eraser) if self.blanks else passages(index, eraser, self)
            return fielded(answer, index, self.fields)
        from termtool.erasers.evaluation import kept
        from termtool.questions.lines import kept_counts

        if any(isinstance(leaf, PatternWindow) and leaf.query.is_marked for leaf in leaves(eraser)):
            raise UsageError(
                "an eraser keeps the whole match, so @ changes no count; drop it, or use `freq`"
            )
        spans = kept(index, eraser)
        if self.by is not None:
            return kept_counts.by_group(index, spans, self.by)
        if self.total:
            return kept_counts.in_total(index, spans)
        count = kept_counts.with_strips if self.plot else kept_counts.by_document
        return fielded(count(index, spans), index, self.fields)
