"""The options that decide which files are read, and what their text is."""

import codecs
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import ClassVar

from termtool.base.conditions import Condition, rivals
from termtool.base.errors import UsageError, quoted
from termtool.base.options import option
from termtool.sources.formats import KINDS
from termtool.tokens.options import TokenOptions
from termtool.tokens.regexes import checked_pattern

# An element's name, and then a test of an attribute. Either may lack, and so may the value.
SELECTOR = re.compile(
    r"""(?:[\w.-]+:)?([\w.-]*)(?:\[@?(?:[\w.-]+:)?([\w.-]+)(?:=["']?([^][]*?)["']?)?\])?"""
)


def _unit(value: str | int) -> str | int:
    unit = str(value).lower()
    if unit.startswith("pattern:") and (pattern := str(value).partition(":")[2]):
        return f"pattern:{checked_pattern(pattern)}"
    if unit.isdecimal() and int(unit) > 0:
        return int(unit)
    if unit.startswith("element:") and (name := unit.removeprefix("element:").strip(" <>")):
        return f"element:{_selector(name)}"
    if unit not in ("file", "paragraph", "line"):
        raise UsageError(
            "--split is file, paragraph, line, a number of tokens, element:NAME or pattern:REGEX, "
            f"not {value!r}"
        )
    return unit


def _selector(element: str) -> str:
    """'<tei:Note>' gives 'note', and 'P[@xml:lang="en"]' gives 'p[lang=en]'."""
    found = SELECTOR.fullmatch(element.strip(" </>").lower())
    if not (found and found[0]):
        raise UsageError(
            f"{element} names no element; write it as note or {quoted('p[kind=speaker]')}, "
            "with one word as the value"
        )
    name, attribute, value = found.groups()
    test = attribute if value is None else f"{attribute}={value}"
    return f"{name}[{test}]" if attribute else name


def _element_field(given: str) -> str:
    """'Party=tei:party' gives 'party=party', and so does 'party'."""
    found = re.fullmatch(r"(?:([^=\[]+)=)?(.+?)(?:@(?:\w+:)?([\w.-]+))?", given.lower())
    name, element, attribute = found.groups() if found else (None, given, None)
    element = _selector(element)
    name = name or attribute or element.partition("[")[0] or element
    return f"{name}={element}@{attribute}" if attribute else f"{name}={element}"


@lru_cache(maxsize=64)
def codec_of(label: str) -> str | None:
    """The codec that a browser takes for this label, or else Python's, or else None.

    A browser's is often the wider: latin1 has the curly quotes of Windows-1252, and shift_jis,
    gb2312 and euc-kr have the characters that Windows added.
    """
    import webencodings

    names = [label]
    with suppress(LookupError, ValueError):
        names.append(codecs.lookup(label).name.replace("_", "-"))  # euckr is euc-kr
    known = [each for each in map(webencodings.lookup, names) if each]
    name = known[0].codec_info.name if known and known[0].name != "replacement" else label
    try:
        b"\xff".decode(name, "replace")  # a codec such as hex or idna is no encoding of a file
    except (LookupError, ValueError):
        return None
    name = codecs.lookup(name).name
    return "gb18030" if name == "gbk" else name


def _encoding(name: str) -> str:
    if name and not codec_of(name):
        raise UsageError(f"unknown encoding {name}; try utf-8, utf-16 or windows-1251")
    return name


def _known_extension(name: str) -> str:
    """'.JSONL' gives 'jsonl'."""
    if (extension := f".{name.strip().lower().lstrip('*.')}") not in KINDS:
        known = " ".join(each[1:] for each in KINDS)
        raise UsageError(f"--read-as does not know {name}; it takes one of: {known}")
    return extension[1:]


@dataclass(frozen=True, kw_only=True)
class SourceOptions(TokenOptions):
    """What the finder and the readers are told. They count what they leave out, in tokens."""

    conditions: ClassVar[Sequence[Condition]] = rivals("strict", "skip_unreadable")

    glob: Sequence[str] = option((), "Only files like this. Repeatable.", "PATTERN")
    read_as: str | None = option(
        None,
        "Read stdin, and files of an unknown extension, like files of this one, as in jsonl.",
        "FORMAT",
        parse=_known_extension,
        rare=True,
    )
    root: str | Path | None = option(None, "Take documents' ids from this folder.", rare=True)
    metadata: Sequence[str | Path] | None = option(
        None,
        "A table of fields, by id, file name or stem. Repeatable, and takes wildcards in quotes; "
        "where tables disagree, the later wins. By default it is a lone table "
        "among the texts, and with none it is nothing.",
    )
    exclude: Sequence[str] = option(
        (), "Text to leave out. Repeatable.", "REGEX", parse=checked_pattern
    )
    split: str | int = option(
        "file",
        "A document is a file, a paragraph, a line, N tokens, or element:NAME. With "
        "pattern:REGEX, one starts at each match, which is no text, and named groups are fields.",
        "UNIT",
        parse=_unit,
    )
    reading: str = option(
        "edited",
        "Which of TEI's alternatives is the text.",
        choices=("edited", "original"),
        rare=True,
    )
    drop: Sequence[str] = option(
        (),
        "Leave out these elements, as note or p[kind=speaker]. TEI's speaker goes too, unless "
        "one is none. Repeatable.",
        "NAME",
        commas=True,
        parse=_selector,
    )
    element_fields: Sequence[str] = option(
        (),
        "Make a field of an element's text, as in party=party, or of its attribute, as in "
        "date=date@when. Repeatable.",
        "NAME=ELEMENT",
        commas=True,
        parse=_element_field,
        rare=True,
    )
    encoding: str | None = option(
        None,
        "The encoding of files that are not Unicode, in place of the one that is detected.",
        "NAME",
        parse=_encoding,
        rare=True,
    )
    text_field: Sequence[str] = option(
        ("text",),
        "The field of a record's text, or a path such as messages.text. Repeat it to join several.",
        "NAME",
    )
    id_field: str = option(
        "id",
        "The field of a record's id, and the metadata's column of ids; '' numbers records.",
        "NAME",
    )
    tagged: bool | None = option(
        None,
        "Plain text is, or is not, written as word/TAG. By default each file shows which.",
        negatable=True,
        rare=True,
    )
    columns: Sequence[str] = option(
        (),
        "The columns of a vertical file, as in word,pos,lemma; _ leaves one out.",
        "NAMES",
        commas=True,
        parse=str.lower,
        rare=True,
    )
    strict: bool = option(False, "Stop at a file that would be skipped.", rare=True)
    skip_unreadable: bool = option(
        False, "Go on past unreadable files and broken records, count them, and exit with 0."
    )

    def check(self) -> None:
        super().check()
        object.__setattr__(self, "metadata", self.metadata or None)  # as its default is
        object.__setattr__(self, "text_field", self.text_field or ("text",))
        named = [column for column in self.columns if column != "_"]
        if self.columns and ("word" not in named or len(set(named)) < len(named)):
            raise UsageError("--columns needs word, and no name twice, as in word,pos,lemma")

    @property
    def tables(self) -> list[Path]:
        """Those that --metadata names. A config has put its own folder before `none`."""
        return [path for path in map(Path, self.metadata or ()) if path.name != "none"]

    @property
    def dropped(self) -> list[str]:
        """The elements that --drop names."""
        return [name for name in self.drop if name != "none"]

    @property
    def split_element(self) -> str | None:
        """The NAME of --split element:NAME."""
        unit, _, name = str(self.split).partition(":")
        return name if unit == "element" else None

    @property
    def split_pattern(self) -> str | None:
        """The REGEX of --split pattern:REGEX."""
        unit, _, pattern = str(self.split).partition(":")
        return pattern if unit == "pattern" else None

    @property
    def piece_unit(self) -> str | int:
        """How the index is to cut up what the readers give it. They make the other splits."""
        return "file" if self.split_element or self.split_pattern else self.split
