"""Word's DOCX: the body, and then the footnotes and endnotes. Headers and comments are no text."""

import posixpath
from collections.abc import Iterable, Iterator
from itertools import chain

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup.events import Characters, Event, Role, StartTag, roles
from termtool.sources.readers.publications.package import (
    DAMAGED,
    Package,
    by_paragraph,
    linked_part,
)
from termtool.sources.skips import Skips, Unusable

_ROLES = roles(paragraph="p", line="br cr", space="tab ptab sym footnotereference endnotereference")
# A Fallback repeats a text box for older programs, and ppr holds a paragraph's style.
_HIDDEN = {"fallback", "ppr", "rt"}
_TRACKED_OUT = {"edited": {"del", "movefrom"}, "original": {"ins", "moveto"}}


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    package = Package(data, name, skips)
    bodies = _related(package, "", "officeDocument")
    body = bodies[0] if bodies else "word/document.xml"
    if body not in package:
        raise Unusable(DAMAGED)
    parts = [body, *_related(package, body, "footnotes"), *_related(package, body, "endnotes")]
    events = chain.from_iterable(map(package.events, parts))
    return by_paragraph(_as_text(events, options.reading), name, options, skips)


def _related(package: Package, part: str, kind: str) -> list[str]:
    folder, file = posixpath.split(part)
    return [
        linked_part(folder, link.attributes.get("Target", ""))
        for link in package.tags(posixpath.join(folder, "_rels", f"{file}.rels"), "relationship")
        if link.attributes.get("Type", "").endswith(f"/{kind}")
    ]


def _as_text(events: Iterable[Event], reading: str) -> Iterator[Event]:
    """A word may be cut into any number of runs, so almost every tag is inline."""
    in_text = run_is_raised = False
    for event in events:
        if isinstance(event, Characters):
            if in_text:  # and not a field's code, or a picture's position
                yield event
            continue
        in_text = isinstance(event, StartTag) and event.name in ("t", "deltext")
        if not isinstance(event, StartTag):
            yield event
            continue
        event.role = _ROLES.get(event.name, Role.INLINE)
        event.hidden = event.name in _HIDDEN or event.name in _TRACKED_OUT[reading]
        event.raised = in_text and run_is_raised
        if event.name in ("r", "vertalign"):
            run_is_raised = "superscript" in event.attributes.values()
        elif event.name in ("footnote", "endnote"):  # one with a type is the rule above the notes
            event.name = "note"
            event.hidden = event.attributes.get("w:type", "normal") != "normal"
        yield event
        if event.name == "nobreakhyphen":
            yield Characters("-", event.line)
