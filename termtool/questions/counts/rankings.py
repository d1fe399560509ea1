"""The rows of `freq` that are ranked by their hits: the matches, and the groups of --top."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import numpy as np

from termtool.base.errors import UsageError, listing, quoted
from termtool.base.limits import MAX_CROSS_ROWS
from termtool.base.messages import warn
from termtool.index.metadata.rates import cells_of
from termtool.linalg.sparse import Sparse
from termtool.linalg.top import top_k
from termtool.questions.counts.matches import count_phrases
from termtool.questions.counts.queries import Queries
from termtool.questions.counts.rows import Key, Line, Yardstick
from termtool.store.labels import Labels, pack


def top_groups(keys: list[Key], figures: list[tuple[Any, ...]], top: int) -> Iterable[Line]:
    """One query's groups that have the most hits; with two fields, each group's subgroups."""
    lines: list[Line] = []
    in_order = Labels(pack(()), ordered=True)  # so that ties keep the groups' own order
    for _, run in groupby(zip(keys, figures, strict=True), lambda line: line[0][:-1]):
        own = list(run)
        scores = np.array([hits + 1 for _, (hits, *_) in own])  # a group with no hit counts too
        lines += [own[n] for n in top_k(in_order, scores, top)]
    return lines


def by_match(
    queries: Queries,
    keys: list[Key],
    yardstick: Yardstick,
    share: bool,
    top: int,
    match_is_first: bool,
) -> Iterator[Iterable[Line]]:
    """Each query's lines, where one of the fields is match."""
    index = queries.index
    if index.has_field("match"):
        warn("--by match groups by the matched terms; for the field of that name, use --where")
    ranked_in = np.zeros_like(yardstick.groups) if match_is_first else yardstick.groups
    found = [count_phrases(index, own, ranked_in, top) for own in queries.matches()]
    if hitless := [n for n, own in zip(queries.names, found, strict=True) if not own.labels]:
        warn(f"{listing(hitless)} {'have' if hitless[1:] else 'has'} no hit in the {index.scope}")
    if share:
        yardstick = yardstick._replace(all_hits=np.sum([own.all_hits for own in found], axis=0))
    lines = _groups_of_matches if match_is_first else _matches_of_groups
    return (lines(own.labels, own.counts, keys, yardstick, top) for own in found)


def _groups_of_matches(
    phrases: Labels, counts: Sparse, keys: list[Key], yardstick: Yardstick, top: int
) -> Iterator[Line]:
    """The commonest phrases, each in every group."""
    ranked = top_k(phrases, counts.row_sums(), top)
    if len(keys) > 1 and len(ranked) * len(keys) > MAX_CROSS_ROWS:
        raise UsageError(
            f"{len(ranked):,} matches in {len(keys):,} groups are over the limit of "
            f"{MAX_CROSS_ROWS:,} rows; add {quoted('--top', max(MAX_CROSS_ROWS // len(keys), 1))}, "
            "or put match last in --by, which leaves out the rows with no hit"
        )
    labels, counts = list(phrases), counts.take(np.array(ranked, np.int64))
    figures = yardstick.figures(counts, np.arange(len(ranked) * len(keys)))
    return zip(((labels[n], *key) for n in ranked for key in keys), figures, strict=True)


def _matches_of_groups(
    phrases: Labels, counts: Sparse, keys: list[Key], yardstick: Yardstick, top: int
) -> Iterator[Line]:
    """Each group, with its own commonest phrases."""
    cells = np.unique(cells_of(counts, yardstick.groups))
    labels, figures = list(phrases), list(yardstick.figures(counts, cells))
    scores, (numbers, groups) = np.array([own[0] for own in figures]), np.divmod(cells, len(keys))
    order = np.argsort(groups)
    for own in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        for n in own[top_k(phrases, scores[own], top, numbers[own])].tolist():
            yield (*keys[groups[n]], labels[numbers[n]]), figures[n]
