"""What decides the contents of an index."""

from dataclasses import dataclass

from termtool.sources.options import SourceOptions
from termtool.tokens.options import TokenOptions


@dataclass(frozen=True, kw_only=True)
class IndexOptions(SourceOptions, TokenOptions):
    """The options of `termtool index`, under the same names."""
