"""From positions back to the source: its file, its line and its very spelling."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from termtool.base.arrays import Array, blocks, ranges, starts_of
from termtool.base.marked import Marked
from termtool.index import schema
from termtool.index.index import Index
from termtool.store.labels import Labels

PAGE = 2_000  # rows whose locations are looked up together
_GATHERED = 1 << 18  # bytes of short pieces that are read together
_SHORT_LINES = 120  # bytes
_MARGIN = 5  # tokens on each side of what is cited from a longer line
Location = tuple[str, str, int, int, int]  # doc, file, line, and start and end in the document

_REACH = 48  # bytes that are read beyond a context, to finish its word
# Letters, and what joins them in well-known, l'eau or 100,000. Scripts without spaces are left out.
_REST_OF_WORD = r"(?:[-'’]?(?=[\0-\u0dff\u1e00-\u1fff])[^\W_]|[.,:]\d)*"
# What stops a clause or closes a bracket. French puts a space before some of them.
_CLOSING = r"""(?:[])}.,;:!?…'"’”」』）、。，；：！？।॥،؛؟۔։።]|[^\S\n](?=[;:!?»]+(?!\S))|»){0,8}"""


def _matched_bytes(pattern: str, text: str) -> int:
    match = re.match(pattern, text)
    return len(match[0].encode()) if match else 0


def _labels_at(labels: Labels, numbers: Array) -> list[str]:
    """The labels with these numbers, which may repeat. Each is read once."""
    label_of = {number: labels[number] for number in set(numbers.tolist())}
    return [label_of[number] for number in numbers.tolist()]


def one_line(text: str) -> str:
    """Line ends as ' / ', the way verse is quoted, and other runs of space as one."""
    return re.sub(r"\s{2,}|[^\S ]", lambda match: " / " if "\n" in match[0] else " ", text)


class Passages:
    """Reads the text that an index holds."""

    def __init__(self, index: Index) -> None:
        self._index, self._archive = index, index.archive
        self._files = Labels(index.archive[schema.FILE_LABELS])

    @cached_property
    def _text(self) -> Array:
        return self._archive[schema.TEXT]

    def byte_spans(self, positions: Array) -> tuple[Array, Array]:
        """Where these tokens start and end in the stored text."""
        archive, index = self._archive, self._index
        chosen: Array | slice = positions
        if len(positions) > PAGE and (np.diff(positions) == 1).all():  # a slice is far quicker
            chosen = slice(positions[0], positions[-1] + 1)
            first, last = index.document_of(positions[[0, -1]])
            sizes = np.diff(index.doc_starts[first : last + 2].clip(chosen.start, chosen.stop))
            starts = np.repeat(archive[schema.TEXT_STARTS][first : last + 1], sizes)
        else:
            starts = archive[schema.TEXT_STARTS][index.document_of(positions)]
        starts = starts + archive[schema.OFFSETS][chosen]
        return starts, starts + archive[schema.LENGTHS][chosen]

    def document_span(self, document: int) -> tuple[int, int]:
        """Where a document starts and ends in the stored text."""
        start, end = self._archive[schema.TEXT_STARTS][document : document + 2].tolist()
        return start, end

    def raw(self, start: int, end: int) -> bytes:
        """The stored UTF-8 between two byte offsets."""
        return self._text[start:end].tobytes()

    def raws(self, starts: Array, ends: Array) -> Iterator[bytes]:
        """The same for many pairs, and far quicker. What lies outside the text is left out."""
        starts = np.maximum(starts, 0)
        lengths = np.maximum(np.minimum(ends, len(self._text)) - starts, 0)
        for first, end in blocks(starts_of(lengths), _GATHERED):
            if end == first + 1:
                yield self.raw(starts[first], starts[first] + lengths[first])
            else:
                data = self._text[ranges(starts[first:end], lengths[first:end])].tobytes()
                yield from [data[a:b] for a, b in pairwise(starts_of(lengths[first:end]).tolist())]

    def texts(self, starts: Array, ends: Array) -> Iterator[str]:
        return (data.decode("utf-8", "replace") for data in self.raws(starts, ends))

    def between(self, start: int, end: int) -> str:
        """The stored text between two byte offsets."""
        return self.raw(start, end).decode("utf-8", "replace")

    def decoded(self, start: int, end: int) -> tuple[str, Callable[[Any], Array]]:
        """The same, and a function that turns byte offsets into those of its characters."""
        data = self.raw(start, end)
        continuations = np.flatnonzero(np.frombuffer(data, np.uint8) & 0xC0 == 0x80)

        def in_characters(offsets: Array | tuple[Array, Array]) -> Array:
            within = np.asarray(offsets) - start
            return np.asarray(within - np.searchsorted(continuations, within))

        return data.decode(errors="replace"), in_characters

    def file(self, document: int) -> str:
        return self._files[int(self._archive[schema.DOC_FILES][document])]

    def is_paged(self, document: int) -> bool:
        """Whether its `lines` are pages."""
        return self.file(document).lower().endswith((".pdf", ".pdf.gz"))

    def lines(self, positions: Array) -> Array:
        """The line of its file on which each token starts; in a record, the record's line."""
        lines = self.lines_at(self._index.document_of(positions), self.byte_spans(positions)[0])
        if schema.TOKEN_LINES in self._archive:
            marked = self._archive[schema.TOKEN_LINES][positions]
            return np.where(marked > 0, marked, lines)
        return lines

    def lines_at(self, documents: Array, offsets: Array) -> Array:
        """The same for byte offsets in these documents, by counting the stored text's lines."""
        archive, newlines = self._archive, self._archive[schema.NEWLINES]
        passed = np.searchsorted(newlines, offsets)
        passed -= np.searchsorted(newlines, archive[schema.TEXT_STARTS][documents])
        passed[archive[schema.FILE_HOLDS_RECORDS][archive[schema.DOC_FILES][documents]]] = 0
        return np.asarray(archive[schema.DOC_LINES][documents] + passed)

    def line(self, position: int) -> int:
        return int(self.lines(np.array([position]))[0])

    def locations(self, starts: Array, ends: Array) -> Iterator[Location]:
        """Where each of these runs of tokens stands."""
        index, documents = self._index, self._index.document_of(starts)
        docs = _labels_at(index.documents, documents)
        files = _labels_at(self._files, self._archive[schema.DOC_FILES][documents])
        origins = index.doc_starts[documents]
        columns = self.lines(starts), starts - origins, ends - origins
        return zip(docs, files, *(each.tolist() for each in columns), strict=True)

    def in_context(
        self,
        starts: Array,
        ends: Array,
        window_starts: Array,
        window_ends: Array,
        whole: bool = False,
    ) -> Iterator[tuple[Location, str, str, str]]:
        """Each run's location, and on one line each: its window's left, itself and the right.

        A `whole` window cuts no word or number in two, and ends with its closing marks.
        """
        for first in range(0, len(starts), PAGE):
            page = slice(first, first + PAGE)
            opens = self.byte_spans(np.append(window_starts[page], starts[page]))[0]
            closes = self.byte_spans(np.append(ends[page], window_ends[page]) - 1)[1]
            cuts = np.append(opens, closes).reshape(4, -1)
            if whole:
                self._complete(cuts)
            pieces = self.raws(cuts[:-1].T.ravel(), cuts[1:].T.ravel())
            cells = [" ".join(piece.decode("utf-8", "replace").split()) for piece in pieces]
            centres = [Marked(centre, [(0, len(centre))]) for centre in cells[1::3]]
            locations = self.locations(starts[page], ends[page])
            yield from zip(locations, cells[::3], centres, cells[2::3], strict=True)

    def _complete(self, cuts: Array) -> None:
        """Move the outer two of each line's four byte offsets to where its words begin and end."""
        text = self._text
        before = text.take(np.maximum(cuts[0] - 1, 0))
        lines = np.flatnonzero((before > ord(" ")) & (cuts[0] < cuts[1]))
        preceding = self.texts(cuts[0, lines] - _REACH, cuts[0, lines])
        cuts[0, lines] -= np.array([_matched_bytes(_REST_OF_WORD, t[::-1]) for t in preceding], int)
        after, second = (text.take(cuts[3] + n, mode="clip") for n in (0, 1))
        ends_plainly = (after <= ord(" ")) & (second >= ord("A")) & (second <= ord("z"))
        lines = np.flatnonzero(~ends_plainly)
        ends = cuts[3, lines]
        for line, following in zip(lines.tolist(), self.texts(ends, ends + _REACH), strict=True):
            if cuts[3, line] > cuts[2, line] or not _matched_bytes(_REST_OF_WORD, following):
                cuts[3, line] += _matched_bytes(_REST_OF_WORD + _CLOSING, following)

    def text(self, start: int, end: int, marks: Iterable[int] = (), flat: bool = False) -> Marked:
        """Tokens `start` up to `end` as the source has them, or if `flat` on one line."""
        starts, ends = self.byte_spans(np.array([start, end - 1]))
        inside = [mark for mark in marks if start <= mark < end]
        return self._marked(int(starts[0]), int(ends[1]), inside, flat)

    def _marked(self, done: int, end: int, marks: Iterable[int], flat: bool) -> Marked:
        starts, ends = self.byte_spans(np.array(sorted(set(marks)), np.int64))
        tidy, parts = one_line if flat else str, []
        # Two tokens may share their letters, as de and le do in a treebank's du.
        for first, last in dict.fromkeys(zip(starts.tolist(), ends.tolist(), strict=True)):
            token = tidy(self.between(first, last))
            parts += [tidy(self.between(done, first)), Marked(token, [(0, len(token))])]
            done = last
        return Marked.joined([*parts, tidy(self.between(done, end))])

    def _line_spans(self, positions: Array) -> tuple[Array, Array]:
        """Where the lines of these tokens start and end in the stored text."""
        newlines = self._archive[schema.NEWLINES]
        after = np.searchsorted(newlines, self.byte_spans(positions)[0])
        return np.where(after, newlines[after - 1] + 1, 0), newlines[after]

    def on_repeated_line(self, positions: Array) -> Array:
        """Which of these tokens stand on the short line that recurs most, as a label does."""
        starts, ends = self._line_spans(positions)
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
        lines = {(a, b): self.raw(a, b).strip() for a, b in spans if b - a <= _SHORT_LINES}
        repeated = [line for line, count in Counter(lines.values()).most_common(1) if count > 1]
        return np.array([lines.get(span) in repeated for span in spans], bool)

    def citation(self, marks: Sequence[int]) -> Marked:
        """'hamlet.md:12: ' and the lines that hold these positions; a snippet if they are long."""
        document = self._index.document_of(np.array(marks[:1]))[0]
        unit = ", page " if self.is_paged(document) else ":"
        place = f"{self._index.documents[document]}{unit}{self.line(min(marks))}: "
        starts, ends = self._line_spans(np.array([min(marks), max(marks)]))
        start, end = int(starts[0]), int(ends[1])
        # A user's pattern can make one token of several lines.
        if end - start > _SHORT_LINES or self.byte_spans(np.array([max(marks)]))[1][0] > end:
            run = np.array([min(marks)]), np.array([max(marks) + 1])
            (first,), (last,) = self._index.widened(*run, _MARGIN)
            return Marked.joined([place, self.text(int(first), int(last), marks, flat=True)])
        line = self.raw(start, end)
        start, end = end - len(line.lstrip()), start + len(line.rstrip())
        return Marked.joined([place, self._marked(start, end, marks, flat=True)])
