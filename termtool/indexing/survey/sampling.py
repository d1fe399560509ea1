"""A sample of a corpus that takes seconds to read, however large the corpus is.

It is read by the readers of `index`, so a file that would stop `index` stops `init` in the same
words.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from termtool.base.arrays import Array
from termtool.base.messages import Message, held_messages
from termtool.indexing.options import IndexOptions
from termtool.sources.files import ARCHIVE_ERRORS, SourceFile, opened
from termtool.sources.formats import FORMATS
from termtool.sources.readers.document import Annotation, Document
from termtool.sources.readers.records import NoTextField
from termtool.sources.readers.streams import stream_documents
from termtool.sources.skips import ILL_FORMED, Skips
from termtool.store.scratch import temporary_folder
from termtool.tokens.rule import Tokenizer

T = TypeVar("T")

_FILES = 60
_RECORDS = 2_000
_CHARACTERS = 2_000_000  # that are looked at, in all
_ENDS = 30_000  # characters that are kept of each end of a long text, where a licence would stand
_LONG_FILE, _START = 4 << 20, 1 << 20  # bytes
_BUDGET = 20 << 20  # the files may cost as much as so many bytes of plain text
_SLOW = 5  # what a byte of PDF, XML or word/TAG costs, or a character that comes out of one
_SKIMMED = 0.02  # and one of a streamed file, whose encoding is checked to its end
# For each character of its text, in a file that is read only in part.
_BYTES_A_CHARACTER = {"conllu": 12, "vertical": 3, "xml": 3, "tagged": 2}


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most so many items, evenly from first to last."""
    count = min(most, len(items))
    return [items[n * len(items) // count] for n in range(count)]


class Excerpt(NamedTuple):
    """What has been read of one file."""

    file: SourceFile
    text: str  # its documents end to end; of a long text, the middle is left out
    lengths: dict[str, int]  # of its documents, in characters, by id
    ids: list[str]  # with any repeats
    records: list[Document]
    layers: frozenset[str] | None  # None unless the file marks its own tokens
    is_whole: bool

    @property
    def length(self) -> int:
        return sum(self.lengths.values())

    @property
    def document(self) -> Document:
        annotation = None if self.layers is None else Annotation([], {})
        return Document(self.file.name, self.text, annotation=annotation)


@dataclass
class Sample:
    """Excerpts of some files. `skips` and `warned` hold what their readers noticed."""

    files: list[SourceFile]  # all of the corpus
    options: IndexOptions
    skips: Skips
    excerpts: list[Excerpt] = field(default_factory=list)
    warned: list[Message] = field(default_factory=list)

    @classmethod
    def of(cls, files: list[SourceFile], options: IndexOptions) -> "Sample":
        sample, cost = cls(files, options, Skips(options)), 0.0
        chosen = spread(files, _FILES)
        # In the order 0, 32, 16, 48, 8, ..., the files are spread out wherever the budget ends.
        order = sorted(range(len(chosen)), key=lambda number: f"{number:08b}"[::-1])
        with held_messages() as sample.warned:
            for file in (chosen[number] for number in order):
                weight, size = _weight(file), _START if _is_shortened(file) else file.size
                if cost and cost + weight * size > _BUDGET:
                    continue
                skipped, excerpt = sample.skips.count, sample._read(file, len(chosen))
                if excerpt.ids and sample.skips.count == skipped:
                    sample.excerpts.append(excerpt)
                    cost += weight * max(size, excerpt.length)
        sample.excerpts.sort(key=lambda excerpt: excerpt.file.name)
        return sample

    def _read(self, file: SourceFile, among: int) -> Excerpt:
        half = max(_CHARACTERS // (2 * among), _ENDS)
        texts, records, lengths, layers = [], list[Document](), Counter[str](), None
        ids, size, is_whole = list[str](), 0, not _is_shortened(file)
        for document in self._documents(file):
            if _is_streamed(file) and (size > 2 * half or len(records) > _RECORDS // among):
                is_whole = False
                break
            texts.append(document.text)
            size += len(document.text)
            lengths[document.name] += len(document.text)
            if not document.continues:
                ids.append(document.name)
            if file.holds_records:
                records.append(document)
            if document.annotation:
                layers = frozenset(document.annotation.layers)
        text = "\n\n".join(texts)
        text = text if len(text) <= 2 * half else f"{text[:half]}\n{text[-half:]}"
        return Excerpt(file, text, lengths, ids, records, layers, is_whole)

    def _documents(self, file: SourceFile) -> Iterator[Document]:
        with ExitStack() as stack:
            start = file
            if _is_shortened(file):
                start = _start_of(file, stack.enter_context(temporary_folder()))
            try:
                yield from stream_documents(start, self.options, self.skips)
            except NoTextField as error:  # it may be yet to be chosen
                self.skips.skip(file.name, error.reason)
        if _is_shortened(file):  # that has left its elements open
            self.skips.notices = [
                n for n in self.skips.notices if n[1:3] != (ILL_FORMED, file.name)
            ]

    @cached_property
    def term_counts(self) -> Counter[str]:
        return Counter(term for each in self.excerpts for term in Tokenizer().terms(each.text))

    @property
    def characters(self) -> int:
        """How many the excerpts' texts have."""
        return sum(len(excerpt.text) for excerpt in self.excerpts)

    @property
    def document_lengths(self) -> Array:
        """About how many tokens each document has."""
        lengths = [length for excerpt in self.excerpts for length in excerpt.lengths.values()]
        return np.asarray(np.multiply(lengths, self.term_counts.total() / (self.characters or 1)))

    @property
    def size(self) -> int:
        """About how many characters the whole corpus has."""
        read, made = Counter[str](), Counter[str]()
        for excerpt in self.excerpts:
            if excerpt.is_whole:
                read[excerpt.file.kind] += excerpt.file.size
                made[excerpt.file.kind] += excerpt.length

        def size_of(file: SourceFile) -> int:
            if read[file.kind]:
                return file.size * made[file.kind] // read[file.kind]
            return file.unpacked_size // _BYTES_A_CHARACTER.get(file.kind, 1)

        skipped = {name for name, _ in self.skips.pairs()}
        return sum(size_of(file) for file in self.files if file.name not in skipped)


def _weight(file: SourceFile) -> float:
    if _is_streamed(file):
        return _SKIMMED
    return _SLOW if FORMATS[file.kind].cached or file.kind == "tagged" else 1


def _is_shortened(file: SourceFile) -> bool:
    """Whether its reader, which would hold all of it, is given only its start."""
    return file.kind in ("text", "tagged", "xml") and file.unpacked_size > _LONG_FILE


def _start_of(file: SourceFile, folder: Path) -> SourceFile:
    try:
        with opened(file) as stream:
            start = stream.read(_START)
    except ARCHIVE_ERRORS:  # the reader will say so
        return file
    if b"\0" not in start:  # but for UTF-16 and UTF-32, no character holds one of these bytes
        start = start[: max(map(start.rfind, b"\n <"))]
    (folder / "start").write_bytes(start)
    return file._replace(path=str(folder / "start"), member=None, copy="", twin=None)


def _is_streamed(file: SourceFile) -> bool:
    return file.holds_records or file.is_cut
