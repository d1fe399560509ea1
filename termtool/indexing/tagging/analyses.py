"""The analyses of a whole corpus, in scratch files, where a document finds its annotation."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.base.errors import DataError
from termtool.indexing.masking import Masker, Texts
from termtool.indexing.tagging.mending import Reading
from termtool.indexing.tagging.paragraphs import STRETCH_BYTES, Paragraph, stretches_of
from termtool.indexing.tagging.parsing import COLUMNS, HEAD, LAYERS, OPENS, UNKNOWN, Analysis
from termtool.sources.readers.document import NO_HEAD, Annotation, Document
from termtool.store.labels import Labels, pack
from termtool.store.spool import Spool

_WORD, _LEMMA, _POS = range(3)  # columns of a token's row


def _digests(paragraphs: Sequence[str]) -> Array:
    hashes = (hashlib.blake2b(text.encode(), digest_size=8).digest() for text in paragraphs)
    return np.frombuffer(b"".join(hashes), "<i8")


def _readings(rows: Array) -> Iterator[tuple[int, ...]]:
    return zip(*rows[:, : _POS + 1].T.tolist(), strict=True)


class AnalysisCollector:
    """Takes the analyses in any order, and numbers their labels in one list."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._numbers = {"": 0}
        self._rows, self._places = Spool(scratch, "<i4"), Spool(scratch, "<i8")
        self._readings: set[tuple[int, ...]] = set()

    def add(self, paragraphs: Sequence[str], analysis: Analysis) -> None:
        rows, first = analysis.rows.copy(), self._rows.length // COLUMNS
        rows[:, :HEAD] = self._numbered(analysis.labels)[rows[:, :HEAD]]
        bounds = first + starts_of(analysis.sizes)
        self._places.append(np.column_stack((_digests(paragraphs), bounds[:-1], bounds[1:])))
        self._rows.append(rows)
        self._readings.update(_readings(rows))

    def _numbered(self, labels: Sequence[str]) -> Array:
        known = self._numbers
        return np.array([known.setdefault(label, len(known)) for label in labels], np.int32)

    def readings(self) -> list[Reading]:
        """Each word of the corpus, in each way that the tagger has read it."""
        labels = list(self._numbers)
        return [Reading(*(labels[number] for number in each)) for each in sorted(self._readings)]

    def finish(self, mends: dict[Reading, str], by_line: bool) -> "Analyses":
        """`mends` gives some of the `readings` a better lemma."""
        numbered = (self._numbered([*old, new]).tolist() for old, new in mends.items())
        mended = {tuple(old): new for *old, new in numbered}
        places = self._places.read().reshape(-1, 3)
        ordered, labels = Spool(self._scratch, "<i8"), Spool(self._scratch, "u1")
        ordered.append(places[np.argsort(places[:, 0], kind="stable")].T)
        labels.append(pack(self._numbers))
        return Analyses(self._rows, ordered, labels, mended, by_line)


@dataclass(frozen=True)
class Analyses:
    """It is little more than paths, so each worker can have a copy."""

    rows: Spool  # tokens × COLUMNS
    places: Spool  # 3 × paragraphs: the digests of their texts, sorted; their first and end rows
    labels: Spool
    mends: dict[tuple[int, ...], int]  # from the numbers of a Reading to that of a better lemma
    by_line: bool

    @cached_property
    def _labels(self) -> Array:
        return np.array(list(Labels(self.labels.read())), object)

    @cached_property
    def _lengths(self) -> Array:
        """Each label's characters but for spaces, which a Vietnamese word may hold."""
        return np.array([len(label) - label.count(" ") for label in self._labels], np.int32)

    @cached_property
    def _is_doubted(self) -> Array:
        return np.isin(np.arange(len(self._labels)), [reading[_WORD] for reading in self.mends])

    @cached_property
    def _places(self) -> Array:
        return self.places.read().reshape(3, -1)

    def groups(
        self, documents: list[Document], masker: Masker
    ) -> Iterator[list[tuple[int, Document, Texts]]]:
        """The numbered documents, with the tagger's tokens in place of their own, a few at a time.

        A long one comes in stretches, and one that continues another is the first of its group.
        """
        group: list[tuple[int, Document, Texts]] = []
        size = 0
        for number, document in enumerate(documents):
            for stretch, texts, paragraphs in stretches_of(document, masker, self.by_line):
                if group and (stretch.continues or size >= STRETCH_BYTES):
                    yield group
                    group, size = [], 0
                group.append((number, self._annotated(stretch, paragraphs), texts))
                size += len(texts.source)
        yield group

    def _annotated(self, document: Document, paragraphs: list[Paragraph]) -> Document:
        tables, spans = [np.zeros((0, COLUMNS), np.int32)], [np.zeros((0, 2), np.int64)]
        for paragraph in paragraphs:
            tables.append(self._rows_of(paragraph.text, document.name))
            spans.append(paragraph.spans(self._lengths[tables[-1][:, _WORD]]))
        rows, offsets = np.concatenate(tables), np.concatenate(spans)
        self._mend(rows)
        data = np.frombuffer(document.text.encode(errors="replace"), np.uint8)
        offsets -= np.searchsorted(np.flatnonzero(data & 0xC0 == 0x80), offsets)  # to characters
        layers = {
            name: self._labels[column].tolist()
            for name, column in zip(LAYERS, rows.T, strict=False)
            if column.any()
        }
        sentences = None if UNKNOWN in rows[:, OPENS] else np.flatnonzero(rows[:, OPENS])
        steps = rows[:, HEAD]
        heads = (
            np.where(steps, np.arange(len(rows)) + steps, NO_HEAD) if "deprel" in layers else None
        )
        annotation = Annotation(offsets, layers, sentences, heads)
        return document._replace(annotation=annotation)

    def _rows_of(self, paragraph: str, name: str) -> Array:
        (digest,) = _digests([paragraph])
        place = np.searchsorted(self._places[0], digest)
        if digest not in self._places[0, place : place + 1]:
            raise DataError(f"{name} changed while it was being tagged; index again")
        first, end = self._places[1:, place].tolist()
        return self.rows.read(first * COLUMNS, end * COLUMNS).reshape(-1, COLUMNS)

    def _mend(self, rows: Array) -> None:
        doubted = np.flatnonzero(self._is_doubted[rows[:, _WORD]])
        rows[doubted, _LEMMA] = [self.mends.get(r, r[_LEMMA]) for r in _readings(rows[doubted])]
