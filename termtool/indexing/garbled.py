"""--clean garbled: UTF-8 that was read in another encoding, and a terminal's colour codes.

"TÃ¼r" becomes "Tür". ftfy does the mending, but at 4 MB a second, so it is given only text that
holds a sign of the fault. Unlike the other steps, this one changes the text that is stored, so
everything that points into a document is moved along.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.sources.readers.document import Document, LabelColumn
from termtool.tokens.options import TokenOptions

_ESCAPE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\(B)"
_TAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"  # the bytes that continue a character
# By a character that is rare in sound text: the pattern that it opens in garbled text. These are
# UTF-8 read as Windows-1252, but for the last three: Windows-1251 twice, and Mac Roman.
_SIGNS = {
    "Ã": f"Ã(?:{_TAIL}|(?<![A-ZÇ]Ã) )",  # the no-break space of à often turns into a plain one
    "×": f"×{_TAIL}×",
    **{first: first + _TAIL for first in "ÂÄÅÎÐÑØÙ"},
    **{second: f"{second}(?<=[à-ð].){_TAIL}" for second in "€Ÿ¤¸"},
    "Ђ": "Ђ(?<=вЂ)",
    "ѕ": "ѕ(?<=Рѕ)",
    "√": "√[©®†°≠≥∫º∂§ü]",
}
# English with curly quotes and one stray byte is detected as code page 866, which ftfy lacks.
_DOS_SIGN = "тА[РУФШЩЬЭж]"  # a dash, a quote or an ellipsis
_DOS_RUN = f"[{bytes(range(128, 256)).decode('cp866')}]+"


def _is_suspect(text: str) -> bool:
    """Whether `_mended` may change the text."""
    return "\x1b" in text or _has_signs(text) or _is_read_as_dos(text)


def _mended(text: str) -> str:
    if _is_read_as_dos(text):
        text = re.sub(_DOS_RUN, lambda run: run[0].encode("cp866").decode(errors="replace"), text)
    return _decoded_again(re.sub(_ESCAPE, "", text))


def _is_read_as_dos(text: str) -> bool:
    return "т" in text and bool(re.search(_DOS_SIGN, text))


def _has_signs(text: str) -> bool:
    if text.isascii():
        return False
    return any(first in text and re.search(sign, text) for first, sign in _SIGNS.items())


def _decoded_again(text: str) -> str:
    """ftfy is surest of a text that is garbled throughout, so any other is taken in halves."""
    if not _has_signs(text):
        return text
    from ftfy import fix_encoding

    middle = len(text) // 2
    cut = text.find("\n", middle, -1) + 1 or text.rfind("\n", 0, middle) + 1
    if not cut:
        return fix_encoding(text)
    whole = fix_encoding(text, decode_inconsistent_utf8=False, fix_c1_controls=False)
    if whole != text and not _has_signs(whole):
        return whole
    return _decoded_again(text[:cut]) + _decoded_again(text[cut:])


def mended_documents(documents: Iterable[Document], options: TokenOptions) -> Iterable[Document]:
    if "garbled" not in options.clean:
        return documents
    return (_mended_document(each) if _is_garbled(each) else each for each in documents)


def _is_garbled(document: Document) -> bool:
    fields = document.fields
    return _is_suspect(document.text) or bool(fields and _is_suspect("".join(fields.values())))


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
        layers = {}
        for name, column in annotation.layers.items():
            labels, codes = LabelColumn.of(column).pruned()  # it may share a long list with others
            layers[name] = LabelColumn(_mended_together(labels), codes)
        annotation = annotation._replace(spans=moved(spans), layers=layers)
    fields = document.fields and {name: _mended(value) for name, value in document.fields.items()}
    return document._replace(
        text="".join(parts), line_marks=marks, annotation=annotation, fields=fields
    )


def _mended_together(texts: list[str]) -> list[str]:
    """One word alone may not show that it is garbled. No text holds a NUL."""
    return _mended("\0".join(texts)).split("\0") if texts else []
