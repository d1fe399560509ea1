"""What the parsers give: a stream of start tags, text and end tags, which always nest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from termtool.sources.options import SELECTOR


class Role(Enum):
    """What an element's tags do to the text around them."""

    INLINE = auto()  # nothing, as <b>
    PHRASE = auto()  # they end a word, unless they stand inside one, as in <seg>W</seg>inter
    LINK = auto()  # they end a word, unless an apostrophe joins it: <ref>Emma</ref>'s
    SPACE = auto()  # they end a word
    LINE = auto()  # they end a line
    PARAGRAPH = auto()
    JOIN = auto()  # the word before goes on after them, as with <lb break="no"/>


@dataclass(slots=True)
class StartTag:
    """The parser gives the first three fields, and a format such as TEI decides the others."""

    name: str  # in lower case, with no prefix
    attributes: Mapping[str, str]
    line: int
    role: Role = Role.SPACE
    hidden: bool = False  # whether what it holds is no part of the text
    concealed: bool = False  # whether it is hidden by its formatting, which a script may undo
    raised: bool = False  # whether it is a superscript
    kind: str = ""  # a second name for --drop and --split, as "note" is for a footnote's <aside>
    words: Sequence[Mapping[str, str]] = ()  # if the element is one token: its words' labels
    unread: str = ""  # a caution, if it stands for text that cannot be read
    fields: dict[str, str] | None = None  # if the element is a document

    def attribute(self, name: str) -> str:
        """The value of an attribute with this local name, whatever its prefix; or ""."""
        return next((v for key, v in self.attributes.items() if local_name(key) == name), "")

    def fits(self, selector: str) -> bool:
        """Whether it is such an element as note, p[kind=speaker] or div[n]."""
        if "[" not in selector:
            return selector in (self.name, self.kind)
        name, attribute, value = _parts_of(selector)
        words = self.attribute(attribute).lower().split()  # a class or a pointer may be a list
        is_equal = value in words or f"#{value}" in words or " ".join(words) == value
        return name in ("", self.name, self.kind) and (bool(words) if value is None else is_equal)


@dataclass(slots=True)
class EndTag:
    """The end of the innermost open element."""

    written: bool = True  # False for an end that is only implied, as that of <br>


@dataclass(slots=True)
class Characters:
    text: str
    line: int


Event = StartTag | EndTag | Characters
END, IMPLIED_END = EndTag(), EndTag(written=False)


@lru_cache(maxsize=1024)
def local_name(name: str) -> str:
    """'tei:teiHeader' gives 'teiheader'."""
    return name.rpartition(":")[2].lower()


@lru_cache(maxsize=1024)
def _parts_of(selector: str) -> tuple[str, ...]:
    found = SELECTOR.fullmatch(selector)
    assert found
    return found.groups()


def roles(**names: str) -> dict[str, Role]:
    """roles(inline="b i") gives {"b": Role.INLINE, "i": Role.INLINE}."""
    return {name: Role[role.upper()] for role, listed in names.items() for name in listed.split()}
