"""A set of hits, each with the fields of its document and perhaps some of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError, did_you_mean, listing
from termtool.index.index import Index
from termtool.sources.fields import field_name

Column = tuple[Array, list[str]]  # each hit's number among the values, or -1; and the values


@dataclass(frozen=True, eq=False)
class HitSet:
    """It answers for its hits as an Index does for its documents, so `grouped` takes either."""

    index: Index
    starts: Array  # positions in the corpus, in order
    ends: Array
    columns: Mapping[str, Column] = field(default_factory=dict)  # the hits' own fields
    name: str = ""  # of the file that they came from

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def documents(self) -> Array:
        return self.index.document_of(self.starts)

    def take(self, chosen: Array | slice) -> "HitSet":
        columns = {name: (codes[chosen], values) for name, (codes, values) in self.columns.items()}
        return replace(self, starts=self.starts[chosen], ends=self.ends[chosen], columns=columns)

    def where(self, *filters: str) -> "HitSet":
        """The hits that pass every filter, and that no eraser has taken from the index."""
        from termtool.index.metadata.filters import Filter

        passing, index = np.ones(len(self), bool), self.index
        for text in filters:
            condition = Filter.parse(text)
            codes, values = self.field(condition.field)
            if condition.field in self.columns:
                passing &= condition.test(values)[codes]
            else:
                index = index.where(text)
        passing &= index.survivors().holds(self.starts, self.ends - self.starts)
        return replace(self, index=index).take(passing)

    @property
    def fields(self) -> list[str]:
        return [*self.columns, *self.index.fields]

    @property
    def selected(self) -> Array:
        return np.ones(len(self), bool)

    @property
    def document_count(self) -> int:
        return len(self)

    def has_field(self, name: str) -> bool:
        return field_name(name) in self.columns or self.index.has_field(name)

    def is_id(self, name: str) -> bool:
        return field_name(name) not in self.columns and self.index.is_id(name)

    def field(self, name: str) -> Column:
        """A field of the hits' own or, failing that, one of their documents'."""
        if field_name(name) in self.columns:
            return self.columns[field_name(name)]
        try:
            codes, values = self.index.field(name)
        except UsageError:
            if not self.name:
                raise
            raise UsageError(
                f"there is no field {name}, in {self.name} or in the index; the fields are "
                f"{listing(['doc', *self.fields], 30)}{did_you_mean(name, self.fields)}"
            ) from None
        return codes[self.documents], values
