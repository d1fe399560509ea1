"""The two parts of a corpus that --a and --b choose."""

from collections.abc import Sequence

import numpy as np

from termtool.base.errors import DataError, UsageError, listing, plural
from termtool.index.index import Index


def two_parts(index: Index, a: Sequence[str], b: Sequence[str]) -> tuple[Index, Index]:
    """The documents that pass `a`, and those that pass `b` or, with no `b`, all the others."""
    if not a:
        raise UsageError("--a needs a filter, as in: --a folder=comedies --b folder=tragedies")
    first = part_of(index, "--a", a)
    if not b:
        rest = index.without(first)
        if not rest.token_count:
            raise DataError("--a selects all the text, so there is no rest to compare; narrow it")
        return first, rest
    second = part_of(index, "--b", b)
    if len(both := np.flatnonzero(first.selected & second.selected)):
        raise DataError(
            f"--a and --b both select {plural(len(both), 'document')} "
            f"({listing([index.documents[n] for n in both.tolist()], 3)}); "
            "choose filters that exclude each other, or leave out --b to compare with the rest"
        )
    return first, second


def part_of(index: Index, flag: str, filters: Sequence[str]) -> Index:
    try:
        part = index.where(*filters)
        part.require_documents()
    except DataError as error:
        raise DataError(f"{flag} is empty: {error}") from None
    if not part.token_count:
        raise DataError(f"the documents of {flag} hold no tokens; choose others")
    return part
