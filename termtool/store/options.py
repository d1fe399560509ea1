"""The options that decide how a file is stored, and not what it holds."""

from dataclasses import dataclass

from termtool.base.options import Options, option


@dataclass(frozen=True, kw_only=True)
class StorageOptions(Options):
    """How an index is stored."""

    compact: bool = option(False, "Compress the index to about a third of its size.")
