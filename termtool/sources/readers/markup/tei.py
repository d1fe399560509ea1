"""TEI as its guidelines define it: one reading of the text, and the labels of its <w> tokens.

Other XML is read in the same way, apart from the names that could mean something else in it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from termtool.sources.readers.markup.events import Characters, EndTag, Event, Role, StartTag, roles

_ROLES = roles(
    inline="add am c damage del em emph ex g hi i rdggrp span supplied unclear",
    phrase="""abbr addname anchor b corr date distinct expan foreign forename genname geogname
        handshift lem m measure metamark mod name num orgname orig persname placename ptr rb rdg
        redo reg restore retrace rolename rs rt ruby secl seg sic sub sup surname surplus term undo
        time bold emphasis italic sc strong underline""",
    paragraph="""p div h1 h2 h3 h4 h5 h6 li dt dd tr blockquote pre section article title head lg
        sp ab item""",
)
# A fragment of TEI has no root to be known by, so any markup that is TEI's alone will do.
_TEI_MARKUP = re.compile(
    r"""<(?:\w+:)?(?:(?:tei(?:\.2|corpus|header)?|expan|sic)[\s>]|pb(?:\s[^<>]*)?/>)
    |<subst\b[^<>]*>\s*<(?:add|del)\b|</del>\s*<add\b
    |\sbreak=.no\b|xmlns=.http://www\.tei-c\.org/""",
    re.I | re.X,
)
_HIDDEN = set("teiheader standoff figdesc metamark listapp witdetail".split())
_HIDDEN_IN_TEI = {
    *"binaryobject certainty desc fs fslib gap index interp interpgrp listwit precision".split(),
    *"facsimile fw respons rt spangrp wit xenodata".split(),
}
_EDITED = {"corr", "reg", "expan", "ex", "supplied"}
_ORIGINAL = {"sic", "orig", "abbr", "am"}
# The elements that offer alternatives, and the children by which they are known to be TEI's.
_ALTERNATIVES = {
    "choice": {*_EDITED, *_ORIGINAL, "seg", "unclear", "choice"},
    "app": {"lem", "rdg"},
    "subst": {"add", "del"},
}
_LAYER_ATTRIBUTES = {"lemma": ("lemma", "hw"), "pos": ("pos", "ana", "type")}  # the best first
_LINES = {"l", "lb", "speaker", "castitem", "cell"}
_OPENING_MARKS = "([“‘„«¿¡'’—-"


def one_reading(events: Iterable[Event], reading: str, xml: str) -> Iterator[Event]:
    """Give each element its role, and hide all that is not the text of this reading.

    The events of a <choice> or its like are held back until it ends, and all its parts are known.
    """
    is_tei = bool(_TEI_MARKUP.search(xml))
    hidden = _HIDDEN | (_HIDDEN_IN_TEI if is_tei else set())
    stack: list[tuple[StartTag, list[StartTag | Characters]]] = [(StartTag("", {}, 0), [])]
    held: list[Event] = []
    undecided = 0
    closed = None  # the role of the element that the last event has ended
    for event in events:
        if isinstance(event, EndTag):
            tag, children = stack.pop()
            closed = tag.role
            if tag.name in _ALTERNATIVES:
                _choose(tag, children, reading, is_tei)
                undecided -= 1
        else:
            parent, children = stack[-1]
            is_group = isinstance(event, StartTag) and event.name == "rdggrp"
            if undecided and not is_group:
                children.append(event)
            if isinstance(event, StartTag):
                _give_role(event)
                event.hidden = event.name in hidden or (parent.name, event.name) == ("gap", "desc")
                event.hidden |= _is_other_reading(event, parent, reading, is_tei)
                if not (is_tei or undecided) and {closed, event.role} == {Role.PHRASE, Role.INLINE}:
                    held.append(Characters(" ", event.line))  # <b>two</b><i>three</i>
                stack.append((event, children if is_group else []))  # its readings are the <app>'s
                undecided += event.name in _ALTERNATIVES
            closed = None
        held.append(event)
        if not undecided:
            yield from (each for each in held if not isinstance(each, Characters) or each.text)
            held.clear()


def _give_role(tag: StartTag) -> None:
    tag.role = _ROLES.get(tag.name, Role.SPACE)
    attributes = tag.attributes
    kind = attributes.get("type", "").lower()
    if attributes.get("break") == "no" or (tag.name in ("lb", "pb", "cb") and kind == "inword"):
        tag.role = Role.JOIN
    elif tag.name in ("hi", "sup"):
        style = attributes.get("rend", "") + attributes.get("rendition", "")
        tag.raised = tag.name == "sup" or "sup" in style


def _is_other_reading(tag: StartTag, parent: StartTag, reading: str, is_tei: bool) -> bool:
    """What a reading lacks even where it is offered no alternative, as with a lone <del>."""
    if reading == "original":
        return tag.name in ("add", "ex")
    if tag.name == "am":  # the mark of an abbreviation, which its expansion replaces
        return parent.name == "expan"
    return is_tei and tag.name == "del" and parent.name != "restore"


def _choose(
    tag: StartTag, children: list[StartTag | Characters], reading: str, is_tei: bool
) -> None:
    """Keep one alternative. No tag here ends a word, for the choice may be of a single letter."""
    elements = [child for child in children if isinstance(child, StartTag)]
    offered = [child for child in elements if child.name in _ALTERNATIVES[tag.name]]
    if len(offered) < (1 if is_tei else 2):
        return
    wanted, unwanted = (_EDITED, _ORIGINAL) if reading == "edited" else (_ORIGINAL, _EDITED)
    ranks = {**dict.fromkeys(unwanted, 2), **dict.fromkeys(wanted, 0), "lem": 0}
    chosen = min(offered, key=lambda child: ranks.get(child.name, 1))
    tag.role = Role.INLINE
    for child in children:
        if isinstance(child, Characters):
            child.text = child.text if child.text.strip() else ""  # it only lays out the XML
        elif tag.name != "subst":  # whose <del> and <add> are settled already
            child.role, child.hidden = Role.INLINE, child is not chosen


def word_attributes(xml: str) -> dict[str, str]:
    """For each layer that the file's <w> elements fill, the attribute that holds it."""
    found = {}
    for layer, attributes in _LAYER_ATTRIBUTES.items():
        for attribute in attributes:
            if re.search(rf"<(?:\w+:)?w\s(?:[^<>]*\s)?{attribute}\s*=", xml):
                found[layer] = attribute
                break
    return found


def with_words(events: Iterable[Event], layers: Mapping[str, str], xml: str) -> Iterator[Event]:
    """Label each <w>, and space the words as prose, though the file may give each its own line."""
    spells_spaces = bool(re.search(r"<c\b[^<>]*> </c>", xml))
    stack: list[StartTag] = []
    last = " "  # the last character of text
    after_token = joins_next = False
    for event in events:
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
            if event.name == "w":
                event.labels = _labels(event, layers)
                is_joined = joins_next or event.attributes.get("join") in ("left", "both")
                if not (is_joined or last.isspace() or last in _OPENING_MARKS):
                    yield Characters(last := " ", event.line)
        else:
            tag = stack.pop()
            if tag.name in ("w", "pc", "c"):
                after_token, joins_next = True, tag.attributes.get("join") in ("right", "both")
        yield event


def _labels(word: StartTag, layers: Mapping[str, str]) -> dict[str, str]:
    """ana="#n1" points to the tag n1."""
    values = {layer: word.attributes.get(name, "").split() for layer, name in layers.items()}
    return {
        layer: " ".join(part.removeprefix("#") or part for part in parts)
        for layer, parts in values.items()
        if parts
    }
