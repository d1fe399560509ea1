"""A sample of a corpus that takes seconds to read, however large the corpus is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TypeVar

from termtool.sources.files import SourceFile
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.formats import read_documents
from termtool.sources.readers.records import RecordReader
from termtool.sources.skips import Skips
from termtool.tokens.rule import Tokenizer

T = TypeVar("T")

_FILES = 60
_FILE_BYTES = 20 << 20  # of all the files that are read whole; the first is read whatever its size
_RECORDS = 2_000
_CHARACTERS = 2_000_000  # that are looked at, in all
_ENDS = 30_000  # characters that are kept of each end of a long text, where a licence would stand


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most so many items, evenly from first to last."""
    count = min(most, len(items))
    return [items[n * len(items) // count] for n in range(count)]


@dataclass
class Sample:
    """Some files' documents. `skips` holds what their readers noticed."""

    files: list[SourceFile]  # all of the corpus
    skips: Skips
    read: list[tuple[SourceFile, list[Document]]] = field(default_factory=list)

    @classmethod
    def of(cls, files: list[SourceFile], options: SourceOptions) -> "Sample":
        sample, size = cls(files, Skips(options)), 0
        chosen = spread(files, _FILES)
        for file in chosen:
            if file.holds_records:
                records = RecordReader(options).records(file._replace(named=False), sample.skips)
                documents = [each for each, _ in islice(records, _RECORDS // len(chosen) + 1)]
            elif not size or size + file.size <= _FILE_BYTES:
                documents, size = read_documents(file, options, sample.skips), size + file.size
            else:
                continue
            if documents:
                sample.read.append((file, documents))
        return sample

    def with_options(self, **changes: object) -> "Sample":
        return Sample.of(self.files, replace(self.skips.options, **changes))  # type: ignore[arg-type]

    @property
    def documents(self) -> Iterator[Document]:
        return (document for _, documents in self.read for document in documents)

    @cached_property
    def texts(self) -> list[tuple[SourceFile, str]]:
        """Each file's documents end to end. Of a long file, the middle is left out."""
        half = max(_CHARACTERS // (2 * len(self.read) or 1), _ENDS)
        whole = ((file, "\n\n".join(each.text for each in found)) for file, found in self.read)
        return [(f, t if len(t) <= 2 * half else f"{t[:half]}\n{t[-half:]}") for f, t in whole]

    @cached_property
    def term_counts(self) -> Counter[str]:
        return Counter(term for _, text in self.texts for term in Tokenizer().terms(text))

    @property
    def size(self) -> int:
        """About how many characters the whole corpus has."""
        sizes = [file.size * (3 if file.path.endswith(".gz") else 1) for file in self.files]
        whole = [(file, found) for file, found in self.read if not file.holds_records]
        if not whole or any(file.holds_records for file, _ in self.read):
            return sum(sizes)
        characters = sum(len(each.text) for _, found in whole for each in found)
        return sum(file.size for file in self.files) * characters // sum(f.size for f, _ in whole)

    def share(self, count: int) -> str:
        """'3 of 4 files', or of so many sampled files."""
        sampled = "sampled " * (len(self.files) > _FILES)
        return f"{count} of {len(self.read)} {sampled}file{'s' * (len(self.read) != 1)}"
