"""HTML as the text that a browser shows."""

import re
from collections.abc import Iterable, Iterator

from termtool.sources.decoding import codec_for, with_lf
from termtool.sources.options import SourceOptions, codec_of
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
_HIDDEN = {
    *"script style template noscript noframes noembed iframe rt rp rtc datalist teiheader".split(),
    *"annotation annotation-xml mphantom".split(),  # MathML's: the first is a formula's TeX source
}
_HIDDEN_IN_SVG = {"title", "desc", "metadata"}
_HIDING_STYLE = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)\b", re.I)
# What an element is in a book, by epub:type="noteref" or by role="doc-noteref".
_NOTES = {"footnote", "endnote", "rearnote", "note"}
_MARKS = {"pagebreak", "noteref", "backlink", "page-list", "pagelist", "landmarks"}
_DECLARATION = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:\?xml\s[^<>]*?encoding|meta\s[^<>]*?charset)\s*=["'\s]*([\w.:-]+)""",
    re.I | re.S,
)


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    events = page_events(data, name, options.encoding, skips)
    return documents_of(events, name, options, skips, markup=data)


def as_utf8(data: bytes, name: str, encoding: str | None) -> bytes:
    """HTML or XML, which may declare its encoding near its start. UTF-8 is not copied."""
    head = data[: max(4096, len(data) // 20)]
    labels = (match[1].decode() for match in _DECLARATION.finditer(head) if match[1])
    declared = codec_of(next(labels, "utf-8")) or "utf-8"
    stated = encoding or (None if declared.startswith("utf") else declared)  # Unicode shows itself
    if data.startswith(b"<") and b"\0" not in data:
        codec = codec_for(data, stated)
        if (codec == "utf-8" and not encoding) or (codec == "cp1252" and data.isascii()):
            return data
    return text_of(data, name, stated).encode(errors="replace")


def page_events(
    data: bytes, name: str, encoding: str | None, skips: Skips, is_part: bool = False
) -> Iterator[Event]:
    """XHTML is read by XML's rules if it keeps them. A part of a book or mail shows no title."""
    data, source = as_utf8(data, name, encoding), None
    if data.startswith(b"<?xml") or name.lower().endswith((".xhtml", ".epub")):
        source = XmlSource(data, name, skips)
    parsed = source.events() if source and not source.fault else html_events(with_lf(data.decode()))
    events = as_shown(parsed)
    return map(_as_in_a_part, events) if is_part else events


def _as_in_a_part(event: Event) -> Event:
    if isinstance(event, StartTag):
        event.hidden |= event.name == "head"
        if event.name in ("body", "br"):
            event.role = Role.PARAGRAPH if event.name == "body" else Role.LINE
    return event


def as_shown(events: Iterable[Event]) -> Iterator[Event]:
    """Give each element the role that it has in HTML."""
    names, drawings = [""], 0
    for event in events:
        if isinstance(event, StartTag):
            event.role = _ROLES.get(event.name, Role.SPACE)
            event.hidden, event.raised = event.name in _HIDDEN, event.name == "sup"
            event.hidden |= bool(drawings) and event.name in _HIDDEN_IN_SVG
            drawings += event.name == "svg"
            if event.attributes and event.name not in ("html", "body"):  # a script reveals those
                _heed_attributes(event)
            if {event.name, names[-1]} == {"a", "sup"}:  # a raised link is the mark of a note
                event.role = Role.SPACE
            names.append(event.name)
        elif isinstance(event, EndTag):
            drawings -= names.pop() == "svg"
        yield event


def _heed_attributes(tag: StartTag) -> None:
    """Style sheets are not read, since what they hide depends on the screen and on scripts."""
    value = tag.attributes.get
    kinds = {*value("epub:type", "").split()}
    kinds |= {role[len("doc-") :] for role in value("role", "").split() if role.startswith("doc-")}
    is_folded = value("hidden", "").lower() == "until-found"  # a search of the page finds it
    if kinds & _MARKS:
        tag.hidden = True
    elif ("hidden" in tag.attributes and not is_folded) or _HIDING_STYLE.search(value("style", "")):
        tag.concealed, tag.hidden = not tag.hidden, True
    tag.kind = "note" if kinds & _NOTES else ""
