"""Text that knows which of its characters matter."""

from collections.abc import Iterable, Sequence


class Marked(str):
    """Text with `marks`: the (start, end) of the characters that a terminal should highlight."""

    marks: Sequence[tuple[int, int]]

    def __new__(cls, text: str, marks: Sequence[tuple[int, int]] = ()) -> "Marked":
        marked = super().__new__(cls, text)
        marked.marks = marks
        return marked

    @classmethod
    def joined(cls, parts: Iterable[str]) -> "Marked":
        """The parts end to end, with the marks of those that have any."""
        texts, marks, length = [], [], 0
        for part in parts:
            marks += [(length + a, length + b) for a, b in getattr(part, "marks", ())]
            texts.append(part)
            length += len(part)
        return cls("".join(texts), marks)
