"""The shards of the workers become the members of one index."""

from collections.abc import Iterator

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.index import schema
from termtool.index.building.forms import FormTable
from termtool.index.building.postings import Piece, write_postings
from termtool.index.building.shards import Shard
from termtool.index.building.vocabulary import merge_vocabularies
from termtool.parallel.runtime import Runtime, block_cells
from termtool.store.labels import pack
from termtool.store.spool import Stream, joined
from termtool.store.writer import Writer


def join_shards(writer: Writer, shards: list[Shard], runtime: Runtime) -> None:
    _copy_text(writer, shards)
    others = sorted({name for shard in shards for name in shard.layers} - {schema.WORD})
    if any(shard.is_annotated for shard in shards) or others:
        writer.add(schema.LAYER_LABELS, pack(others))
    layers = list(enumerate([schema.WORD, *others]))
    for number, name in reversed(layers):  # the words come last, and use the shards up
        _write_layer(writer, shards, [shard.table_of(name) for shard in shards], number, runtime)


def _write_layer(
    writer: Writer, shards: list[Shard], tables: list[FormTable], layer: int, runtime: Runtime
) -> None:
    vocabularies = [table.terms for table in tables]
    packed, terms, renumbered = merge_vocabularies(vocabularies, writer.scratch, runtime.memory)
    writer.add(schema.of_layer(schema.TERM_LABELS, layer), packed.stream())
    capitals, doc_starts = np.zeros(terms), _starts(shards, "doc_tokens")

    def pieces() -> Iterator[Piece]:
        for shard, table, spool in zip(shards, tables, renumbered, strict=True):
            numbers, form_terms = spool.read(), table.form_terms.read()
            capitals[numbers] += table.capitals.read()
            read = shard["forms"].pieces if layer else shard["forms"].drain
            for forms in read(block_cells(runtime, len(numbers), doc_starts[-1])):
                yield Piece(form_terms.take(forms), numbers)

    counts = write_postings(writer, pieces(), doc_starts, terms, runtime, layer)
    writer.add(schema.of_layer(schema.TERM_CAPITALS, layer), (capitals / counts).astype("<f4"))


def _starts(shards: list[Shard], lengths: str) -> Array:
    return starts_of(np.concatenate([shard[lengths].read() for shard in shards]))


def _copy_text(writer: Writer, shards: list[Shard]) -> None:
    """The members that need no vocabulary."""
    for name in schema.TEXT, schema.OFFSETS, schema.LENGTHS, schema.BREAKS, schema.DOC_LINES:
        writer.add_meanwhile(name, joined([shard[name] for shard in shards]))
    for name in schema.TOKEN_LINES, schema.HEADS:
        if any(shard[name].length for shard in shards):
            writer.add_meanwhile(name, joined([shard.filled(name) for shard in shards]))
    writer.add(schema.TEXT_STARTS, _starts(shards, "doc_bytes"))
    bases = starts_of(np.array([shard["text"].length for shard in shards]))
    newlines = (p + bases[n] for n, shard in enumerate(shards) for p in shard["newlines"].drain())
    lines = sum(shard["newlines"].length for shard in shards)
    writer.add_meanwhile(schema.NEWLINES, Stream("<i8", lines, newlines))
