"""Fields of dates that filters and groups cannot read without --date-format."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from termtool.index.building.documents.metadata import MetadataTable
from termtool.index.options import IndexOptions
from termtool.sources.finding import expanded
from termtool.survey.sampling import Sample, spread, without_warnings
from termtool.survey.settings import Offer, Setting, example

_DATE = re.compile(r"\d\d?([/.-])\d\d?\1\d{4}( \d\d?:\d\d)?(:\d\d)?")
_TABLES, _VALUES = 10, 1_000  # that are looked at


def date_formats(sample: Sample, options: IndexOptions) -> Iterator[Setting]:
    """For the first field of dates in figures, each order of day and month that fits them all."""
    for name, values in _fields(sample, options).items():
        if shape := _DATE.fullmatch(values[0]):
            time = " %H:%M" * bool(shape[2]) + ":%S" * bool(shape[3])
            forms = {
                first: shape[1].join([*codes, "%Y"]) + time
                for first, codes in (("day", ("%d", "%m")), ("month", ("%m", "%d")))
            }
            offers = [
                Offer("index", "date-format", form, _reason(name, values[0], first))
                for first, form in forms.items()
                if _fits(form, spread(values, _VALUES))
            ]
            if offers:
                yield from offers
                return


def _reason(name: str, value: str, first: str) -> str:
    return f"the field {name} as dates, if {example(value)} has the {first} first"


def _fields(sample: Sample, options: IndexOptions) -> dict[str, list[str]]:
    """The values of the records and of the metadata that have a digit, which n.d. lacks."""
    cells = [
        cell
        for excerpt in sample.excerpts
        for record in excerpt.records
        for cell in (record.fields or {}).items()
    ]
    with without_warnings():
        for path in spread(expanded(map(Path, options.metadata or ())), _TABLES):
            cells += MetadataTable(path, "id", options.encoding).cells(_VALUES)
    fields: dict[str, list[str]] = {}
    for name, value in cells:
        if name and re.search(r"\d", value):
            fields.setdefault(name, []).append(value)
    return fields


def _fits(form: str, values: list[str]) -> bool:
    try:
        return all(datetime.strptime(value, form) for value in values)
    except ValueError:
        return False
