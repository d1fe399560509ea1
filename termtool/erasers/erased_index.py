"""An erased corpus as an index: the selected documents, with a gap for each erased token."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from termtool.arrays import Array, starts_of
from termtool.erasers.algebra import Eraser
from termtool.erasers.evaluation import as_eraser, extent, kept
from termtool.errors import DataError
from termtool.index.build.postings import GAP, Piece, write_postings
from termtool.index.index import Index
from termtool.index.passages import Passages
from termtool.index.spans import Spans
from termtool.parallel.runtime import Runtime, block_cells
from termtool.store.spool import Spool, Stream
from termtool.store.writer import Output, Writer

_PIECE = 1 << 20
_NEWLINE = 10
_BY_TOKEN = ("offsets", "lengths", "breaks")
_BY_DOCUMENT = re.compile(r"doc_files|doc_lines|field_\d+_codes")
_UNCHANGED = re.compile(r"source_fingerprints|term_labels|file_\w+|field_(\d+_)?labels")


def build_erased(
    index: Index, eraser: Eraser | str, output: str | Path, *, runtime: Runtime | None = None
) -> Index:
    """Write what the eraser keeps. A document that it empties stays; an unselected one goes."""
    eraser, runtime, source = as_eraser(eraser), runtime or Runtime(), index.archive
    options = source.meta["options"] | {
        name: [*source.meta["options"].get(name, []), *added]
        for name, added in (("erasers", [str(eraser)]), ("where", index.filters))
    }
    where = [part for condition in index.filters for part in ("--where", condition)]
    target = Output(output, "index", options, source, ["erase", str(eraser), *where])
    if runtime.reuse and target.is_current():
        return Index(output)
    source.verify()  # members that were mapped before now have not all been checked
    spans = kept(index, eraser)
    if not spans.size:
        raise DataError(f"the eraser keeps nothing, so {output} was not written; widen it")
    with target.writing() as writer:
        for name in source.names:
            if _UNCHANGED.fullmatch(name):
                writer.add(name, source[name])
            elif _BY_DOCUMENT.fullmatch(name):
                writer.add(name, source[name][index.selected])
        writer.add("doc_labels", index.documents.take(np.flatnonzero(index.selected)).packed)
        _write_text(writer, index)
        counts = _write_tokens(writer, index, spans, runtime)
        writer.add("term_capitals", (_capitals(index, spans) / counts.clip(1)).astype("<f4"))
    return Index(output)


def _write_text(writer: Writer, index: Index) -> None:
    text, text_starts = index.archive["text"], index.archive["text_starts"]
    chosen, sizes = extent(index, text_starts), np.diff(text_starts)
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

    writer.add("text", Stream("u1", chosen.size + len(broken), pieces()))
    writer.add("text_starts", starts_of(sizes[index.selected]))
    writer.add("newlines", newlines.stream())


def _write_tokens(writer: Writer, index: Index, spans: Spans, runtime: Runtime) -> Array:
    """Write all that goes by position, and return each term's count."""
    whole, terms = extent(index), len(index.terms)
    for name in _BY_TOKEN:
        values = index.archive[name]
        pieces = (part.take(values) for part in whole.pieces(_PIECE))
        writer.add(name, Stream(values.dtype, whole.size, pieces))
    moved = Spans.of(whole.before(spans.starts), whole.before(spans.ends))
    doc_starts = starts_of(np.diff(index.doc_starts)[index.selected])
    writer.add("kept_starts", moved.starts)
    writer.add("kept_ends", moved.ends)
    writer.add("doc_kept", moved.by_document(doc_starts))

    numbers = np.arange(terms, dtype=np.int32)

    def with_gaps(part: Spans) -> Piece:
        tokens, positions = np.full(part.size, GAP, "<i4"), (part & spans).positions()
        tokens[part.before(positions)] = index.tokens[positions]
        return Piece(tokens, numbers)

    stream = map(with_gaps, whole.pieces(block_cells(runtime, terms, whole.size)))
    counts = write_postings(writer, stream, doc_starts, terms, runtime)
    writer.summary["erased"] = whole.size - spans.size
    return counts


def _capitals(index: Index, spans: Spans) -> Array:
    """For each term, how many of its kept tokens start with a capital."""
    passages, text = Passages(index), index.archive["text"]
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
