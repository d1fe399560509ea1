"""The options of a fit of density operators."""

from dataclasses import dataclass

from termtool.base.common_options import boundary_field
from termtool.base.conditions import rivals
from termtool.base.options import Options, option


@dataclass(frozen=True, kw_only=True)
class DensityOptions(Options):
    """The options of `termtool density`, under the same names."""

    by: str | None = option(None, "One operator for each value of this field.", "FIELD")
    total: bool = option(False, "One operator for the whole collection.")
    boundary: str = boundary_field()

    conditions = rivals("by", "total")
