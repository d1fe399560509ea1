"""TEI as its guidelines define it: one reading of the text, and the labels of its words.

A file may mark each word, as <w lemma="go" pos="VERB">went</w>. Other XML is read in the same
way, apart from the names that could mean something else in it.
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
# In TEI these follow the element's class in the guidelines. Elsewhere <title> may be a heading,
# and <country> a field of a record.
_TEI_ROLES = _ROLES | roles(
    inline="pc",
    phrase="""addspan affiliation att author bloc caesura catchwords cl climate code country
        damagespan delspan depth dim district editor email eventname geo geogfeat gi gloss height
        heraldry ident idno lang location locus material measuregrp mentioned namelink objectname
        objecttype offset origdate origplace perspronouns phr population pubplace publisher region
        rhyme secfol settlement signatures socalled stamp state tag terrain title trait unit val
        watermark width""",
    link="q ref said",
    paragraph="""argument back body byline castitem closer dateline div1 div2 div3 div4 div5 div6
        div7 entry entryfree epigraph front opener post postscript row salute signed titlepart
        trailer u""",
)
# A fragment of TEI has no root to be known by, so any markup that is TEI's alone will do.
_TEI_MARKUP = re.compile(
    rb"""<(?:\w+:)?(?:(?:tei(?:\.2|corpus|header)?|expan|sic)[\s>]|pb(?:\s[^<>]*)?/>)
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

_ALIASES = {"lemma": ("hw",), "pos": ("ana", "type", "c5")}  # what may stand in, the best first
# These say where a word is, and not what it is. Any other attribute is a layer.
_PLACES = "id n join part next prev corresp facs sameas synch start end rend word".split()
_LABELLED = re.compile(rf"<(?:\w+:)?w\s(?:[^<>]*\s)?(?!(?:{'|'.join(_PLACES)})\b)\w+\s*=".encode())
_LINES = {"l", "lb", "speaker", "castitem", "cell"}
_OPENING_MARKS = "([“‘„«¿¡'’—-"


def one_reading(events: Iterable[Event], reading: str, xml: bytes) -> Iterator[Event]:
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
                _give_role(event, parent, is_tei)
                event.hidden = event.name in hidden or (parent.name, event.name) == ("gap", "desc")
                event.hidden |= _is_other_reading(event, parent, reading, is_tei)
                if not (is_tei or undecided) and {closed, event.role} == {Role.PHRASE, Role.INLINE}:
                    held.append(Characters(" ", event.line))  # <b>two</b><i>three</i>
                stack.append((event, children if is_group else []))  # its readings are the <app>'s
                undecided += event.name in _ALTERNATIVES
            closed = None
        if not (held or undecided):
            yield event
            continue
        held.append(event)
        if not undecided:
            yield from (each for each in held if not isinstance(each, Characters) or each.text)
            held.clear()


def has_speaker_labels(xml: bytes) -> bool:
    """Outside TEI and its like, a <speaker> may hold all that was said."""
    if not re.search(rb"(?i)[<:]speaker[\s>]", xml):
        return False
    return bool(_TEI_MARKUP.search(xml) or re.search(rb"(?i)<sp(?:eech)?\b[^<>]*>\s*<speaker", xml))


def _give_role(tag: StartTag, parent: StartTag, is_tei: bool) -> None:
    tag.role = (_TEI_ROLES if is_tei else _ROLES).get(tag.name, Role.SPACE)
    if tag.name == "title" and parent.name in ("p", "l"):  # so it is no heading, in any XML
        tag.role = Role.PHRASE
    attributes = tag.attributes
    kind = attributes.get("type", "").lower()
    if attributes.get("break") == "no" or (tag.name in ("lb", "pb", "cb") and kind == "inword"):
        tag.role = Role.JOIN
    elif tag.name in ("hi", "sup"):
        style = attributes.get("rend", "") + attributes.get("rendition", "")
        tag.raised = tag.name == "sup" or "sup" in style.lower()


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
