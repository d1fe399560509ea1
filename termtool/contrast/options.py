"""The options of a comparison of two parts of a corpus."""

from dataclasses import dataclass

from termtool.base.common_options import no_names_field
from termtool.base.limits import MAX_NGRAM, MAX_WINDOW
from termtool.base.options import option
from termtool.vectors.options import TermOptions


@dataclass(frozen=True, kw_only=True)
class ContrastOptions(TermOptions):
    """The options of `termtool contrast`, under the same names."""

    min_count: int | None = option(
        None,
        "The least count behind a row.  [default: 20; by frequency, 1; with a WORD, 3]",
        least=1,
    )
    min_docs: int = option(1, "The fewest documents behind a row.", least=1)
    ngram: int = option(1, "By frequency, compare runs of N terms.", least=1, limit=MAX_NGRAM)
    window: int = option(4, "Context on each side.", least=1, limit=MAX_WINDOW)
    no_names: bool = no_names_field()
    top: int = option(20, "Rows to show, with a WORD in each of six lists; 0 is all.", least=0)
