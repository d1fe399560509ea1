"""How often patterns occur: in all, by metadata fields, or by the terms that they matched."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

from termtool.base.arrays import Array, blocks
from termtool.base.errors import UsageError, check_top, quoted
from termtool.base.messages import warn
from termtool.index.index import Index
from termtool.questions.counts.queries import Lexicon, Queries
from termtool.questions.counts.rows import Extras, Key, Line, Yardstick

_BLOCK = 1 << 17  # pairs of a query and a document that has it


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
    keys: list[Key] = [()]
    groups, units = np.zeros(index.document_count, np.int64), None
    if fields or extras.interval:  # a plain count does not wait for these modules
        from termtool.index.metadata.groups import crossed, unit_numbers

        keys, groups = crossed(index, [name for name in fields if not is_match(name)])
        units = unit_numbers(index, extras.unit) if extras.interval else None
    yardstick = Yardstick(groups, index.doc_lengths[index.selected], units=units)
    if any(map(is_match, fields)):
        from termtool.questions.counts.rankings import by_match

        tables = by_match(queries, keys, yardstick, extras.share, top, is_match(fields[0]))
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
    parts = (counts.take(np.arange(*span)) for span in blocks(counts.indptr, _BLOCK))
    figures = chain.from_iterable(
        yardstick.figures(part, np.arange(part.height * len(keys))) for part in parts
    )
    for number in range(counts.height):
        own = list(islice(figures, len(keys)))
        if keys == [()]:
            dp = deviation_of_proportions(counts.dense_row(number), yardstick.tokens)
            own = [(*own[0][:4], dp, *own[0][4:])]
        if top:
            from termtool.questions.counts.rankings import top_groups

            yield top_groups(keys, own, top)
        else:
            yield zip(keys, own, strict=True)
