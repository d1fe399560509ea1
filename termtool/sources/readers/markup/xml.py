"""XML, read as the vocabulary that its root names: ALTO, PAGE, XHTML, JATS, or TEI and its like."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup import html, ocr, tei
from termtool.sources.readers.markup.elements import documents_of
from termtool.sources.readers.markup.events import EndTag, Event, Role, StartTag, roles
from termtool.sources.readers.markup.xml_parser import XmlSource
from termtool.sources.skips import ILL_FORMED, Skips

_XINCLUDE = b"/XInclude"  # the end of its namespace
_NOT_INCLUDED = (
    "the files that XInclude names are no part of this document; "
    "index them too, or write them in first, as `xmllint --xinclude` does"
)
# JATS is the XML of journal articles, as in PubMed Central's .nxml files, and BITS that of books.
_JATS_ROOTS = {"article", "pmc-articleset", "book", "book-part", "book-part-wrapper"}
# DocBook has the same roots, and none of this markup.
_JATS_MARKUP = re.compile(
    rb"<(?:(?:article|journal|book|book-part)-meta|ref-list|sec)[\s>]|//NLM//"
)
_JATS_ROLES = roles(
    inline="""bold fixed-case italic monospace overline roman sans-serif sc strike styled-content
        sub sup underline""",
    phrase="abbrev named-content target",
    link="ext-link uri xref",
    paragraph="""abstract alt-title attrib book-title caption def-item disp-quote list-item p
        preformat ref sec speech subtitle title title-group tr trans-title verse-group""",
)
_JATS_HIDDEN = {
    *"alt-text annotation annotation-xml index-term long-desc object-id tex-math".split(),
    *"collection-meta journal-meta processing-meta".split(),
}
_METADATA = {"article-meta", "book-meta", "book-part-meta", "front-stub"}
_TEXT_IN_METADATA = {"title-group", "book-title-group", "abstract", "trans-abstract"}
_NOTE_LINKS = {"fn", "table-fn", "author-notes"}


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    xml = html.as_utf8(data, name, options.encoding)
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
    unwanted = []
    if root == "alto":
        events = ocr.alto_words(events)
    elif root == "pcgts":
        events = ocr.page_lines(events)
    elif root == "html":
        events = html.as_shown(events)
    elif root in _JATS_ROOTS and _JATS_MARKUP.search(xml):
        events = _as_article(events)
    else:
        events = tei.one_reading(events, options.reading, xml)
        if tei.has_labelled_words(xml):
            events, keeps_lines = tei.with_words(events, xml), False
        is_wanted = "none" in options.drop or options.split_element == "speaker"
        if not is_wanted and tei.has_speaker_labels(xml):
            unwanted.append("speaker")
    return documents_of(events, name, options, skips, keeps_lines, xml, unwanted)


def _with_inclusions_marked(events: Iterable[Event]) -> Iterator[Event]:
    for event in events:
        if isinstance(event, StartTag) and event.name == "include" and "href" in event.attributes:
            event.unread = _NOT_INCLUDED
        yield event


def _as_article(events: Iterable[Event]) -> Iterator[Event]:
    """Of JATS's front matter, only the title and the abstract are text."""
    names = [""]
    for event in events:
        if isinstance(event, StartTag):
            name, parent = event.name, names[-1]
            target = event.attributes.get("ref-type") if name == "xref" else None
            event.role = _JATS_ROLES.get(name, Role.SPACE)
            event.kind = "note" if name == "fn" else ""
            event.raised = name == "sup" or target == "bibr"  # a cited work's number is a mark
            event.hidden = (
                name in _JATS_HIDDEN
                or (parent in _METADATA and name not in _TEXT_IN_METADATA)
                or target in _NOTE_LINKS
                or "running" in event.attributes.get("alt-title-type", "")
                or (parent, name) in (("fn", "label"), ("front", "notes"))
            )
            names.append(name)
        elif isinstance(event, EndTag):
            names.pop()
        yield event
