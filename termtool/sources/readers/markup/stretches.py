"""A long document with marked tokens, in stretches: to index one takes 250 bytes a token."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from termtool.base.arrays import Array
from termtool.base.characters import PARAGRAPH_SEPARATOR
from termtool.sources.readers.document import Annotation, Document, LabelColumn

_STRETCH = 50_000  # tokens
_BARE_GAP = re.compile(r"[^\w\s]*(\s)\W*")  # between two tokens, with its first space


def in_stretches(document: Document) -> Iterator[Document]:
    if not document.annotation or len(document.annotation.spans) <= 2 * _STRETCH:
        yield document
        return
    text, (_, layers, sentences, _) = document.text, document.annotation
    spans, firsts = (
        np.asarray(document.annotation.spans),
        np.asarray([] if sentences is None else sentences, int),
    )
    marks = np.asarray(document.line_marks, np.intc).reshape(-1, 2)
    for start, end in pairwise([0, *_cuts(text, spans, firsts), len(text)]):
        start += bool(start) and text[start] != PARAGRAPH_SEPARATOR  # a line end takes its place
        first, last = np.searchsorted(spans[:, 0], (start, end))
        own = slice(first, last)
        opening = firsts[(first <= firsts) & (firsts < last)] - first
        columns = {name: _part(LabelColumn.of(labels), own) for name, labels in layers.items()}
        low, high = np.searchsorted(marks[:, 0], (start, end), "right")
        yield document._replace(
            text=text[start:end],
            line_marks=(marks[max(low - 1, 0) : high] - np.array((start, 0), np.intc)).clip(0),
            annotation=Annotation(spans[own] - start, columns, opening if len(opening) else None),
            continues=bool(start),
        )


def _part(column: LabelColumn, rows: slice) -> LabelColumn:
    """These rows, with only the labels that they use."""
    labels, codes = LabelColumn.of(column.take(rows).strings())
    return LabelColumn(labels, codes.astype(np.intc))


def _cuts(text: str, spans: Array, sentences: Array) -> Iterator[int]:
    """The offset of a space near every _STRETCH tokens: a paragraph's end, or else a sentence's."""
    for token in range(_STRETCH, len(spans) - _STRETCH, _STRETCH):
        near = text.find(PARAGRAPH_SEPARATOR, spans[token, 1], spans[token + _STRETCH, 0])
        if near >= 0 and spans[np.searchsorted(spans[:, 0], near) - 1, 1] <= near:
            yield near
            continue
        for first in sentences[(token < sentences) & (sentences <= token + _STRETCH)]:
            if gap := _BARE_GAP.fullmatch(text, spans[first - 1, 1], spans[first, 0]):
                yield gap.start(1)
                break
