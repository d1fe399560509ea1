"""The question of `termtool compare-erasers`. The work is in erasers/compare/."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from termtool.base.common_options import top_field
from termtool.base.conditions import only, rivals
from termtool.base.options import argument, option
from termtool.patterns.options import MatchOptions
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer, SelectionQuestion

if TYPE_CHECKING:
    from termtool.erasers.compare.comparison import Pair
    from termtool.questions.evidence import Evidence


@dataclass(eq=False, repr=False)
class ErasersCompared(Answer):
    pairs: Sequence["Pair"] = ()  # for the views that draw them


@dataclass(frozen=True, kw_only=True)
class CompareErasers(MatchOptions, SelectionQuestion):
    """Tell whether erasers are ordered, and commute.

    It answers for this corpus, and for every possible document.
    """

    command = "compare-erasers"

    expressions: Sequence[str] = argument(
        "Two or more erasers, or one relation such as A >= B.", "A B [C]...", default=()
    )
    per_doc: bool = option(False, "A row for each document.")
    why: bool = option(False, "The lines that break each order, or a made-up text that would.")
    top: int = top_field(5, "With --why, passages for each claim")

    conditions = (
        *rivals("per_doc", "why"),
        *only("top", lambda o: o.why, "does nothing without --why; add that, or drop it"),
    )

    def answer(self, corpus: Corpus) -> ErasersCompared:
        from termtool.erasers.compare import comparison

        erasers = comparison.parsed(self.expressions, corpus.erasers)
        pairs = comparison.pairs_of(self.selection(corpus), erasers, self)
        each = comparison.tracked(pairs)
        if self.why:
            from termtool.erasers.compare.violations import Breach, claims_of

            claims = (claim for pair in each for claim in claims_of(pair, self.top))
            return ErasersCompared(Breach, (row for c in claims for row in c.breaches), pairs=pairs)
        evidence = {column: partial(_counted, pairs, column) for column in comparison.Kept._fields}
        if self.per_doc:
            rows = (row for pair in each for row in pair.by_document())
            keys = ("doc", "a", "b")
            return ErasersCompared(comparison.DocumentComparison, rows, keys, evidence, pairs=pairs)
        summaries = (pair.summary for pair in each if pair.index.document_count)
        return ErasersCompared(comparison.Comparison, summaries, ("a", "b"), evidence, pairs=pairs)


def _counted(pairs: Sequence["Pair"], column: str, row: Any) -> "Evidence":
    """The tokens that one of a row's columns counts."""
    from termtool.questions.evidence import Evidence

    pair = next(pair for pair in pairs if (pair.a.label, pair.b.label) == (row.a, row.b))
    positions = pair.positions(column, getattr(row, "doc", None))
    return Evidence(pair.index, positions, positions + 1)
