r"""How an index records its --exclude patterns, one of which may be the very name that is to go.

A pattern that only lists words, as `Zeb Quill|Ann Lee` does, is recorded as a digest, unless the
index holds those words anyway. That shows when the pattern changes, and a text that is compared
with the index needs no more. A pattern that reaches further, as `^Enter .*` does, is recorded.
"""

import hashlib
import re
from pathlib import Path

from termtool.base.errors import DataError
from termtool.index.schema import WORD
from termtool.indexing.options import IndexOptions
from termtool.indexing.shards import Shard
from termtool.store.archive import Archive
from termtool.store.labels import stored
from termtool.tokens.rule import Tokenizer

_CLASS = r"\[\^?\]?(?:\\.|[^\]\\])*\]"
_SYNTAX = rf"\\[pPN]\{{[^}}]*\}}|\\.|{_CLASS}|\{{[\d,]*\}}|\(\?(?:P?<\w+>|[\w-]*)"
_REPEATED_WILDCARD = rf"(?P<wild>\.|\\[wWSdD]|\\[pP]\{{[^}}]*\}}|{_CLASS})[*+{{]|\\.|{_CLASS}"


def as_recorded(options: IndexOptions, shards: list[Shard]) -> list[str]:
    """The patterns as the index that is made of these shards records them."""
    tokenizer = Tokenizer.from_record(options.record())
    lists = {
        pattern: {stored(term) for term in tokenizer.terms(re.sub(_SYNTAX, " ", pattern))}
        for pattern in options.exclude
        if not any(match["wild"] for match in re.finditer(_REPEATED_WILDCARD, pattern))
    }
    absent = set().union(*lists.values())
    for shard in shards:
        if absent:
            absent.difference_update(shard.layers[WORD].terms.read().tobytes().split(b"\n"))
    return [
        _withheld(each) if absent & lists.get(each, set()) else each for each in options.exclude
    ]


def as_recorded_in(earlier: Path, options: IndexOptions) -> list[str]:
    """The patterns as an earlier index has them, if it was made with the same ones."""
    try:
        with Archive(earlier, "index") as archive:
            recorded = archive.meta["options"].get("exclude", ())
    except DataError:
        recorded = ()
    return [_withheld(each) if _withheld(each) in recorded else each for each in options.exclude]


def _withheld(pattern: str) -> str:
    """What stands in a pattern's place. As a pattern it is a comment, and takes nothing."""
    digest = hashlib.sha256(pattern.encode(errors="replace")).hexdigest()
    return f"(?#withheld {digest[:8]})"
