"""TEI that marks each word, as <w lemma="go" pos="VERB">went</w>."""

import re
from collections.abc import Iterable, Iterator, Mapping

from termtool.sources.readers.markup.events import Characters, Event, Role, StartTag

_ALIASES = {"lemma": ("hw",), "pos": ("ana", "type", "c5")}  # what may stand in, the best first
# These say where a word is, and not what it is. Any other attribute is a layer.
_PLACES = "id n join part next prev corresp facs sameas synch start end rend word".split()
_LABELLED = re.compile(rf"<(?:\w+:)?w\s(?:[^<>]*\s)?(?!(?:{'|'.join(_PLACES)})\b)\w+\s*=".encode())
_LINES = {"l", "lb", "speaker", "castitem", "cell"}
_OPENING_MARKS = "([“‘„«¿¡'’—-"


def has_labelled_words(xml: bytes) -> bool:
    return bool(_LABELLED.search(xml))


def with_words(events: Iterable[Event], xml: bytes) -> Iterator[Event]:
    """Label each <w>, and space the words as prose, though the file may give each its own line."""
    spells_spaces = bool(re.search(rb"<c\b[^<>]*> </c>", xml))
    # Where a file has its own spaces, words that touch are one, as did and n't are.
    has_spaces = spells_spaces or bool(re.search(rb" </w>|</w> <w", xml))
    layers = _aliases(xml)
    stack: list[StartTag] = []
    last = " "  # the last character of text
    after_token = joins_next = False
    for event in _labelled(events, layers):
        if isinstance(event, Characters):
            if event.text.isspace() and "\n" in event.text:  # it only lays out the XML
                if last.isspace() or joins_next or (after_token and spells_spaces):
                    continue
                event.text = " "
            last, after_token, joins_next = event.text[-1], False, False
        elif isinstance(event, StartTag):
            stack.append(event)
            if event.name in ("w", "pc"):
                event.role = Role.INLINE
            elif event.name in _LINES and event.role is not Role.JOIN:
                event.role = Role.LINE
            if event.name == "w" and not (len(stack) > 1 and stack[-2].words):  # no part of a token
                touches = has_spaces and after_token and last.isalnum()
                is_joined = joins_next or touches or event.attribute("join") in ("left", "both")
                if not (is_joined or last.isspace() or last in _OPENING_MARKS):
                    yield Characters(last := " ", event.line)
        else:
            tag = stack.pop()
            if tag.name in ("w", "pc", "c"):
                after_token, joins_next = True, tag.attributes.get("join") in ("right", "both")
        yield event


def _aliases(xml: bytes) -> dict[str, str]:
    """For the layers lemma and pos, the attribute that the file fills them with."""
    found: dict[str, str] = {}
    for layer, others in _ALIASES.items():
        for name in (layer, *others):
            if re.search(rf"<(?:\w+:)?w\s(?:[^<>]*\s)?{name}\s*=".encode(), xml):
                found[layer] = name
                break
    return found


def _labelled(events: Iterable[Event], layers: Mapping[str, str]) -> Iterator[Event]:
    """Give each <w> its words. Its events are held back until it ends, for it may hold others.

    <w>du<w norm="de"/><w norm="le"/></w> is two words: an empty <w> is a word of the one around it.
    """
    held: list[Event] = []
    stack: list[tuple[StartTag, int, list[Mapping[str, str]]]] = []  # with its place, and words
    for event in events:
        if not (stack or (isinstance(event, StartTag) and event.name == "w")):
            yield event
            continue
        held.append(event)
        if isinstance(event, StartTag):
            stack.append((event, len(held), []))
        elif not isinstance(event, Characters):
            tag, start, words = stack.pop()
            if tag.name == "w":
                labels = _labels(tag, layers)
                tag.words = words or ([labels] if labels else ())
                spelling = tag.attributes.get("norm") or labels.get("lemma")
                if stack and spelling and start == len(held) - 1 and not tag.hidden:
                    stack[-1][2].append({**labels, "word": spelling})
            if not stack:
                yield from held
                held.clear()


def _labels(word: StartTag, layers: Mapping[str, str]) -> dict[str, str]:
    """ana="#n1" points to the tag n1."""
    own = {name.lower(): name for name in word.attributes if name.isidentifier()}
    names = {layer: name for layer, name in own.items() if layer not in _PLACES} | dict(layers)
    values = {layer: word.attributes.get(name, "").split() for layer, name in names.items()}
    return {
        layer: " ".join(part.removeprefix("#") or part for part in parts)
        for layer, parts in values.items()
        if parts
    }
