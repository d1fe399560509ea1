"""How an index records its --exclude patterns, one of which may be the very name that is to go.

A pattern that spells a word which the index lacks, or two words in a row, is recorded as a digest.
That still shows when it changes. Any other, such as `^Enter .*`, tells nothing that the index does
not, and is kept for the texts that are later compared with it.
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


def as_recorded(options: IndexOptions, shards: list[Shard]) -> list[str]:
    """The patterns as the index that is made of these shards records them."""
    tokenizer = Tokenizer.from_record(options.record())

    def is_harmless(pattern: str) -> bool:
        choices = [tokenizer.terms(each) for each in re.sub(_SYNTAX, " ", pattern).split("|")]
        absent = {stored(term) for terms in choices for term in terms}
        for shard in shards:
            if absent:
                absent.difference_update(shard.layers[WORD].terms.read().tobytes().split(b"\n"))
        return not absent and max(map(len, choices)) <= 1

    return [each if is_harmless(each) else _withheld(each) for each in options.exclude]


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
