"""The options of a concordance, which `kwic` and `erase --kwic` share."""

from collections.abc import Sequence
from dataclasses import dataclass

from termtool.base.common_options import fields_field
from termtool.base.conditions import only
from termtool.base.options import option
from termtool.patterns.options import MatchOptions

WIDTH = 7  # tokens on each side of a hit, unless an option or an eraser says otherwise


@dataclass(frozen=True, kw_only=True)
class KwicOptions(MatchOptions):
    """The options of `termtool kwic` and `termtool erase --kwic`, under the same names."""

    sort: str | Sequence[str] = option(
        (), "Sort the lines by left, right, centre, single words or fields: year,R1,L2.", "KEYS"
    )
    frequent_first: bool = option(False, "Start with the first key's commonest value.", rare=True)
    context: int | None = option(None, "Show N tokens on each side of a hit.", least=0)
    sample: int | None = option(None, "Only N lines or passages, at random.", least=1)
    seed: int = option(0, "For --sample.", least=0, rare=True)
    fields: str | Sequence[str] = fields_field()
    punctuation: bool = option(
        True,
        "Let a line run to the end of its first and last word, and keep its closing mark.  "
        "[default: it does]",
        negatable=True,
        rare=True,
    )
    tags: bool = option(
        False, "Write each token's label of --layer, or else its pos: dog/NOUN.", rare=True
    )

    conditions = (
        *only(
            "seed", lambda o: o.sample, "does nothing without --sample; add --sample 20, or drop it"
        ),
        *only(
            "frequent_first", lambda o: o.sort, "needs a key to count; add --sort R1, or drop it"
        ),
    )
