"""Queries that come down a pipe, so that one command's answer can be the next one's question."""

import sys
from collections.abc import Sequence

from termtool.base.errors import DataError, listing


def piped_queries(arguments: Sequence[str]) -> list[str]:
    """The arguments, with the queries of stdin in the place of a `-`."""
    piped = _read() if "-" in arguments else []
    return [query for each in arguments for query in (piped if each == "-" else [each])]


def _read() -> list[str]:
    """A query from each line or, if the lines are rows under a header, from the column term."""
    from termtool.sources.decoding import read_lines

    lines = [line.rstrip() for line in read_lines(sys.stdin.buffer, "stdin") if line.strip()]
    if any("\t" in line.lstrip() for line in lines):
        header, *rows = (line.split("\t") for line in lines)
        if "term" not in header:
            raise DataError(
                f"stdin has several columns ({listing(header)}), and none is named term; "
                "give one query a line, or keep the header of the rows"
            )
        column = header.index("term")
        lines = [row[column] for row in rows if len(row) > column and row[column].strip()]
    if not lines:
        raise DataError("stdin holds no query; give one a line")
    return [line.strip() for line in lines]
