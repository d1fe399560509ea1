"""Documents with their garbled text mended, and with everything that points into it moved along."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.sources.readers.document import Document, LabelColumn
from termtool.tokens.garbled import is_suspect, mended
from termtool.tokens.options import TokenOptions


def mended_documents(documents: Iterable[Document], options: TokenOptions) -> Iterable[Document]:
    if "garbled" not in options.clean:
        return documents
    return (_mended_document(each) if _is_garbled(each) else each for each in documents)


def _is_garbled(document: Document) -> bool:
    fields = document.fields
    return is_suspect(document.text) or bool(fields and is_suspect("".join(fields.values())))


def _mended_document(document: Document) -> Document:
    marks = np.array(document.line_marks, np.int64).reshape(-1, 2)
    annotation = document.annotation
    spans = np.array(annotation.spans if annotation else (), np.int64).reshape(-1, 2)
    old = np.unique(np.concatenate([[0, len(document.text)], marks[:, 0], spans.ravel()]))
    parts = _mended_together([document.text[start:end] for start, end in pairwise(old.tolist())])
    new = starts_of(np.array(list(map(len, parts)), np.int64))

    def moved(offsets: Array) -> Array:
        return np.asarray(new[old.searchsorted(offsets)])

    marks[:, 0] = moved(marks[:, 0])
    if annotation:
        columns = {name: LabelColumn.of(labels) for name, labels in annotation.layers.items()}
        layers = {name: _mended_labels(column) for name, column in columns.items()}
        annotation = annotation._replace(spans=moved(spans), layers=layers)
    fields = document.fields and {name: mended(value) for name, value in document.fields.items()}
    return document._replace(
        text="".join(parts), line_marks=marks, annotation=annotation, fields=fields
    )


def _mended_labels(column: LabelColumn) -> LabelColumn:
    """A column may share a long list of labels with other documents, so only its own are taken."""
    used, codes = np.unique(column.codes, return_inverse=True)
    return LabelColumn(_mended_together([column.labels[code] for code in used.tolist()]), codes)


def _mended_together(texts: list[str]) -> list[str]:
    """One word alone may not show that it is garbled. No text holds a NUL."""
    return mended("\0".join(texts)).split("\0") if texts else []
