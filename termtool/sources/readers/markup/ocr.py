"""The XML of OCR: PAGE, as Transkribus, eScriptorium and OCR-D write it, and ALTO.

ALTO's words are attributes: <String CONTENT="Barley"/>.
In PAGE a region, its lines, their words and their glyphs may each give the same text.
It is taken from the line, or failing that from its words, or failing that from the region.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import inf

from termtool.sources.readers.markup.events import (
    END,
    Characters,
    EndTag,
    Event,
    Role,
    StartTag,
    roles,
)

_ROLES = {"textline": Role.LINE, "word": Role.SPACE, "glyph": Role.INLINE}
_FURNITURE = {"header", "footer", "page-number", "catch-word", "signature-mark"}
_FURNITURE |= {"RunningTitleZone", "NumberingZone", "QuireMarksZone"}  # as SegmOnto calls them
_NOTES = {"footnote", "footnote-continued", "endnote", "marginalia", "MarginTextZone"}
_CUSTOM_TYPE = re.compile(r"structure\s*\{[^}]*?type:\s*([\w-]+)")  # as Transkribus writes it
_CUT_MARKS = ("¬", "\u00ad")
_Rank = tuple[float, ...]  # the index of a region, after those of the groups around it
_ALTO_ROLES = roles(paragraph="textblock page", line="textline")
# Running heads and page numbers stand in the top and bottom margins.
_ALTO_HIDDEN = {"description", "styles", "tags", "topmargin", "bottommargin"}


@dataclass
class _Element:
    tag: StartTag
    own: list[tuple[float, list[Event]]] = field(default_factory=list)  # each text, by its index
    parts: list[tuple[_Rank, list[Event]]] = field(default_factory=list)  # those that hold text


def page_lines(events: Iterable[Event]) -> Iterator[Event]:
    """The regions in their reading order, where the file gives one."""
    stack = [_Element(StartTag("", {}, 0))]
    ranks: dict[str, _Rank] = {}
    for event in events:
        if isinstance(event, StartTag):
            stack.append(_Element(event))
            if (region := event.attributes.get("regionRef")) and event.name.startswith("regionref"):
                indexed = (each.tag for each in stack if each.tag.name.endswith("indexed"))
                ranks.setdefault(region, tuple(map(_index, indexed)))
        elif isinstance(event, Characters):
            if stack[-1].tag.name == "unicode":
                stack[-1].own.append((0, [event]))
        else:
            element = stack.pop()
            tag = element.tag
            if tag.name in ("unicode", "textequiv"):
                text = [each for _, events in element.own for each in events]
                if any(isinstance(each, Characters) and each.text.strip() for each in text):
                    stack[-1].own.append((_index(tag), text))
            elif content := _content(element):
                rank = ranks.get(tag.attributes.get("id", ""))
                rank = rank or min((rank for rank, _ in element.parts), default=(inf,))
                if tag.name == "textline":  # it ranks among its fellows, and not among regions
                    rank = (inf, _index(tag))
                elif rank[0] == inf:
                    rank = (inf,)
                stack[-1].parts.append((rank, [_with_role(tag), *content, END]))
    return _with_cut_words_joined(_content(stack[0]))


def _index(tag: StartTag) -> float:
    index = tag.attributes.get("index", "").strip()
    return float(index) if index.isdecimal() else inf


def _content(element: _Element) -> list[Event]:
    if element.own and (element.tag.name in _ROLES or not element.parts):
        return min(element.own, key=lambda text: text[0])[1]  # the lowest index is the best
    return [event for _, part in sorted(element.parts, key=lambda part: part[0]) for event in part]


def _with_role(tag: StartTag) -> StartTag:
    kinds = {tag.attributes.get("type"), *_CUSTOM_TYPE.findall(tag.attributes.get("custom", ""))}
    tag.role = _ROLES.get(tag.name, Role.PARAGRAPH)
    tag.hidden, tag.kind = bool(kinds & _FURNITURE), "note" if kinds & _NOTES else ""
    return tag


def _with_cut_words_joined(events: Iterable[Event]) -> Iterator[Event]:
    is_cut = False
    for event in events:
        if is_cut and isinstance(event, StartTag) and event.name in _ROLES:
            event.role = Role.INLINE
        yield event
        if isinstance(event, Characters) and (is_cut := event.text.rstrip().endswith(_CUT_MARKS)):
            yield from (StartTag("lb", {}, event.line, Role.JOIN), END)


def alto_words(events: Iterable[Event]) -> Iterator[Event]:
    """A word that is cut at a line end is given whole, where its first half stands."""
    given_whole = False  # whether the last String held all of a word, of which more is to come
    line_is_joined = False
    for event in events:
        if isinstance(event, EndTag):
            yield event
        elif isinstance(event, StartTag):
            attributes = {key.lower(): value for key, value in event.attributes.items()}
            event.role = _ALTO_ROLES.get(event.name, Role.INLINE)
            event.hidden = event.name in _ALTO_HIDDEN
            if event.name == "hyp" and not given_whole:
                event.role, line_is_joined = Role.JOIN, True
            elif event.name == "textline" and line_is_joined:
                event.role = Role.INLINE
            yield event
            if event.name == "string":
                part = attributes.get("subs_type", "").lower()
                whole = attributes.get("subs_content", "") if part == "hyppart1" else ""
                if not (part == "hyppart2" and given_whole):
                    word = whole or attributes.get("content", "")
                    yield Characters(" ".join(word.split()) + " ", event.line)
                given_whole, line_is_joined = bool(whole), False
