"""Text that knows which of its characters matter."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter

Ranges = Sequence[tuple[int, int]]  # the (start, end) of runs of characters, in order


class Marked(str):
    """Text with `marks`, which a view highlights, and `erased` parts, which it dims."""

    marks: Ranges
    erased: Ranges = ()

    def __new__(cls, text: str, marks: Ranges = (), erased: Ranges = ()) -> "Marked":
        marked = super().__new__(cls, text)
        marked.marks = marks
        if erased:
            marked.erased = erased
        return marked

    @classmethod
    def joined(cls, parts: Iterable[str]) -> "Marked":
        """The parts end to end, with the ranges of those that have any."""
        texts, marks, erased, length = [], [], [], 0
        for part in parts:
            if isinstance(part, Marked):
                marks += [(length + a, length + b) for a, b in part.marks]
                erased += [(length + a, length + b) for a, b in part.erased]
            texts.append(part)
            length += len(part)
        return cls("".join(texts), marks, erased)

    def part(self, start: int, end: int) -> "Marked":
        """The characters from `start` up to `end`, with what they have of the ranges."""

        def inside(ranges: Ranges) -> Ranges:
            first = bisect_right(ranges, start, key=itemgetter(1))
            touched = ranges[first : bisect_left(ranges, end, key=itemgetter(0))]
            return [(max(a, start) - start, min(b, end) - start) for a, b in touched]

        return Marked(self[start:end], inside(self.marks), inside(self.erased))
