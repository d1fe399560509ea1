"""The question `freq`: how often patterns occur."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from termtool.base.common_options import top_field, unit_field
from termtool.base.conditions import only
from termtool.base.errors import UsageError
from termtool.base.options import argument, option
from termtool.patterns.options import MatchOptions
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer, CountingQuestion, HitsQuestion

Categories = Mapping[str, str | Iterable[str]]  # the patterns of each


def is_match(field: str) -> bool:
    """Whether a field of --by is the one that groups hits by their own terms."""
    return field.strip().lower() == "match"


@dataclass(frozen=True, kw_only=True)
class HitCounting(MatchOptions, CountingQuestion):
    """A question that counts the hits of patterns, and those of a lexicon's categories."""

    lexicon: Sequence[str | Path] = option(
        (),
        "Count each category of this table of category and pattern, or of this .dic file. "
        "A plain list is one category.",
        "FILE",
    )
    # A lexicon that a program gives as it is, with no file.
    categories: Categories = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True)
class Freq(HitsQuestion, HitCounting):
    """Count words or patterns, in all or over time.

    A pattern is a phrase whose words may be *ness, man|woman, * (any token), []{0,3} (a gap),
    [lemma=go & pos!=NOUN] or [word="colou?r"]. Quote each pattern of several words. With -, the
    patterns come from stdin: one a line, or the column `term` of another command's rows.

    -o FILE.svg, .png or .pdf draws the rates or shares. With no --by, --share or --interval, it
    draws where in each document the hits lie.
    """

    command = "freq"

    patterns: Sequence[str] = argument("The words or patterns to count.", "PATTERN...", default=())
    by: str | None = option(
        None,
        "Count by a field, by bins such as year:10 or date:month, or with `match` by what "
        "matched. Two of these give a cross table.",
        "FIELD[,FIELD]",
    )
    top: int = top_field(
        0, "With --by, only the matches, or else the last field's groups, with the most hits"
    )
    share: bool = option(
        False,
        "Add each pattern's part of all the patterns' hits. With --from, add the last field's part "
        "of the first field's hits.",
    )
    interval: bool = option(False, "Add the 95% interval of per_million, or of the share.")
    unit: str | None = unit_field()

    conditions = (
        *only(
            "top",
            lambda o: o.by is not None or not o.top,
            "keeps some groups; add --by FIELD or --by match, or drop it",
        ),
        *only("unit", lambda o: o.interval, "needs --interval; add that, or drop it"),
        *only(
            "patterns lexicon boundary hits",
            lambda o: o.from_file is None,
            "does not go with --from, whose file has the hits; keep one",
        ),
        *only(
            "layer",
            lambda o: o.from_file is None or any(map(is_match, (o.by or "").split(","))),
            "changes no count of --from; add --by match, or drop it",
        ),
        *only(
            "share",
            lambda o: o.from_file is None or o.by is not None,
            "of a set of hits needs a field to part them by, as in --by code",
        ),
    )

    def for_chart(self) -> "Freq":
        """With match first, every group has the same phrases, and a 0 for one that it lacks."""
        first, comma, last = (self.by or "").rpartition(",")
        if comma and is_match(last) and self.from_file is None:
            return replace(self, by=f"{last},{first}")
        return self

    def answer(self, corpus: Corpus) -> Answer:
        if self.from_file is not None:
            from termtool.questions.counts.coded_hits import CodedHits

            return CodedHits(self, self.hit_set(corpus)).answer()
        from termtool.questions.counts.frequencies import Frequencies

        if not (self.patterns or self.lexicon or self.categories):
            raise UsageError("give a word or a pattern to count, as in: termtool freq war peace")
        return Frequencies(self, self.selection(corpus)).answer()
