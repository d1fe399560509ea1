"""Queries that come down a pipe, so that one command's answer can be the next one's question."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from termtool.base.errors import DataError, UsageError, listing

if TYPE_CHECKING:
    from termtool.index.index import Index

_CSV_HEADER = re.compile(r"\w+(,[\w.]+)+")


def piped_queries(arguments: Sequence[str], index: Index | None = None) -> list[str]:
    """The arguments, with the queries of stdin in the place of a `-`."""
    piped = _read(index) if "-" in arguments else []
    return [query for each in arguments for query in (piped if each == "-" else [each])]


def _read(index: Index | None) -> list[str]:
    """A query from each line or, if the lines are a command's rows, from their terms."""
    from termtool.sources.decoding import read_lines

    lines = [line.rstrip() for line in read_lines(sys.stdin.buffer, "stdin") if line.strip()]
    rows = _rows(lines) if lines else []
    if rows is None:
        return [line.strip() for line in lines]
    if not rows:
        raise DataError("stdin holds no query; give one a line")
    column = "term" if "term" in rows[0] else "group"  # as `freq --by match` has it
    if column not in rows[0]:
        raise DataError(
            f"stdin has several columns ({listing(list(rows[0]))}), and none is named term; "
            "give one query a line, or rows of terms with their header"
        )
    terms = [term for row in rows if (term := row.get(column, "").strip())]
    if index is None:
        return terms
    _refuse_another_layer(index, rows)
    return [_unstemmed(index, term) for term in terms] if index.tokenizer.stem else terms


def _rows(lines: list[str]) -> list[dict[str, str]] | None:
    """The rows of TSV, CSV or JSON Lines, or None for a plain list."""
    import csv

    if lines[0].startswith('{"'):
        from termtool.index.metadata.lists import json_table

        table = json_table(lines, "stdin")
        header, *rows = (row.cells for row in table.all_rows())
    elif any("\t" in line.lstrip() for line in lines):
        header, *rows = (line.split("\t") for line in lines)
    elif _CSV_HEADER.fullmatch(lines[0]) and {"term", "query", "doc"} & {*lines[0].split(",")}:
        header, *rows = csv.reader(lines)
    else:
        return None
    if not rows and not {"term", "group"} & {*header}:  # the one line may be a row with no header
        rows = [header]
    return [dict(zip(header, row, strict=False)) for row in rows]


def _unstemmed(index: Index, terms: str) -> str:
    """A stem would be stemmed again, as onli is to on, so a word that has it takes its place."""
    from termtool.index.text.passages import Passages

    def word(term: str) -> str:
        number, rule = index.terms.find(term), index.tokenizer
        if number is None or rule.terms(term) == [term] or not len(uses := index.postings(number)):
            return term
        return Passages(index).text(int(uses[0]), int(uses[0]) + 1).lower()

    return " ".join(map(word, terms.split()))


def _refuse_another_layer(index: Index, rows: list[dict[str, str]]) -> None:
    """The counts beside the terms tell which layer they were listed from."""
    if len(index.layers) == 1 or index.filters:
        return
    counts = {row.get("term", ""): row.get("total") or row.get("count") for row in rows[:50]}

    def fits(layer: Index) -> bool:
        numbers = map(layer.terms.find, counts)
        return [n is not None and str(layer.term_counts[n]) for n in numbers] == [*counts.values()]

    fitting = [name for name in index.layers if fits(index.on_layer(name))]
    if fitting and index.layer not in fitting:
        raise UsageError(f"the piped terms are of another layer; add --layer {fitting[0]}")
