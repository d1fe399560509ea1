"""A worker's part: a batch of documents becomes shards, each with a vocabulary of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from termtool.arrays import Array, starts_of
from termtool.errors import DataError
from termtool.index.build.vocabulary import sorted_unique
from termtool.index.options import IndexOptions
from termtool.limits import MAX_TOKEN_BYTES
from termtool.sources.files import SourceFile, fingerprint
from termtool.sources.readers.document import Document
from termtool.sources.readers.formats import read_documents
from termtool.sources.skips import Skips
from termtool.store.labels import stored
from termtool.store.spool import Spool
from termtool.tokens import breaks
from termtool.tokens.regexes import match_spans
from termtool.tokens.rule import Tokenizer
from termtool.tokens.scanner import Scanner, Tokens

_GROUP_BYTES = 1 << 20  # short documents are scanned together
_BLANKED = bytes(10 if byte == 10 else 32 for byte in range(256))
_DTYPES = {
    "text": "u1",
    "newlines": "<i8",  # offsets into this shard's text
    "forms": "<i4",  # by token, like the next three
    "offsets": "<u4",
    "lengths": "<u2",
    "breaks": "u1",
    "doc_tokens": "<i8",  # by document, like the next two
    "doc_bytes": "<i8",
    "doc_lines": "<i8",
    "terms": "u1",  # sorted, each ending in a newline
    "form_terms": "<i4",  # by form: its term's place in that list
    "capitals": "<i8",  # by term: how many of its tokens start with a capital
}
Shard = dict[str, Spool]


@dataclass(frozen=True)
class Task:
    items: list[SourceFile | Document]
    options: IndexOptions
    scratch: Path
    memory: int


@dataclass(frozen=True)
class Batch:
    shards: list[Shard]
    documents: Array  # how many each item gave: none if it was skipped, several if it was split
    skips: Skips
    fingerprints: dict[str, int]  # by path


def index_batch(task: Task) -> Batch:
    batch = Batch([], np.zeros(len(task.items), np.int64), Skips(task.options), {})
    builder = None
    for numbers, documents in _groups(task, batch):
        builder = builder or _ShardBuilder(task.options, task.scratch)
        batch.documents[numbers] = builder.add(documents)
        if builder.scanner.footprint > task.memory:
            batch.shards.append(builder.finish())
            builder = None
    if builder:
        batch.shards.append(builder.finish())
    return batch


def _groups(task: Task, batch: Batch) -> Iterator[tuple[list[int], list[Document]]]:
    numbers, documents, size = [], [], 0
    for number, item in enumerate(task.items):
        if isinstance(item, SourceFile) and item.stands_alone:
            batch.fingerprints[item.path] = fingerprint(item.path)
        found = (
            [item]
            if isinstance(item, Document)
            else read_documents(item, task.options, batch.skips)
        )
        for document in found:
            numbers.append(number)
            documents.append(document)
            size += len(document.text)
        if size >= _GROUP_BYTES:
            yield numbers, documents
            numbers, documents, size = [], [], 0
    if documents:
        yield numbers, documents


class _ShardBuilder:
    def __init__(self, options: IndexOptions, scratch: Path) -> None:
        self._tokenizer = Tokenizer.from_record(options.record())
        self.scanner = Scanner(self._tokenizer)
        self._options = options
        self._shard = {name: Spool(scratch, dtype) for name, dtype in _DTYPES.items()}

    def add(self, documents: list[Document]) -> Array:
        """Append these to the shard, and return how many documents --split made of each."""
        encoded = [document.text.encode(errors="replace") for document in documents]
        sources = starts_of(np.array([len(data) + 1 for data in encoded])).astype(np.int32)
        text = b"\n".join([*encoded, b""])
        masked = text
        if self._options.exclude:
            encoded = list(map(self._without_excluded, documents, encoded))
            masked = b"\n".join([*encoded, b""])
        del encoded
        tokens = self._scan(masked, documents, sources)
        flags, newlines = breaks.find_breaks(text, masked, tokens.starts)

        text_starts = self._split(tokens, flags, newlines, sources)
        doc_starts = np.searchsorted(tokens.starts, text_starts)
        doc_tokens = np.diff(doc_starts)
        flags[doc_starts[:-1][doc_tokens > 0]] = sum(breaks.FLAGS.values())
        made = np.diff(np.searchsorted(text_starts, sources))
        lines = np.searchsorted(newlines, text_starts[:-1]) + 1
        lines -= np.repeat(np.searchsorted(newlines, sources[:-1]), made)
        record_lines = np.repeat([document.line for document in documents], made)

        self._append(
            newlines=newlines.astype(np.int64) + self._shard["text"].length,
            text=np.frombuffer(text, np.uint8),
            forms=tokens.forms,
            offsets=tokens.starts - np.repeat(text_starts[:-1], doc_tokens),
            lengths=tokens.lengths,
            breaks=flags,
            doc_tokens=doc_tokens,
            doc_bytes=np.diff(text_starts),
            doc_lines=np.where(record_lines > 0, record_lines, lines),
        )
        return made

    def _append(self, **arrays: Array) -> None:
        for name, values in arrays.items():
            self._shard[name].append(values)

    def _without_excluded(self, document: Document, data: bytes) -> bytes:
        """Excluded text turns into spaces, so that every offset and line stays as it was."""
        masked = bytearray(data)
        for pattern in self._options.exclude:
            for start, end in match_spans(pattern, document.text, document.name).tolist():
                masked[start:end] = data[start:end].translate(_BLANKED)
        return bytes(masked)

    def _scan(self, text: bytes, documents: list[Document], sources: Array) -> Tokens:
        if pattern := self._options.token_pattern:
            spans = [
                match_spans(pattern, text[start : end - 1].decode(), document.name) + start
                for document, start, end in zip(documents, sources, sources[1:], strict=False)
            ]
            tokens = self.scanner.take(text, np.concatenate(spans))
        else:
            tokens = self.scanner.scan(text)
        if tokens.lengths.max(initial=0) > MAX_TOKEN_BYTES:
            start = tokens.starts[tokens.lengths.argmax()]
            number = int(np.searchsorted(sources, start, "right")) - 1
            line = documents[number].line or text.count(b"\n", sources[number], start) + 1
            raise DataError(
                f"{documents[number].name}, line {line}: a token is over the limit of "
                f"{MAX_TOKEN_BYTES:,} bytes; leave such text out with --exclude '\\S{{1000,}}'"
            )
        return tokens

    def _split(self, tokens: Tokens, flags: Array, newlines: Array, sources: Array) -> Array:
        """Where each document's text starts. Text with no token joins the piece before it."""
        split = self._options.split
        if split == "file":
            return sources
        firsts = np.searchsorted(tokens.starts, sources)
        if isinstance(split, int):
            places = np.arange(len(flags)) - np.repeat(firsts[:-1], np.diff(firsts))
            cuts = np.flatnonzero(places % min(split, len(flags) + 1) == 0)
        else:
            cuts = np.flatnonzero(flags & breaks.FLAGS[split])
        cuts = cuts[~np.isin(cuts, firsts)]
        starts = tokens.starts[cuts]
        line_starts = np.append(0, newlines + 1)[np.searchsorted(newlines, starts)]
        opens_line = line_starts >= tokens.starts[cuts - 1] + tokens.lengths[cuts - 1]
        cut_at = np.where(opens_line, line_starts, starts)
        return np.sort(np.concatenate((sources, cut_at))).astype(np.int32)

    def finish(self) -> Shard:
        forms = self.scanner.forms
        del self.scanner
        lines = stored("\0".join([*self._tokenizer.terms_of(forms), ""])).replace(b"\0", b"\n")
        terms, form_terms = sorted_unique(lines)
        counts = np.zeros(len(forms), np.int64)
        for piece in self._shard["forms"].pieces(max(1 << 20, len(forms))):
            counts += np.bincount(piece, minlength=len(forms))
        counts *= np.frombuffer(bytes([form[0].istitle() for form in forms]), bool)
        self._append(
            terms=terms,
            form_terms=form_terms,
            capitals=np.bincount(form_terms, counts),
        )
        return self._shard
