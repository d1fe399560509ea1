"""JATS, the XML of journal articles, as in PubMed Central's .nxml files, and BITS, for books."""

import re
from collections.abc import Iterable, Iterator

from termtool.sources.readers.markup.events import EndTag, Event, Role, StartTag, roles

_ROOTS = {"article", "pmc-articleset", "book", "book-part", "book-part-wrapper"}
# DocBook has the same roots, and none of this markup.
_JATS_MARKUP = re.compile(
    rb"<(?:(?:article|journal|book|book-part)-meta|ref-list|sec)[\s>]|//NLM//"
)
_ROLES = roles(
    inline="""bold fixed-case italic monospace overline roman sans-serif sc strike styled-content
        sub sup underline""",
    phrase="abbrev named-content target",
    link="ext-link uri xref",
    paragraph="""abstract alt-title attrib book-title caption def-item disp-quote list-item p
        preformat ref sec speech subtitle title title-group tr trans-title verse-group""",
)
_HIDDEN = {
    *"alt-text annotation annotation-xml index-term long-desc object-id tex-math".split(),
    *"collection-meta journal-meta processing-meta".split(),
}
_METADATA = {"article-meta", "book-meta", "book-part-meta", "front-stub"}
_TEXT_IN_METADATA = {"title-group", "book-title-group", "abstract", "trans-abstract"}
_NOTE_LINKS = {"fn", "table-fn", "author-notes"}


def is_jats(root: str, xml: bytes) -> bool:
    return root in _ROOTS and bool(_JATS_MARKUP.search(xml))


def as_article(events: Iterable[Event]) -> Iterator[Event]:
    """Of the front matter, only the title and the abstract are text."""
    names = [""]
    for event in events:
        if isinstance(event, StartTag):
            name, parent = event.name, names[-1]
            target = event.attributes.get("ref-type") if name == "xref" else None
            event.role = _ROLES.get(name, Role.SPACE)
            event.kind = "note" if name == "fn" else ""
            event.raised = name == "sup" or target == "bibr"  # a cited work's number is a mark
            event.hidden = (
                name in _HIDDEN
                or (parent in _METADATA and name not in _TEXT_IN_METADATA)
                or target in _NOTE_LINKS
                or (parent, name) == ("fn", "label")
            )
            names.append(name)
        elif isinstance(event, EndTag):
            names.pop()
        yield event
