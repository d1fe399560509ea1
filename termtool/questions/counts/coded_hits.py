"""`freq --from`: a set of hits, counted by its own fields and by those of its documents."""

from dataclasses import replace
from typing import Any

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.base.errors import UsageError, plural
from termtool.base.limits import MAX_CROSS_ROWS
from termtool.base.messages import note
from termtool.index.metadata.groups import crossed, field_and_bin, split_fields, unit_numbers
from termtool.index.metadata.rates import defined, rates_by_cell
from termtool.index.metadata.values import as_column
from termtool.linalg.sparse import Sparse
from termtool.questions.counts.freq import Freq, is_match
from termtool.questions.counts.matches import phrase_labels
from termtool.questions.counts.queries import tokens_of
from termtool.questions.counts.rows import (
    GROUP_COLUMNS,
    Denominators,
    Line,
    row_type,
    top_groups,
    warn_if_no_interval,
)
from termtool.questions.evidence import Evidence
from termtool.questions.lines.hit_set import HitSet
from termtool.questions.question import Answer
from termtool.sources.fields import field_name


class CodedHits:
    """The table. A *cell* is a group by the hits' own fields, within a group of documents."""

    def __init__(self, question: Freq, hits: HitSet) -> None:
        self._fields = fields = split_fields(hits, question.by)
        if any(map(is_match, fields)) and "match" not in hits.columns:
            matches = as_column(phrase_labels(hits.index, hits.starts, hits.ends - hits.starts))
            hits = replace(hits, columns={**hits.columns, "match": matches})
        self._question, self._hits = question, hits
        self._selected = np.flatnonzero(hits.index.selected)
        self._documents = np.searchsorted(self._selected, hits.documents)  # of each hit
        of_hits = [field for field in fields if self._is_own(field)]
        own_keys, self._own_groups = crossed(hits, of_hits)
        keys, self._groups = crossed(hits.index, [f for f in fields if f not in of_hits])
        self._shape = len(own_keys), len(keys)
        if len(own_keys) * len(keys) > MAX_CROSS_ROWS:
            raise UsageError(
                f"--by {question.by} gives more than the limit of {MAX_CROSS_ROWS:,} rows; "
                "choose a field with fewer values"
            )
        self._cells = self._own_groups * len(keys) + self._groups[self._documents]  # of each hit
        self._own_is_first = fields[:1] == of_hits[:1]
        self._keys = [
            own + key if self._own_is_first else key + own for own in own_keys for key in keys
        ]

    def _is_own(self, field: str) -> bool:
        return field_name(field_and_bin(self._hits, field)[0]) in self._hits.columns

    def answer(self) -> Answer:
        question, hits, columns = self._question, self._hits, GROUP_COLUMNS[: len(self._fields)]
        made = row_type(len(columns), question.share, question.interval)
        lines = self._lines() if self._keys and len(self._selected) else []
        rows = [made(hits.name, *key, *figures) for key, figures in lines]
        warn_if_no_interval(question, rows)
        if len(hits) and not question.lines:
            note(
                f"{hits.name} has {plural(len(hits), 'hit')}; if they are a sample, it gives "
                "counts and shares, but no true rate per million"
            )

        def cell_of(row: Any) -> int:
            return self._keys.index(tuple(getattr(row, column) for column in columns))

        def counted(row: Any) -> Evidence:
            chosen = self._cells == cell_of(row)
            return Evidence(hits.index, hits.starts[chosen], hits.ends[chosen])

        def tokens(row: Any) -> Evidence:
            documents = self._selected[self._groups == cell_of(row) % self._shape[1]]
            return tokens_of(hits.index, documents)

        return Answer(made, rows, ("query", *columns), {"hits": counted, "tokens": tokens})

    def _lines(self) -> list[Line]:
        """In the order of the first field, and then of the second."""
        rates, cells = self._rates(), np.arange(len(self._keys)).reshape(self._shape)
        order = (cells if self._own_is_first else cells.T).ravel().tolist()
        if self._question.share:
            shares = self._shares()
            lines = [(self._keys[n], rates[n] + shares[n]) for n in order if n in shares]
        else:
            lines = [(self._keys[n], rates[n]) for n in order]
        if self._fields and is_match(self._fields[-1]):  # as for a pattern: the commonest first
            return top_groups(
                [line for line in lines if line[1][0]], self._question.top or len(lines)
            )
        return top_groups(lines, self._question.top)

    def _rates(self) -> list[tuple[Any, ...]]:
        """Each cell's usual figures, and the interval of its rate if that is asked for."""
        question, index, units = self._question, self._hits.index, None
        if question.interval and not question.share:
            if question.unit and self._is_own(question.unit):
                raise UsageError(
                    f"{question.unit} is a field of the hits, whose units have no size in tokens; "
                    "add --share, or give --unit a field of the documents"
                )
            units = unit_numbers(index, question.unit)
        counts = _tallied(self._own_groups, self._documents, self._shape[0], len(self._selected))
        sizes = Denominators(self._groups, index.doc_lengths[self._selected], units=units)
        figures = list(sizes.figures(counts, np.arange(len(self._keys))))
        return figures if self._fields else [sizes.with_dp(figures[0], counts.dense_row(0))]

    def _shares(self) -> dict[int, tuple[Any, ...]]:
        """Each cell's part of the hits of its first field's group, if that has any."""
        question, hits, units = self._question, self._hits, None
        if not len(hits):
            return {}
        if question.interval and question.unit and self._is_own(question.unit):
            units = unit_numbers(hits, question.unit)
        elif question.interval:
            units = unit_numbers(hits.index, question.unit)[self._documents]
        filled = dict.fromkeys(self._keys[cell][:-1] for cell in np.unique(self._cells).tolist())
        numbers = {key: number for number, key in enumerate(filled)}
        wholes = np.array([numbers.get(key[:-1], -1) for key in self._keys])  # of each cell
        cells = np.flatnonzero(wholes >= 0)
        # Each hit stands where a document would, with a size of 1.
        counts = _tallied(self._cells, np.arange(len(hits)), len(self._keys), len(hits))
        wanted = cells * len(numbers) + wholes[cells]
        shares = rates_by_cell(counts, np.ones(len(hits)), wholes[self._cells], wanted, units)
        columns = [shares.per(), shares.low, shares.high] if question.interval else [shares.per()]
        return dict(zip(cells.tolist(), zip(*map(defined, columns), strict=True), strict=True))


def _tallied(rows: Array, columns: Array, height: int, width: int) -> Sparse:
    """How often each pair of a row and a column occurs."""
    cells, counts = np.unique(rows * width + columns, return_counts=True)
    indptr = starts_of(np.bincount(cells // width, minlength=height))
    return Sparse(indptr, cells % width, counts, width)
