"""The options that decide which files are read, and what their text is."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from termtool.base.errors import UsageError
from termtool.base.options import Options, option
from termtool.tokens.regexes import checked_pattern


def _unit(value: str | int) -> str | int:
    unit = str(value).lower()
    if unit.startswith("pattern:") and (pattern := str(value).partition(":")[2]):
        return f"pattern:{checked_pattern(pattern)}"
    if unit.isdecimal() and int(unit) > 0:
        return int(unit)
    if unit.startswith("element:") and (name := unit.removeprefix("element:").strip(" <>")):
        return f"element:{name}"
    if unit not in ("file", "paragraph", "line"):
        raise UsageError(
            "--split is file, paragraph, line, a number of tokens, element:NAME or pattern:REGEX, "
            f"not {value!r}"
        )
    return unit


def _local_name(element: str) -> str:
    """'<tei:Note>' gives 'note'."""
    return element.strip(" </>").rpartition(":")[2].lower()


def _encoding(name: str) -> str:
    from termtool.sources.decoding import codec_of  # it imports this module

    if name and not codec_of(name):
        raise UsageError(f"unknown encoding {name}; try utf-8, utf-16 or windows-1251")
    return name


def _known_extension(name: str) -> str:
    """'.JSONL' gives 'jsonl'."""
    from termtool.sources.readers.formats import KINDS  # it imports this module

    if (extension := f".{name.strip().lower().lstrip('*.')}") not in KINDS:
        known = " ".join(each[1:] for each in KINDS)
        raise UsageError(f"--read-as does not know {name}; it takes one of: {known}")
    return extension[1:]


@dataclass(frozen=True, kw_only=True)
class SourceOptions(Options):
    """What the finder and the readers are told."""

    glob: Sequence[str] = option((), "Only files like this. Repeatable.", "PATTERN")
    read_as: str | None = option(
        None,
        "Read stdin, and files of an unknown extension, like files of this one, as in jsonl.",
        "FORMAT",
        parse=_known_extension,
    )
    root: str | Path | None = option(None, "Take documents' ids from this folder.")
    metadata: Sequence[str | Path] | None = option(
        None,
        "A table of fields, by id, file name or stem. Repeatable, and takes wildcards in quotes; "
        "where tables disagree, the later wins.",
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
    )
    drop: Sequence[str] = option(
        (),
        "Leave out these elements, as note,speaker. Repeatable.",
        "NAME",
        commas=True,
        parse=_local_name,
    )
    encoding: str | None = option(
        None, "The encoding of files that are not Unicode.", "NAME", parse=_encoding
    )
    text_field: str = option("text", "The field of a record's text.", "NAME")
    id_field: str = option(
        "id",
        "The field of a record's id, and the metadata's column of ids; '' numbers records.",
        "NAME",
    )
    tagged: bool = option(False, "Plain text is written as word/TAG.")
    columns: Sequence[str] = option(
        (),
        "The columns of a vertical file, as in word,pos,lemma; _ leaves one out.",
        "NAMES",
        commas=True,
        parse=str.lower,
    )
    strict: bool = option(False, "Stop at a file that would be skipped.")

    def check(self) -> None:
        super().check()
        object.__setattr__(self, "metadata", self.metadata or None)  # as its default is
        named = [column for column in self.columns if column != "_"]
        if self.columns and ("word" not in named or len(set(named)) < len(named)):
            raise UsageError("--columns needs word, and no name twice, as in word,pos,lemma")

    @property
    def split_element(self) -> str | None:
        """The NAME of --split element:NAME."""
        unit, _, name = str(self.split).partition(":")
        return _local_name(name) if unit == "element" else None

    @property
    def split_pattern(self) -> str | None:
        """The REGEX of --split pattern:REGEX."""
        unit, _, pattern = str(self.split).partition(":")
        return pattern if unit == "pattern" else None

    @property
    def piece_unit(self) -> str | int:
        """How the index is to cut up what the readers give it. They make the other splits."""
        return "file" if self.split_element or self.split_pattern else self.split
