"""The options that decide which files are read, and what their text is."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from termtool.base.errors import UsageError
from termtool.base.options import Options, option
from termtool.tokens.regexes import checked_pattern


def _unit(value: str | int) -> str | int:
    unit = str(value).lower()
    if unit.isdecimal() and int(unit) > 0:
        return int(unit)
    if unit.startswith("element:") and (name := unit.removeprefix("element:").strip(" <>")):
        return f"element:{name}"
    if unit not in ("file", "paragraph", "line"):
        raise UsageError(
            f"--split is file, paragraph, line, a number of tokens or element:NAME, not {value!r}"
        )
    return unit


def _local_name(element: str) -> str:
    """'<tei:Note>' gives 'note'."""
    return element.strip(" </>").rpartition(":")[2].lower()


def _encoding(name: str) -> str:
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise UsageError(f"unknown encoding {name}; try utf-8, utf-16 or windows-1251") from None
    return name


@dataclass(frozen=True, kw_only=True)
class SourceOptions(Options):
    """What the finder and the readers are told."""

    glob: Sequence[str] = option((), "Only files like this. Repeatable.", "PATTERN")
    root: str | Path | None = option(None, "Take documents' ids from this folder.")
    metadata: str | Path | None = option(None, "A table of fields, by id, file name or stem.")
    exclude: Sequence[str] = option(
        (), "Text to leave out. Repeatable.", "REGEX", parse=checked_pattern
    )
    split: str | int = option(
        "file",
        "A document is a file, a paragraph, a line, N tokens, or element:NAME.",
        "UNIT",
        parse=_unit,
    )
    reading: str = option(
        "edited",
        "Which of TEI's alternatives is the text.",
        choices=("edited", "original"),
        added=True,
    )
    drop: Sequence[str] = option(
        (),
        "Leave out these elements, as note,speaker. Repeatable.",
        "NAME",
        commas=True,
        parse=_local_name,
        added=True,
    )
    encoding: str | None = option(
        None, "The encoding of files that are not Unicode.", "NAME", parse=_encoding
    )
    text_field: str = option("text", "The field of a record's text.", "NAME")
    id_field: str = option("id", "The field of a record's id.", "NAME")
    tagged: bool = option(False, "Plain text is written as word/TAG.", added=True)
    columns: Sequence[str] = option(
        (),
        "The columns of a vertical file, as in word,pos,lemma; _ leaves one out.",
        "NAMES",
        commas=True,
        parse=str.lower,
        added=True,
    )
    strict: bool = option(False, "Stop at a file that would be skipped.")

    def check(self) -> None:
        super().check()
        named = [column for column in self.columns if column != "_"]
        if self.columns and ("word" not in named or len(set(named)) < len(named)):
            raise UsageError("--columns needs word, and no name twice, as in word,pos,lemma")

    @property
    def split_element(self) -> str | None:
        """The NAME of --split element:NAME. Readers make this split, and the index the others."""
        unit, _, name = str(self.split).partition(":")
        return _local_name(name) if unit == "element" else None
