"""OpenDocument text: the body, and then the notes. Headers and comments are no text."""

import re
from collections.abc import Iterable, Iterator

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup.events import EndTag, Event, Role, StartTag, roles
from termtool.sources.readers.publications.package import LOCKED, NamedStyles, Package, by_paragraph
from termtool.sources.skips import Skips, Unusable

_ROLES = roles(paragraph="p h", line="line-break", space="s tab")
_HIDDEN = {
    *"annotation automatic-styles binary-data desc note-citation note-ref number object".split(),
    *"index-title-template ruby-text scripts tracked-changes".split(),
}
_STYLED = {"p": "paragraph", "h": "paragraph", "span": "text", "a": "text"}  # with their family
_RAISED = re.compile(r"super|\+?[1-9]")  # a text-position, such as "super 58%" or "33% 58%"


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    package = Package(data, name, skips)
    if package.tags("META-INF/manifest.xml", "encryption-data"):
        raise Unusable(LOCKED)
    styles = NamedStyles()
    if "styles.xml" in package:
        list(_with_styles_noted(package.events("styles.xml"), styles))
    events = _as_text(_with_styles_noted(package.events("content.xml"), styles), styles)
    return by_paragraph(_with_notes_last(events), name, options, skips)


def _with_styles_noted(events: Iterable[Event], styles: NamedStyles) -> Iterator[Event]:
    style: dict[str, str] = {}
    for event in events:
        if isinstance(event, StartTag):
            if event.name == "style":
                family = event.attribute("family")
                style = styles.define(f"{family} {event.attribute('name')}")
                style["parent"] = f"{family} {event.attribute('parent-style-name')}"
            elif event.name == "text-properties":
                names = "display", "text-position"
                style |= {name: value for name in names if (value := event.attribute(name))}
            elif event.name.endswith("-style"):  # a list's, say, whose properties are not wanted
                style = {}
        yield event


def _as_text(events: Iterable[Event], styles: NamedStyles) -> Iterator[Event]:
    """A paragraph is held back until it ends, since a field anywhere in it may hide it."""
    stack: list[StartTag] = []
    paragraphs: list[StartTag] = []
    held: list[Event] = []
    for event in events:
        if isinstance(event, StartTag):
            name, parent = event.name, stack[-1].name if stack else ""
            event.role = _ROLES.get(name, Role.INLINE)
            # In a paragraph, <title> is a field that shows the file's title. A picture's is unseen.
            event.hidden = name in _HIDDEN or (name == "title" and parent not in _STYLED)
            if name in _STYLED:
                style = styles.properties(f"{_STYLED[name]} {event.attribute('style-name')}")
                event.hidden = event.concealed = style.get("display") == "none"
                event.raised = bool(_RAISED.match(style.get("text-position", "")))
            elif name == "section":
                event.hidden = event.concealed = event.attribute("display") == "none"
            elif name.startswith("hidden-") and event.attribute("is-hidden") == "true":
                hides_all = name == "hidden-paragraph" and paragraphs
                element = paragraphs[-1] if hides_all else event
                element.hidden = True
            stack.append(event)
            if event.role is Role.PARAGRAPH:
                paragraphs.append(event)
        elif isinstance(event, EndTag) and stack.pop().role is Role.PARAGRAPH:
            paragraphs.pop()
        held.append(event)
        if not paragraphs:
            yield from held
            held.clear()


def _with_notes_last(events: Iterable[Event]) -> Iterator[Event]:
    """A note stands in the middle of its sentence. It is hidden if its place is."""
    notes: list[Event] = []
    stack: list[StartTag] = []
    note: StartTag | None = None  # the one that is open
    for event in events:
        if isinstance(event, StartTag):
            event.hidden |= bool(stack and stack[-1].hidden)
            stack.append(event)
            note = note or (event if event.name == "note" else None)
        if note:
            notes.append(event)
        else:
            yield event
        if isinstance(event, EndTag) and stack.pop() is note:
            note = None
    yield from notes
