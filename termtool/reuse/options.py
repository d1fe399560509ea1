"""The options of the search for shared wording."""

from dataclasses import dataclass

from termtool.base.limits import MAX_SHINGLE
from termtool.base.options import Options, option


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
