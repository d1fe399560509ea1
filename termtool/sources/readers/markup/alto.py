"""ALTO, the XML of OCR, whose words are attributes: <String CONTENT="Barley"/>."""

from collections.abc import Iterable, Iterator

from termtool.sources.readers.markup.events import Characters, EndTag, Event, Role, StartTag, roles

_ROLES = roles(paragraph="textblock page", line="textline")
# Running heads and page numbers stand in the top and bottom margins.
_HIDDEN = {"description", "styles", "tags", "topmargin", "bottommargin"}


def as_words(events: Iterable[Event]) -> Iterator[Event]:
    """A word that is cut at a line end is given whole, where its first half stands."""
    given_whole = False  # whether the last String held all of a word, of which more is to come
    line_is_joined = False
    for event in events:
        if isinstance(event, EndTag):
            yield event
        elif isinstance(event, StartTag):
            attributes = {key.lower(): value for key, value in event.attributes.items()}
            event.role, event.hidden = _ROLES.get(event.name, Role.INLINE), event.name in _HIDDEN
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
