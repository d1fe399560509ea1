"""The account that `index` gives of the text, of its options and of what has changed.

A *rule* is one use of an option, such as "--drop note", as `Skips.taken` counts it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from termtool.base.conditions import flag
from termtool.base.errors import DataError, plural, quoted
from termtool.base.messages import Message, note, tell
from termtool.index import schema
from termtool.indexing.options import IndexOptions
from termtool.sources.files import RECORD_KINDS, SourceFile
from termtool.sources.formats import FORMATS
from termtool.sources.skips import Skips
from termtool.store.archive import Archive
from termtool.store.labels import Labels
from termtool.tokens.options import DEFAULT_STEPS

_SHOWN = 26  # characters of a rule, in a note
_UNENCODED = ("pdf", "docx", "odt", "workbook", "parquet")
# The kinds of file to which an option applies, and their name in a message.
_APPLIES_TO = {
    "reading": (("xml", "docx", "odt"), "TEI and to the tracked changes of Word files"),
    "columns": (("vertical", "tagged"), "vertical files and to --tagged text"),
    "tagged": (("tagged",), "plain text"),
    "text_field": (RECORD_KINDS, "tables and JSON"),
    "id_field": ((*RECORD_KINDS, "conllu", "vertical", "metadata"), "records and to --metadata"),
    "encoding": ((*FORMATS.keys() - {*_UNENCODED}, "metadata"), "text, markup and tables"),
}


class IdleOption(Message):
    """An option of `index` has met nothing to which it applies."""


def tell_what_was_taken(options: IndexOptions, skips: Skips, kept: int) -> None:
    rules = [
        "--split",
        *(rule for rule in skips.taken if rule.startswith("--drop ")),
        *(f"--exclude {pattern}" for pattern in options.exclude),
        *(f"--clean {step}" for step in options.cleaning_steps),
    ]
    typed_steps = [f"--clean {step}" for step in options.clean if step not in DEFAULT_STEPS]
    for rule in dict.fromkeys(rules):
        count, name = skips.taken[rule], _as_typed(_shortened(rule, rules))
        if count > 0:
            where = " outside its elements" if options.split_element else " in its matches"
            what = plural(count, "token") + (where if rule == "--split" else "")
            note(f"{name} took {what} ({percent(skips.share(rule, kept))} of the text)")
        elif count < 0:
            note(f"{name} cut words apart, which made {plural(-count, 'token')} more")
        elif (rule in skips.taken and rule != "--split") or rule in typed_steps:
            note(f"{name} took no tokens")


def warn_of_idle_options(
    options: IndexOptions, files: Sequence[SourceFile], skips: Skips, has_metadata: bool
) -> None:
    """Name each rule that has met nothing to which it applies."""
    skipped = {name for name, _ in skips.pairs()}
    kinds = {file.kind for file in files if file.name not in skipped}
    kinds.update(["metadata"] if has_metadata else [])
    met = set(skips.taken) | {
        flag(name) for name, (fitting, _) in _APPLIES_TO.items() if not kinds.isdisjoint(fitting)
    }
    for rule, complaint in dict(_rules(options)).items():
        if rule not in met:
            tell(IdleOption(f"{_as_typed(rule)} {complaint}"))


def _rules(options: IndexOptions) -> Iterator[tuple[str, str]]:
    """Each rule that may find no work, and what is then to be said."""
    given, defaults = vars(options), vars(IndexOptions())
    for name, (_, files) in _APPLIES_TO.items():
        if given[name] != defaults[name]:
            yield flag(name), f"did nothing: it applies to {files}, and none was read"
    if options.read_as:
        yield "--read-as", "did nothing: every file has a known extension; drop it, or rename them"
    for pattern in options.glob:
        yield f"--glob {pattern}", "matched nothing; it chooses among the files of a folder or list"
    for name in options.dropped:
        yield f"--drop {name}", "matched nothing; it takes the name of an HTML or XML element"
    for field in options.element_fields:
        yield f"--element-fields {field}", "matched nothing; it takes the name of an element"
    if options.split_element:
        yield "--split", "matched nothing; element:NAME takes the name of an element"
    if options.split_pattern:
        yield "--split", "did nothing: a pattern divides files of text, and not records; drop it"
    for pattern in options.exclude:
        remedy = "check its letter case; ^ and $ match at each line, and (?s) lets . cross lines"
        if re.search(r"(?<!\(\?)(?<!\(\?P)<[/\w]", pattern):
            remedy = "in markup it sees the text and not the tags, so use --drop for an element"
        yield f"--exclude {pattern}", f"matched nothing; {remedy}"
    if options.date_format:
        yield "--date-format", "fits no value of any field; check its order and its separators"


def percent(share: float) -> str:
    return f"{share:.1%}" if share >= 0.0005 else "under 0.1%"


def _shortened(rule: str, rules: list[str]) -> str:
    """The start of a long pattern, if no other rule starts so."""
    start = rule[:_SHOWN]
    is_clear = sum(other.startswith(start) for other in set(rules)) == 1
    return f"{start}..." if is_clear and len(rule) > _SHOWN + 10 else rule


def _as_typed(rule: str) -> str:
    return quoted(*rule.split(" ", 1))


def changes_since(
    earlier: Path, files: Sequence[SourceFile], marks: Mapping[str, int], skips: Skips
) -> str:
    """The files added, changed and removed since an earlier index was made; "" if there are none.

    `marks` are the fingerprints, by path. A whole .zip archive has one, so it counts as one file.
    """
    try:
        with Archive(earlier, "index") as archive:
            names = list(Labels(archive[schema.FILE_LABELS]))
            old_marks = archive[schema.SOURCE_FINGERPRINTS].tolist()
    except DataError:
        return ""
    old_names, any_old_mark = set(names), set(old_marks)
    kept = [file for file in files if file.name in old_names]
    if any(file.member for file in files) or any(".zip/" in name.lower() for name in names):
        changed = {file.path for file in kept if marks[file.path] not in any_old_mark}
    else:
        mark_of = dict(zip(names, old_marks, strict=False))  # those of the tables come last
        changed = {file.path for file in kept if marks[file.path] != mark_of.get(file.name)}
    gone = old_names.difference(file.name for file in kept)
    skipped = gone.intersection(name for name, _ in skips.pairs())
    added, removed = len(files) - len(kept), len(gone - skipped)
    if not (added or changed or gone):
        return ""
    counts = f"{plural(added, 'file')} added, {len(changed):,} changed and {removed:,} removed"
    return f"{counts}; {len(skipped):,} newly skipped" if skipped else counts
