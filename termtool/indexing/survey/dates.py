"""Fields of dates that filters and groups cannot read without --date-format."""

import re
from collections.abc import Iterator
from datetime import datetime

from termtool.base.messages import held_messages
from termtool.index.metadata.values import OTHER_DATE, date_forms
from termtool.indexing.documents.metadata import MetadataTable
from termtool.indexing.options import IndexOptions
from termtool.indexing.survey.sampling import Sample, spread
from termtool.indexing.survey.settings import Offer, Setting, example
from termtool.sources.finding import expanded

_TABLES, _VALUES, _TRIED = 10, 1_000, 200  # that are looked at, and values that are parsed


def date_formats(sample: Sample, options: IndexOptions) -> Iterator[Setting]:
    """For the first field of such dates, each format that fits them all: 1/2/1900 has two."""
    for name, values in _fields(sample, options).items():
        if not OTHER_DATE.fullmatch(values[0]):
            continue
        tried = spread(values, _TRIED)
        if forms := [form for form, count in date_forms(tried).items() if count == len(tried)]:
            for form in forms:
                read = datetime.strptime(values[0], form).date().isoformat()
                reason = f"the field {name} as dates, if {example(values[0])} is {read}"
                yield Offer("index", "date-format", form, reason)
            return


def _fields(sample: Sample, options: IndexOptions) -> dict[str, list[str]]:
    """The values of the records and of the metadata that have a digit, which n.d. lacks."""
    cells = [
        cell
        for excerpt in sample.excerpts
        for record in excerpt.records
        for cell in (record.fields or {}).items()
    ]
    with held_messages():
        for path in spread(expanded(options.tables), _TABLES):
            cells += MetadataTable.at(path, options).cells(_VALUES)
    fields: dict[str, list[str]] = {}
    for name, value in cells:
        if name and re.search(r"\d", value):
            fields.setdefault(name, []).append(value)
    return fields
