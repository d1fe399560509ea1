"""The index, as look-ups and later stages see it."""

import copy
import json
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError, did_you_mean, listing, plural
from termtool.base.messages import warn
from termtool.index import schema
from termtool.index.layer import Layer
from termtool.index.spans import Spans
from termtool.sources.fields import field_name
from termtool.store.archive import Archive
from termtool.store.labels import Labels
from termtool.tokens.rule import Tokenizer
from termtool.tokens.stemming import stemmer_version

if TYPE_CHECKING:
    from termtool.index.metadata.filters import Filter
    from termtool.index.metadata.lists import ValueList

# Each names the documents' ids, unless the user's metadata has a field of that name.
ID_FIELDS = ("doc", "id", "doc.id")


class Index(Layer):
    """An open index.npz, or the part of it that `where` has selected.

    It is one of its layers, at first the words, together with the documents and their metadata.
    """

    def __init__(self, path: str | Path | Archive) -> None:
        archive = path if isinstance(path, Archive) else Archive(path, "index")
        options = archive.meta["options"]
        super().__init__(archive, Tokenizer.from_record(options))
        self.documents = Labels(archive[schema.DOC_LABELS])
        self._listed: dict[str, ValueList] = {}  # the lists that filters have read, by column
        self._needs_ids = False  # whether the filters could select other documents another time
        if schema.LAYER_LABELS in archive:
            self._switch_to(schema.WORD)
        if (version := options.get("stemmer_version")) and version != stemmer_version():
            warn(
                f"{archive.path} was stemmed by PyStemmer {version}, and {stemmer_version()} "
                "may stem your words differently; index again"
            )

    def __repr__(self) -> str:
        sizes = (
            plural(self.document_count, "document"),
            plural(self.token_count, "token"),
        )
        facts = {"where": self.filters, "fields": self.fields, "layers": self.layers[1:]}
        details = "".join(f"; {name} {listing(items)}" for name, items in facts.items() if items)
        on = "" if self.layer == schema.WORD else f", on the layer {self.layer}"
        return f"<Index {self.archive.path}{on}: {', '.join(sizes)}{details}>"

    def where(self, *filters: str) -> "Index":
        """The documents that pass every filter: index.where("folder=comedies", "year<1600")."""
        return self._where(filters, is_recorded=False)

    def where_recorded(self, filters: Iterable[str]) -> "Index":
        """The documents that a stage file was made from, by the filters that it has recorded."""
        return self._where(filters, is_recorded=True)

    def _where(self, filters: Iterable[str], is_recorded: bool) -> "Index":
        if not filters:
            return self
        from termtool.index.metadata.filters import Filter

        part = copy.copy(self)
        for condition in [Filter.parse(text, is_recorded) for text in filters]:
            passing = part._passing(condition)
            part._select(part.selected & passing, (*part.filters, str(condition)))
        return part

    def _passing(self, condition: "Filter") -> Array:
        """Which documents pass. The other columns of a list that it reads become fields."""
        name = condition.field
        if name == "doc" and name in self.fields:
            name = condition.likelier_field({n: self.field(n)[1] for n in (name, "doc.id")})
        (codes, values), are_ids = self.field(name, for_filter=True), self.is_id(name)
        if source := condition.list_file(values):
            from termtool.index.metadata.lists import ValueList

            rows = ValueList(source, ID_FIELDS if are_ids else (name,), codes, values, are_ids)
            self._listed = self._listed | dict.fromkeys(rows.columns, rows)
            self._needs_ids = True
            return rows.passing(is_negated=condition.relation == "!=")
        self._needs_ids |= are_ids and condition.leaves_out_by_name(values)
        return np.asarray(condition.test(values, are_ids)[codes])

    def require_documents(self) -> None:
        """A look-up can answer for no documents at all, but a stage or a comparison cannot."""
        if not self.selected.any():
            raise DataError(f"no document has {' and '.join(self.filters)}; widen the selection")

    @property
    def stored_filters(self) -> tuple[str, ...]:
        """The filters as a stage file records them. A list may change, so its ids are written."""
        self.require_documents()
        if not self._needs_ids:
            return self.filters
        ids = self.documents.take(np.flatnonzero(self.selected))
        return (f"doc.id=@{json.dumps(list(ids))}",)

    def without(self, part: "Index") -> "Index":
        """The selected documents that are not in `part`, which `where` made of this index."""
        rest, own = copy.copy(self), " and ".join(part.filters[len(self.filters) :])
        rest._listed, rest._needs_ids = part._listed, True
        rest._select(self.selected & ~part.selected, (*self.filters, f"anything but {own}"))
        return rest

    @property
    def layers(self) -> list[str]:
        """The names of the layers: word, and then any others, such as lemma and pos."""
        has_others = schema.LAYER_LABELS in self.archive
        return [schema.WORD, *(Labels(self.archive[schema.LAYER_LABELS]) if has_others else ())]

    @property
    def layer(self) -> str:
        """The name of the layer whose terms this index counts."""
        return self.layers[self._number]

    def on_layer(self, name: str) -> "Index":
        """The same documents, with another layer's terms: index.on_layer("lemma")."""
        name, names = name.strip().lower(), self.layers
        if name == self.layer:
            return self
        if name not in names:
            hint = did_you_mean(name, names) or (
                "; `termtool index --lemma LANGUAGE` adds lemmas, and --tag MODEL adds tags too"
            )
            raise UsageError(f"there is no layer {name}; this index has {listing(names)}{hint}")
        other = copy.copy(self)
        other._switch_to(name)
        return other

    def _switch_to(self, name: str) -> None:
        from termtool.index.layer_rule import LayerTokenizer

        options, number = self.archive.meta["options"], self.layers.index(name)
        rule = Tokenizer.from_record(options)
        words, layer = Layer(self.archive, rule), Layer(self.archive, rule, number)
        lemma = options.get("lemma")
        self._switch(
            number, LayerTokenizer(**vars(rule), name=name, words=words, layer=layer, lemma=lemma)
        )

    @property
    def fields(self) -> list[str]:
        """The names of the metadata fields."""
        return list(Labels(self.archive[schema.FIELD_LABELS]))

    def is_id(self, name: str) -> bool:
        """Whether this field is the documents' ids."""
        name = field_name(name)
        return name in ID_FIELDS and name not in self.fields

    def has_field(self, name: str) -> bool:
        return field_name(name) in (*self.fields, *ID_FIELDS, *self._listed)

    def field(self, name: str, *, for_filter: bool = False) -> tuple[Array, list[str]]:
        """Each document's number among a field's values (-1 if it has none), and those values.

        A dotted name, such as author.born, reaches into a field that held JSON objects. Unless
        the metadata has such a field, `file` is the path of each document's file.
        """
        name, names = field_name(name), self.fields
        if name in names:
            codes = self.archive[schema.FIELD_CODES.format(names.index(name))]
            return codes, list(Labels(self.archive[schema.FIELD_VALUES.format(names.index(name))]))
        if name in ID_FIELDS:
            return np.arange(len(self.documents)), list(self.documents)
        if name in self._listed:
            return self._listed[name].field(name, for_filter)
        if name == "file":
            from termtool.index.origins import file_paths

            return file_paths(self.archive)
        if outer := max((n for n in names if name.startswith(f"{n}.")), key=len, default=None):
            from termtool.index.metadata.values import nested_field

            return nested_field(name, outer, *self.field(outer))
        hint = did_you_mean(name, names) or "; `termtool index --metadata TABLE` adds more"
        ids = "doc.id" if "doc" in names else "doc"
        known = listing([ids, *names, *self._listed], 30)
        raise UsageError(f"there is no field {name}; the fields are {known}{hint}")

    @property
    def language(self) -> str | None:
        """The language that the whole corpus showed when it was indexed, as in english, or None."""
        is_known = schema.LANGUAGE in self.archive
        return Labels(self.archive[schema.LANGUAGE])[0] if is_known else None

    @property
    def doc_lengths(self) -> Array:
        """How many tokens each document has, not counting gaps."""
        erased = schema.DOC_KEPT in self.archive
        return self.archive[schema.DOC_KEPT] if erased else np.diff(self.doc_starts)

    @property
    def token_count(self) -> int:
        """How many tokens the selected documents have, not counting gaps."""
        return int(self.doc_lengths[self.selected].sum())

    def postings_between(self, term: int, first: int, end: int) -> Array:
        """A term's positions from `first` up to `end`, whatever the selection.

        It reads only those of the postings, but for a bisection.
        """
        postings = self._own(schema.POSTINGS)
        low, high = self.term_starts[term : term + 2].tolist()
        if first > 0:
            low = bisect_left(postings, first, low, high)
        if end < self.doc_starts[-1]:
            high = bisect_left(postings, end, low, high)
        return np.asarray(postings[low:high])

    @property
    def breaks(self) -> Array:
        """For each position, the flags of the units that it opens; see tokens/breaks.py."""
        return self.archive[schema.BREAKS]

    def extent(self, starts: Array | None = None) -> Spans:
        """Every position of the selected documents, or with their texts' `starts`, every byte."""
        starts = self.doc_starts if starts is None else starts
        edges = np.flatnonzero(np.diff(self.selected, prepend=False, append=False))
        return Spans.of(starts[edges[::2]], starts[edges[1::2]])

    def survivors(self) -> Spans:
        """Every position of the selected documents, but for the gaps of an erased index."""
        if schema.KEPT_STARTS not in self.archive:
            return self.extent()
        kept = Spans(self.archive[schema.KEPT_STARTS], self.archive[schema.KEPT_ENDS])
        return self.extent() & kept

    def widened(self, starts: Array, ends: Array, width: int) -> tuple[Array, Array]:
        """These runs with `width` more tokens on each side, as far as their documents go."""
        width = min(width, int(self.doc_starts[-1]))
        documents = self.document_of(starts)
        return (
            np.maximum(starts - width, self.doc_starts[documents]),
            np.minimum(ends + width, self.doc_starts[documents + 1]),
        )
