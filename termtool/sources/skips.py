"""The account of a reading: what was skipped, what is worth a word, and what each rule took."""

import os
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from termtool.base.errors import DataError, listing, plural
from termtool.base.limits import MAX_DOCUMENT_BYTES, MAX_EXPANSION
from termtool.base.messages import note, warn
from termtool.sources.options import SourceOptions
from termtool.tokens.counting import token_count
from termtool.tokens.rule import Tokenizer

# Each reason reads as: "skipped 2 files (a.pdf, b.pdf): REASON".
# With these, no text of the corpus is lost. With any other, the file is *unreadable*.
OFFICE = "an office format that is not read; save it as .docx, .odt or text"
ARCHIVE = "an archive that cannot be read in place; unpack it first"
UNSUPPORTED = "unsupported type; name its format, as in --read-as txt, or choose files with --glob"
CONVERTED = (
    "converted already, to a file of the same name and much the same text, which is read "
    "instead; choose the other with --glob"
)
LINK_LOOP = "link loop; remove the link"
SPECIAL = "not a regular file; pipe it into `termtool index -`"
NO_TEXT_FIELD = "records with no text field; name it with --text-field, or pass --metadata"
NO_ROWS = "it holds no rows or documents; fill or remove it"
NO_ELEMENT = "no such element in the text as --split names; check it, or index the file apart"
UNTAGGED = "most words have no /TAG; index such files without --tagged"
_HARMLESS = {OFFICE, ARCHIVE, UNSUPPORTED, CONVERTED, LINK_LOOP, SPECIAL}
_HARMLESS |= {NO_TEXT_FIELD, NO_ROWS, NO_ELEMENT, UNTAGGED}

OVERSIZED = (
    f"it is, or unpacks to, more than the limit of {MAX_DOCUMENT_BYTES >> 20} MiB or of "
    f"{MAX_EXPANSION} times its size; if you trust it, save it as text"
)
MISSING = "no such file; check the list, and the working folder"
VANISHED = "it was deleted or moved before its turn came; restore it, and index again"
BROKEN_LINK = "broken link; mend or remove it"
UNKNOWN_ENTITY = (
    "entities that are defined in other files are left out; "
    "write them in first, as `xmllint --noent --loaddtd` does"
)
ILL_FORMED = "not well-formed XML, so its tags were read as leniently as a browser's"

# The kinds of notice. The first is of a whole file, and the others of files that were read.
SKIPPED, BROKEN_RECORD, CAUTION, NOTE = "skipped", "broken record", "caution", "note"
_EXAMPLE_CHARACTERS = 400


class Unusable(DataError):
    """An error in a file that the user has named, and a `reason` to skip one found in a folder."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason or message


def unreadable(error: Exception) -> str:
    return f"unreadable ({getattr(error, 'strerror', None) or error}); check or replace it"


def is_unreadable(reason: str) -> bool:
    """Whether a file that was skipped for this reason is of a known format, and is now missed."""
    return reason not in _HARMLESS


class Notice(NamedTuple):
    kind: str
    reason: str
    name: str  # of the file
    detail: str = ""


class Skips:
    """Workers keep their own, and the builder adds them up.

    A *rule* is one use of an option, spelt as a flag and its value: "--drop note". `taken` has the
    tokens that each has left out. A rule that has found work is among its keys, if only with 0.
    """

    def __init__(self, options: SourceOptions) -> None:
        self.options = options
        self.notices: list[Notice] = []
        self.taken: Counter[str] = Counter()
        self.examples: dict[str, str] = {}  # by rule: the start of the first text that it took
        self.fingerprints: dict[str, int] = {}  # by path, of the files that stand alone

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """The rule by which the tokens that are left out are counted."""
        return Tokenizer.from_record(self.options.record())

    def skip(self, name: str, reason: str, detail: str = "") -> None:
        if reason != NO_TEXT_FIELD:  # such a table may yet be the metadata
            self._check_strict(name, reason)
        self.notices.append(Notice(SKIPPED, reason, name, detail))

    def _check_strict(self, name: str, reason: str) -> None:
        if self.options.strict:
            raise DataError(f"{name} cannot be indexed, and --strict forbids skipping: {reason}")

    def withdraw(self, name: str) -> None:
        """Forget what was noticed of a file."""
        self.notices = [notice for notice in self.notices if notice.name != name]

    def skip_record(self, name: str, line: int, error: DataError) -> None:
        """A broken record is an error, unless --skip-unreadable accepts it."""
        if not self.options.skip_unreadable:
            raise DataError(f"{error}; --skip-unreadable leaves such records out") from None
        self.notices.append(Notice(BROKEN_RECORD, "", name, f"line {line}"))

    def caution(self, name: str, reason: str, detail: str = "") -> None:
        self.notices.append(Notice(CAUTION, reason, name, detail))

    def note(self, name: str, reason: str, detail: str = "") -> None:
        self.notices.append(Notice(NOTE, reason, name, detail))

    def meet(self, rule: str) -> None:
        self.taken[rule] += 0

    def took(self, rule: str, text: str) -> None:
        self.taken[rule] += token_count(text, self.tokenizer)
        if text := text.strip():
            self.examples.setdefault(rule, text[:_EXAMPLE_CHARACTERS])

    def share(self, rule: str, kept: int) -> float:
        """The rule's part of all the tokens that were read, of which so many were `kept`."""
        return self.taken[rule] / max(kept + self.taken.total(), 1)

    def add(self, other: "Skips") -> None:
        self.taken.update(other.taken)
        self.fingerprints |= other.fingerprints
        for notice in other.notices:
            if notice.reason == VANISHED and os.path.exists(notice.detail):
                raise DataError(
                    f"a worker cannot see {notice.detail}; with --scheduler, the sources and the "
                    "output folder must have the same paths on every machine"
                )
            if notice.kind == SKIPPED:
                self.skip(notice.name, notice.reason)
            else:
                self.notices.append(notice)

    def _of(self, kind: str) -> list[Notice]:
        return [notice for notice in self.notices if notice.kind == kind]

    @property
    def count(self) -> int:
        """How many files were skipped."""
        return len(self._of(SKIPPED))

    def pairs(self) -> list[tuple[str, str]]:
        """Each skipped file with its reason, in the order of the names."""
        return sorted((notice.name, notice.reason) for notice in self._of(SKIPPED))

    def report(self) -> None:
        for name, reason in self.pairs():
            self._check_strict(name, reason)
        for reason, details in _by_reason(self._of(SKIPPED)):
            warn(f"skipped {plural(len(details), 'file')} ({listing(list(details))}): {reason}")
        broken = sorted(self._of(BROKEN_RECORD), key=lambda n: (n.name, len(n.detail), n.detail))
        if places := [f"{notice.name} {notice.detail}" for notice in broken]:
            warn(f"skipped {plural(len(places), 'broken record')} ({listing(places, 3)})")
        for kind, tell in (CAUTION, warn), (NOTE, note):
            for reason, details in _by_reason(self._of(kind)):
                names = [f"{name} ({each})" if each else name for name, each in details.items()]
                tell(f"{listing(names)}: {reason}")


def _by_reason(notices: Iterable[Notice]) -> list[tuple[str, dict[str, str]]]:
    """For each reason, the names of its files, each with its first detail."""
    groups: dict[str, dict[str, str]] = {}
    for _, reason, name, detail in sorted(notices, key=lambda each: (each.reason, each.name)):
        groups.setdefault(reason, {}).setdefault(name, detail)
    return list(groups.items())
