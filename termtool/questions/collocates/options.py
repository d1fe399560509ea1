"""The options of the lists of collocates."""

import re
from dataclasses import dataclass

from termtool.base.common_options import (
    boundary_field,
    hits_field,
    no_names_field,
    no_numbers_field,
)
from termtool.base.conditions import Condition, Test, only
from termtool.base.errors import UsageError
from termtool.base.options import option
from termtool.vectors.options import TermOptions

MEASURES = ("logdice", "mi", "t", "ll")
NEAR = 5  # tokens on each side of a hit, unless another span is chosen
_LEAST_TOGETHER = 5


def collocate_conditions(two: Test, is_sketch: Test = lambda _: False) -> list[Condition]:
    """Which options a word sketch takes, and a comparison of two patterns."""
    return [
        *only(
            "span",
            lambda o: not is_sketch(o),
            "does not go with --by, which follows the parse; drop one",
        ),
        *only(
            "measure",
            lambda o: not two(o) or o.measure == "ll",
            "ranks the collocates of one pattern, and two are compared by ll; drop it",
        ),
        *only(
            "measure",
            lambda o: not is_sketch(o) or two(o) or o.measure == "logdice",
            "does not go with --by, which ranks by logdice; drop one",
        ),
    ]


def _span(text: str) -> str:
    """ "3, 0" gives "3,0", and "4" gives "4,4"."""
    match = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:,\s*([0-9]{1,18})\s*)?", str(text))
    left, right = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not left + right:
        raise UsageError(
            f"--span is the tokens on the left and on the right, as in 5,5 or 0,1, and not {text}"
        )
    return f"{left},{right}"


@dataclass(frozen=True, kw_only=True)
class CollocateOptions(TermOptions):
    """The options of `termtool collocates`, under the same names."""

    min_count: int | None = option(
        None, f"The least count in the span.  [default: {_LEAST_TOGETHER}; with --by, 3]", least=0
    )
    min_docs: int = option(1, "The fewest documents behind a row.", least=0)
    measure: str = option("logdice", "The measure that ranks the rows.", choices=MEASURES)
    span: str | None = option(
        None,
        f"Tokens on the left and on the right of a hit.  [default: {NEAR},{NEAR}]",
        "L,R",
        parse=_span,
    )
    only: str | None = option(
        None,
        "List a term only if half or more of its tokens in the span pass this test, as in "
        "[pos=ADJ]. It changes no figure.",
        "PATTERN",
    )
    boundary: str = boundary_field("sentence")
    hits: str = hits_field("outer")
    no_names: bool = no_names_field()
    no_numbers: bool = no_numbers_field()
    top: int | None = option(
        None, "Rows to show; 0 is all.  [default: 20; with --by, 5 in each relation]", least=0
    )

    @property
    def most_rows(self) -> int:
        return 20 if self.top is None else self.top

    @property
    def widths(self) -> tuple[int, ...]:
        """The span on the left, and on the right."""
        return tuple(map(int, self.span.split(","))) if self.span else (NEAR, NEAR)

    @property
    def least_count(self) -> int:
        return _LEAST_TOGETHER if self.min_count is None else self.min_count
