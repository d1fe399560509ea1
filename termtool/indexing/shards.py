"""A shard is a run of documents, scanned into scratch files, with a vocabulary of its own."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from termtool.base.arrays import Array, ranges, starts_of
from termtool.base.errors import DataError, quoted
from termtool.base.limits import MAX_TOKEN_BYTES
from termtool.index.schema import LEMMA, WORD
from termtool.indexing.annotations import Annotations, MarkedTokens, renumbered
from termtool.indexing.forms import FormTable, ShardLayers, fill
from termtool.indexing.masking import Masker, Texts
from termtool.indexing.options import IndexOptions
from termtool.sources.readers.document import NO_HEAD, Document
from termtool.sources.skips import Skips
from termtool.store.spool import Spool
from termtool.tokens import breaks
from termtool.tokens.regexes import match_spans
from termtool.tokens.rule import Tokenizer
from termtool.tokens.scanner import Scanner, Tokens

if TYPE_CHECKING:
    from termtool.indexing.tagging.analyses import Analyses

_DTYPES = {
    "text": "u1",
    "newlines": "<i8",  # offsets into this shard's text
    "forms": "<i4",  # by token, like the next three
    "offsets": "<u4",
    "lengths": "<u2",
    "breaks": "u1",
    "doc_tokens": "<i8",  # by document, like the next three
    "doc_bytes": "<i8",
    "doc_lines": "<i8",
    "doc_continues": "?",  # it is only a further stretch of the one before, in any shard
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
        return fill(self[name], self["forms"].length)


class ShardBuilder:
    """Makes one shard after another, out of documents that come a few at a time."""

    def __init__(
        self, options: IndexOptions, scratch: Path, skips: Skips, analyses: "Analyses | None"
    ) -> None:
        self._tokenizer = Tokenizer.from_record(options.record())
        self._options, self._scratch, self._analyses = options, scratch, analyses
        self._masker = Masker(options, skips)
        self._open_tokens = 0  # of the last document, which a further stretch may continue
        self._is_started = False

    def _start(self) -> None:
        self._scanner, self._shard = Scanner(self._tokenizer), Shard(self._scratch)
        self._layers = ShardLayers(self._scanner.forms, self._shard["forms"])
        self._is_started = True

    @property
    def footprint(self) -> int:
        return self._scanner.footprint + self._layers.footprint

    def add(self, documents: list[Document]) -> Array:
        """Append these, and return how many documents --split made of each.

        Only the first may continue a document, and what it adds to that one is not counted.
        """
        if not self._is_started:
            self._start()
        if not self._analyses:
            return self._add(documents, *self._masker.joined(documents))
        made = np.zeros(len(documents), np.int64)
        for group in self._analyses.groups(documents, self._masker):
            numbers, stretches, texts = zip(*group, strict=True)
            sizes = [len(each.source) for each in texts]
            np.add.at(made, list(numbers), self._add(list(stretches), Texts.joined(texts), sizes))
        return made

    def _add(self, documents: list[Document], texts: Texts, sizes: list[int]) -> Array:
        """`texts` has their texts end to end, and `sizes` the bytes of each."""
        text, stored, masked = texts
        sources = starts_of(np.array(sizes, np.int64) + 1).astype(np.int32)
        annotations = Annotations(documents, text, sources)
        marked = annotations.tokens(masked)
        tokens, places = self._tokens(masked, marked, documents, sources)
        flags, newlines = breaks.find_breaks(text, masked, tokens.starts)
        annotations.mark_sentences(tokens.starts, flags)
        if continues := documents[0].continues:
            flags[:1] |= breaks.LINE | breaks.SENTENCE
            if text.startswith(b"\n"):
                flags[:1] |= breaks.PARAGRAPH

        text_starts = self._split(tokens, flags, newlines, sources, continues)
        doc_starts = np.searchsorted(tokens.starts, text_starts)
        doc_tokens = np.diff(doc_starts)
        opens = np.arange(len(doc_tokens)) >= continues
        flags[doc_starts[:-1][opens & (doc_tokens > 0)]] = sum(breaks.FLAGS.values())
        self._open_tokens = int(doc_tokens[-1]) + (0 if opens[-1] else self._open_tokens)
        made = np.diff(np.searchsorted(text_starts, sources))
        lines = np.searchsorted(newlines, text_starts[:-1])
        lines += np.repeat([document.first_line for document in documents], made)
        lines -= np.repeat(np.searchsorted(newlines, sources[:-1]), made)
        record_lines = np.repeat([document.line for document in documents], made)

        if marked:
            self._add_marked(marked, places, doc_tokens)
        if (token_lines := annotations.lines(tokens.starts)) is not None:
            self._shard.filled("token_lines").append(token_lines)
        self._append(
            newlines=newlines.astype(np.int64) + self._shard["text"].length,
            text=np.frombuffer(stored, np.uint8),
            forms=tokens.forms,
            offsets=tokens.starts - np.repeat(text_starts[:-1], doc_tokens),
            lengths=tokens.lengths,
            breaks=flags,
            doc_tokens=doc_tokens,
            doc_bytes=np.diff(text_starts),
            doc_lines=np.where(record_lines > 0, record_lines, lines),
            doc_continues=~opens,
        )
        made[0] -= continues
        return made

    def _append(self, **arrays: Array) -> None:
        for name, values in arrays.items():
            self._shard[name].append(values)

    def _tokens(
        self, text: bytes, marked: MarkedTokens | None, documents: list[Document], sources: Array
    ) -> tuple[Tokens, Array]:
        """The marked tokens, with those that the rule finds between; and where the marked are."""
        if marked:
            rest = np.frombuffer(text, np.uint8).copy()
            rest[ranges(marked.starts, marked.lengths)] = ord(" ")
            own = self._layers.forms_of(marked.layers[WORD]), marked.starts, marked.lengths
            columns = np.concatenate([own, self._scan(rest.tobytes(), documents, sources)], axis=1)
            order = np.argsort(columns[1], kind="stable")
            tokens = Tokens(*columns.astype(np.int32).take(order, axis=1))
            places = np.flatnonzero(order < len(marked.starts))
        else:
            tokens, places = self._scan(text, documents, sources), np.arange(0)
        if tokens.lengths.max(initial=0) > MAX_TOKEN_BYTES:
            start = tokens.starts[tokens.lengths.argmax()]
            number = int(np.searchsorted(sources, start, "right")) - 1
            line = documents[number].line or text.count(b"\n", sources[number], start) + 1
            raise DataError(
                f"{documents[number].name}, line {line}: a token is over the limit of "
                f"{MAX_TOKEN_BYTES:,} bytes; leave such text out with "
                + quoted("--exclude", r"\S{1000,}")
            )
        return tokens, places

    def _add_marked(self, marked: MarkedTokens, places: Array, doc_tokens: Array) -> None:
        """Store the labels and heads of the marked tokens, which are at these places among all."""
        self._shard.is_annotated, count = True, int(doc_tokens.sum())
        for layer, labels in marked.layers.items():
            if layer != WORD:
                self._layers.add_labels(layer, labels, places, count)
        if marked.heads is not None:
            heads = renumbered(marked.heads, np.arange(len(places)), places, len(places))
            owners = np.repeat(np.arange(len(doc_tokens)), doc_tokens)
            linked = (heads != NO_HEAD) & (owners[heads] == owners[places])  # --split may part them
            steps = np.zeros(count, np.int32)
            steps[places[linked]] = (heads - places)[linked]
            self._shard.filled("heads").append(steps)

    def _scan(self, text: bytes, documents: list[Document], sources: Array) -> Tokens:
        if pattern := self._options.token_pattern:
            spans = [
                match_spans(pattern, text[start : end - 1].decode(), document.name) + start
                for document, start, end in zip(documents, sources, sources[1:], strict=False)
            ]
            return self._scanner.take(text, np.concatenate(spans))
        return self._scanner.scan(text)

    def _split(
        self, tokens: Tokens, flags: Array, newlines: Array, sources: Array, continues: bool
    ) -> Array:
        """Where each document's text starts. Text with no token joins the piece before it."""
        split = self._options.piece_unit
        if split == "file":
            return sources
        firsts = np.searchsorted(tokens.starts, sources)
        places = np.arange(len(flags)) - np.repeat(firsts[:-1], np.diff(firsts))
        if continues:
            places[: firsts[1]] += self._open_tokens if isinstance(split, int) else 1
        if isinstance(split, int):
            cuts = np.flatnonzero(places % min(split, 2**62) == 0)
        else:
            cuts = np.flatnonzero(flags & breaks.FLAGS[split])
        cuts = cuts[places[cuts] > 0]
        starts = tokens.starts[cuts]
        line_starts = np.insert(newlines + 1, 0, 0)[np.searchsorted(newlines, starts)]
        opens_line = line_starts >= np.insert(tokens.starts + tokens.lengths, 0, 0)[cuts]
        cut_at = np.where(opens_line, line_starts, starts)
        return np.sort(np.concatenate((sources, cut_at))).astype(np.int32)

    def finish(self) -> list[Shard]:
        """The shard so far, if it has any document. The next document starts another."""
        if not self._is_started:
            return []
        shard, layers, self._is_started = self._shard, self._layers, False
        del self._scanner, self._layers
        shard.layers = dict(layers.tables(self._tokenizer, self._options.lemma))
        return [shard]
