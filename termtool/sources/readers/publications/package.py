"""What DOCX, ODT and EPUB share: each is a zip archive of XML parts, and has no lines."""

import io
import posixpath
import zipfile
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from termtool.base.characters import PARAGRAPH_SEPARATOR
from termtool.base.limits import MAX_DOCUMENT_BYTES
from termtool.sources.decoding import decode
from termtool.sources.files import ARCHIVE_ERRORS, most_unpacked
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup.elements import documents_of
from termtool.sources.readers.markup.events import Event, StartTag
from termtool.sources.readers.markup.html import page_events
from termtool.sources.readers.markup.xml_parser import XmlSource
from termtool.sources.skips import OVERSIZED, Skips, Unusable

DAMAGED = "damaged, or not what its extension says; open it, and save it again"
LOCKED = "encrypted; save a copy with no password or DRM"
_LONGEST_DESCENT = 32  # of styles; it ends the search where a style is its own ancestor
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"  # holds a .doc file, or a .docx file with a password


class Package:
    def __init__(self, data: bytes, name: str, skips: Skips) -> None:
        if data.startswith(_OFFICE_CONTAINER):
            raise Unusable("encrypted, or a renamed .doc; save it as .docx, with no password")
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except ARCHIVE_ERRORS:
            raise Unusable(DAMAGED) from None
        self._name, self._skips = name, skips
        self._allowance = min(most_unpacked(len(data)), MAX_DOCUMENT_BYTES)
        self._outermost: Package | None = None  # if this one is inside another

    def __contains__(self, part: str) -> bool:
        return part in self._archive.NameToInfo

    def read(self, part: str) -> bytes:
        """The limits count only the parts that are read, and so no picture."""
        try:
            member = self._archive.getinfo(part)
            outermost = self._outermost or self
            outermost._allowance -= member.file_size
            if outermost._allowance < 0:
                raise Unusable(OVERSIZED)
            with self._archive.open(member) as file:
                return file.read(member.file_size)
        except (*ARCHIVE_ERRORS, KeyError):
            raise Unusable(DAMAGED) from None

    def events(self, part: str) -> Iterator[Event]:
        source = XmlSource(decode(self.read(part)).encode(), self._name, self._skips)
        if source.fault:
            raise Unusable(DAMAGED)
        return source.events()

    def page(self, data: bytes) -> Iterator[Event]:
        """A page of HTML, in its own encoding."""
        return page_events(data, self._name, None, self._skips, is_part=True)

    def inner(self, part: str) -> "Package":
        """An archive inside this one. What it unpacks to counts towards the same limit."""
        package = Package(self.read(part), self._name, self._skips)
        package._outermost = self._outermost or self
        return package

    def tags(self, part: str, name: str) -> list[StartTag]:
        """The elements of one name, in a part that may be absent."""
        events = self.events(part) if part in self else ()
        return [event for event in events if isinstance(event, StartTag) and event.name == name]


def linked_part(folder: str, link: str) -> str:
    """The link '../Text/a%20b.html' in the folder 'OEBPS/Misc' gives 'OEBPS/Text/a b.html'."""
    return posixpath.normpath(posixpath.join("/", folder, unquote(link))).lstrip("/")


class NamedStyles:
    """Named styles. Each sets a few properties, and has the others from its parent."""

    def __init__(self) -> None:
        self._styles: dict[str, dict[str, str]] = {}

    def define(self, name: str) -> dict[str, str]:
        """The properties of a new style, for the caller to fill. "parent" is one of them."""
        self._styles[name] = {}
        return self._styles[name]

    def properties(self, name: str | None) -> dict[str, str]:
        found: dict[str, str] = {}
        for _ in range(_LONGEST_DESCENT):
            if name not in self._styles:
                break
            found, name = self._styles[name] | found, self._styles[name].get("parent")
        return found


def by_paragraph(
    events: Iterable[Event], name: str, options: SourceOptions, skips: Skips
) -> list[Document]:
    """Documents in which a word's `line` is the number of its paragraph."""
    documents, number = [], 0
    for document in documents_of(events, name, options, skips):
        paragraphs = []
        for paragraph in document.text.split(PARAGRAPH_SEPARATOR):
            lines = (" ".join(line.split()) for line in paragraph.split("\n"))
            if text := "\n".join(filter(None, lines)):
                number += 1
                paragraphs.append((number, text))
        numbered = Document.of_parts(document.name, paragraphs, "\n\n")
        documents.append(numbered._replace(fields=document.fields))
    if not number:
        raise Unusable("no text in it; if it holds pictures of pages, they need OCR")
    return documents
