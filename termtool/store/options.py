"""The options that decide how a file is stored, and not what it holds."""

from dataclasses import dataclass

from termtool.options import Options


@dataclass(frozen=True, kw_only=True)
class StorageOptions(Options):
    """How an index is stored."""
