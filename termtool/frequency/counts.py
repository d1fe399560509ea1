"""How often patterns occur: in all, by metadata fields, or by the terms that they matched."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError, check_top, listing, quoted, warn
from termtool.frequency.matches import count_phrases
from termtool.frequency.queries import Lexicon, Queries
from termtool.frequency.rows import Extras, Yardstick
from termtool.index.groups import grouped, unit_numbers
from termtool.index.index import Index
from termtool.index.rates import cells_of
from termtool.linalg.sparse import Sparse
from termtool.linalg.top import top_k
from termtool.store.labels import Labels, pack

MAX_CROSS_ROWS = 2_000_000  # of one pattern's matches by a field: they are held in memory
Key = tuple[str | None, ...]  # a group's value in each field
Line = tuple[Key, tuple[Any, ...]]  # a row's group and subgroup, and its figures


def count_hits(
    index: Index,
    patterns: str | Iterable[str] = (),
    *,
    boundary: str = "document",
    hits: str = "all",
    lexicon: Lexicon = (),
    share: bool = False,
    interval: bool = False,
    unit: str | None = None,
) -> list[Any]:
    """A row for each pattern, and for each category of the lexicon.

    Hits may overlap: `a a` occurs twice in "a a a". `share` adds the column `share`, and
    `interval` adds `low` and `high`, for which `unit` names the field of the independent units.
    """
    queries = Queries(index, patterns, lexicon, boundary, hits)
    return frequency_rows(queries, [], Extras(share, interval, unit))


def count_hits_by(
    index: Index,
    patterns: str | Iterable[str],
    field: str,
    *,
    top: int = 0,
    boundary: str = "document",
    hits: str = "all",
    lexicon: Lexicon = (),
    share: bool = False,
    interval: bool = False,
    unit: str | None = None,
) -> list[Any]:
    """A row for each pattern in each group of documents, such as "party" or "year:10".

    The field "match" groups the hits by their terms, the commonest first. Two fields, as in
    "party,year:10", part each group into subgroups. `top` keeps only so many matches or, failing
    that, of the last field's groups, those with the most hits first; 0 is all. The other options
    are those of `count_hits`.
    """
    queries = Queries(index, patterns, lexicon, boundary, hits)
    return frequency_rows(queries, fields_of(index, field), Extras(share, interval, unit), top)


def frequency_rows(queries: Queries, fields: list[str], extras: Extras, top: int = 0) -> list[Any]:
    """The rows of `freq`, by no field, one or two."""
    check_asked(queries)
    check_top(top)
    if extras.unit is not None and not extras.interval:
        raise UsageError("--unit needs --interval; add that, or drop it")
    index, made = queries.index, extras.row_type(len(fields))
    keys, groups = _crossed(index, [name for name in fields if not is_match(name)])
    units = unit_numbers(index, extras.unit) if extras.interval else None
    yardstick = Yardstick(groups, index.doc_lengths[index.selected], units=units)
    if any(map(is_match, fields)):
        tables = _by_match(queries, keys, yardstick, extras.share, top, is_match(fields[0]))
    else:
        tables = _by_fields(queries, keys, yardstick, extras.share, top)
    rows = [
        made(name, *key, *figures)
        for name, table in zip(queries.names, tables, strict=True)
        for key, figures in table
    ]
    if extras.interval and rows and all(row.high is None for row in rows):
        warn(
            f"--interval needs two units{' with hits' * extras.share}, and no row has more than "
            f"one {extras.unit or 'document'}; count wider groups, or cut long texts into "
            "documents with `termtool index --split`"
        )
    return rows


def check_asked(queries: Queries) -> None:
    if not queries.names:
        raise UsageError("give a word or a pattern to count, as in: termtool freq war peace")


def deviation_of_proportions(hits: Array, tokens: Array) -> float | None:
    """Gries's DP: half the sum over documents of |share of the hits - share of the tokens|."""
    if not hits.any():
        return None
    return float(np.abs(hits / hits.sum() - tokens / tokens.sum()).sum() / 2)


def is_match(field: str) -> bool:
    return field.strip().lower() == "match"


def fields_of(index: Index, by: str) -> list[str]:
    """The one or two fields that --by names. A field's own name may hold a comma."""
    if index.has_field(by) or index.has_field(re.sub(r":[^:,]*$", "", by)):
        return [by]
    fields = [name.strip() for name in by.split(",")]
    if len(fields) > 2 or not all(fields) or len({name.lower() for name in fields}) < len(fields):
        example = quoted("--by", "party,year:10")
        raise UsageError(f"--by takes one field, or two different ones as in {example}, not {by}")
    return fields


def _crossed(index: Index, fields: list[str]) -> tuple[list[Key], Array]:
    """The combinations of these fields' groups that have a document, and each document's."""
    keys: list[Key] = [()]
    groups = np.zeros(index.document_count, np.int64)
    for field in fields:
        names, own = grouped(index, field)
        used, groups = np.unique(groups * len(names) + own, return_inverse=True)
        keys = [(*keys[n // len(names)], names[n % len(names)]) for n in used.tolist()]
    return keys, groups


def _by_fields(
    queries: Queries, keys: list[Key], yardstick: Yardstick, share: bool, top: int
) -> Iterator[Iterable[Line]]:
    """Each query's lines. With no field there is one, which has `dp` after `docs`."""
    counts = queries.by_document()
    if share:
        yardstick = yardstick._replace(
            all_hits=np.bincount(counts.indices, counts.data, counts.width)
        )
        if counts.height == 1:
            warn(
                f"{queries.names[0]} is the only pattern, so its share is 1; give its rivals too, "
                "or group by match"
            )
    figures = yardstick.figures(counts, np.arange(counts.height * len(keys)))
    for number in range(counts.height):
        own = list(islice(figures, len(keys)))
        if keys == [()]:
            dp = deviation_of_proportions(counts.dense_row(number), yardstick.tokens)
            own = [(*own[0][:4], dp, *own[0][4:])]
        yield _top_groups(keys, own, top)


def _by_match(
    queries: Queries,
    keys: list[Key],
    yardstick: Yardstick,
    share: bool,
    top: int,
    match_is_first: bool,
) -> Iterator[Iterable[Line]]:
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


def _top_groups(keys: list[Key], figures: list[tuple[Any, ...]], top: int) -> Iterable[Line]:
    """One pattern's groups in their order, or those of the last field that have the most hits."""
    if not top:
        return zip(keys, figures, strict=True)
    lines: list[Line] = []
    in_order = Labels(pack(()), ordered=True)  # so that ties keep the groups' own order
    for _, run in groupby(zip(keys, figures, strict=True), lambda line: line[0][:-1]):
        own = list(run)
        scores = np.array([hits + 1 for _, (hits, *_) in own])  # a group with no hit counts too
        lines += [own[n] for n in top_k(in_order, scores, top)]
    return lines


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
