"""A shard is a run of documents, scanned into scratch files, with a vocabulary of its own."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from termtool.base.arrays import Array, ranges, starts_of
from termtool.base.errors import DataError, quoted
from termtool.base.limits import MAX_TOKEN_BYTES
from termtool.index.building.forms import AnnotatedForms, FormTable, byte_offsets, terms_by_layer
from termtool.index.building.masking import Masker
from termtool.index.options import IndexOptions
from termtool.index.schema import LEMMA, WORD
from termtool.sources.readers.document import NO_HEAD, Document
from termtool.sources.skips import Skips
from termtool.store.spool import Spool
from termtool.tokens import breaks
from termtool.tokens.cleaning import without_padding
from termtool.tokens.regexes import match_spans
from termtool.tokens.rule import Tokenizer
from termtool.tokens.scanner import Scanner, Tokens

if TYPE_CHECKING:
    from termtool.index.tagging.analyses import Analyses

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
    "token_lines": "<i4",  # by token, but only as far as the last document that marks its lines
    "heads": "<i4",  # by token, but only as far as the last document that has heads
}


class Shard(dict[str, Spool]):
    """The spools of _DTYPES, and a table for each layer that these documents have."""

    def __init__(self, scratch: Path) -> None:
        super().__init__({name: Spool(scratch, dtype) for name, dtype in _DTYPES.items()})
        self.layers: dict[str, FormTable] = {}
        self.is_annotated = False

    def table_of(self, layer: str) -> FormTable:
        """Where only other shards have the layer, a word is its own lemma, and has no tag."""
        if layer in self.layers:
            return self.layers[layer]
        return self.layers[WORD] if layer == LEMMA else self.layers[WORD].untagged()

    def filled(self, name: str) -> Spool:
        """A spool that only some documents add to, filled with 0 up to the last token so far."""
        spool = self[name]
        spool.append(np.zeros(self["forms"].length - spool.length, spool.dtype))
        return spool


class ShardBuilder:
    def __init__(
        self, options: IndexOptions, scratch: Path, skips: Skips, analyses: "Analyses | None"
    ) -> None:
        self._analyses = analyses
        self._masker = Masker(options, skips)
        self._tokenizer = Tokenizer.from_record(options.record())
        self.scanner = Scanner(self._tokenizer)
        self._options = options
        self._annotated = AnnotatedForms(self.scanner.forms)
        self._shard, self._scratch = Shard(scratch), scratch

    def add(self, documents: list[Document]) -> Array:
        """Append these to the shard, and return how many documents --split made of each."""
        if self._analyses:
            documents = [each._replace(annotation=None) for each in documents]
        encoded = [document.text.encode(errors="replace") for document in documents]
        sources = starts_of(np.array([len(data) + 1 for data in encoded])).astype(np.int32)
        text = b"\n".join([*encoded, b""])
        shown = list(map(self._masker.masked, documents, encoded))
        if self._analyses:
            documents = list(map(self._analyses.annotated, documents, shown))
        masked = text if shown == encoded else b"\n".join([*shown, b""])
        del encoded, shown
        tokens, heads = self._tokens(masked, documents, sources)
        flags, newlines = breaks.find_breaks(text, masked, tokens.starts)

        self._mark(documents, sources, tokens, flags)
        text_starts = self._split(tokens, flags, newlines, sources)
        doc_starts = np.searchsorted(tokens.starts, text_starts)
        doc_tokens = np.diff(doc_starts)
        flags[doc_starts[:-1][doc_tokens > 0]] = sum(breaks.FLAGS.values())
        made = np.diff(np.searchsorted(text_starts, sources))
        lines = np.searchsorted(newlines, text_starts[:-1])
        lines += np.repeat([document.first_line for document in documents], made)
        lines -= np.repeat(np.searchsorted(newlines, sources[:-1]), made)
        record_lines = np.repeat([document.line for document in documents], made)

        if heads is not None:
            owners = np.repeat(np.arange(len(doc_tokens)), doc_tokens)
            linked = (heads != NO_HEAD) & (owners[heads] == owners)  # --split may part the two
            self._shard.filled("heads").append(np.where(linked, heads - np.arange(len(heads)), 0))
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

    def _tokens(
        self, text: bytes, documents: list[Document], sources: Array
    ) -> tuple[Tokens, Array | None]:
        """The tokens that the files mark, and between them those that the rule finds.

        If any file gives heads, each token's head follows, as a number among these tokens.
        """
        parts, rest, heads = [], None, None
        links, count = [], 0
        for number, document in enumerate(documents):
            if document.annotation:
                self._shard.is_annotated = True
                start, end = sources[number : number + 2]
                (forms, starts, lengths), kept = self._annotated.tokens(document, text[start:end])
                if (given := document.annotation.heads) is not None:
                    places = np.full(len(given) + 1, NO_HEAD)
                    places[kept] = count + np.arange(len(kept))
                    links.append((places[kept], places[np.asarray(given, np.intp)[kept]]))
                count += len(kept)
                parts.append(Tokens(forms, starts + start, lengths))
                rest = np.frombuffer(text, np.uint8).copy() if rest is None else rest
                rest[ranges(starts + start, lengths)] = ord(" ")
        tokens = self._scan(text if rest is None else rest.tobytes(), documents, sources)
        if parts:
            columns = np.concatenate([*parts, tokens], axis=1)
            order = np.argsort(columns[1], kind="stable")
            tokens = Tokens(*columns[:, order])
            if links:
                places, heads = np.append(np.argsort(order), NO_HEAD), np.full(len(order), NO_HEAD)
                dependents, governors = places[np.concatenate(links, axis=1)]
                heads[dependents] = governors
        if tokens.lengths.max(initial=0) > MAX_TOKEN_BYTES:
            start = tokens.starts[tokens.lengths.argmax()]
            number = int(np.searchsorted(sources, start, "right")) - 1
            line = documents[number].line or text.count(b"\n", sources[number], start) + 1
            raise DataError(
                f"{documents[number].name}, line {line}: a token is over the limit of "
                f"{MAX_TOKEN_BYTES:,} bytes; leave such text out with "
                + quoted("--exclude", r"\S{1000,}")
            )
        return tokens, heads

    def _mark(
        self, documents: list[Document], sources: Array, tokens: Tokens, flags: Array
    ) -> None:
        """Take the sentences and the lines from the files that mark their own."""
        lines = None
        for number, document in enumerate(documents):
            annotation = document.annotation
            if not (document.line_marks or annotation):
                continue
            own = slice(*np.searchsorted(tokens.starts, sources[number : number + 2]))
            starts = tokens.starts[own] - sources[number]
            if annotation and annotation.sentences is not None:
                spans = annotation.spans
                opening = [spans[n][0] for n in annotation.sentences if n < len(spans)]
                firsts = np.searchsorted(
                    starts, byte_offsets(document.text, np.array(opening, int))
                )
                flags[own][flags[own] & breaks.PARAGRAPH == 0] &= ~np.uint8(breaks.SENTENCE)
                flags[own][firsts[firsts < len(starts)]] |= breaks.SENTENCE
            if document.line_marks:
                characters, numbers = np.array(document.line_marks).T
                marks = np.searchsorted(byte_offsets(document.text, characters), starts, "right")
                lines = np.zeros(len(flags), np.int32) if lines is None else lines
                lines[own] = np.append(0, numbers)[marks]
        if lines is not None:
            self._shard.filled("token_lines").append(lines)

    def _scan(self, text: bytes, documents: list[Document], sources: Array) -> Tokens:
        if pattern := self._options.token_pattern:
            spans = [
                match_spans(pattern, text[start : end - 1].decode(), document.name) + start
                for document, start, end in zip(documents, sources, sources[1:], strict=False)
            ]
            return self.scanner.take(text, np.concatenate(spans))
        return self.scanner.scan(text)

    def _split(self, tokens: Tokens, flags: Array, newlines: Array, sources: Array) -> Array:
        """Where each document's text starts. Text with no token joins the piece before it."""
        split = self._options.piece_unit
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
        forms, labels = self.scanner.forms, self._annotated.labels
        del self.scanner, self._annotated
        capitals = np.zeros(len(forms), np.int64)
        for piece in self._shard["forms"].pieces(max(1 << 20, len(forms))):
            capitals += np.bincount(piece, minlength=len(forms))
        capitals *= np.frombuffer(bytes([form[0].istitle() for form in forms]), bool)
        if self._options.lemma:
            forms = [without_padding(form) or form for form in forms]
        for name, terms in terms_by_layer(
            forms, labels, self._tokenizer, self._options.lemma
        ).items():
            self._shard.layers[name] = FormTable.of(terms, capitals, self._scratch)
        return self._shard
