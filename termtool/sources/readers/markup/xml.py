"""XML, read as the vocabulary that its root names: ALTO, XHTML, or else TEI and its like."""

from itertools import chain

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup import alto, html, tei
from termtool.sources.readers.markup.elements import documents_of
from termtool.sources.readers.markup.events import Event, StartTag
from termtool.sources.readers.markup.xml_parser import XmlSource
from termtool.sources.skips import ILL_FORMED, Skips


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    text = html.markup_text(data, name, options, skips)
    source = XmlSource(text, name, skips)
    if source.fault and text.strip():
        skips.caution(name, ILL_FORMED, source.fault)
    rest, root = source.events(), ""
    opening: list[Event] = []
    for event in rest:
        opening.append(event)
        if isinstance(event, StartTag):
            root = event.name
            break
    events = chain(opening, rest)
    if root == "alto":
        return documents_of(alto.as_words(events), name, options, skips, keeps_lines=False)
    if root == "html":
        return documents_of(html.as_shown(events), name, options, skips)
    reading = tei.one_reading(events, options.reading, text)
    if layers := tei.word_attributes(text):
        words = tei.with_words(reading, layers, text)
        return documents_of(words, name, options, skips, keeps_lines=False)
    return documents_of(reading, name, options, skips)
