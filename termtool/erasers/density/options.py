"""The options of a fit of density operators."""

from dataclasses import dataclass

from termtool.base.conditions import rivals
from termtool.base.options import option
from termtool.patterns.options import MatchOptions


@dataclass(frozen=True, kw_only=True)
class DensityOptions(MatchOptions):
    """The options of `termtool density`, under the same names."""

    by: str | None = option(None, "One operator for each value of this field.", "FIELD")
    total: bool = option(False, "One operator for the whole collection.")

    conditions = rivals("by", "total")
