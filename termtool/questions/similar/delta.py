"""Burrows' Delta: how unlike two texts are in their use of the commonest terms.

    z(t, d) = (the relative frequency of t in d − its mean) / its standard deviation
    Delta(a, b) = the mean over the terms of |z(t, a) − z(t, b)|

The terms, means and deviations are those of the whole index, whatever the candidates are.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError, check_top, listing, plural, quoted
from termtool.base.limits import MAX_DELTA_CELLS
from termtool.base.messages import warn
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.lookup import find_document
from termtool.index.metadata.groups import grouped
from termtool.index.metadata.values import value_key
from termtool.linalg.top import highest, top_k
from termtool.questions.similar.options import DeltaOptions
from termtool.questions.similar.outside import outside_documents
from termtool.questions.similar.queries import Names, Paths, listed, named_documents
from termtool.stats.association import ROUNDING
from termtool.store.labels import Labels, pack

_TERMS_IN_A_RANKING = 3


@dataclass(frozen=True)
class DocumentDistance:
    query: str
    rank: int
    doc: str
    distance: float


@dataclass(frozen=True)
class GroupDistance:
    query: str
    rank: int
    group: str
    distance: float


@dataclass(frozen=True)
class DeltaReason:
    """One term that puts `candidate` nearer to `query` than `rival`, the nearest other one, is."""

    query: str
    candidate: str
    distance: float
    rival: str | None
    term: str
    lead: float  # over all terms, these sum to the rival's distance less the candidate's
    z_query: float
    z_candidate: float
    z_rival: float | None


def similar_styles(
    index: Index,
    documents: Names = (),
    options: DeltaOptions | None = None,
    *,
    top: int = 10,
    other: str | None = None,
    files: Paths = (),
    why: bool = False,
) -> Iterator[DocumentDistance | GroupDistance | DeltaReason]:
    """The selected documents, or the groups of `by`, that are nearest in style to each query.

    Queries are named as for `similar_documents`, and may lie outside the selection. `why` gives
    three terms for each candidate, or the `top` terms for `other`.
    """
    check_top(top)
    options = options or DeltaOptions()
    styles = _Styles(Index(index.archive).on_layer(index.layer), options.features)
    candidates = _Candidates(index, styles, options.by)
    for name in listed(documents) if options.by and not index.filters else ():
        if name.lower().startswith(f"{options.by}=".lower()):
            remedy = quoted("--where", name.replace("=", "!=", 1))
            warn(f"the queries' own group is a candidate too; {remedy} leaves it out")
    target = None if other is None else candidates.find(other)
    row_type = GroupDistance if options.by else DocumentDistance
    for name, number, z in styles.queries(listed(documents), files):
        present, profiles = candidates.without(number)
        distances = np.abs(profiles - z).mean(axis=1)
        order = highest(-distances, 0)
        places = np.arange(len(order))[: top or None]
        if target is not None:
            places = np.flatnonzero(present[order] == target)
        if not len(places):
            warn(f"nothing is left to compare {name} with; check --where, --by and --with")
        for place in places.tolist():
            found = order[place]
            label, distance = candidates.names[present[found]], float(distances[found])
            if not why:
                yield row_type(name, place + 1, label, distance)
                continue
            rival = next((n for n in order[:2] if n != found), None)
            rivals = None if rival is None else profiles[rival]
            pair = (
                name,
                label,
                distance,
                None if rival is None else candidates.names[present[rival]],
            )
            reasons = _reasons(pair, styles.terms, z, profiles[found], rivals)
            yield from reasons[: (top or None) if other else _TERMS_IN_A_RANKING]


def _reasons(
    pair: tuple[str, str, float, str | None],
    terms: Labels,
    z: Array,
    own: Array,
    rival: Array | None,
) -> list[DeltaReason]:
    """Every term, by its lead. With no rival, the lead is over the mean document, whose z is 0."""
    leads = (np.abs(z - (0 if rival is None else rival)) - np.abs(z - own)) / len(z)
    theirs = [None] * len(z) if rival is None else rival.tolist()
    return [
        DeltaReason(*pair, terms[n], float(leads[n]), float(z[n]), float(own[n]), theirs[n])
        for n in highest(leads, 0).tolist()
    ]


class _Styles:
    """The z-scores of every document of an index: documents × terms."""

    def __init__(self, index: Index, features: int) -> None:
        self._index, lengths = index, index.doc_lengths
        self.filled = lengths > 0  # an empty document has no style, and counts for nothing
        if (count := int(self.filled.sum())) < 3:
            raise DataError(
                f"Delta needs three documents or more for its z-scores, and there are "
                f"{count}; index more, or cut these into pieces with --split 5000"
            )
        terms = top_k(index.terms, index.term_counts, features)
        if len(terms) * len(lengths) > MAX_DELTA_CELLS:
            raise DataError(
                f"{plural(len(lengths), 'document')} × {plural(len(terms), 'feature')} is over the "
                f"limit of {MAX_DELTA_CELLS:,}; lower --features, or index fewer, longer documents"
            )
        self.terms = Labels(pack(index.terms[term] for term in terms))
        rates = np.empty((len(lengths), len(terms)))
        for column, term in enumerate(terms):
            counts = index.term_documents(term, term + 1).dense_row(0)
            rates[:, column] = counts / np.maximum(lengths, 1)
        self._means = rates[self.filled].mean(axis=0)
        deviations = rates[self.filled].std(axis=0, ddof=1)
        # A term that every document uses alike tells nothing, so its z-scores are all 0.
        self._deviations = np.where(deviations > ROUNDING * self._means, deviations, np.inf)
        self.z = self._z_scores(rates)

    def _z_scores(self, rates: Array) -> Array:
        return np.asarray((rates - self._means) / self._deviations)

    def queries(self, names: list[str], files: Paths) -> Iterator[tuple[str, int | None, Array]]:
        """Each query's name, its number if it is in the index, and its z-scores."""
        index, numbers = self._index, list[int]()
        if not names and not files:
            raise UsageError("name a document or a file to compare")
        for name in names:
            named = named_documents(index.documents, name)
            numbers += named or np.flatnonzero(index.where(name).selected).tolist()
        empty = [index.documents[number] for number in numbers if not self.filled[number]]
        for number in track(numbers, "Comparing", len(numbers)):
            if self.filled[number]:
                yield index.documents[number], number, self.z[number]
        for text in outside_documents(index, files, self.terms):
            if (counts := text.counts(len(self.terms))).any():
                yield text.name, None, self._z_scores(counts / text.length)
            else:
                empty.append(text.name)
        if empty:
            warn(f"there are no rows for {listing(empty)}, with none of the commonest terms")


class _Candidates:
    """Groups of the selected documents. With no field, each document is a group of its own."""

    def __init__(self, index: Index, styles: _Styles, field: str | None) -> None:
        self._field, self._z = field, styles.z
        self._group_of = np.where(index.selected, np.arange(len(index.selected)), -1)
        self.names = index.documents
        if field:
            names, groups = grouped(index, field)
            self.names = Labels(pack(filter(None, names)))  # the group with no value comes last
            self._group_of[index.selected] = np.where(groups < len(self.names), groups, -1)
        self._group_of[~styles.filled] = -1
        members = self._group_of >= 0
        self._sizes = np.bincount(self._group_of[members], minlength=len(self.names))
        self._sums = np.zeros((len(self.names), len(styles.terms)))
        np.add.at(self._sums, self._group_of[members], styles.z[members])

    def find(self, name: str) -> int:
        if not self._field:
            return find_document(self.names, name)
        keys = list(map(value_key, self.names))
        if value_key(name) not in keys:
            raise DataError(f"no candidate has {self._field}={name}; try {listing(self.names)}")
        return keys.index(value_key(name))

    def without(self, document: int | None) -> tuple[Array, Array]:
        """The groups that have members besides this document, and those members' mean z-scores."""
        sums, sizes = self._sums.copy(), self._sizes.copy()
        if document is not None and (group := self._group_of[document]) >= 0:
            sums[group] -= self._z[document]
            sizes[group] -= 1
        present = np.flatnonzero(sizes)
        return present, sums[present] / sizes[present, None]
