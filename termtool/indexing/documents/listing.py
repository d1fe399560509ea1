"""The ids and fields of some documents, a column at a time, since there may be millions."""

from array import array
from collections.abc import Sequence
from itertools import count, groupby

import numpy as np

from termtool.sources.readers.document import Document
from termtool.store.labels import pack

NO_VALUE = -1


class Field:
    """One metadata field: its distinct values, and a code for each entry that has the field."""

    def __init__(self) -> None:
        self.values: dict[str, int] = {}
        self.entries, self.codes = array("i"), array("i")

    def set(self, entry: int, value: str) -> None:
        """An empty value leaves the entry's earlier one in place."""
        if value := value.strip():
            self.entries.append(entry)
            self.codes.append(self.values.setdefault(value, len(self.values)))

    def codes_of(self, values: Sequence[str]) -> list[int]:
        """The codes of these values, of which the new ones are added."""
        known = self.values
        new = [value for value in dict.fromkeys(values) if value and value not in known]
        known.update(zip(new, count(len(known))))
        return [known.get(value, NO_VALUE) for value in values]


class Listing:
    """An entry is a file, a part of one or a record; --split may make several documents of it."""

    def __init__(self) -> None:
        self.names = bytearray()  # as labels are stored, each with a newline after it
        self.files = array("i")  # their numbers among the sources
        self.lines = array("q")  # where a record starts; 0 for anything else
        self.fields: dict[str, Field] = {}

    def field(self, name: str) -> Field:
        return self.fields.get(name) or self.fields.setdefault(name, Field())

    def add(self, file: int, folder: str, documents: Sequence[Document]) -> None:
        entry = len(self.files)
        self.names += pack([*(each.name for each in documents), ""]).tobytes()
        self.lines.fromlist([each.line for each in documents])
        self.files += array("i", [file]) * len(documents)
        # A record mostly has the same fields as the one before, so they are taken in runs.
        for names, same in groupby([each.fields or {} for each in documents], tuple):
            run = list(same)
            entries = array("i", range(entry, entry + len(run)))
            entry += len(run)
            columns = {name: [fields[name].strip() for fields in run] for name in names}
            for name, values in ({"folder": [folder.strip()] * len(run)} | columns).items():
                field = self.field(name)
                field.entries += entries
                field.codes.fromlist(field.codes_of(values))

    def extend(self, other: "Listing") -> None:
        for name, theirs in other.fields.items():
            field = self.field(name)
            codes = np.array([*field.codes_of(list(theirs.values)), NO_VALUE], np.intc)
            field.codes.frombytes(codes[theirs.codes].tobytes())
            field.entries.frombytes((np.asarray(theirs.entries) + len(self.files)).tobytes())
        self.names += other.names
        self.files += other.files
        self.lines += other.lines
