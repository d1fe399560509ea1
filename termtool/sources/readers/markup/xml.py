"""XML, read as the vocabulary that its root names: ALTO, PAGE, XHTML, JATS, or TEI and its like."""

from collections.abc import Iterable, Iterator
from itertools import chain

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup import alto, html, jats, page_xml, tei, tei_words
from termtool.sources.readers.markup.elements import documents_of
from termtool.sources.readers.markup.events import Event, StartTag
from termtool.sources.readers.markup.xml_parser import XmlSource
from termtool.sources.skips import ILL_FORMED, Skips

_XINCLUDE = b"/XInclude"  # the end of its namespace
_NOT_INCLUDED = (
    "the files that XInclude names are no part of this document; "
    "index them too, or write them in first, as `xmllint --xinclude` does"
)


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    xml = html.as_utf8(data, name, options, skips)
    source = XmlSource(xml, name, skips)
    if source.fault and xml.strip():
        skips.caution(name, ILL_FORMED, source.fault)
    rest, root = source.events(), ""
    opening: list[Event] = []
    for event in rest:
        opening.append(event)
        if isinstance(event, StartTag):
            root = event.name
            break
    events: Iterable[Event] = chain(opening, rest)
    if _XINCLUDE in xml:
        events = _with_inclusions_marked(events)
    keeps_lines = root not in ("alto", "pcgts")
    if root == "alto":
        events = alto.as_words(events)
    elif root == "pcgts":
        events = page_xml.as_lines(events)
    elif root == "html":
        events = html.as_shown(events)
    elif jats.is_jats(root, xml):
        events = jats.as_article(events)
    else:
        events = tei.one_reading(events, options.reading, xml)
        if layers := tei_words.word_attributes(xml):
            events, keeps_lines = tei_words.with_words(events, layers, xml), False
    return documents_of(events, name, options, skips, keeps_lines)


def _with_inclusions_marked(events: Iterable[Event]) -> Iterator[Event]:
    for event in events:
        if isinstance(event, StartTag) and event.name == "include" and "href" in event.attributes:
            event.unread = _NOT_INCLUDED
        yield event
