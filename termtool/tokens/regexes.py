"""Users' regular expressions, run under a time limit."""

import math
import re
from array import array
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from termtool.base.errors import UsageError
from termtool.base.limits import MAX_REGEX_REPEATS, REGEX_SECONDS

if TYPE_CHECKING:
    from termtool.base.arrays import Array


@lru_cache
def compiled(pattern: str) -> Any:
    import regex

    # At worst, the repeat of each group encloses every other repeat.
    of_groups, others = (
        [max(int(count), 1) for count in re.findall(before + r"\{(\d{1,99})[,}]", pattern)]
        for before in (r"\)", r"(?<!\))")
    )
    if math.prod(of_groups) * max(others, default=1) > MAX_REGEX_REPEATS:
        raise UsageError(
            f"the counted repeats of {pattern} multiply to over the limit of "
            f"{MAX_REGEX_REPEATS:,}; lower them, or use + or *"
        )
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise UsageError(
            f"{pattern} is not a regular expression ({error}); put \\ before a literal ( [ * + or ?"
        ) from None


def checked_pattern(pattern: str) -> str:
    compiled(pattern)
    return pattern


def matches(pattern: str, text: str, name: str) -> Iterator[Any]:
    """Each match in the text of the document `name`."""
    seconds = REGEX_SECONDS * (1 + len(text) / 5e6)
    try:
        yield from compiled(pattern).finditer(text, timeout=seconds)
    except (TimeoutError, MemoryError):
        raise UsageError(
            f"the pattern {pattern} timed out after {seconds:.0f} s on {name}; "
            "simplify it, above all any repeat inside a repeat"
        ) from None


def match_spans(pattern: str, text: str, name: str) -> "Array":
    """The (start, end) of each non-empty match, as offsets into the text's UTF-8: n x 2."""
    import numpy as np  # options are checked here, and --help must not wait for it

    edges = array("q")
    for match in matches(pattern, text, name):
        edges.extend(match.span())
    spans = np.array(edges, np.int64).reshape(-1, 2)
    spans = np.sort(spans[spans[:, 0] < spans[:, 1]], 0, kind="stable")  # (?r) searches backwards
    return in_bytes(spans, text)


def in_bytes(characters: "Array", text: str) -> "Array":
    """Offsets into a text, as offsets into its UTF-8: in 'café au', 5 becomes 6."""
    import numpy as np

    if text.isascii():
        return characters
    # A character's byte offset is its number plus the continuation bytes before it.
    tails = np.flatnonzero(np.frombuffer(text.encode(errors="replace"), np.uint8) & 0xC0 == 0x80)
    return characters + np.searchsorted(tails - np.arange(len(tails)), characters, "right")
