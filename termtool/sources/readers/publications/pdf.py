"""The text layer of a PDF, by PDFium. A word's `line` is its page."""

import re
import threading
import unicodedata
import zlib
from collections import Counter
from contextlib import closing, suppress

from termtool.base.errors import missing_extra, plural
from termtool.base.limits import MAX_DOCUMENT_BYTES
from termtool.sources.decoding import with_lf
from termtool.sources.files import most_unpacked
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.publications.glyphs import as_read
from termtool.sources.skips import OVERSIZED, Skips, Unusable

_OCR = "add a text layer with OCR, as `ocrmypdf --force-ocr IN.pdf OUT.pdf` does"
_PDFIUM = threading.Lock()  # it is not safe in threads, and a Dask worker has several
_CUT = "\ufffe"  # PDFium's mark for a hyphen at a line end
_CUT_WORD = re.compile(rf"\b(\w+){_CUT}\n?(\w+)")
_FEWEST_HEADS = 4
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_NO_LETTER = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# TeX's bitmap fonts have ff, ß and the accents at these codes, and no names for them.
_UNNAMED_IN_WORD = re.compile("[\x0b\x0c\x0e-\x1f\x7f](?<=[A-Za-z].)[a-z]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f]")


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    _check_streams(data)
    with _PDFIUM:
        pages = _pages(data)
    if sum(len(_NO_LETTER.findall(page)) for page in pages) > sum(map(len, pages)) / 4:
        raise Unusable(f"its fonts do not say which letters they draw; {_OCR}")
    if cut := sum(len(_UNNAMED_IN_WORD.findall(page)) for page in pages):
        reason = f"words are cut where a font does not name a ligature or an accent; {_OCR}"
        skips.caution(name, reason, plural(cut, "place"))
    pages = _with_words_joined(_without_running_heads(list(map(_plain, pages))))
    blank = sum(not page for page in pages)
    if blank == len(pages):
        raise Unusable(f"a PDF with no text, such as a scan; {_OCR}")
    if blank > len(pages) / 2:
        skips.caution(name, f"most pages have no text; if they are scans, {_OCR}")
    numbered = [(number, page) for number, page in enumerate(pages, 1) if page]
    return [Document.of_parts(name, numbered, "\n")]


def _check_streams(data: bytes) -> None:
    """PDFium has no limit to set, so the deflated streams are measured before it unpacks them."""
    allowance = most_unpacked(len(data))
    for piece in data.split(b"endstream"):
        dictionary, *stream = re.split(rb">>\s*stream\r?\n", piece, maxsplit=1)
        if stream and not _PICTURE.search(dictionary):  # pictures are never unpacked
            inflater, packed = zlib.decompressobj(), stream[0]
            with suppress(zlib.error):
                while allowance >= 0 and (unpacked := inflater.decompress(packed, 1 << 22)):
                    allowance, packed = allowance - len(unpacked), inflater.unconsumed_tail
    if allowance < 0:
        raise Unusable(OVERSIZED)


def _pages(data: bytes) -> list[str]:
    try:
        import pypdfium2
    except ImportError:
        raise Unusable(str(missing_extra("documents", "PDF"))) from None
    pages, size = [], 0
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as text:
                    pages.append(as_read(text))
                size += len(pages[-1])
                if size > min(most_unpacked(len(data)), MAX_DOCUMENT_BYTES):
                    raise Unusable(OVERSIZED)
    except pypdfium2.PdfiumError as error:
        if re.search("password|security", str(error), re.I):
            raise Unusable(
                "encrypted; make a copy with `qpdf --decrypt --password=WORD IN.pdf OUT.pdf`"
            ) from None
        raise Unusable("damaged, or not a PDF; replace it, or print it to a new PDF") from None
    return pages


def _plain(page: str) -> str:
    """No control characters, and 'ﬁ' as two letters."""
    page = _CONTROL.sub(" ", with_lf(page).replace("\x02", _CUT))
    return _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), page).strip()


def _without_running_heads(pages: list[str]) -> list[str]:
    """Take off each first or last line that, but for its digits, is that of a third of the pages.

    A third, because left and right pages may differ. Pages of a line or two are left alone.
    """
    texts = [page.split("\n") for page in pages]
    for edge in (0, -1, 0, -1):  # a head and a page number may have a line each
        full = [lines for lines in texts if len(lines) > 3]
        shapes = [re.sub(r"\d+", "0", lines[edge].strip()) for lines in full]
        counts = Counter(shapes)
        for lines, shape in zip(full, shapes, strict=True):
            if counts[shape] >= max(_FEWEST_HEADS, len(pages) / 3):
                del lines[edge]
    return ["\n".join(lines) for lines in texts]


def _with_words_joined(pages: list[str]) -> list[str]:
    """A word that is cut at a line end keeps its hyphen only if it has one elsewhere too."""
    compounds = set(re.findall(r"\b(?=(\w+-\w+))", "\n".join(pages).lower()))

    def joined(word: re.Match[str]) -> str:
        compound = f"{word[1]}-{word[2]}"
        return compound if compound.lower() in compounds else word[1] + word[2]

    return [_CUT_WORD.sub(joined, page).replace(_CUT, "") for page in pages]
