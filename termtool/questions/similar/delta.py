"""Burrows' Delta: how unlike two texts are in their use of the commonest terms.

    z(t, d) = (the relative frequency of t in d − its mean) / its standard deviation
    Delta(a, b) = the mean over the terms of |z(t, a) − z(t, b)|

The terms, means and deviations are those of the whole index, whatever the candidates are.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, listing, plural, quoted
from termtool.base.limits import MAX_DELTA_CELLS
from termtool.base.messages import note, warn
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.lookup import find_document
from termtool.index.metadata.groups import grouped
from termtool.index.metadata.values import value_key
from termtool.linalg.top import highest, top_k
from termtool.questions.question import Answer
from termtool.questions.similar.documents import named_documents
from termtool.questions.similar.outside import outside_documents
from termtool.questions.similar.similar import Similar
from termtool.stats.association import ROUNDING
from termtool.store.labels import Labels, pack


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


def nearest_styles(index: Index, question: Similar) -> Answer:
    """The candidates are the selected documents or their groups. A query may be any document."""
    styles = _Styles(Index(index.archive).on_layer(index.layer), question.features)
    candidates, by = _Candidates(index, styles, question.by), question.by
    for name in question.doc:
        if by and not index.filters and name.lower().startswith(f"{by}=".lower()):
            remedy = quoted("--where", name.replace("=", "!=", 1))
            note(f"the queries' own group is a candidate too; {remedy} leaves it out")
    target = None if question.other is None else candidates.find(question.other)
    row_type = GroupDistance if by else DocumentDistance

    def rows() -> Iterator[DocumentDistance | GroupDistance | DeltaReason]:
        for query, number, z in styles.queries(question):
            present, profiles = candidates.without(number)
            distances = np.abs(profiles - z).mean(axis=1)
            order = highest(-distances, 0)
            places = np.arange(len(order))[: question.top or None]
            if target is not None:
                places = np.flatnonzero(present[order] == target)
            if not len(places):
                warn(f"nothing is left to compare {query} with; check --where, --by and --with")
            for place, found in zip(places.tolist(), order[places].tolist(), strict=True):
                name, distance = candidates.names[present[found]], float(distances[found])
                if not question.why:
                    yield row_type(query, place + 1, name, distance)
                    continue
                rival = next((n for n in order[:2] if n != found), None)
                rival_name = None if rival is None else candidates.names[present[rival]]
                leads = _leads(z, profiles[found], None if rival is None else profiles[rival])
                for term, figures in islice(leads, question.reasons_shown or None):
                    pair = query, name, distance, rival_name
                    yield DeltaReason(*pair, styles.terms[term], *figures)

    if question.why:
        return Answer(DeltaReason, rows(), ("term", "candidate", "query"), ranked_by="lead")
    return Answer(row_type, rows(), ("group" if by else "doc", "query"), ranked_by="distance")


def _leads(
    z: Array, own: Array, rival: Array | None
) -> Iterator[tuple[int, tuple[float, float, float, float | None]]]:
    """Every term by its lead, with that lead and its three z-scores.

    With no rival, the lead is over the mean document, whose z is 0.
    """
    leads = (np.abs(z - (0 if rival is None else rival)) - np.abs(z - own)) / len(z)
    for n in highest(leads, 0).tolist():
        theirs = None if rival is None else float(rival[n])
        yield n, (float(leads[n]), float(z[n]), float(own[n]), theirs)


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

    def queries(self, question: Similar) -> Iterator[tuple[str, int | None, Array]]:
        """Each query's name, its number if it is in the index, and its z-scores."""
        index = self._index
        numbers = named_documents(index.documents, question.doc, lambda f: index.where(f).selected)
        empty = [index.documents[number] for number in numbers if not self.filled[number]]
        for number in track(numbers, "Comparing", len(numbers)):
            if self.filled[number]:
                yield index.documents[number], number, self.z[number]
        for text in outside_documents(index, question.file, self.terms):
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
