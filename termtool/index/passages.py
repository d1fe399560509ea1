"""From positions back to the source: its file, its line and its very spelling."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from termtool.arrays import Array
from termtool.index.index import Index
from termtool.marked import Marked
from termtool.store.labels import Labels

_SHORT_LINES = 120  # bytes


def one_line(text: str) -> str:
    """Line ends as ' / ', the way verse is quoted, and other runs of space as one."""
    return re.sub(r"\s+", lambda match: " / " if "\n" in match[0] else " ", text)


class Passages:
    """Reads the text that an index holds."""

    def __init__(self, index: Index) -> None:
        self._index, self._archive = index, index.archive
        self._files = Labels(index.archive["file_labels"])

    def byte_spans(self, positions: Array) -> tuple[Array, Array]:
        """Where these tokens start and end in the stored text."""
        starts = self._archive["text_starts"][self._index.document_of(positions)]
        starts = starts + self._archive["offsets"][positions]
        return starts, starts + self._archive["lengths"][positions]

    def between(self, start: int, end: int) -> str:
        """The stored text between two byte offsets."""
        return self._archive["text"][start:end].tobytes().decode(errors="replace")

    def file(self, document: int) -> str:
        return self._files[int(self._archive["doc_files"][document])]

    def lines(self, positions: Array) -> Array:
        """The line of its file on which each token starts; in a record, the record's line."""
        archive, documents = self._archive, self._index.document_of(positions)
        starts = archive["text_starts"][documents]
        passed = np.searchsorted(archive["newlines"], starts + archive["offsets"][positions])
        passed -= np.searchsorted(archive["newlines"], starts)
        passed[archive["file_holds_records"][archive["doc_files"][documents]]] = 0
        lines: Array = archive["doc_lines"][documents] + passed
        return lines

    def line(self, position: int) -> int:
        return int(self.lines(np.array([position]))[0])

    def text(self, start: int, end: int, marks: Iterable[int] = (), flat: bool = False) -> Marked:
        """Tokens `start` up to `end` as the source has them, or if `flat` on one line."""
        starts, ends = self.byte_spans(np.array([start, end - 1]))
        inside = [mark for mark in marks if start <= mark < end]
        return self._marked(int(starts[0]), int(ends[1]), inside, flat)

    def _marked(self, done: int, end: int, marks: Iterable[int], flat: bool) -> Marked:
        starts, ends = self.byte_spans(np.array(sorted(set(marks)), np.int64))
        tidy, parts = one_line if flat else str, []
        for first, last in zip(starts.tolist(), ends.tolist(), strict=True):
            token = tidy(self.between(first, last))
            parts += [tidy(self.between(done, first)), Marked(token, [(0, len(token))])]
            done = last
        return Marked.joined([*parts, tidy(self.between(done, end))])

    def snippet(self, marks: Sequence[int], margin: int = 5) -> Marked:
        """One line around these positions of one document, with `margin` tokens on each side."""
        document = self._index.document_of(np.array(marks[:1]))[0]
        first, end = self._index.doc_starts[document : document + 2].tolist()
        start, end = max(min(marks) - margin, first), min(max(marks) + 1 + margin, end)
        return self.text(start, end, marks, flat=True)

    def _line_spans(self, positions: Array) -> tuple[Array, Array]:
        """Where the lines of these tokens start and end in the stored text."""
        newlines = self._archive["newlines"]
        after = np.searchsorted(newlines, self.byte_spans(positions)[0])
        return np.where(after, newlines[after - 1] + 1, 0), newlines[after]

    def on_repeated_line(self, positions: Array) -> Array:
        """Which of these tokens stand on the short line that recurs most, as a label does."""
        text, (starts, ends) = self._archive["text"].data, self._line_spans(positions)
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
        lines = {(a, b): bytes(text[a:b]).strip() for a, b in spans if b - a <= _SHORT_LINES}
        repeated = [line for line, count in Counter(lines.values()).most_common(1) if count > 1]
        return np.array([lines.get(span) in repeated for span in spans], bool)

    def citation(self, marks: Sequence[int]) -> Marked:
        """'hamlet.md:12: ' and the lines that hold these positions; a snippet if they are long."""
        document = self._index.document_of(np.array(marks[:1]))[0]
        place = f"{self._index.documents[document]}:{self.line(min(marks))}: "
        starts, ends = self._line_spans(np.array([min(marks), max(marks)]))
        start, end = int(starts[0]), int(ends[1])
        # A user's pattern can make one token of several lines.
        if end - start > _SHORT_LINES or self.byte_spans(np.array([max(marks)]))[1][0] > end:
            return Marked.joined([place, self.snippet(marks)])
        line = self._archive["text"][start:end].tobytes()
        start, end = end - len(line.lstrip()), start + len(line.rstrip())
        return Marked.joined([place, self._marked(start, end, marks, flat=True)])
