"""HTML as the text that a browser shows."""

import re
from collections.abc import Iterable, Iterator

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup.elements import documents_of
from termtool.sources.readers.markup.events import EndTag, Event, Role, StartTag, roles
from termtool.sources.readers.markup.tag_soup import BLOCKS, html_events
from termtool.sources.readers.markup.xml_parser import XmlSource
from termtool.sources.readers.plain import text_of
from termtool.sources.skips import Skips

_ROLES = roles(
    inline="""a abbr b bdi bdo big cite code del dfn em font i ins kbd mark rb rp rt rtc ruby s
        samp small span strike strong sub sup time tt u var wbr""",
    phrase="acronym blink data label nobr output",
    paragraph=f"{BLOCKS} head title",
)
_HIDDEN = set("script style template noscript noframes noembed iframe rt rp rtc teiheader".split())
_DECLARATION = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:\?xml\s[^<>]*?encoding|meta\s[^<>]*?charset)\s*=["'\s]*([\w.:-]+)""",
    re.I | re.S,
)


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    return documents_of(page_events(data, name, options, skips), name, options, skips)


def markup_text(data: bytes, name: str, options: SourceOptions, skips: Skips) -> str:
    """The characters of HTML or XML, which may declare its encoding near its start."""
    head = data[: max(4096, len(data) // 20)]
    labels = (match[1].decode() for match in _DECLARATION.finditer(head) if match[1])
    return text_of(data, name, options, skips, next(labels, None))


def page_events(data: bytes, name: str, options: SourceOptions, skips: Skips) -> Iterator[Event]:
    """XHTML is read by XML's rules if it keeps them."""
    text = markup_text(data, name, options, skips)
    if text.startswith("<?xml") or name.lower().endswith((".xhtml", ".epub")):
        source = XmlSource(text, name, skips)
        if not source.fault:
            return as_shown(source.events())
    return as_shown(html_events(text))


def as_shown(events: Iterable[Event]) -> Iterator[Event]:
    """Give each element the role that it has in HTML."""
    names = [""]
    for event in events:
        if isinstance(event, StartTag):
            event.role = _ROLES.get(event.name, Role.SPACE)
            event.hidden, event.raised = event.name in _HIDDEN, event.name == "sup"
            if {event.name, names[-1]} == {"a", "sup"}:  # a raised link is the mark of a note
                event.role = Role.SPACE
            names.append(event.name)
        elif isinstance(event, EndTag):
            names.pop()
        yield event
