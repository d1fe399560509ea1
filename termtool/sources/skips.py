"""The account of what was not read, and of what was read with doubt."""

from dataclasses import dataclass, field

from termtool.errors import DataError, listing, plural, warn
from termtool.sources.options import SourceOptions

# Each reason reads as: "skipped 2 files (a.pdf, b.pdf): REASON".
PDF = "PDF; convert it first, with pdftotext"
OFFICE = "a word processor's or spreadsheet's format; convert it first, to text or CSV"
ARCHIVE = "an archive that cannot be read in place; unpack it first"
UNSUPPORTED = "unsupported type; if it is plain text, select it with --glob"
BINARY = "binary (it holds NUL bytes); if it is UTF-16 with no mark, pass --encoding utf-16-le"
MISSING = "no such file; check the list, and the working folder"
BROKEN_LINK = "broken link; mend or remove it"
LINK_LOOP = "link loop; remove the link"
SPECIAL = "not a regular file; pipe it into `termtool index -`"
NO_TEXT_FIELD = "records with no text field; name it with --text-field, or pass --metadata"
NO_ROWS = "a table with no rows; fill or remove it"


class Unusable(DataError):
    """An error in a file that the user has named, and a `reason` to skip one found in a folder."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


def unreadable(error: Exception) -> str:
    return f"unreadable ({getattr(error, 'strerror', None) or error}); check or replace it"


@dataclass
class Skips:
    """Names by reason. Workers fill their own, and the builder adds them up."""

    options: SourceOptions
    skipped: dict[str, list[str]] = field(default_factory=dict)
    doubted: dict[str, list[str]] = field(default_factory=dict)

    def skip(self, name: str, reason: str) -> None:
        if self.options.strict:
            raise DataError(f"{name} cannot be indexed, and --strict forbids skipping: {reason}")
        self.skipped.setdefault(reason, []).append(name)

    def doubt(self, name: str, reason: str) -> None:
        self.doubted.setdefault(reason, []).append(name)

    def add(self, other: "Skips") -> None:
        for ours, theirs in (self.skipped, other.skipped), (self.doubted, other.doubted):
            for reason, names in theirs.items():
                ours.setdefault(reason, []).extend(names)

    @property
    def count(self) -> int:
        return sum(map(len, self.skipped.values()))

    def report(self) -> None:
        for reason, names in sorted(self.skipped.items()):
            warn(f"skipped {plural(len(names), 'file')} ({listing(names)}): {reason}")
        for reason, names in sorted(self.doubted.items()):
            # Every one is named, because any of them may have been misread.
            warn(f"{', '.join(names)}: {reason}; if that is wrong, pass --encoding")
