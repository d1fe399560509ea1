"""The options of the term lists."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from termtool.base.common_options import (
    boundary_field,
    hits_field,
    no_numbers_field,
)
from termtool.base.conditions import Condition, only
from termtool.base.errors import quoted
from termtool.base.limits import MAX_NGRAM
from termtool.base.options import option
from termtool.vectors.options import TermOptions

MEASURES = ("logdice", "mi", "t", "ll")
NEAR = 5  # tokens on each side of a hit, unless another span is chosen
NGRAMS_STAY_INSIDE = "changes nothing, as an n-gram never crosses the end of a sentence; drop it"


def list_conditions(kind: Callable[[Any], str]) -> list[Condition]:
    """Which options each kind of list takes: frequency, collocates, tfidf or ppmi."""

    def not_for(which: str, names: str, remedy: str) -> list[Condition]:
        return only(names, lambda o: kind(o) != which, f"does not apply here: {remedy}")

    return [
        *not_for("frequency", "measure", "it ranks collocates of --near PATTERN or --in ERASER"),
        *not_for(
            "collocates",
            "ngram",
            "collocates are single terms; for n-grams, use --in with no --measure",
        ),
        *not_for(
            "tfidf",
            "measure ngram boundary hits",
            "--doc reads tfidf.npz; to count in one document, use --where doc=ID instead",
        ),
        *not_for("ppmi", "measure", "it ranks collocates from the index, not from ppmi.npz"),
        *not_for(
            "ppmi",
            "ngram",
            f"for the n-grams near a word, use --in {quoted('E(WORD,5)')} in place of --near",
        ),
        *not_for(
            "ppmi",
            "boundary",
            "--near reads ppmi.npz; add --measure, or give it to `termtool ppmi`",
        ),
        *not_for("ppmi", "hits", "--near reads ppmi.npz; for a pattern, use `termtool collocates`"),
    ]


@dataclass(frozen=True, kw_only=True)
class TermListOptions(TermOptions):
    """The options of `termtool terms` that say what is counted and listed, under the same names."""

    min_count: int | None = option(
        None, "Drop rows with a lower count.  [default: 1; with --measure, 5]", least=0
    )
    min_docs: int = option(1, "Drop rows with fewer documents.", least=0)
    no_numbers: bool = no_numbers_field()
    measure: str | None = option(
        None, "With --near or --in, rank collocates by this, from the index.", choices=MEASURES
    )
    ngram: int = option(1, "Count runs of N terms inside a sentence.", least=1, limit=MAX_NGRAM)
    boundary: str = boundary_field()
    hits: str = hits_field()

    def for_list(self, kind: str) -> "TermListOptions":
        """These options, unless one is set that this kind of list would ignore."""
        return self.held_to(list_conditions(lambda _: kind))
