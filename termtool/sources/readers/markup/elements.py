"""From the events of any markup to documents, with --drop and --split element:NAME."""

import re
from collections.abc import Iterable

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup.events import Characters, Event, Role, StartTag, local_name
from termtool.sources.readers.markup.flow import TextFlow
from termtool.sources.skips import ASIDES, Skips, Unusable
from termtool.tokens.cleaning import cleaned

_FURNITURE = {"lb", "pb", "cb", "gb", "milestone", "fw"}  # it may stand between a word's halves
# These are hidden, but no part of any sentence, so their lines and tags still part the text.
_APART = {"teiheader", "standoff", "facsimile", "script", "style", "template"}
_NOTE_MARK = re.compile(r"[\d\s,()\[\]–-]+")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def documents_of(
    events: Iterable[Event],
    name: str,
    options: SourceOptions,
    skips: Skips,
    keeps_lines: bool = True,
) -> list[Document]:
    """The whole text as one document or, with --split element:NAME, one for each such element.

    Where those elements nest, text belongs to the innermost, so that no word counts twice.
    """
    dropped, unit = options.drop, options.split_element
    if unit and "gutenberg" in getattr(options, "clean", ()):  # only an index's options have it
        events = _with_licence_hidden(list(events), unit)
    flow = whole = TextFlow(1, keeps_lines)
    pieces: list[tuple[TextFlow, StartTag]] = []
    stack: list[tuple[StartTag, TextFlow]] = []  # each open element, and the flow around it
    hiding: StartTag | None = None  # the outermost open element that is hidden
    token: StartTag | None = None
    superscripts = 0
    for event in events:
        if isinstance(event, Characters):
            if not hiding:
                is_mark = superscripts and _NOTE_MARK.fullmatch(event.text)
                flow.add(event.text.translate(_SUPERSCRIPTS) if is_mark else event.text, event.line)
        elif isinstance(event, StartTag):
            tag = event
            stack.append((tag, flow))
            superscripts += tag.raised
            if tag.name in dropped:
                skips.matched.add(tag.name)
                tag.hidden = True
            if hiding:
                if hiding.name in _APART:
                    flow.tag(tag.role, opens=True)
                continue
            if tag.hidden:
                hiding = tag
                if tag.name not in _APART:
                    flow.cut()
            elif tag.name == unit:
                skips.matched.add(tag.name)
                flow.tag(Role.SPACE, opens=True)
                flow, token = TextFlow(tag.line, keeps_lines), None
                pieces.append((flow, tag))
            elif tag.name in ASIDES and len(stack) > 1 and not (unit and flow is whole):
                skips.asides[tag.name] += 1
            if tag.name == "lb" and flow.ends_in_a_cut_word:
                tag.role = Role.JOIN
            elif tag.name in ("lb", "br") and tag.role is not Role.JOIN:
                flow.break_line()
            if not (flow.is_joining and (hiding or tag.name in _FURNITURE)):
                flow.tag(tag.role, opens=True)
            if tag.labels and not (token or hiding):
                token = tag
                flow.start_token()
            elif tag.name == "s" and not hiding:
                flow.start_sentence()
        else:
            tag, outer = stack.pop()
            superscripts -= tag.raised
            if tag is token:
                flow.end_token(tag.labels or {})
                token = None
            if tag is hiding:
                hiding = None
            if event.written and (not hiding or hiding.name in _APART):
                flow.tag(tag.role, opens=False)
            flow = outer
    if not unit:
        return [whole.document(name)]
    if not pieces:
        raise Unusable(f"no <{unit}> element in the text; check --split, or index it apart")
    return [
        piece.document(f"{name}#{number}", _fields(tag))
        for number, (piece, tag) in enumerate(pieces, 1)
    ]


def _with_licence_hidden(events: list[Event], unit: str) -> list[Event]:
    """Hide each `unit` that lies in Project Gutenberg's licence, as the whole text shows."""
    text = bytearray()
    opened: list[tuple[StartTag, int]] = []
    units: list[tuple[StartTag, slice]] = []
    for event in events:
        if isinstance(event, Characters):
            text += event.text.encode(errors="replace")
        elif isinstance(event, StartTag):
            text += b"\n" * (event.role is Role.PARAGRAPH)
            opened.append((event, len(text)))
        else:
            tag, start = opened.pop()
            text += b"\n" * (tag.role is Role.PARAGRAPH)
            if tag.name == unit:
                units.append((tag, slice(start, len(text))))
    kept = cleaned(text.decode(), ["gutenberg"]).encode()
    for tag, span in units:
        tag.hidden |= text[span] != kept[span] and kept[span].isspace()
    return events


def _fields(tag: StartTag) -> dict[str, str]:
    """xml:id="s1" who="#a #b" gives the field id, and the field who with two values."""
    fields = {}
    for attribute, value in tag.attributes.items():
        if not attribute.startswith("xmlns"):
            name, words = local_name(attribute), value.split()
            # Pointers and classes are lists, whereas who="First Witch" is one name.
            is_list = name == "class" or all("#" in word for word in words)
            fields[name] = ("\n" if is_list else " ").join(words)
    return fields
