"""TEI as its guidelines define it: one reading of the text.

Other XML is read in the same way, apart from the names that could mean something else in it.
"""

import re
from collections.abc import Iterable, Iterator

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
