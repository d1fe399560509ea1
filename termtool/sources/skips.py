"""The account of what was not read, and of what was read with doubt."""

import os
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from termtool.base.errors import DataError, listing, plural
from termtool.base.limits import MAX_DOCUMENT_BYTES, MAX_EXPANSION
from termtool.base.messages import warn
from termtool.sources.options import SourceOptions
from termtool.tokens.counting import token_count
from termtool.tokens.options import TOKEN_RULE
from termtool.tokens.rule import Tokenizer

# Each reason reads as: "skipped 2 files (a.pdf, b.pdf): REASON".
PDF = "a PDF under another name; rename it to .pdf"
OFFICE = "an office format that is not read; save it as .docx, .odt or text"
PARQUET = (
    """Parquet; convert it first, with: duckdb -c "COPY (FROM 'IN.parquet') TO 'OUT.jsonl'\""""
)
CONVERTED = (
    "converted already, to the {} file of the same name, which is read instead; "
    "rename one to read both, or choose with --glob"
)
OVERSIZED = (
    f"it is, or unpacks to, more than the limit of {MAX_DOCUMENT_BYTES >> 20} MiB or of "
    f"{MAX_EXPANSION} times its size; if you trust it, save it as text"
)
ARCHIVE = "an archive that cannot be read in place; unpack it first"
UNSUPPORTED = "unsupported type; name its format, as in --read-as txt, or choose files with --glob"
BINARY = "binary (it holds NUL bytes); if it is UTF-16 with no mark, pass --encoding utf-16-le"
MISSING = "no such file; check the list, and the working folder"
VANISHED = "it was deleted or moved before its turn came; restore it, and index again"
BROKEN_LINK = "broken link; mend or remove it"
LINK_LOOP = "link loop; remove the link"
SPECIAL = "not a regular file; pipe it into `termtool index -`"
NO_TEXT_FIELD = "records with no text field; name it with --text-field, or pass --metadata"
NO_ROWS = "a table with no rows; fill or remove it"
# Each of these cautions follows the names of files that were read.
ILL_FORMED = "not well-formed XML, so its tags were read as leniently as a browser's"
UNKNOWN_ENTITY = (
    "entities that are defined in other files are left out; "
    "write them in first, as `xmllint --noent --loaddtd` does"
)
UNKNOWN_FORMAT = (
    "the format is unknown, so any markup or codes in it count as words; "
    "name the format with --read-as, which is txt for plain text"
)
MISTAKEN_FORMAT = "read as plain text, though it looks like {0}; pass --read-as {0}"
# Elements that stay in the text unless they are dropped, though they are not its own words.
ASIDES = {"note": "note", "speaker": "speaker label", "ref-list": "reference list"}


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
    doubted: dict[str, list[str]] = field(default_factory=dict)  # for their encoding
    cautioned: dict[str, dict[str, str]] = field(default_factory=dict)  # each name with a detail
    asides: Counter[str] = field(default_factory=Counter)  # those left in, by their key in ASIDES
    matched: set[str] = field(default_factory=set)  # the elements of --drop and --split that occur
    taken: Counter[str] = field(default_factory=Counter)  # tokens, by the rule that left them out
    openings: dict[str, int] = field(default_factory=dict)  # tokens before --split's first match
    met: set[str] = field(default_factory=set)  # options that have met something to apply to
    vanished: list[str] = field(default_factory=list)  # paths

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """The rule by which the tokens that are left out are counted."""
        return Tokenizer.from_record({**self.options.record(), "token_rule": TOKEN_RULE})

    def skip(self, name: str, reason: str) -> None:
        if self.options.strict:
            raise DataError(f"{name} cannot be indexed, and --strict forbids skipping: {reason}")
        self.skipped.setdefault(reason, []).append(name)

    def doubt(self, name: str, reason: str) -> None:
        self.doubted.setdefault(reason, []).append(name)

    def caution(self, name: str, reason: str, detail: str = "") -> None:
        self.cautioned.setdefault(reason, {}).setdefault(name, detail)

    def took(self, rule: str, text: str) -> None:
        """A rule, as in '--drop note', has left this text out."""
        self.taken[rule] += token_count(text, self.tokenizer)

    def add(self, other: "Skips") -> None:
        for path in filter(os.path.exists, other.vanished):  # so it is the worker that is blind
            raise DataError(
                f"a worker cannot see {path}; with --scheduler, the sources and the output "
                "folder must have the same paths on every machine"
            )
        self.asides += other.asides
        self.taken.update(other.taken)
        self.openings |= other.openings
        self.matched |= other.matched
        self.met |= other.met
        for reason, details in other.cautioned.items():
            for name, detail in details.items():
                self.caution(name, reason, detail)
        for reason, names in other.doubted.items():
            self.doubted.setdefault(reason, []).extend(names)
        for reason, names in other.skipped.items():
            for name in names:
                self.skip(name, reason)

    @property
    def count(self) -> int:
        return sum(map(len, self.skipped.values()))

    def pairs(self) -> list[tuple[str, str]]:
        """Each skipped file with its reason, in the order of the names."""
        return sorted((name, reason) for reason, names in self.skipped.items() for name in names)

    def report(self) -> None:
        for reason, names in sorted(self.skipped.items()):
            warn(f"skipped {plural(len(names), 'file')} ({listing(names)}): {reason}")
        for reason, names in sorted(self.doubted.items()):
            # Every one is named, because any of them may have been misread.
            warn(f"{', '.join(names)}: {reason}; if that is wrong, pass --encoding")
        for reason, details in sorted(self.cautioned.items()):
            names = [f"{name} ({detail})" if detail else name for name, detail in details.items()]
            warn(f"{listing(names)}: {reason}")
        if left := sorted(self.asides):
            counts = " and ".join(plural(self.asides[name], ASIDES[name]) for name in left)
            drop = ",".join(sorted({*self.matched.intersection(self.options.drop), *left}))
            warn(f"the text includes {counts}; for the text alone, pass --drop {drop}")
