"""The options that decide which files are read, and what their text is."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from termtool.errors import UsageError
from termtool.options import Options, option
from termtool.tokens.regexes import checked_pattern


def _unit(value: str | int) -> str | int:
    unit = str(value).lower()
    if unit.isdecimal() and int(unit) > 0:
        return int(unit)
    if unit not in ("file", "paragraph", "line"):
        raise UsageError(f"--split is file, paragraph, line or a number of tokens, not {value!r}")
    return unit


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
        "file", "A document is a file, a paragraph, a line, or N tokens.", "UNIT", parse=_unit
    )
    encoding: str | None = option(
        None, "The encoding of files that are not Unicode.", "NAME", parse=_encoding
    )
    text_field: str = option("text", "The field of a record's text.", "NAME")
    id_field: str = option("id", "The field of a record's id.", "NAME")
    strict: bool = option(False, "Stop at a file that would be skipped.")
