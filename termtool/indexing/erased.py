"""Writing the selected documents of an index as another, with a gap for each erased token."""

from collections.abc import Iterator

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.index import schema
from termtool.index.index import Index
from termtool.index.schema import GAP
from termtool.index.spans import Spans
from termtool.index.text.passages import Passages
from termtool.indexing.postings import TokenRun, write_postings
from termtool.parallel.runtime import Runtime, block_cells
from termtool.store.spool import Spool, Stream
from termtool.store.writer import Writer

_PIECE = 1 << 20
_NEWLINE = 10


def write_erased(writer: Writer, index: Index, spans: Spans, runtime: Runtime) -> None:
    """Write every member, keeping the tokens at `spans`."""
    source, whole = index.archive, index.extent()
    source.verify()  # members that were mapped before now have not all been checked
    for name in source.names:
        axis, values = schema.axis_of(name), source[name]
        if axis == "position":
            pieces = (part.take(values) for part in whole.pieces(_PIECE))
            writer.add(name, Stream(values.dtype, whole.size, pieces))
        elif axis:
            writer.add(name, values[index.selected] if axis == "document" else values)
    writer.add(schema.DOC_LABELS, index.documents.take(np.flatnonzero(index.selected)).packed)
    _write_text(writer, index)
    moved = Spans.of(whole.before(spans.starts), whole.before(spans.ends))
    doc_starts = starts_of(np.diff(index.doc_starts)[index.selected])
    writer.add(schema.KEPT_STARTS, moved.starts)
    writer.add(schema.KEPT_ENDS, moved.ends)
    writer.add(schema.DOC_KEPT, moved.by_document(doc_starts))
    for number, name in enumerate(index.layers):
        _write_layer(writer, index.on_layer(name), number, spans, doc_starts, runtime)
    writer.summary["erased"] = whole.size - spans.size


def _write_text(writer: Writer, index: Index) -> None:
    text, text_starts = index.archive[schema.TEXT], index.archive[schema.TEXT_STARTS]
    chosen, sizes = index.extent(text_starts), np.diff(text_starts)
    # --split can end a document within a line. If the next one goes, the line has to end there.
    broken = chosen.ends[text[chosen.ends - 1] != _NEWLINE]
    sizes[np.searchsorted(text_starts, broken) - 1] += 1
    newlines = Spool(writer.scratch, "<i8")

    def pieces() -> Iterator[Array]:
        written = 0
        for part in chosen.pieces(_PIECE):
            ends = broken[part.holds(broken - 1)]
            piece = np.insert(part.take(text), part.before(ends), _NEWLINE)
            newlines.append(written + np.flatnonzero(piece == _NEWLINE))
            written += len(piece)
            yield piece

    writer.add(schema.TEXT, Stream("u1", chosen.size + len(broken), pieces()))
    writer.add(schema.TEXT_STARTS, starts_of(sizes[index.selected]))
    writer.add(schema.NEWLINES, newlines.stream())


def _write_layer(
    writer: Writer, index: Index, layer: int, spans: Spans, doc_starts: Array, runtime: Runtime
) -> None:
    whole, terms = index.extent(), len(index.terms)
    numbers = np.arange(terms, dtype=np.int32)

    def with_gaps(part: Spans) -> TokenRun:
        tokens, positions = np.full(part.size, GAP, "<i4"), (part & spans).positions()
        tokens[part.before(positions)] = index.tokens[positions]
        return TokenRun(tokens, numbers)

    stream = map(with_gaps, whole.pieces(block_cells(runtime, terms, whole.size)))
    counts = write_postings(writer, stream, doc_starts, terms, runtime, layer)
    capitals = (_capitals(index, spans) / counts.clip(1)).astype("<f4")
    writer.add(schema.of_layer(schema.TERM_CAPITALS, layer), capitals)


def _capitals(index: Index, spans: Spans) -> Array:
    """For each term, how many of its kept tokens start with a capital."""
    passages, text = Passages(index), index.archive[schema.TEXT]
    counts = np.zeros(len(index.terms), np.int64)
    for part in spans.pieces(_PIECE):
        starts = passages.byte_spans(part.positions())[0]
        firsts = text[starts]
        capital = (firsts >= ord("A")) & (firsts <= ord("Z"))
        wide = np.flatnonzero(firsts > 127)
        heads = text.take(starts[wide, None] + np.arange(4), mode="clip").view("S4").ravel()
        distinct, which = np.unique(heads, return_inverse=True)
        titled = [head.decode(errors="ignore")[:1].istitle() for head in distinct.tolist()]
        capital[wide] = np.array(titled, bool)[which]
        counts += np.bincount(part.take(index.tokens)[capital], minlength=len(counts))
    return counts
