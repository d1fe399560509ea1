"""The options of the term lists."""

from dataclasses import dataclass

from termtool.base.errors import UsageError, quoted
from termtool.base.limits import MAX_NGRAM
from termtool.base.options import flag, option
from termtool.tokens.options import BOUNDARIES
from termtool.vectors.options import TermOptions

MEASURES = ("logdice", "mi", "t", "ll")

# For each kind of list, the options that it has no use for, and what to do instead.
UNUSED = {
    "frequency": {
        "measure": "it ranks the collocates of --near PATTERN or --in ERASER",
        "no_numbers": "it filters the weighted lists of --doc and --near",
    },
    "collocates": {
        "ngram": "collocates are single terms; for n-grams, use --in with no --measure",
        "no_numbers": "it filters the weighted lists of --doc and --near; drop --measure",
    },
    "tfidf": dict.fromkeys(
        ("measure", "ngram", "boundary"),
        "--doc reads tfidf.npz; to count in one document, use --where doc=ID instead",
    ),
    "ppmi": {
        "measure": "it ranks collocates from the index, not from ppmi.npz",
        "ngram": f"for the n-grams near a word, use --in {quoted('E(WORD,5)')} in place of --near",
        "boundary": "--near reads ppmi.npz; add --measure, or give it to `termtool ppmi`",
    },
}


@dataclass(frozen=True, kw_only=True)
class TermListOptions(TermOptions):
    """The options of `termtool terms` that say what is counted and listed, under the same names."""

    min_count: int | None = option(
        None, "Drop rows with a lower count.  [default: 1; with --measure, 5]", least=0
    )
    min_docs: int = option(1, "Drop rows with fewer documents.", least=0)
    no_numbers: bool = option(False, "With --doc or --near, drop numbers from the weighted list.")
    measure: str | None = option(
        None, "With --near or --in, rank collocates by this, from the index.", choices=MEASURES
    )
    ngram: int = option(1, "Count runs of N terms inside a sentence.", least=1, limit=MAX_NGRAM)
    boundary: str = option(
        "document", "What matches, windows and n-grams never cross.", choices=BOUNDARIES
    )

    def for_list(self, kind: str) -> "TermListOptions":
        """These options, unless one is set that this kind of list would ignore."""
        for name, remedy in UNUSED[kind].items():
            if getattr(self, name) != getattr(TermListOptions, name):
                raise UsageError(f"{flag(name)} does not apply here: {remedy}")
        return self
