"""EPUB: one document, of the pages that its spine lists, in that order."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import replace

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup.events import Event, Role, StartTag
from termtool.sources.readers.markup.html import page_events
from termtool.sources.readers.publications.package import (
    DAMAGED,
    LOCKED,
    Package,
    by_paragraph,
    linked_part,
)
from termtool.sources.skips import Skips, Unusable

_NOTES = {"footnote", "endnote", "rearnote", "note"}


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    package = Package(data, name, skips)
    pages = _spine(package)
    encrypted = package.tags("META-INF/encryption.xml", "cipherreference")  # often just the fonts
    if {linked_part("", tag.attributes.get("URI", "")) for tag in encrypted} & set(pages):
        raise Unusable(LOCKED)
    own_encoding = replace(options, encoding=None)
    events = (
        event
        for page in pages
        for event in _in_book(page_events(package.read(page), name, own_encoding, skips))
    )
    return by_paragraph(events, name, options, skips)


def _spine(package: Package) -> list[str]:
    roots = package.tags("META-INF/container.xml", "rootfile")
    root = linked_part("", roots[0].attributes.get("full-path", "")) if roots else ""
    items = {tag.attributes.get("id"): tag.attributes for tag in package.tags(root, "item")}
    listed = (items.get(tag.attributes.get("idref"), {}) for tag in package.tags(root, "itemref"))
    pages = [
        linked_part(posixpath.dirname(root), item["href"])
        for item in listed
        if "href" in item and not item.get("media-type", "").startswith("image/")
    ]
    if not pages:
        raise Unusable(DAMAGED)
    return list(dict.fromkeys(pages))


def _in_book(events: Iterable[Event]) -> Iterator[Event]:
    """A book does not show the title of each page, and epub:type marks its notes."""
    for event in events:
        if isinstance(event, StartTag):
            types = set(event.attributes.get("epub:type", "").split())
            event.hidden |= event.name == "head" or bool(types & {"pagebreak", "noteref"})
            if types & _NOTES:
                event.name = "note"
            if event.name in ("body", "br"):
                event.role = Role.PARAGRAPH if event.name == "body" else Role.LINE
        yield event
