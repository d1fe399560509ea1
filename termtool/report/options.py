"""The options of the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from termtool.base.common_options import no_names_field
from termtool.base.conditions import only
from termtool.base.errors import UsageError
from termtool.base.limits import MAX_TOPICS
from termtool.base.options import option
from termtool.patterns.options import MatchOptions


@dataclass(frozen=True, kw_only=True)
class ReportOptions(MatchOptions):
    """The options of `termtool report`, under the same names."""

    word: Sequence[str] = option(
        (),
        "Give a word or pattern a section: its trend, collocates and lines. Repeatable.",
        "PATTERN",
    )
    eraser: Sequence[str] = option((), "The same for what an eraser keeps.", "EXPRESSION")
    by: str | None = option(
        None,
        "Chart their rates by a field, or by bins such as year:10 or date:month.  "
        "[default: the year or date]",
        "FIELD[:BIN]",
    )
    title: str = option("Corpus report", "The page's heading.")
    top: int = option(10, "Distinctive words a document.", least=1)
    no_names: bool = no_names_field()
    names: Mapping[str, str] = field(default_factory=dict)  # of erasers, as in a config

    conditions = only(
        "boundary hits",
        lambda o: o.word or o.eraser,
        "does nothing without --word or --eraser; add one, or drop it",
    )

    @property
    def matching(self) -> dict[str, Any]:
        """The options that it passes on to every question."""
        return {"boundary": self.boundary, "hits": self.hits}

    def check(self) -> None:
        if len(set(self.word)) + len(set(self.eraser)) > MAX_TOPICS:
            raise UsageError(f"a page has a limit of {MAX_TOPICS} words and erasers")
