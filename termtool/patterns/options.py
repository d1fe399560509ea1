"""The options that say which matches of a pattern count. A question inherits them."""

from dataclasses import dataclass
from typing import Any, ClassVar

from termtool.base.common_options import BOUNDARIES, HIT_RULES
from termtool.base.options import Options, option


def match_boundary_field() -> Any:
    """--boundary alone, for a command that has no use for --hits."""
    return option(
        None,
        "What no match, window or n-gram crosses.  [default: a match stays inside a sentence, "
        "unless the pattern spells the mark that ends it]",
        choices=BOUNDARIES,
        rare=True,
    )


@dataclass(frozen=True, kw_only=True)
class MatchOptions(Options):
    """--boundary and --hits. None is the default of each, which depends on the pattern."""

    boundary: str | None = match_boundary_field()
    hits: str | None = option(
        None,
        "Which matches count: the shortest from each start (all), those of them that lie inside "
        "no other (outer), or the longest that do.  [default: outer, or longest if the pattern "
        "ends in an open repeat]",
        choices=HIT_RULES,
        rare=True,
    )

    # How far the windows round the hits may reach when no --boundary is given.
    window_boundary: ClassVar[str] = "document"


DEFAULT_MATCHING = MatchOptions()
