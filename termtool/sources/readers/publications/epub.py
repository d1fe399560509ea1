"""EPUB: one document, of the pages that its spine lists, in that order."""

import posixpath

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.publications.package import (
    DAMAGED,
    LOCKED,
    Package,
    by_paragraph,
    linked_part,
)
from termtool.sources.skips import Skips, Unusable


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    package = Package(data, name, skips)
    pages = _spine(package)
    encrypted = package.tags("META-INF/encryption.xml", "cipherreference")  # often just the fonts
    if {linked_part("", tag.attributes.get("URI", "")) for tag in encrypted} & set(pages):
        raise Unusable(LOCKED)
    events = (event for page in pages for event in package.page(package.read(page)))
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
