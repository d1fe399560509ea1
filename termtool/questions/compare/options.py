"""What `keywords` and `contrast` have in common: two sides, and floors for the rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from termtool.base.common_options import no_names_field, no_numbers_field, top_field
from termtool.base.options import option
from termtool.questions.question import CountingQuestion
from termtool.vectors.options import TermOptions


@dataclass(frozen=True, kw_only=True)
class ComparedOptions(TermOptions):
    min_docs: int = option(1, "The fewest documents behind a row.", least=1)
    no_names: bool = no_names_field()
    no_numbers: bool = no_numbers_field()
    top: int = top_field(20)


@dataclass(frozen=True, kw_only=True)
class SidesQuestion(CountingQuestion):
    """A question about two parts of the selection."""

    a: Sequence[str] = option((), "One part, chosen as by --where. Repeat it for 'and'.", "FILTER")
    b: Sequence[str] = option((), "The other.  [default: the rest]", "FILTER")
