"""The shards of the workers become the members of one index."""

from collections.abc import Iterator

import numpy as np

from termtool.arrays import Array, starts_of
from termtool.index import schema
from termtool.index.build.postings import Piece, write_postings
from termtool.index.build.shards import Shard
from termtool.index.build.vocabulary import merge_vocabularies
from termtool.parallel.runtime import Runtime, block_cells
from termtool.store.spool import Stream, joined
from termtool.store.writer import Writer


def join_shards(writer: Writer, shards: list[Shard], runtime: Runtime) -> None:
    _copy_text(writer, shards)
    vocabularies = [shard["terms"] for shard in shards]
    packed, terms, renumbered = merge_vocabularies(vocabularies, writer.scratch, runtime.memory)
    writer.add(schema.TERM_LABELS, packed.stream())
    capitals, doc_starts = np.zeros(terms), _starts(shards, "doc_tokens")

    def pieces() -> Iterator[Piece]:
        for shard, spool in zip(shards, renumbered, strict=True):
            numbers = spool.read()
            capitals[numbers] += shard["capitals"].read()
            form_terms = shard["form_terms"].read()
            for forms in shard["forms"].drain(block_cells(runtime, len(numbers), doc_starts[-1])):
                yield Piece(form_terms.take(forms), numbers)

    counts = write_postings(writer, pieces(), doc_starts, terms, runtime)
    writer.add(schema.TERM_CAPITALS, (capitals / counts).astype("<f4"))


def _starts(shards: list[Shard], lengths: str) -> Array:
    return starts_of(np.concatenate([shard[lengths].read() for shard in shards]))


def _copy_text(writer: Writer, shards: list[Shard]) -> None:
    """The members that need no vocabulary."""
    for name in schema.TEXT, schema.OFFSETS, schema.LENGTHS, schema.BREAKS, schema.DOC_LINES:
        writer.add_meanwhile(name, joined([shard[name] for shard in shards]))
    writer.add(schema.TEXT_STARTS, _starts(shards, "doc_bytes"))
    bases = starts_of(np.array([shard["text"].length for shard in shards]))
    newlines = (p + bases[n] for n, shard in enumerate(shards) for p in shard["newlines"].drain())
    lines = sum(shard["newlines"].length for shard in shards)
    writer.add_meanwhile(schema.NEWLINES, Stream("<i8", lines, newlines))
