"""The question `collocates`: the words that go with a pattern, or with one of two."""

import re
from dataclasses import dataclass

from termtool.base.common_options import no_names_field, no_numbers_field
from termtool.base.conditions import only
from termtool.base.errors import UsageError
from termtool.base.options import argument, option
from termtool.patterns.options import MatchOptions
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer, CountingQuestion, HitsQuestion
from termtool.vectors.options import TermOptions

MEASURES = ("logdice", "mi", "t", "ll")
NEAR = 5  # tokens on each side of a hit, unless another span is chosen


def _span(text: str) -> str:
    """The left and the right width: "3, 0" gives "3,0", and "4" gives "4,4"."""
    match = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:,\s*([0-9]{1,18})\s*)?", str(text))
    left, right = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not left + right:
        raise UsageError(
            f"--span is the tokens on the left and on the right, as in 5,5 or 0,1, and not {text}"
        )
    return f"{left},{right}"


@dataclass(frozen=True, kw_only=True)
class CollocateOptions(TermOptions, MatchOptions):
    """The options of `termtool collocates`, under the same names."""

    min_count: int | None = option(
        None, "The least count in the span.  [default: 5; with --by, 3]", least=0
    )
    min_docs: int = option(1, "The fewest documents behind a row.", least=0)
    measure: str = option("logdice", "The measure that ranks the rows.", choices=MEASURES)
    span: str | None = option(
        None,
        f"Tokens on the left and on the right of a hit, inside its sentence.  "
        f"[default: {NEAR},{NEAR}]",
        "L,R",
        parse=_span,
    )
    only: str | None = option(
        None,
        "List a term only if half or more of its tokens in the span pass this test, as in "
        "[pos=ADJ]. It changes no figure.",
        "PATTERN",
    )
    no_names: bool = no_names_field()
    no_numbers: bool = no_numbers_field()
    top: int | None = option(
        None, "Rows to show; 0 is all.  [default: 20; with --by, 5 in each relation]", least=0
    )

    window_boundary = "sentence"


@dataclass(frozen=True, kw_only=True)
class Collocates(CollocateOptions, HitsQuestion, CountingQuestion):
    """List the words that go with a word or pattern.

    It counts the tokens near the hits of PATTERN or, if that has a marked slot, those in the slot.
    With an OTHER pattern, it lists the words that go with one of the two and not with the other.
    """

    command = "collocates"

    pattern: str | None = argument("The word or pattern.", default=None)
    other: str | None = argument("A second one, to compare with it.", default=None)
    by: str | None = option(
        None,
        "A word sketch: collocates by grammatical relation, from a parsed index. Bare words are "
        "lemmas.",
        choices=("relation",),
    )
    within: str | None = option(
        None,
        "In place of a pattern, count in what this eraser keeps, less its hits.",
        "ERASER",
        rare=True,
        spelling="--in",
    )
    why: bool = option(False, "Show a source line for each collocate.")

    conditions = (
        *only(
            "pattern within hits",
            lambda o: o.from_file is None,
            "does not go with --from, whose file has the hits; keep one",
        ),
        *only(
            "pattern span by",
            lambda o: o.within is None,
            "does not go with --in, whose eraser gives the span; keep one",
        ),
        *only(
            "span", lambda o: not o.by, "does not go with --by, which follows the parse; drop one"
        ),
        *only(
            "layer",
            lambda o: not o.by or (o.layer or "lemma").strip().lower() == "lemma",
            "does not go with --by, which lists lemmas; drop one",
        ),
        *only(
            "measure",
            lambda o: o.other is None or o.measure == "ll",
            "ranks the collocates of one pattern, and two are compared by ll; drop it",
        ),
        *only(
            "measure",
            lambda o: not o.by or o.other is not None or o.measure == "logdice",
            "does not go with --by, which ranks by logdice; drop one",
        ),
    )

    @property
    def patterns(self) -> list[str]:
        return [each for each in (self.pattern, self.other) if each is not None]

    @property
    def widths(self) -> tuple[int, int]:
        """The span on the left, and on the right."""
        left, right = map(int, self.span.split(",")) if self.span else (NEAR, NEAR)
        return left, right

    @property
    def least_count(self) -> int:
        return self.min_count if self.min_count is not None else 3 if self.by else 5

    @property
    def most_rows(self) -> int:
        """In all, or in each relation of a sketch. 0 is no limit."""
        return self.top if self.top is not None else 5 if self.by else 20

    def answer(self, corpus: Corpus) -> Answer:
        from termtool.questions.evidence import cited

        if not self.patterns and self.within is None and self.from_file is None:
            raise UsageError("give a word or a pattern, as in: termtool collocates king")
        if self.by:
            from termtool.questions.collocates.sketch.table import SketchTable, difference, sketch

            answer = (sketch if self.other is None else difference)(SketchTable.of(self, corpus))
        else:
            from termtool.questions.collocates.measures import associations, preferences
            from termtool.questions.collocates.span import SpanCounts

            measured = associations if self.other is None else preferences
            answer = measured(self, SpanCounts(self, corpus))
        return cited(answer) if self.why else answer
