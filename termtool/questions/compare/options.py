"""The options of a comparison of two parts of a corpus."""

from dataclasses import dataclass

from termtool.base.common_options import (
    boundary_field,
    no_names_field,
    no_numbers_field,
    unit_field,
)
from termtool.base.conditions import only
from termtool.base.limits import MAX_NGRAM, MAX_SHINGLE, MAX_WINDOW
from termtool.base.options import Options, option
from termtool.questions.counts.options import NGRAMS_STAY_INSIDE
from termtool.vectors.options import TermOptions


@dataclass(frozen=True, kw_only=True)
class ComparedOptions(TermOptions):
    """What `keywords` and `contrast` have in common."""

    min_count: int | None = option(1, "The least count on side a.", least=1)
    min_docs: int = option(1, "The fewest documents behind a row.", least=1)
    ngram: int = option(1, "Compare runs of N terms inside a sentence.", least=1, limit=MAX_NGRAM)
    boundary: str = boundary_field("sentence")
    no_names: bool = no_names_field()
    no_numbers: bool = no_numbers_field()
    top: int = option(20, "Rows to show; 0 is all.", least=0)


@dataclass(frozen=True, kw_only=True)
class KeywordOptions(ComparedOptions):
    """The options of `termtool keywords`, under the same names."""

    unit: str | None = unit_field()

    conditions = (
        *only(
            "boundary",
            lambda o: o.ngram > 1,
            "stops n-grams; add --ngram 2, or drop it",
        ),
        *only(
            "boundary", lambda o: o.boundary not in ("document", "paragraph"), NGRAMS_STAY_INSIDE
        ),
    )


@dataclass(frozen=True, kw_only=True)
class ContrastOptions(ComparedOptions):
    """The options of `termtool contrast`, under the same names."""

    min_count: int | None = option(
        None,
        "The least count behind a row.  [default: 20; by frequency, 1; with a WORD, 3]",
        least=1,
    )
    ngram: int = option(1, "By frequency, compare runs of N terms.", least=1, limit=MAX_NGRAM)
    boundary: str = boundary_field()
    top: int = option(20, "Rows to show, with a WORD in each of six lists; 0 is all.", least=0)
    window: int = option(4, "Context on each side.", least=1, limit=MAX_WINDOW)


@dataclass(frozen=True, kw_only=True)
class DuplicateOptions(Options):
    """The options of `termtool duplicates`, under the same names."""

    shingle: int = option(3, "Tokens in a shingle.", least=1, limit=MAX_SHINGLE)
    threshold: float = option(0.1, "The least of the larger containment.", least=0, most=1)
    max_docs: int = option(
        1_000,
        "A shingle in more documents is boilerplate: it counts, but makes no pair by itself.",
        least=2,
    )
    top: int = option(0, "Pairs to show; 0 is all.", least=0)
