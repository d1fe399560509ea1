"""From the events of any markup to documents, with --drop and --split element:NAME."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup.events import (
    END,
    Characters,
    EndTag,
    Event,
    Role,
    StartTag,
    local_name,
)
from termtool.sources.readers.markup.flow import TextFlow
from termtool.sources.readers.markup.stretches import in_stretches
from termtool.sources.skips import ASIDES, Skips, Unusable
from termtool.tokens.cleaning import cleaned

_FURNITURE = {"lb", "pb", "cb", "gb", "milestone", "fw"}  # it may stand between a word's halves
# These are hidden, but no part of any sentence, so their lines and tags still part the text.
_APART = {"teiheader", "standoff", "facsimile", "script", "style", "template"}
_FEW_CHARACTERS = 500  # of hidden text, which are not worth a warning
_NOTE_MARK = re.compile(r"[\d\s,()\[\]–-]+")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def documents_of(
    events: Iterable[Event],
    name: str,
    options: SourceOptions,
    skips: Skips,
    keeps_lines: bool = True,
) -> list[Document]:
    """The whole text as one document or, with --split element:NAME, one for each such element."""
    unit = options.split_element
    has_licence = "gutenberg" in getattr(options, "clean", ())  # only an index's options have it
    if unit and has_licence:
        events = _with_licence_hidden(list(events), unit)
    dropped: dict[str, list[str]] = {}
    if options.drop:
        events = _with_dropped_hidden(events, options, skips, dropped)
    *pieces, whole = _assembled(events, name, unit, skips, keeps_lines)
    if unit and not pieces:
        raise Unusable(f"no <{unit}> element in the text; check --split, or index it apart")
    for element, texts in dropped.items():
        skips.took(f"--drop {element}", "\n".join(texts))
    if unit:
        skips.took("--split", whole.text)
    if options.exclude or options.split_pattern or has_licence:  # these need each text whole
        return pieces or [whole]
    return [stretch for document in pieces or [whole] for stretch in in_stretches(document)]


def _with_dropped_hidden(
    events: Iterable[Event], options: SourceOptions, skips: Skips, dropped: dict[str, list[str]]
) -> Iterator[Event]:
    """Empty and hide each element of --drop, and add the text that it would have given."""
    stream, names, hidden = iter(events), set(options.drop), [False]

    def content() -> Iterator[Event]:
        """The events up to the end of the element that has just started, and with that end."""
        depth = 1
        while depth:
            yield (event := next(stream))
            if isinstance(event, StartTag):
                skips.matched |= names & {event.name, event.kind}
            depth += isinstance(event, StartTag) - isinstance(event, EndTag)

    for event in stream:
        if isinstance(event, StartTag) and (event.name in names or event.kind in names):
            skips.matched |= names & {event.name, event.kind}
            element = chain([replace(event, hidden=event.hidden or hidden[-1])], content())
            texts = dropped.setdefault(event.name if event.name in names else event.kind, [])
            texts += [each.text for each in _assembled(element, "", None, Skips(options), True)]
            yield from (replace(event, hidden=True), END)
            continue
        if isinstance(event, StartTag):
            hidden.append(event.hidden or hidden[-1])
        elif isinstance(event, EndTag):
            hidden.pop()
        yield event


def _assembled(
    events: Iterable[Event], name: str, unit: str | None, skips: Skips, keeps_lines: bool
) -> Iterator[Document]:
    """A document for each `unit`, and then one of all the other text.

    Where units nest, text belongs to the innermost, so that no word counts twice.
    """
    flow = whole = TextFlow(1, keeps_lines)
    pieces: list[tuple[TextFlow, StartTag]] = []  # those inside the outermost open unit
    numbers = count(1)
    stack: list[tuple[StartTag, TextFlow]] = []  # each open element, and the flow around it
    hiding: StartTag | None = None  # the outermost open element that is hidden
    token: StartTag | None = None
    superscripts = shown = concealed = 0
    for event in events:
        if isinstance(event, Characters):
            if not hiding:
                is_mark = superscripts and _NOTE_MARK.fullmatch(event.text)
                flow.add(event.text.translate(SUPERSCRIPTS) if is_mark else event.text, event.line)
                shown += len(event.text.strip())
            elif hiding.concealed and stack[-1][0].name not in _APART:
                concealed += len(event.text.strip())
        elif isinstance(event, StartTag):
            tag = event
            stack.append((tag, flow))
            superscripts += tag.raised
            if hiding:
                if hiding.name in _APART:
                    flow.tag(tag.role, opens=True)
                continue
            if tag.hidden:
                hiding = tag
                if tag.name not in _APART:
                    flow.cut()
            elif tag.unread:
                skips.caution(name, tag.unread)
            elif unit and unit in (tag.name, tag.kind):
                skips.matched.add(unit)
                flow.tag(Role.SPACE, opens=True)
                flow, token = TextFlow(tag.line, keeps_lines), None
                pieces.append((flow, tag))
            elif (aside := tag.kind or tag.name) in ASIDES and len(stack) > 1:
                skips.asides.update([] if unit and flow is whole else [aside])
            if tag.name == "lb" and flow.ends_in_a_cut_word:
                tag.role = Role.JOIN
            elif tag.name in ("lb", "br") and tag.role is not Role.JOIN:
                flow.break_line()
            if not (flow.is_joining and (hiding or tag.name in _FURNITURE)):
                flow.tag(tag.role, opens=True)
            if tag.words and not (token or hiding):
                token = tag
                flow.start_token()
            elif tag.name == "s" and not hiding:
                flow.start_sentence()
        else:
            tag, outer = stack.pop()
            superscripts -= tag.raised
            if tag is token:
                flow.end_token(tag.words)
                token = None
            if tag is hiding:
                hiding = None
            if event.written and (not hiding or hiding.name in _APART):
                flow.tag(tag.role, opens=False)
            flow = outer
            if pieces and flow is whole:
                for piece, start in pieces:
                    yield piece.document(f"{name}#{next(numbers)}", _fields(start))
                pieces.clear()
    if concealed > max(shown, _FEW_CHARACTERS):
        reason = "most of its text is formatted as hidden, and is left out; unhide it to count it"
        skips.caution(name, reason, f"{concealed / (shown + concealed):.0%}")
    yield whole.document(name)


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
