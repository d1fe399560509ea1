"""The options of a concordance."""

from collections.abc import Sequence
from dataclasses import dataclass

from termtool.base.common_options import boundary_field, hits_field
from termtool.base.conditions import only
from termtool.base.options import Options, option


@dataclass(frozen=True, kw_only=True)
class KwicOptions(Options):
    """The options of `termtool kwic` and `termtool erase --kwic`, under the same names."""

    sort: str | Sequence[str] = option(
        (), "Sort the lines by left, right, centre or single words: R1,L2.", "KEYS"
    )
    frequent_first: bool = option(False, "Start with the first key's commonest word.")
    context: int | None = option(
        None, "Show N tokens on each side of a centre, kept or not.", least=0
    )
    sample: int | None = option(None, "Only N passages or lines, at random.", least=1)
    seed: int = option(0, "For --sample.", least=0)
    fields: str | Sequence[str] = option(
        (), "Add these metadata fields as columns: year,genre.", "NAMES"
    )
    boundary: str = boundary_field()
    hits: str = hits_field()
    punctuation: bool = option(
        False, "Keep the punctuation that ends a line's right context, as a table always does."
    )
    tags: bool = option(False, "Write each token's label of --layer, or else its pos: dog/NOUN.")

    conditions = only(
        "seed", lambda o: o.sample, "does nothing without --sample; add --sample 20, or drop it"
    )
