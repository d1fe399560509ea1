"""How often patterns occur: in all, by metadata fields, or by the terms that they matched."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from termtool.base.arrays import Array, blocks
from termtool.base.errors import UsageError, quoted
from termtool.base.limits import MAX_CROSS_ROWS
from termtool.base.messages import note, warn
from termtool.index.index import Index
from termtool.index.metadata.rates import cells_of
from termtool.index.schema import LEMMA
from termtool.linalg.top import top_k
from termtool.questions.counts.freq import Freq, is_match
from termtool.questions.counts.queries import Queries, tokens_of
from termtool.questions.counts.rows import (
    GROUP_COLUMNS,
    Denominators,
    Key,
    Line,
    row_type,
    top_groups,
    warn_if_no_interval,
)
from termtool.questions.evidence import Evidence
from termtool.questions.question import Answer

if TYPE_CHECKING:
    from termtool.questions.counts.matches import Phrases

_BLOCK = 1 << 17  # pairs of a query and a document that has it


class Frequencies:
    """The table of `freq`, by no field, one or two."""

    def __init__(self, question: Freq, index: Index) -> None:
        self._question, self._index = question, index
        self._queries = Queries(index, question.patterns, question)
        self._fields: list[str] = []
        self._keys: list[Key] = [()]  # of the groups of documents, in which match has no part
        self._phrases: dict[str, Phrases] = {}  # by query, if one field is match
        groups, units = np.zeros(index.document_count, np.int64), None
        if question.by is not None or question.interval:  # a plain count is spared the import
            from termtool.index.metadata.groups import crossed, split_fields, unit_numbers

            self._fields = split_fields(index, question.by)
            self._keys, groups = crossed(index, [f for f in self._fields if not is_match(f)])
            units = unit_numbers(index, question.unit) if question.interval else None
        self._denominators = Denominators(groups, index.doc_lengths[index.selected], units=units)

    def answer(self) -> Answer:
        question, fields, names = self._question, self._fields, self._queries.names
        by_match = any(map(is_match, fields))
        tables: Iterable[Iterable[Line]] = [()] * len(names)
        if self._index.document_count:
            tables = self._by_match() if by_match else self._by_fields()
        made = row_type(len(fields), question.share, question.interval)
        rows = [
            made(name, *key, *figures)
            for name, table in zip(names, tables, strict=True)
            for key, figures in table
        ]
        warn_if_no_interval(question, rows)
        is_ranked = len(names) == len(fields) == 1 and (by_match or question.top)
        return Answer(
            made,
            rows,
            keys=("query", *GROUP_COLUMNS[: len(fields)]),
            evidence={
                "hits": self._hits_of,
                "tokens": lambda row: tokens_of(self._index, self._documents_of(row)),
            },
            ranked_by="hits" if is_ranked else None,
        )

    def _groups_of(self, row: Any) -> Iterator[tuple[str, Any]]:
        """Each field, with the row's value in it."""
        return zip(self._fields, (getattr(row, name) for name in GROUP_COLUMNS), strict=False)

    def _documents_of(self, row: Any) -> Array:
        key = tuple(value for field, value in self._groups_of(row) if not is_match(field))
        selected = np.flatnonzero(self._index.selected)
        return np.asarray(selected[self._denominators.groups == self._keys.index(key)])

    def _hits_of(self, row: Any) -> Evidence:
        hits = self._queries.hits_of(row.query)
        for field, value in self._groups_of(row):
            if is_match(field):
                hits = self._phrases[row.query].hits_of(self._index, value, hits)
        return self._queries.evidence(hits, self._documents_of(row))

    def _by_fields(self) -> Iterator[Iterable[Line]]:
        """Each query's lines."""
        counts, keys, denominators = self._queries.by_document(), self._keys, self._denominators
        if self._question.share:
            all_hits = np.bincount(counts.indices, counts.data, counts.width)
            denominators = denominators._replace(all_hits=all_hits)
            if counts.height == 1:
                warn(
                    f"{self._queries.names[0]} is the only pattern, so its share is 1; give its "
                    "rivals too, or group by match"
                )
        parts = (counts.take(np.arange(*span)) for span in blocks(counts.indptr, _BLOCK))
        figures = chain.from_iterable(
            denominators.figures(part, np.arange(part.height * len(keys))) for part in parts
        )
        for number in range(counts.height):
            own = list(islice(figures, len(keys)))
            if not self._fields:
                own = [denominators.with_dp(own[0], counts.dense_row(number))]
            yield top_groups(list(zip(keys, own, strict=True)), self._question.top)

    def _by_match(self) -> Iterator[Iterable[Line]]:
        """Each query's lines, where one of the fields is match."""
        from termtool.questions.counts.matches import count_phrases

        index, question, groups = self._index, self._question, self._denominators.groups
        if index.has_field("match"):
            warn("--by match groups by the matched terms; for the field of that name, use --where")
        match_is_first = is_match(self._fields[0])
        ranked_in = np.zeros_like(groups) if match_is_first else groups
        for name, hits in zip(self._queries.names, self._queries.hits(), strict=True):
            self._phrases[name] = phrases = count_phrases(index, hits, ranked_in, question.top)
            is_word = name.isalpha() and name in question.patterns
            if index.layer == LEMMA and is_word and len(phrases.labels) == 1:
                forms = quoted(f"[lemma={phrases.labels[0]}]", "--layer", "word")
                note(f"on the layer lemma, a match is a lemma; for its forms, count {forms}")
        if question.share:
            all_hits = np.sum([own.all_hits for own in self._phrases.values()], axis=0)
            self._denominators = self._denominators._replace(all_hits=all_hits)
        lines = self._groups_of_matches if match_is_first else self._matches_of_groups
        return map(lines, self._phrases.values())

    def _groups_of_matches(self, phrases: "Phrases") -> Iterator[Line]:
        """The commonest phrases, each in every group."""
        keys = self._keys
        ranked = top_k(phrases.labels, phrases.counts.row_sums(), self._question.top)
        if len(keys) > 1 and len(ranked) * len(keys) > MAX_CROSS_ROWS:
            raise UsageError(
                f"{len(ranked):,} matches in {len(keys):,} groups are over the limit of "
                f"{MAX_CROSS_ROWS:,} rows; add --top {max(MAX_CROSS_ROWS // len(keys), 1)}, "
                "or put match last in --by, which leaves out the rows with no hit"
            )
        labels, counts = list(phrases.labels), phrases.counts.take(np.array(ranked, np.int64))
        figures = self._denominators.figures(counts, np.arange(len(ranked) * len(keys)))
        return zip(((labels[n], *key) for n in ranked for key in keys), figures, strict=True)

    def _matches_of_groups(self, phrases: "Phrases") -> Iterator[Line]:
        """Each group, with its own commonest phrases."""
        cells = np.unique(cells_of(phrases.counts, self._denominators.groups))
        figures = list(self._denominators.figures(phrases.counts, cells))
        labels, scores = list(phrases.labels), np.array([own[0] for own in figures])
        numbers, groups = np.divmod(cells, len(self._keys))
        order = np.argsort(groups)
        for own in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
            best = top_k(phrases.labels, scores[own], self._question.top, numbers[own])
            for n in own[best].tolist():
                yield (*self._keys[groups[n]], labels[numbers[n]]), figures[n]
