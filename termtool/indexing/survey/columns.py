"""Which field of the records is their text, and which could be their id."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from statistics import median
from typing import NamedTuple

from termtool.base.errors import DataError, listing, quoted
from termtool.base.messages import held_messages
from termtool.indexing.options import IndexOptions
from termtool.indexing.survey.sampling import Sample
from termtool.indexing.survey.settings import Offer, Setting, example
from termtool.sources.fields import field_name, flat, members, parsed
from termtool.sources.files import SourceFile
from termtool.sources.readers.records import NoTextField
from termtool.sources.readers.streams import stream_documents
from termtool.sources.skips import Skips
from termtool.tokens.rule import Tokenizer

_RECORDS, _CELL_CHARACTERS = 100, 2_000  # that are looked at
_LEAST_WORDS = 3  # in the mean value of a field of text
_WORD_CHARACTERS = 12  # a longer token counts as several words, since Thai has no spaces
_CLEAR_LEAD = 3  # the text is so many times as long as any other prose
# Prose has a mark after about one word in seven, and German gives a capital to one in three.
_MOST_MARKS, _MOST_NAMES = 0.35, 0.6
_MARKS = re.compile(r"[,;.|/()\[\]、，；。]+")
_CHOICES = 4  # that a question gives
_LONGEST_NAME = 80  # characters
_ID_NAME = re.compile(r"(?:^|[\W_])(?:id|key|doi|url|uri)(?:$|[\W_])|id$")


class _RecordField(NamedTuple):
    name: str
    values: list[str]  # those that are not empty
    words: float  # in the mean record
    is_prose: bool  # and not a list of names, citations or codes

    @classmethod
    def of(cls, name: str, cells: list[str]) -> "_RecordField":
        values = [cell[:_CELL_CHARACTERS] for cell in cells if cell.strip()]
        tokenizer = Tokenizer(keep_case=True, clean=["urls", "html"])
        text = tokenizer.prepared("\n".join(values))
        tokens = tokenizer.rule(text).findall(text)
        words = sum(1 + len(token) // _WORD_CHARACTERS for token in tokens)
        names = sum(token[0].isupper() or any(map(str.isdigit, token)) for token in tokens)
        marks = len(_MARKS.findall(text))
        is_prose = marks <= _MOST_MARKS * words and names <= _MOST_NAMES * len(tokens)
        unread = sum(map(len, cells)) / max(sum(map(len, values)), 1)
        return cls(name, values, words * unread / len(cells), is_prose)


class TextChoice(NamedTuple):
    likeliest: str
    settings: list[Setting]
    question: str = ""


@held_messages()
def text_field(file: SourceFile, options: IndexOptions) -> TextChoice | None:
    """The field of prose that is clearly the longest, in records that have none named `text`."""
    try:
        _first_records(file, options)
    except NoTextField as error:
        fields = _fields(file, options, list(map(field_name, error.fields)))
    except DataError:  # the sample has met it too, and tells of it
        return None
    else:
        return None
    if not (text := _by_length(fields)):
        return None
    if _lacks_header(file, text[0], fields):
        return _ask_for_header(file, text[0])
    best, *others = text
    rivals = [each for each in others if each.is_prose]
    is_repeated = len(set(best.values)) == 1 < len(best.values)  # as a survey's question is
    if best.is_prose and not any(is_repeated or _CLEAR_LEAD * f.words > best.words for f in rivals):
        lists = [each.name for each in others if each.words > best.words]
        aside = f"; {listing(lists)} is longer, but reads as a list" if lists else ""
        return TextChoice(best.name, [_setting(best, aside)])
    choices = " or ".join(quoted("--text-field", each.name) for each in text[:_CHOICES])
    question = f"which field of {file.name} is the text? Run init again with --force and {choices}"
    if file.kind == "json" and len(text) > _CHOICES:
        question += '. If each is a document, save them as [{"id": ..., "text": ...}, ...]'
    return TextChoice(best.name, [Offer(*_setting(each)) for each in text[:_CHOICES]], question)


def _by_length(fields: list[_RecordField]) -> list[_RecordField]:
    """Those that are long enough to be the text: prose before lists, and the longest first."""
    long = (field for field in fields if field.words >= _LEAST_WORDS)
    return sorted(long, key=lambda field: (not field.is_prose, -field.words))


def _setting(field: _RecordField, aside: str = "") -> Setting:
    reason = f"about {field.words:,.0f} words a record, as in {example(field.values[0])}{aside}"
    return Setting("index", "text-field", field.name, reason)


def _fields(file: SourceFile, options: IndexOptions, names: list[str]) -> list[_RecordField]:
    """One reading gives all the fields, with those that are nested in another as its JSON."""
    if not names:
        return []
    records = _first_records(file, replace(options, text_field=names[0]))
    for record in records if file.kind in ("json", "jsonl") else ():
        for outer, stored in list(record.items()):
            for path, holder, key in members(parsed(stored), outer):
                texts = [value for value in flat([holder[key]]) if isinstance(value, str)]
                record[path] = "\n".join([record.get(path, ""), *texts])
    return [
        _RecordField.of(name, [record.get(name, "") for record in records])
        for name in (dict.fromkeys(names) if records else ())
    ]


def _first_records(file: SourceFile, options: IndexOptions) -> list[dict[str, str]]:
    """Those before any fault. The sample meets that again, once the text field is known."""
    options = replace(options, id_field="")
    found = stream_documents(file._replace(named=True), options, Skips(options))
    records = list(islice(found, 1))
    with suppress(DataError):
        records += islice(found, _RECORDS)
    return [{**(each.fields or {}), options.text_field[0]: each.text} for each in records]


def _lacks_header(file: SourceFile, text: _RecordField, fields: list[_RecordField]) -> bool:
    """Whether the names are like the values below them. A word above figures makes a header."""
    figures = [each.name for each in fields if each.values and not _has_letters(*each.values)]
    if file.kind not in ("table", "workbook") or _has_letters(*figures):
        return False
    words = _RecordField.of("", [text.name]).words
    if figures or any(each.name in map(field_name, each.values) for each in fields):
        return words > 1
    length = min(median(map(len, text.values)) / 3, _LONGEST_NAME)
    return words >= _LEAST_WORDS and len(text.name) >= length


def _has_letters(*texts: str) -> bool:
    return any(map(str.isalpha, "".join(texts)))


def _ask_for_header(file: SourceFile, text: _RecordField) -> TextChoice:
    question = (
        f"does {file.name} have a header? Its first row holds {example(text.name)}. If not, "
        "add a row above it that names each column, with `text` for that one, and run init again "
        f"with --force. If so, add {quoted('--text-field', text.name)}"
    )
    return TextChoice(text.name, [Offer(*_setting(text))], question)


def id_field(sample: Sample) -> Iterator[Setting]:
    """Numbers in place of ids that repeat, and an offer of the records' own ids for numbers."""
    ids = [name for excerpt in sample.excerpts for name in excerpt.ids]
    records = [record for excerpt in sample.excerpts for record in excerpt.records]
    if repeats := len(set(ids)) < len(ids):
        yield Setting("index", "id-field", "", "the ids repeat, so the documents are numbered")
    are_numbered = all(
        record.name.startswith(f"{excerpt.file.name}#")
        for excerpt in sample.excerpts
        for record in excerpt.records
    )
    if len(records) > 1 and (repeats or are_numbered):
        for name in filter(_ID_NAME.search, records[0].fields or ()):
            values = [(record.fields or {}).get(name, "").strip() for record in records]
            if all(values) and len(set(values)) == len(values):
                reason = f"ids such as {example(values[0])}, which stay when a row is added"
                yield Offer("index", "id-field", name, reason)
                return
