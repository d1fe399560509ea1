"""Word's DOCX: the body, and then the footnotes and endnotes. Headers and comments are no text."""

import posixpath
from collections.abc import Iterable, Iterator
from itertools import chain

from termtool.sources.decoding import decode
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup.events import (
    END,
    Characters,
    EndTag,
    Event,
    Role,
    StartTag,
    roles,
)
from termtool.sources.readers.publications.package import (
    DAMAGED,
    NamedStyles,
    Package,
    by_paragraph,
    linked_part,
)
from termtool.sources.skips import Skips, Unusable

_ROLES = roles(
    paragraph="p altchunk",
    line="br cr",
    space="""tab ptab sym footnotereference endnotereference
        omath num den e sub sup deg lim fname""",  # the last are the parts of a formula
)
# A Fallback repeats a text box for older programs, and ppr holds a paragraph's style.
_HIDDEN = {"fallback", "ppr", "rt"}
_TRACKED_OUT = {"edited": {"del", "movefrom"}, "original": {"ins", "moveto"}}
_PROPERTIES = {"vanish", "vertalign"}  # whether text is hidden, and whether it is raised
_OFF = ("0", "false", "off")
_DEEPEST = 8  # of Word files inside Word files
_NOT_MERGED = "a document that it embeds or links is left out; open it in Word, and save it as one"


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    return by_paragraph(_events(Package(data, name, skips), options), name, options, skips)


def _events(package: Package, options: SourceOptions, depth: int = 0) -> Iterator[Event]:
    body = next(iter(_related(package, "", "officeDocument").values()), "word/document.xml")
    if body not in package:
        raise Unusable(DAMAGED)
    notes, endnotes, style_parts, chunks = (
        _related(package, body, kind) for kind in ("footnotes", "endnotes", "styles", "aFChunk")
    )
    styles = _styles(package, style_parts.values())
    parts = map(package.events, [body, *notes.values(), *endnotes.values()])
    events = _with_paragraphs_joined(chain.from_iterable(parts), options.reading)
    for event in _as_text(events, styles, options.reading):
        if isinstance(event, StartTag) and event.name in ("altchunk", "subdoc"):
            embedded = _embedded(package, chunks.get(event.attribute("id"), ""), options, depth)
            event.unread = "" if embedded else _NOT_MERGED
            yield from chain([event], embedded or ())
        else:
            yield event


def _related(package: Package, part: str, kind: str) -> dict[str, str]:
    """The parts of one kind to which this part links, by the link's id."""
    folder, file = posixpath.split(part)
    return {
        link.attribute("id"): linked_part(folder, link.attribute("target"))
        for link in package.tags(posixpath.join(folder, "_rels", f"{file}.rels"), "relationship")
        if link.attribute("type").endswith(f"/{kind}")
    }


def _embedded(
    package: Package, part: str, options: SourceOptions, depth: int
) -> Iterable[Event] | None:
    """An altChunk is a file of another format, which Word merges in when it opens the document."""
    extension = posixpath.splitext(part)[1].lower() if part in package else ""
    if extension in (".docx", ".docm", ".dotx") and depth < _DEEPEST:
        return _events(package.inner(part), options, depth + 1)
    if extension in (".html", ".htm", ".xhtml"):
        return package.page(package.read(part))
    if extension in (".mht", ".mhtml"):  # a page with its pictures, in the form of an e-mail
        import email

        for each in email.message_from_bytes(package.read(part).lstrip()).walk():
            page = each.get_payload(decode=True)
            if each.get_content_type() == "text/html" and isinstance(page, bytes):
                return package.page(page)
    if extension == ".txt":
        return (
            event
            for line in decode(package.read(part)).replace("\0", " ").split("\n")
            for event in (StartTag("p", {}, 1, Role.PARAGRAPH), Characters(line, 1), END)
        )
    return None


def _styles(package: Package, parts: Iterable[str]) -> NamedStyles:
    styles, style = NamedStyles(), {}
    for event in chain.from_iterable(package.events(part) for part in parts if part in package):
        if isinstance(event, StartTag):
            if event.name == "style":
                style = styles.define(event.attribute("styleid"))
            elif event.name == "basedon":
                style["parent"] = event.attribute("val")
            elif event.name in _PROPERTIES:
                style[event.name] = event.attribute("val")
    return styles


def _with_paragraphs_joined(events: Iterable[Event], reading: str) -> Iterator[Event]:
    """A paragraph whose end mark is tracked out goes on in the next, with no tags between."""
    names: list[str] = []
    unmarked: set[int] = set()  # the depths of such paragraphs
    is_held = False  # whether the end of one is waiting for what follows it
    for event in events:
        if is_held and not isinstance(event, Characters):
            is_held = False
            if isinstance(event, StartTag) and event.name == "p":
                names.append("p")
                continue
            yield END
        if isinstance(event, StartTag):
            if names[-3:] == ["p", "ppr", "rpr"] and event.name in _TRACKED_OUT[reading]:
                unmarked.add(len(names) - 2)
            names.append(event.name)
        elif isinstance(event, EndTag):
            is_held = len(names) in unmarked and len(names) > 1
            unmarked.discard(len(names))
            names.pop()
            if is_held:
                continue
        yield event


def _as_text(events: Iterable[Event], styles: NamedStyles, reading: str) -> Iterator[Event]:
    """A word may be cut into any number of runs, so almost every tag is inline."""
    # Each open element, with the properties of the run or paragraph that it is, or stands in.
    stack: list[tuple[str, dict[str, str]]] = [("", {})]
    for event in events:
        if isinstance(event, Characters):
            if stack[-1][0] in ("t", "deltext"):  # and not a field's code, or a picture's position
                yield event
            continue
        if not isinstance(event, StartTag):
            stack.pop()
            yield event
            continue
        name, properties = event.name, stack[-1][1]
        event.role = _ROLES.get(name, Role.INLINE)
        event.hidden = name in _HIDDEN or name in _TRACKED_OUT[reading]
        if name in ("p", "r"):
            properties = dict(properties)
        elif name in ("rprchange", "pprchange") or (stack[-1][0], name) == ("ppr", "rpr"):
            properties = {}  # those of an earlier version, or of the paragraph's end mark
        elif name in ("pstyle", "rstyle"):
            properties |= styles.properties(event.attribute("val"))
        elif name in _PROPERTIES:
            properties[name] = event.attribute("val")
        elif name in ("t", "deltext"):
            event.hidden = event.concealed = properties.get("vanish", "0") not in _OFF
            event.raised = properties.get("vertalign") == "superscript"
        elif name in ("footnote", "endnote"):  # one with a type is the rule above the notes
            event.name = "note"
            event.hidden = event.attribute("type") not in ("", "normal")
        stack.append((name, properties))
        yield event
        if name == "nobreakhyphen":
            yield Characters("-", event.line)
