"""The evidence for a count: the spans that were counted. --why cites one of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from termtool.base.arrays import Array
from termtool.index.index import Index
from termtool.questions.columns import widened_type
from termtool.questions.question import Answer


@dataclass(frozen=True, eq=False)
class Evidence:
    """One span of positions for each thing that was counted, in the order of the corpus."""

    index: Index  # the selection and the layer in which they were counted
    starts: Array
    ends: Array
    # Gives the positions of the use that shows the row best, if that is not simply the first span.
    typical: Callable[[], Sequence[int]] | None = None

    def __len__(self) -> int:
        return len(self.starts)

    def citation(self) -> str:
        """The file, line and words of one use, or nothing if there is none."""
        from termtool.index.text.passages import Passages  # only --why pays for the import

        if not len(self):
            return ""
        positions = self.typical() if self.typical else range(self.starts[0], self.ends[0])
        return Passages(self.index).citation(list(positions))


def cited(answer: Answer, evidence: Callable[[Any], Evidence] | None = None) -> Answer:
    """The answer with a column `source`, which cites each row's main evidence, or this."""
    evidence = evidence or next(iter(answer.evidence.values()))
    row_type = widened_type(answer.row_type, ("source",), str, own_line=True)
    rows = [row_type(*vars(row).values(), evidence(row).citation()) for row in answer.rows]
    return replace(answer, row_type=row_type, rows=rows)
