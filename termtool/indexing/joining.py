"""The shards of the workers become the members of one index."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.base.errors import DataError
from termtool.base.limits import MAX_STREAMED_DOCUMENT_BYTES
from termtool.index import schema
from termtool.index.language import language_of
from termtool.indexing.forms import FormTable
from termtool.indexing.postings import TokenRun, write_postings
from termtool.indexing.shards import Shard
from termtool.indexing.vocabulary import merge_vocabularies
from termtool.parallel.runtime import Runtime, block_cells
from termtool.store.labels import Labels, pack
from termtool.store.spool import Stream, joined
from termtool.store.writer import Writer
from termtool.tokens.stop_lists import guess_language, stop_list

_HELD_BYTES = 128 << 20  # by the interpreter, by the copying of text, and from the reading


def load_libraries() -> None:
    """Import what joining needs, and build the stop lists. That takes a third of a second.

    Another thread does it, since a compiled module that is loading may swallow a Ctrl-C.
    """
    with ThreadPoolExecutor(1) as other:
        other.submit(import_module, "scipy.sparse").result()
        other.submit(guess_language, {}).result()


def join_shards(writer: Writer, shards: list[Shard], runtime: Runtime) -> None:
    runtime = replace(runtime, memory=max(runtime.memory - _HELD_BYTES, runtime.memory // 4 + 1))
    doc_starts = _copy_text(writer, shards)
    others = sorted({name for shard in shards for name in shard.layers} - {schema.WORD})
    if any(shard.is_annotated for shard in shards) or others:
        writer.add(schema.LAYER_LABELS, pack(others))
    layers = list(enumerate([schema.WORD, *others]))
    for number, name in reversed(layers):  # the words come last, and use the shards up
        tables = [shard.table_of(name) for shard in shards]
        _write_layer(writer, tables, doc_starts, number, runtime)


def _write_layer(
    writer: Writer, tables: list[FormTable], doc_starts: Array, layer: int, runtime: Runtime
) -> None:
    vocabularies = [table.terms for table in tables]
    packed, terms, renumbered = merge_vocabularies(vocabularies, writer.scratch, runtime.memory)
    writer.add(
        schema.of_layer(schema.TERM_LABELS, layer),
        Stream("u1", packed.length, packed.pieces(1 << 20)),
    )
    capitals = np.zeros(terms)

    def pieces() -> Iterator[TokenRun]:
        for table, spool in zip(tables, renumbered, strict=True):
            numbers, form_terms = spool.read(), table.form_terms.read()
            capitals[numbers] += table.capitals.read()
            read = table.forms.pieces if layer else table.forms.drain
            for forms in read(block_cells(runtime, len(numbers), doc_starts[-1])):
                yield TokenRun(form_terms.take(forms), numbers)

    counts = write_postings(writer, pieces(), doc_starts, terms, runtime, layer)
    writer.add(schema.of_layer(schema.TERM_CAPITALS, layer), (capitals / counts).astype("<f4"))
    if not layer and (language := language_of(Labels(packed.mapped(), ordered=True), counts)):
        writer.add(schema.LANGUAGE, pack([language]))
        writer.add(schema.STOP_LIST, pack(stop_list(language)))


def _by_stretch(shards: list[Shard], name: str) -> Array:
    """Most documents are one stretch, but a long one may be several, even in several shards."""
    return np.concatenate([shard[name].read() for shard in shards])


def _copy_text(writer: Writer, shards: list[Shard]) -> Array:
    """Write the members that need no vocabulary, and return where each document's tokens start."""
    opens = np.append(~_by_stretch(shards, "doc_continues"), True)
    token_starts = starts_of(_by_stretch(shards, "doc_tokens"))
    text_starts = starts_of(_by_stretch(shards, "doc_bytes"))
    streams = {
        name: joined([shard[name] for shard in shards])
        for name in (schema.TEXT, schema.OFFSETS, schema.LENGTHS, schema.BREAKS)
    }
    if not opens.all():
        shifts = text_starts - text_starts[opens][np.cumsum(opens) - 1]
        streams[schema.OFFSETS] = _shifted(streams[schema.OFFSETS], token_starts, shifts)
    lines = _by_stretch(shards, schema.DOC_LINES)[opens[:-1]]
    streams[schema.DOC_LINES] = Stream(lines.dtype, len(lines), [lines])
    for name in schema.TOKEN_LINES, schema.HEADS:
        if any(shard[name].length for shard in shards):
            streams[name] = joined([shard.filled(name) for shard in shards])
    if np.diff(text_starts[opens]).max() > MAX_STREAMED_DOCUMENT_BYTES:
        raise DataError(
            f"a document has more than the limit of {MAX_STREAMED_DOCUMENT_BYTES >> 30} GiB of "
            "running text; cut it up with --split"
        )
    for name, stream in streams.items():
        writer.add_meanwhile(name, stream)
    writer.add(schema.TEXT_STARTS, text_starts[opens])
    bases = starts_of(np.array([shard["text"].length for shard in shards]))
    newlines = (p + bases[n] for n, shard in enumerate(shards) for p in shard["newlines"].drain())
    count = sum(shard["newlines"].length for shard in shards)
    writer.add_meanwhile(schema.NEWLINES, Stream("<i8", count, newlines))
    return np.asarray(token_starts[opens])


def _shifted(offsets: Stream, token_starts: Array, shifts: Array) -> Stream:
    """Offsets from the start of each stretch become offsets from the start of its document."""

    def pieces() -> Iterator[Array]:
        done = 0
        for piece in offsets.pieces:
            counts = np.diff(token_starts.clip(done, done + len(piece)))
            yield piece + np.repeat(shifts[:-1].astype(piece.dtype), counts)
            done += len(piece)

    return offsets._replace(pieces=pieces())
