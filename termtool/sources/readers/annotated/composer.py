"""Running text out of a file that lists its tokens, so that passages read as prose."""

import re
from collections.abc import Mapping, Sequence

from termtool.sources.readers.document import Annotation, Document

_CLOSES = re.compile(r"[.,;:!?…%)\]}”]+|(?i:n['’]t|['’](?:s|d|m|ll|re|ve))")
_OPENS = ("(", "[", "{", "“")


class Composer:
    """One document, which is written a token at a time."""

    def __init__(self, name: str, layers: Sequence[str], fields: Mapping[str, str] | None = None):
        self._name, self._fields = name, fields
        self._parts: list[str] = []
        self._length = 0
        self._spans: list[tuple[int, int]] = []
        self._layers: dict[str, list[str]] = {layer: [] for layer in layers}
        self._line_marks: list[tuple[int, int]] = []
        self._sentences: list[int] = []
        self._gap: str | None = None
        self.heads: list[int] = []

    def __len__(self) -> int:
        return len(self._spans)

    def part(self, gap: str) -> None:
        """Put this before the next token: "", a space, or line ends. The widest gap wins."""
        if self._gap is None or gap.count("\n") > self._gap.count("\n"):
            self._gap = gap

    def open_sentence(self) -> None:
        self._sentences.append(len(self._spans))
        self.part("\n")

    def add(self, written: str, line: int, *words: Sequence[str]) -> None:
        """Write a token from this line of the file. It is one or more words, each with its labels.

        Unless `part` has said otherwise, a space comes first, but not before a comma or the like.
        """
        gap = self._gap
        if gap is None:
            gap = "" if not self or self._parts[-1] in _OPENS or _CLOSES.fullmatch(written) else " "
        start = self._length + len(gap) * bool(self)
        self._parts += [gap * bool(self), written]
        self._length, self._gap = start + len(written), None
        self._line_marks.append((start, line))
        for labels in words:
            self._spans.append((start, self._length))
            for column, label in zip(self._layers.values(), labels, strict=True):
                column.append(label)

    def document(self) -> Document:
        layers = {name: labels for name, labels in self._layers.items() if any(labels)}
        heads = self.heads if max(self.heads, default=-1) >= 0 else None
        return Document(
            self._name,
            "".join(self._parts),
            fields=self._fields,
            line_marks=self._line_marks,
            annotation=Annotation(self._spans, layers, self._sentences or None, heads),
        )
