"""From the events of any markup to documents, with --drop, --split and --element-fields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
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
from termtool.sources.readers.markup.flow import TextFlow, in_stretches
from termtool.sources.skips import NO_ELEMENT, Skips, Unusable
from termtool.tokens.cleaning import LICENCE_SIGNS, cleaned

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
    markup: bytes | None = None,
    unwanted: Sequence[str] = (),
) -> list[Document]:
    """The whole text as one document or, with --split element:NAME, one for each such element.

    `markup` is the file's, if it is at hand. The `unwanted` elements go as those of --drop do.
    """
    unit = options.split_element
    has_licence = "gutenberg" in options.clean and (
        markup is None or any(sign.encode() in markup for sign in LICENCE_SIGNS)
    )
    if unit and has_licence:
        events = _with_licence_hidden(list(events), unit)
    own_fields: dict[str, str] = {}
    if unit or options.element_fields:
        events = _with_fields(events, options, skips, own_fields)
    dropped: dict[str, list[str]] = {}
    if selectors := [*options.dropped, *unwanted]:
        events = _with_dropped_hidden(events, selectors, skips, dropped)
    *pieces, whole = _assembled(events, name, unit, skips, keeps_lines)
    if unit and not pieces:
        raise Unusable(NO_ELEMENT)
    for selector, texts in dropped.items():
        skips.took(f"--drop {selector}", "\n".join(texts))
    if unit:
        skips.took("--split", whole.text)
    documents = pieces or [whole._replace(fields=own_fields or None)]
    if options.exclude or options.split_pattern or has_licence:  # these need each text whole
        return documents
    return [stretch for document in documents for stretch in in_stretches(document)]


def _with_dropped_hidden(
    events: Iterable[Event], selectors: list[str], skips: Skips, dropped: dict[str, list[str]]
) -> Iterator[Event]:
    """Empty and hide each element of --drop, and add the text that it would have given."""
    stream, hidden, unheard = iter(events), [False], Skips(skips.options)

    def content() -> Iterator[Event]:
        """The events up to the end of the element that has just started, and with that end."""
        depth = 1
        while depth:
            yield (event := next(stream))
            if isinstance(event, StartTag):
                depth += 1
                for selector in filter(event.fits, selectors):
                    dropped.setdefault(selector, [])
            elif isinstance(event, EndTag):
                depth -= 1

    for event in stream:
        if isinstance(event, StartTag):
            if fitting := [dropped.setdefault(each, []) for each in selectors if event.fits(each)]:
                element = chain([replace(event, hidden=event.hidden or hidden[-1])], content())
                fitting[0] += [each.text for each in _assembled(element, "", None, unheard, True)]
                yield from (replace(event, hidden=True), END)
                continue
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
            elif unit and tag.fits(unit):
                flow.tag(Role.SPACE, opens=True)
                flow, token = TextFlow(tag.line, keeps_lines), None
                pieces.append((flow, tag))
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
                    yield piece.document(f"{name}#{next(numbers)}", start.fields)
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
            text += b"\n" if event.role is Role.PARAGRAPH else b""
            opened.append((event, len(text)))
        else:
            tag, start = opened.pop()
            text += b"\n" if tag.role is Role.PARAGRAPH else b""
            if tag.fits(unit):
                units.append((tag, slice(start, len(text))))
    kept = cleaned(text.decode(), ["gutenberg"]).encode()
    for tag, span in units:
        tag.hidden |= text[span] != kept[span] and kept[span].isspace()
    return events


@dataclass
class _Scope:
    """The file, or a document in it."""

    fields: dict[str, str]
    first: dict[str, str] = field(default_factory=dict)  # of each wanted element inside it
    latest: dict[str, str] = field(default_factory=dict)  # but not of those in its own documents


def _with_fields(
    events: Iterable[Event], options: SourceOptions, skips: Skips, whole: dict[str, str]
) -> Iterator[Event]:
    """Fill in the `fields` of each element of --split by its end, and those of the `whole`.

    A document that lacks a wanted element takes the last before it, unless that is another
    document's: a speech has the heading above it, but not the party of the speech before.
    """
    unit, scopes = options.split_element, [_Scope(whole)]
    wanted = [(rule, *rule.split("=", 1)) for rule in options.element_fields]
    stack: list[StartTag] = []
    reading: list[tuple[int, str, list[str]]] = []  # an open element's depth, its field, its text

    def found(name: str, value: str) -> None:
        if value := " ".join(value.split()):
            scopes[-1].latest[name] = value
            scopes[-1].fields[name] = scopes[-1].first.setdefault(name, value)

    for event in events:
        if isinstance(event, Characters):
            for depth, _, texts in reading:
                if not any(tag.hidden for tag in stack[depth:]):
                    texts.append(event.text)
        elif isinstance(event, StartTag):
            if unit and event.fits(unit):
                before = {name: value for each in scopes for name, value in each.latest.items()}
                event.fields = _enclosing(stack) | _attributes(event) | before
                scopes.append(_Scope(event.fields))
            elif not stack and not unit:
                whole.update(_attributes(event) | whole)
            stack.append(event)
            for _, _, texts in reading if event.role is not Role.INLINE else ():
                texts.append(" ")
            for rule, name, source in wanted:
                element, _, attribute = source.partition("@")
                if event.fits(element):
                    skips.meet(f"--element-fields {rule}")
                    if attribute:
                        found(name, event.attribute(attribute))
                    else:
                        reading.append((len(stack), name, []))
        else:
            while reading and reading[-1][0] == len(stack):
                _, name, texts = reading.pop()
                found(name, "".join(texts))
            if stack.pop().fields is not None:
                scopes.pop()
        yield event


def _enclosing(tags: list[StartTag]) -> dict[str, str]:
    """The nearest element that has an attribute gives its value. The id of a <div> is div_id."""
    return {
        f"{tag.name}_id" if name == "id" else name: value
        for tag in tags
        for name, value in _attributes(tag).items()
    }


def _attributes(tag: StartTag) -> dict[str, str]:
    """xml:id="s1" who="#a #b" gives the field id, and the field who with two values."""
    fields = {}
    for attribute, value in tag.attributes.items():
        if not attribute.startswith(("xmlns", "xsi:")):
            name, words = local_name(attribute), value.split()
            # Pointers and classes are lists, whereas who="First Witch" is one name.
            is_list = name == "class" or all("#" in word for word in words)
            fields[name] = ("\n" if is_list else " ").join(words)
    return fields
