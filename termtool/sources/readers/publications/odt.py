"""OpenDocument text: the body, and then the notes. Headers and comments are no text."""

from collections.abc import Iterable, Iterator

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup.events import EndTag, Event, Role, StartTag, roles
from termtool.sources.readers.publications.package import LOCKED, Package, by_paragraph
from termtool.sources.skips import Skips, Unusable

_ROLES = roles(paragraph="p h", line="line-break", space="s tab")
_HIDDEN = {
    *"annotation automatic-styles binary-data desc note-citation number object ruby-text".split(),
    *"index-title-template scripts title tracked-changes".split(),
}


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    package = Package(data, name, skips)
    if package.tags("META-INF/manifest.xml", "encryption-data"):
        raise Unusable(LOCKED)
    return by_paragraph(_as_text(package.events("content.xml")), name, options, skips)


def _as_text(events: Iterable[Event]) -> Iterator[Event]:
    """A note stands in the middle of its sentence, so it is moved to the end."""
    notes: list[Event] = []
    stack: list[StartTag] = []
    note: StartTag | None = None  # the one that is open
    for event in events:
        if isinstance(event, StartTag):
            event.role = _ROLES.get(event.name, Role.INLINE)
            event.hidden = event.name in _HIDDEN or bool(stack and stack[-1].hidden)
            stack.append(event)
            note = note or (event if event.name == "note" else None)
        if note:
            notes.append(event)
        else:
            yield event
        if isinstance(event, EndTag) and stack.pop() is note:
            note = None
    yield from notes
