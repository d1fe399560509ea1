"""The account that `index` gives of the text and of its options.

A *rule* is one use of an option, spelt as a flag and its value: "--drop note", "--reading".
`Skips.taken` has the tokens that each rule left out, and its keys are the rules that found work.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from termtool.base.conditions import flag
from termtool.base.errors import plural, quoted
from termtool.base.messages import Message, note, tell
from termtool.indexing.masking import Masker
from termtool.indexing.options import IndexOptions
from termtool.sources.files import RECORD_KINDS, SourceFile
from termtool.sources.formats import FORMATS
from termtool.sources.readers.document import Document
from termtool.sources.skips import Skips
from termtool.tokens.counting import token_count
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


class Account(NamedTuple):
    kept: int  # tokens
    taken: dict[str, int]  # by rule

    def share(self, rule: str) -> float:
        """The rule's part of all the tokens that were read."""
        return self.taken.get(rule, 0) / max(self.kept + sum(self.taken.values()), 1)


def account_of(documents: Iterable[Document], options: IndexOptions, read: Skips) -> Account:
    """What `index` would say of these documents, with no index made: a trial of its options.

    `read` is the Skips with which they were read, and has what --drop and --split took.
    """
    skips = Skips(options)
    skips.taken.update(read.taken)
    masker = Masker(options, skips)
    shown = (masker.texts(each).masked for each in documents)
    kept = sum(token_count(text.decode(), skips.tokenizer) for text in shown)
    return Account(kept, dict(skips.taken))


def tell_what_was_taken(options: IndexOptions, skips: Skips, kept: int) -> None:
    account = Account(kept, dict(skips.taken))
    rules = [
        "--split",
        *(rule for rule in skips.taken if rule.startswith("--drop ")),
        *(f"--exclude {pattern}" for pattern in options.exclude),
        *(f"--clean {step}" for step in options.cleaning_steps),
    ]
    typed_steps = [f"--clean {step}" for step in options.clean if step not in DEFAULT_STEPS]
    for rule in dict.fromkeys(rules):
        count, name = account.taken.get(rule, 0), _as_typed(_shortened(rule, rules))
        if count > 0:
            where = " outside its elements" if options.split_element else " in its matches"
            share = f"{account.share(rule):.1%}" if account.share(rule) >= 5e-4 else "under 0.1%"
            what = plural(count, "token") + (where if rule == "--split" else "")
            note(f"{name} took {what} ({share} of the text)")
        elif count < 0:
            note(f"{name} cut words apart, which made {plural(-count, 'token')} more")
        elif (rule in account.taken and rule != "--split") or rule in typed_steps:
            note(f"{name} took no tokens")


def warn_of_idle_options(options: IndexOptions, files: Sequence[SourceFile], skips: Skips) -> None:
    """Name each rule that has met nothing to which it applies."""
    skipped = {name for name, _ in skips.pairs()}
    kinds = {file.kind for file in files if file.name not in skipped}
    kinds.update(["metadata"] if options.metadata else [])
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


def _shortened(rule: str, rules: list[str]) -> str:
    """The start of a long pattern, if no other rule starts so."""
    start = rule[:_SHOWN]
    is_clear = sum(other.startswith(start) for other in set(rules)) == 1
    return f"{start}..." if is_clear and len(rule) > _SHOWN + 10 else rule


def _as_typed(rule: str) -> str:
    return quoted(*rule.split(" ", 1))
