"""The options of a fit of density operators."""

from dataclasses import dataclass

from termtool.base.errors import UsageError
from termtool.base.options import Options, option
from termtool.tokens.options import BOUNDARIES


@dataclass(frozen=True, kw_only=True)
class DensityOptions(Options):
    """The options of `termtool density`, under the same names."""

    by: str | None = option(None, "One operator for each value of this field.", "FIELD")
    total: bool = option(False, "One operator for the whole collection.")
    boundary: str = option(
        "document", "What a match or a window never crosses.", choices=BOUNDARIES, added=True
    )

    def check(self) -> None:
        if self.by and self.total:
            raise UsageError("choose either --by or --total")
